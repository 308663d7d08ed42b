"""Saved mail, mailboxes and single-file pages (MHTML). As plain text, their transfer encoding would change a block."""

import email
import mimetypes
import re
from collections.abc import Iterator
from email import errors
from email.message import Message

from cbg_paste.encoding import as_utf8, marked_encoding
from cbg_paste.model import Source
from cbg_paste.sources.base import File, Opened, Read, Unreadable, damage_reported, inner_file

_FIRST_LINE = rb"From \S.*\n(?=[\w-]+:)"  # of each mail in a mailbox
_ESCAPED_FROM = rb"(?m)^>(?=>*From )"  # a mailbox puts ">" before each line that could be taken for a mail's first
_FLOWED_LINE = re.compile(rb"(>*) ?(.*)", re.DOTALL)
_SIGNATURE_LINE = b"-- "
# The types of part that hold a mail's text, in a form that we cannot read.
_CLOSED_TYPES = {
    *("application/pkcs7-mime", "application/x-pkcs7-mime", "application/pgp-encrypted"),
    *("application/ms-tnef", "application/vnd.ms-tnef", "text/enriched"),
}
_CLOSED = Unreadable(
    "unknown-format", "this part of the mail is encrypted or packed; open the mail, and copy the chat's text"
)
_LOSSES = (
    *(errors.StartBoundaryNotFoundDefect, errors.CloseBoundaryNotFoundDefect, errors.NoBoundaryInMultipartDefect),
    *(errors.InvalidBase64CharactersDefect, errors.InvalidBase64LengthDefect, errors.InvalidBase64PaddingDefect),
)


class Part(Message):
    """A part of a mail. Python takes an attached mail apart without decoding it, so an encoded one stays a file."""

    def get_content_type(self) -> str:
        declared = super().get_content_type()
        if not declared.startswith("message/"):
            return declared
        transfer = str(self.get("Content-Transfer-Encoding")).strip().lower()
        return "application/octet-stream" if transfer in ("base64", "quoted-printable") else declared


def read(it: Opened) -> Read:
    data = re.sub(rb"\A[0-9]+ *\n", b"", it.joined(as_utf8(it.chunks, marked_encoding(it.first_bytes))))  # Apple Mail
    mails = _mails(data)
    is_damaged = False
    for number, one in enumerate(mails, 1):
        with damage_reported("mail"):
            parts = list(email.message_from_bytes(one, Part).walk())
            files: list[File | Source] = [*_files(it.file, f"mail {number}/" if len(mails) > 1 else "", parts)]
        yield files
        is_damaged |= any(isinstance(defect, _LOSSES) for part in parts for defect in part.defects)
    if is_damaged:
        raise Unreadable("damaged", "the mail is cut short or corrupt; save it again")
    yield Source(it.file.path, "mail")


def _mails(data: bytes) -> list[bytes]:
    """Return each mail of a mailbox as it was sent, or else the one mail that the data is."""
    if not re.match(_FIRST_LINE, data):
        return [data]
    mails = re.split(b"\n" + _FIRST_LINE, b"\n" + data)[1:]
    return [re.sub(_ESCAPED_FROM, b"", mail) if b">From " in mail else mail for mail in mails]


def _files(mail: File, folder: str, parts: list[Part]) -> Iterator[File | Source]:
    """Yield each part as a file of its own, and then whatever stands between the parts."""
    leaves = (part for part in parts if not part.is_multipart())
    for number, part in enumerate(leaves, 1):
        media_type = part.get_content_type()
        own_name = part.get_filename()
        name = own_name or f"part-{number}{mimetypes.guess_extension(media_type) or ''}"
        file = inner_file(mail, folder + name, _content(part), part.get_content_charset())
        if media_type in _CLOSED_TYPES:
            yield _CLOSED.of(file.path)
        elif media_type == "text/plain" and own_name:
            yield file  # mail programs call any attachment plain text that they do not know better
        else:
            yield file._replace(media_type=media_type)
    if rest := "\n".join(text for part in parts for text in (part.preamble, part.epilogue) if text).strip():
        data = rest.encode(errors="surrogateescape")
        yield inner_file(mail, f"{folder}between the parts", data, None)._replace(is_incidental=True)


def _content(part: Part) -> bytes:
    content = part.get_payload(decode=True)
    assert isinstance(content, bytes)
    if str(part.get_param("format")).lower() != "flowed":
        return content
    return _unflowed(content, deletes_space=str(part.get_param("delsp")).lower() == "yes")


def _unflowed(content: bytes, deletes_space: bool) -> bytes:
    """Return the text with the lines joined that a mail program wrapped, as RFC 3676 describes.

    A line that ends in a space goes on in the next, if that is quoted as deeply. The next line's quote marks are no
    part of the text.
    """
    pieces: list[bytes] = []
    open_quotes = None  # those of the last line, if it goes on
    for line in content.splitlines():
        match = _FLOWED_LINE.match(line)
        assert match
        quotes, text = match.groups()
        if quotes != open_quotes or text == _SIGNATURE_LINE:
            pieces.append(b"\n" + quotes + b" " if quotes else b"\n")
        goes_on = text.endswith(b" ") and text != _SIGNATURE_LINE
        pieces.append(text[:-1] if goes_on and deletes_space else text)
        open_quotes = quotes if goes_on else None
    return b"".join(pieces)[1:] + b"\n"
