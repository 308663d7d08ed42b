"""Saved mail, mailboxes and single-file pages (MHTML). As plain text, their transfer encoding would change a block."""

import email
import mimetypes
import re
from collections.abc import Iterator
from email import errors
from email.message import Message as Part

from cbg_paste.encoding import as_utf8, marked_encoding
from cbg_paste.model import Source
from cbg_paste.sources.base import File, Opened, Read, Unreadable, damage_reported, inner_file

_NEXT_MAIL = rb"(?m)^From \S.*\n(?=[\w-]+:)"
_LOSSES = (
    *(errors.StartBoundaryNotFoundDefect, errors.CloseBoundaryNotFoundDefect, errors.NoBoundaryInMultipartDefect),
    *(errors.InvalidBase64CharactersDefect, errors.InvalidBase64LengthDefect, errors.InvalidBase64PaddingDefect),
)


def read(it: Opened) -> Read:
    data = re.sub(rb"\A[0-9]+ *\n", b"", it.joined(as_utf8(it.chunks, marked_encoding(it.first_bytes))))  # Apple Mail
    mails = re.split(_NEXT_MAIL, data)[1:] if re.match(_NEXT_MAIL, data) else [data]
    is_damaged = False
    for number, one in enumerate(mails, 1):
        with damage_reported("mail"):
            parts = list(email.message_from_bytes(one).walk())
            files: list[File | Source] = [*_files(it.file, f"mail {number}/" if len(mails) > 1 else "", parts)]
        yield files
        is_damaged |= any(isinstance(defect, _LOSSES) for part in parts for defect in part.defects)
    if is_damaged:
        raise Unreadable("damaged", "the mail is cut short or corrupt; save it again")
    yield Source(it.file.path, "mail")


def _files(mail: File, folder: str, parts: list[Part]) -> Iterator[File]:
    for number, part in enumerate((part for part in parts if not part.is_multipart()), 1):
        content = part.get_payload(decode=True)
        assert isinstance(content, bytes)
        if str(part.get_param("format")).lower() == "flowed":  # a line that ends in a space goes on: RFC 3676
            space = b"" if str(part.get_param("delsp")).lower() == "yes" else b" "
            content = re.sub(rb" \r?\n", space, re.sub(rb"(?m)^ ", b"", content))
        name = part.get_filename() or f"part-{number}{mimetypes.guess_extension(part.get_content_type()) or ''}"
        yield inner_file(mail, folder + name, content, part.get_content_charset())
    if rest := "\n".join(text for part in parts for text in (part.preamble, part.epilogue) if text).strip():
        data = rest.encode(errors="surrogateescape")
        yield inner_file(mail, f"{folder}between the parts", data, None)._replace(is_incidental=True)
