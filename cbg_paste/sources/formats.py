"""One table tells what a file is, by its first bytes, and names its reader."""

import re
from collections.abc import Callable
from importlib import import_module

from cbg_paste.encoding import as_utf8
from cbg_paste.markers import has_marker
from cbg_paste.model import Source
from cbg_paste.sources.base import Opened, Read, Unreadable
from cbg_paste.sources.text import is_json

_TEXT_NAMES = (".txt", ".md", ".json", ".jsonl", ".ndjson", ".html", ".htm", ".csv", ".tsv", ".eml", ".mbox", ".mhtml")
_DOCUMENT_NAMES = (".pdf", ".docx", ".doc", ".odt", ".pages", ".iwa", ".rtf", ".webarchive", ".one", ".msg", ".pst")
_SYSTEM_NAMES = r"\._|~\$|\.ds_store$|thumbs\.db$|.*\.(?:exe|dll|so|pyc|pyd|msi|lnk|class|wasm|ttf|otf|woff2?)$"
_PICTURE_OR_SOUND = rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....(?:WEBP|WAVE|AVI )|....ftyp|OggS\0|ID3[\2-\4]|\x7fELF"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_ARCHIVE = rb"(?s)\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh[1-9]1AY|\x28\xb5\x2f\xfd|.{257}ustar[ \0]"
_ZEROS = bytes(8)  # more than a last letter and one closing NUL have, even in UTF-32


def _is_no_chat(it: Opened) -> bool:
    is_a_system_file = b"\0" in it.head and re.match(_SYSTEM_NAMES, it.name)
    return bool(is_a_system_file or re.match(_PICTURE_OR_SOUND, it.first_bytes))


def _is_zip(it: Opened) -> bool:
    is_named_so = it.name.endswith(".zip") and not has_marker(it.head)
    return is_named_so or it.first_bytes.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _is_webarchive(it: Opened) -> bool:
    is_a_property_list = it.head.startswith(b"bplist00") or b"<plist" in it.head[:300]
    return is_a_property_list and (b"WebMainResource" in it.head or it.name.endswith(".webarchive"))


def _is_other_document(it: Opened) -> bool:
    if it.first_bytes.startswith(_OLD_OFFICE) or re.match(_OTHER_ARCHIVE, it.first_bytes):
        return True
    return it.name.endswith(_DOCUMENT_NAMES) and (not it.head or b"\0" in it.head)


def _is_mail(it: Opened) -> bool:
    """It starts with headers, perhaps under a mailbox's first line or Apple Mail's count of bytes."""
    start = re.match(rb"(From \S.*\n|[0-9]+ *\n)?((?:[\w-]+:.*\n(?:[ \t].*\n)*+)++)", it.head)
    headers = b"\n" + start[2].lower() if start else b""
    if b"\ncontent-transfer-encoding:" in headers:
        return True
    if b"\ncontent-type:" in headers:
        return b"\nmime-version:" in headers or b"\nfrom:" in headers
    return it.head.startswith(b"From ") and b"\nfrom:" in headers


def _is_binary(it: Opened) -> bool:
    """Neither a stray NUL nor an end that was lost to zeros makes a text file binary."""
    if b"\0" not in it.head[:4096]:
        return False
    if not it.name.endswith(_TEXT_NAMES) and not has_marker(it.head):
        return True
    start = it.head.rstrip(b"\0")[:4096]
    return start.count(0) > len(start) // 10


def _is_html(it: Opened) -> bool:
    """Markdown may start with a tag too, and reading it as HTML would take the "<b>" out of a value."""
    if it.file.media_type in ("text/html", "text/plain"):
        return it.file.media_type == "text/html"
    if not it.head.lstrip().startswith(b"<") or it.name.endswith(".json"):
        return False
    if it.name.endswith((".html", ".htm", ".xhtml")):
        return True
    if re.match(rb"(?i)\s*<(!doctype html|html)", it.head):
        return not (it.name.endswith((".txt", ".md")) and b"\n```" in it.head)
    return b"&quot;type&quot;" in it.head or b'"type"</span>' in it.head


def _is_an_unmarked_upload(it: Opened) -> bool:
    """An upload may be huge, and is seldom ours. So it is streamed first, and read whole only if it shows a marker."""
    if not it.file.is_incidental or it.file.size <= len(it.first_bytes):
        return False
    tail = b""
    for chunk in as_utf8(it.file.chunks(), it.encoding):
        if has_marker(tail + chunk.replace(b"\0", b"")):
            return False
        tail = chunk[-100:]
    return True


def _not_text(it: Opened) -> Read:
    if it.file.is_named:
        raise Unreadable("not-text", "it is not text; copy the chat's text instead")
    yield Source(it.file.path, "binary", skipped="not text")


def _other_document(it: Opened) -> Read:
    from cbg_paste.sources.documents.office import HAS_A_PASSWORD, NOT_READABLE

    if not it.head.strip(b"\0"):
        raise Unreadable("damaged", "it is empty; save or download it again")
    is_encrypted = [("EncryptedPackage".encode("utf-16-le") in chunk) for chunk in it.chunks]
    raise HAS_A_PASSWORD if any(is_encrypted) else NOT_READABLE


def _binary(it: Opened) -> Read:
    for _ in it.chunks:  # past the net
        pass
    if it.name.endswith(_TEXT_NAMES):
        raise Unreadable("wrong-encoding", "it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")
    return _not_text(it)


def _reader_in(module: str) -> Callable[[Opened], Read]:
    """It is imported when it is needed, so that one paste waits for none of them."""
    return lambda it: import_module(f"cbg_paste.sources.{module}").read(it)


def _text_reader_in(module: str) -> Callable[[Opened], Read]:
    """Return a reader that also checks the text's end. A crash or a broken download leaves zeros in its place."""
    reader = _reader_in(module)

    def read_to_the_end(it: Opened) -> Read:
        yield from reader(it)
        if it.last_bytes.endswith(_ZEROS):
            raise Unreadable("damaged", "its end is blank, as after a crash or a broken download; save it again")

    return read_to_the_end


_FORMATS: tuple[tuple[Callable[[Opened], bool], Callable[[Opened], Read]], ...] = (
    (_is_no_chat, _not_text),
    (lambda it: it.head.lstrip().startswith(b"%PDF-"), _reader_in("documents.pdf")),
    (lambda it: it.head.lstrip().startswith(b"{\\rtf"), _reader_in("documents.rtf")),
    (_is_zip, _reader_in("zips")),  # Word and OpenDocument files too
    (_is_webarchive, _reader_in("pages.webarchive")),
    (_is_other_document, _other_document),
    (_is_mail, _text_reader_in("mail")),
    (_is_binary, _binary),
    (_is_html, _text_reader_in("pages.reading")),
    (_is_an_unmarked_upload, lambda it: iter([Source(it.file.path, "text")])),
    (is_json, _text_reader_in("exports.reading")),
    (lambda _: True, _text_reader_in("text")),  # CSV too
)


def read(it: Opened) -> Read:
    return next(reader for is_it, reader in _FORMATS if is_it(it))(it)
