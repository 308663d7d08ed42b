"""Bytes to text and back. Nothing is guessed: UTF-8, unless a byte-order mark or the user says otherwise."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import Any

from cbg_paste.model import UNDECODABLE

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_KEEP = "cbg-paste"
_TWO_HALVES = rb"\xed[\xa0-\xaf][\x80-\xbf]\xed[\xb0-\xbf][\x80-\xbf]"  # an emoji, as some exports write it


def _keep(error: UnicodeError) -> tuple[str | bytes, int]:
    """An undecodable byte stays undecodable both ways. Half a surrogate pair is written as its JSON escape."""
    if isinstance(error, UnicodeEncodeError):
        character = error.object[error.start]
        return b"\xff" if character == UNDECODABLE else f"\\u{ord(character):04x}", error.start + 1
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding == "utf-8" and (halves := re.compile(_TWO_HALVES).match(error.object, error.start)):
        return joined_halves(halves[0].decode("utf-8", "surrogatepass")), halves.end()
    return UNDECODABLE, error.end


codecs.register_error(_KEEP, _keep)


def to_text(data: bytes | bytearray | memoryview) -> str:
    return str(data, "utf-8", _KEEP)


def to_texts(chunks: Iterable[Any], encoding: str = "utf-8") -> Iterator[str]:
    return codecs.iterdecode(chunks, encoding, _KEEP)


def joined_halves(text: str) -> str:
    """Each pair of surrogates as the one character that it stands for."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", _KEEP)


def marked_encoding(head: bytes) -> str | None:
    return next((name for mark, name in _MARKS if head.startswith(mark)), None)


def as_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    return map(to_bytes, to_texts(chunks, str(encoding))) if encoding not in (None, "utf-8") else chunks


def declared_encoding(charset: str | None) -> str | None:
    """What a page or a mail means by a name, if we know it. As in a browser, Latin-1 stands for Windows-1252."""
    try:
        "".encode(charset or "")
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(charset or "").name
    return {"iso8859-1": "cp1252", "ascii": None}.get(name, name)
