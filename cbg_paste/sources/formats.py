"""One table tells what a file is, by its first bytes, and names its reader."""

import re
from collections.abc import Callable
from importlib import import_module

from cbg_paste.markers import has_marker
from cbg_paste.model import Source
from cbg_paste.sources.base import Opened, Read, Unreadable
from cbg_paste.sources.text import is_json

_TEXT_NAMES = (".txt", ".md", ".json", ".jsonl", ".ndjson", ".html", ".htm")
_DOCUMENT_NAMES = (".pdf", ".docx", ".doc", ".odt", ".pages", ".rtf", ".xlsx", ".pptx", ".webarchive")


def _is_zip(it: Opened) -> bool:
    is_named_so = it.file.name.endswith(".zip") and not it.file.name.startswith("._")
    return is_named_so or it.first_bytes.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _is_document(it: Opened) -> bool:
    start = rb"(?s)%PDF-|\{\\rtf|\xd0\xcf\x11\xe0|PK\x03\x04.{26}(?:\[Content_Types]|mimetype)"
    return bool(re.match(start, it.first_bytes)) or it.file.name.endswith(_DOCUMENT_NAMES)


def _is_mail(it: Opened) -> bool:
    headers = it.first_bytes.replace(b"\r\n", b"\n").partition(b"\n\n")[0].lower()
    return b"mime-version: 1" in headers and b"\ncontent-type: " in b"\n" + headers and headers[:1].isalpha()


def _is_binary(it: Opened) -> bool:
    """A stray NUL does not make a text file binary."""
    zeros = it.head.count(0, 0, 4096)
    if zeros > min(len(it.head), 4096) // 10:
        return True
    return zeros > 0 and not it.file.name.endswith(_TEXT_NAMES) and not has_marker(it.head)


def _is_html(it: Opened) -> bool:
    """Markdown may start with a tag too, and reading it as HTML would take the "<b>" out of a value."""
    if not it.head.lstrip().startswith(b"<") or it.file.name.endswith(".json"):
        return False
    if it.file.name.endswith((".html", ".htm", ".xhtml")):
        return True
    if re.match(rb"(?i)\s*<(!doctype html|html)", it.head):
        return not (it.file.name.endswith((".txt", ".md")) and b"\n```" in it.head)
    return b"&quot;type&quot;" in it.head or b'"type"</span>' in it.head


def _document(it: Opened) -> Read:
    if it.file.is_named:
        raise Unreadable("unknown-format", "it is a PDF, Word or other document; save it as text, and name that file")
    yield Source(it.file.path, "binary", skipped="a PDF, Word or other document: save it as text")


def _binary(it: Opened) -> Read:
    if it.file.name.endswith(_TEXT_NAMES) and not it.file.name.startswith("._"):
        raise Unreadable("wrong-encoding", "it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")
    if it.file.is_named:
        raise Unreadable("not-text", "it is not text; copy the chat's text instead")
    yield Source(it.file.path, "binary", skipped="not text")


def _reader_in(module: str) -> Callable[[Opened], Read]:
    """It is imported when it is needed, so that one paste waits for none of them."""
    return lambda it: import_module(f"cbg_paste.sources.{module}").read(it)


_FORMATS: tuple[tuple[Callable[[Opened], bool], Callable[[Opened], Read]], ...] = (
    (_is_document, _document),
    (_is_zip, _reader_in("zips")),
    (_is_mail, _reader_in("mail")),
    (_is_binary, _binary),
    (_is_html, _reader_in("pages")),
    (is_json, _reader_in("exports")),
    (lambda _: True, _reader_in("text")),
)


def read(it: Opened) -> Read:
    return next(reader for is_it, reader in _FORMATS if is_it(it))(it)
