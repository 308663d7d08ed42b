"""Reads saved mail, mailboxes and single-file pages (MHTML). As plain text, their encoding would change a block."""

import email
import mimetypes
import re
from collections.abc import Iterator
from email import errors
from email.message import Message

from cbg_paste.encoding import marked_encoding
from cbg_paste.model import Source
from cbg_paste.sources.base import Entry, File, OpenFile, ReaderOutput, Unreadable, damage_reported, inner_file

_APPLE_MAIL_COUNT = rb"\A[0-9]+ *\n"  # Apple Mail puts the number of bytes before a mail
_FIRST_LINE = rb"From \S.*\n(?=[\w-]+:)"  # of each mail in a mailbox
_ESCAPED_FROM = rb"(?m)^>(?=>*From )"  # a mailbox puts ">" before each line that could be taken for a mail's first
_FLOWED_LINE = re.compile(rb"(>*) ?(.*)", re.DOTALL)
_SIGNATURE_LINE = b"-- "
# The types of part that hold a mail's text, in a form that we cannot read.
_CLOSED_TYPES = {
    "application/ms-tnef",
    "application/pgp-encrypted",
    "application/pkcs7-mime",
    "application/vnd.ms-tnef",
    "application/x-pkcs7-mime",
    "text/enriched",
}
_CLOSED = Unreadable(
    "unknown-format", "this part of the mail is encrypted or packed; open the mail, and copy the chat's text"
)
# The defects that mean that some of the text is lost.
_LOSSES = (
    errors.StartBoundaryNotFoundDefect,
    errors.CloseBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64CharactersDefect,
    errors.InvalidBase64LengthDefect,
    errors.InvalidBase64PaddingDefect,
)


class Part(Message):
    """A part of a mail. Python takes an attached mail apart without decoding it, so an encoded one stays a file."""

    def get_content_type(self) -> str:
        declared = super().get_content_type()
        if not declared.startswith("message/"):
            return declared
        transfer = str(self.get("Content-Transfer-Encoding")).strip().lower()
        return "application/octet-stream" if transfer in ("base64", "quoted-printable") else declared


def read(opened: OpenFile) -> ReaderOutput:
    data = opened.read(marked_encoding(opened.first_bytes))  # beyond that, each part names its own encoding
    mails = _mails(re.sub(_APPLE_MAIL_COUNT, b"", data))
    is_damaged = False
    for number, mail in enumerate(mails, 1):
        folder = f"mail {number}/" if len(mails) > 1 else ""
        with damage_reported("mail"):
            parts = list(email.message_from_bytes(mail, Part).walk())
            files = list(_files(opened.file, folder, parts))
        yield files
        is_damaged |= any(isinstance(defect, _LOSSES) for part in parts for defect in part.defects)
        is_damaged |= len(parts) == 1 and _ends_inside_base64(parts[0])
    if is_damaged:
        raise Unreadable("damaged", "the mail is cut short or corrupt; save it again")
    yield Source(opened.path, "mail")


def _ends_inside_base64(part: Part) -> bool:
    """Return whether a mail of one part stops in the middle of a line. Base64 itself shows only three cuts in four."""
    is_base64 = str(part.get("Content-Transfer-Encoding")).strip().lower() == "base64"
    payload = part.get_payload()
    return is_base64 and isinstance(payload, str) and "\n" in payload and payload[-1] not in "=\r\n"


def _mails(data: bytes) -> list[bytes]:
    """Return each mail of a mailbox as it was sent, or else the one mail that the data is."""
    if not re.match(_FIRST_LINE, data):
        return [data]
    mails = re.split(b"\n" + _FIRST_LINE, b"\n" + data)[1:]
    return [re.sub(_ESCAPED_FROM, b"", mail) if b">From " in mail else mail for mail in mails]


def _files(mail: File, folder: str, parts: list[Part]) -> Iterator[Entry]:
    """Yield each part as a file of its own, and then whatever stands between the parts."""
    leaves = (part for part in parts if not part.is_multipart())
    for number, part in enumerate(leaves, 1):
        media_type = part.get_content_type()
        own_name = part.get_filename()
        name = own_name or f"part-{number}{mimetypes.guess_extension(media_type) or ''}"
        file = inner_file(mail, folder + name, _content(part), part.get_content_charset())
        if media_type in _CLOSED_TYPES:
            yield _CLOSED.as_source(file.path)
        elif media_type == "text/plain" and own_name:
            yield file  # mail programs call any attachment plain text that they do not know better
        else:
            yield file._replace(media_type=media_type)
    between = "\n".join(text for part in parts for text in (part.preamble, part.epilogue) if text).strip()
    if between:
        data = between.encode(errors="surrogateescape")
        yield inner_file(mail, f"{folder}between the parts", data)._replace(is_incidental=True)


def _content(part: Part) -> bytes:
    """Return a part's bytes as they were before the mail program encoded and wrapped them."""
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
