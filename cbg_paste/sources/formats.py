"""Tells what a file is, by its first bytes, and hands it to its reader. The file's name only settles doubts."""

import re
from collections.abc import Callable
from importlib import import_module

from cbg_paste.encoding import as_utf8
from cbg_paste.markers import has_marker
from cbg_paste.material import looks_like_json
from cbg_paste.model import Source
from cbg_paste.sources.base import OpenFile, Reader, ReaderOutput, Unreadable
from cbg_paste.sources.exports.contents import holds_conversations, is_json_lines

_TEXT_NAMES = (".txt", ".md", ".json", ".jsonl", ".ndjson", ".html", ".htm", ".csv", ".tsv", ".eml", ".mbox", ".mhtml")
_DOCUMENT_NAMES = (".pdf", ".docx", ".doc", ".odt", ".pages", ".iwa", ".rtf", ".webarchive", ".one", ".msg", ".pst")
_SYSTEM_NAMES = r"\._|~\$|\.ds_store$|thumbs\.db$|.*\.(?:exe|dll|so|pyc|pyd|msi|lnk|class|wasm|ttf|otf|woff2?)$"

# How files of some kinds start.
_PICTURE_OR_SOUND = rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....(?:WEBP|WAVE|AVI )|....ftyp|OggS\0|ID3[\2-\4]|\x7fELF"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_ARCHIVE = rb"(?s)\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh[1-9]1AY|\x28\xb5\x2f\xfd|.{257}ustar[ \0]"
_MAIL = (
    rb"(?:From \S.*\n|[0-9]+ *\n)?"  # a mailbox's first line, or Apple Mail's count of bytes
    rb"(?P<headers>(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++)"
)

_SAMPLE = 4096  # bytes, which are enough to tell text from other data
_LONGEST_MARKER = 100
_ZEROS = bytes(8)  # more than a last letter and one closing NUL have, even in UTF-32


def read(opened: OpenFile) -> ReaderOutput:
    """Read a file as the first format in the table that it fits, or else as plain text."""
    for fits, reader in _FORMATS:
        if fits(opened):
            return reader(opened)
    return _read_text(opened)


# What a file is


def _is_media_or_a_program(opened: OpenFile) -> bool:
    if re.match(_PICTURE_OR_SOUND, opened.first_bytes):
        return True
    return b"\0" in opened.head and bool(re.match(_SYSTEM_NAMES, opened.name))


def _is_pdf(opened: OpenFile) -> bool:
    return opened.head.lstrip().startswith(b"%PDF-")


def _is_rtf(opened: OpenFile) -> bool:
    return opened.head.lstrip().startswith(b"{\\rtf")


def _is_zip(opened: OpenFile) -> bool:
    """Return whether it is a zip, or should be one. Word and OpenDocument files are zips too."""
    if opened.first_bytes.startswith(_ZIP):
        return True
    return opened.name.endswith(".zip") and not has_marker(opened.head)


def _is_webarchive(opened: OpenFile) -> bool:
    is_a_property_list = opened.head.startswith(b"bplist00") or b"<plist" in opened.head[:300]
    if not is_a_property_list:
        return False
    return b"WebMainResource" in opened.head or opened.name.endswith(".webarchive")


def _is_another_document(opened: OpenFile) -> bool:
    """Return whether it is a document or an archive that may hold a chat, but for which we have no reader."""
    if opened.first_bytes.startswith(_OLD_OFFICE) or re.match(_OTHER_ARCHIVE, opened.first_bytes):
        return True
    if not opened.name.endswith(_DOCUMENT_NAMES):
        return False
    return not opened.head or b"\0" in opened.head


def _is_mail(opened: OpenFile) -> bool:
    """Return whether it starts with a mail's headers. "From:" and "Subject:" alone may have been typed above a chat."""
    start = re.match(_MAIL, opened.head)
    if not start:
        return False
    headers = b"\n" + start["headers"].lower()
    if b"\ncontent-transfer-encoding:" in headers:
        return True
    if b"\ncontent-type:" in headers:
        return b"\nmime-version:" in headers or b"\nfrom:" in headers
    return opened.head.startswith(b"From ") and b"\nfrom:" in headers


def _is_binary(opened: OpenFile) -> bool:
    """Return whether it is not text. Neither a stray NUL nor an end that was lost to zeros makes a text binary."""
    if b"\0" not in opened.head[:_SAMPLE]:
        return False
    if not opened.name.endswith(_TEXT_NAMES) and not has_marker(opened.head):
        return True
    sample = opened.head.rstrip(b"\0")[:_SAMPLE]
    return sample.count(0) > len(sample) // 10


def _is_html(opened: OpenFile) -> bool:
    """Return whether it is HTML. Markdown may start with a tag too, but as HTML it would lose the "<b>" in a value."""
    head, name = opened.head, opened.name
    if opened.file.media_type in ("text/html", "text/plain"):
        return opened.file.media_type == "text/html"
    if not head.lstrip().startswith(b"<") or name.endswith(".json"):
        return False
    if name.endswith((".html", ".htm", ".xhtml")):
        return True
    if re.match(rb"(?i)\s*<(!doctype html|html)", head):
        is_markdown = name.endswith((".txt", ".md")) and b"\n```" in head
        return not is_markdown
    return b"&quot;type&quot;" in head or b'"type"</span>' in head  # a block's first key, as HTML has it


def _is_an_upload_with_no_marker(opened: OpenFile) -> bool:
    """Return whether it is a long upload with nothing for us. It may be huge, so it is streamed to find that out."""
    file = opened.file
    if not file.is_incidental or file.size <= len(opened.first_bytes):
        return False
    tail = b""
    for chunk in as_utf8(file.chunks(), opened.encoding):
        if has_marker(tail + chunk.replace(b"\0", b"")):
            return False
        tail = chunk[-_LONGEST_MARKER:]
    return True


def _is_json(opened: OpenFile) -> bool:
    """Return whether it is JSON with blocks inside it. A block is JSON too, but a file that starts with one is text."""
    start = opened.head.strip()
    if looks_like_json(start):
        return True
    if not start.startswith((b"[", b"{")):
        return False
    return holds_conversations(opened.name) or (is_json_lines(opened.name) and b"\n" in start)


# What is done with it


def _skip_as_not_text(opened: OpenFile) -> ReaderOutput:
    """Pass over a file that was only met in a folder. One that the user named is an error."""
    if opened.file.is_named:
        raise Unreadable("not-text", "it is not text; copy the chat's text instead")
    yield Source(opened.path, "binary", skipped="not text")


def _skip_binary(opened: OpenFile) -> ReaderOutput:
    for _ in opened.chunks:  # so that the check for completeness sees all of it
        pass
    if opened.name.endswith(_TEXT_NAMES):
        raise Unreadable("wrong-encoding", "it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")
    return _skip_as_not_text(opened)


def _count_as_read(opened: OpenFile) -> ReaderOutput:
    yield Source(opened.path, "text")


def _refuse_document(opened: OpenFile) -> ReaderOutput:
    from cbg_paste.sources.documents.office import HAS_A_PASSWORD, NOT_READABLE

    if not opened.head.strip(b"\0"):
        raise Unreadable("damaged", "it is empty; save or download it again")
    is_encrypted = False
    for chunk in opened.chunks:  # to the end, so that the check for completeness sees all of it
        is_encrypted |= "EncryptedPackage".encode("utf-16-le") in chunk
    raise HAS_A_PASSWORD if is_encrypted else NOT_READABLE


def _reader_in(module: str) -> Reader:
    """Return a module's `read`. The module is imported when that is called, so a paste waits for no other reader."""
    return lambda opened: import_module(f"cbg_paste.sources.{module}").read(opened)


def _text_reader_in(module: str) -> Reader:
    """Return a reader that also checks the text's end. A crash or a broken download leaves zeros in its place."""
    reader = _reader_in(module)

    def read_to_the_end(opened: OpenFile) -> ReaderOutput:
        yield from reader(opened)
        if opened.last_bytes.endswith(_ZEROS):
            raise Unreadable("damaged", "its end is blank, as after a crash or a broken download; save it again")

    return read_to_the_end


_FORMATS: tuple[tuple[Callable[[OpenFile], bool], Reader], ...] = (
    (_is_media_or_a_program, _skip_as_not_text),
    (_is_pdf, _reader_in("documents.pdf")),
    (_is_rtf, _reader_in("documents.rtf")),
    (_is_zip, _reader_in("zips")),
    (_is_webarchive, _reader_in("pages.webarchive")),
    (_is_another_document, _refuse_document),
    (_is_mail, _text_reader_in("mail")),
    (_is_binary, _skip_binary),
    (_is_html, _text_reader_in("pages.reading")),
    (_is_an_upload_with_no_marker, _count_as_read),
    (_is_json, _text_reader_in("exports.reading")),
)
_read_text = _text_reader_in("text")
