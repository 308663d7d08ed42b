"""Bytes to text and back. Nothing is guessed: UTF-8, unless a byte-order mark or the user says otherwise."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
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


def _keep(error: UnicodeError) -> tuple[str | bytes, int]:
    """An undecodable byte stays undecodable both ways. Half a surrogate pair is written as its JSON escape."""
    if isinstance(error, UnicodeEncodeError):
        character = error.object[error.start]
        return b"\xff" if character == UNDECODABLE else f"\\u{ord(character):04x}", error.start + 1
    assert isinstance(error, UnicodeDecodeError)
    return UNDECODABLE, error.end


codecs.register_error(_KEEP, _keep)


def to_text(data: bytes | bytearray | memoryview) -> str:
    return str(data, "utf-8", _KEEP)


def to_texts(chunks: Iterable[Any], encoding: str = "utf-8") -> Iterator[str]:
    return codecs.iterdecode(chunks, encoding, _KEEP)


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", _KEEP)


def as_utf8(head: bytes, rest: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), encoding)
    chunks = chain([head], rest)
    return map(to_bytes, to_texts(chunks, encoding)) if encoding else chunks
