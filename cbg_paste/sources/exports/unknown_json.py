"""Searches JSON of no known layout. It yields each string that has a marker, and each object that is a block itself.

Nothing says whether such a text was a reply, a draft or an abandoned branch. So what is found here carries a doubt.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from cbg_paste.cursor import Cursor
from cbg_paste.encoding import to_bytes, to_text
from cbg_paste.limits import BLOCK_DEPTH
from cbg_paste.markers import has_marker
from cbg_paste.material import looks_like_json, may_be_a_block
from cbg_paste.model import Doubt, Message, Origin
from cbg_paste.protocol import DELTA_TYPE
from cbg_paste.sources.exports.lazy_json import Raw, parts
from cbg_paste.wording import json_path, shorten

Path = tuple[str | int, ...]

_STRING = rb'(?s)"((?:[^"\\]++|\\.)*+)"?'  # it may be cut off


def unwrapped(message: Message, may_be_cut: bool = False) -> Iterator[Message]:
    """Yield the message itself, or if its text is JSON that wraps other texts, those."""
    if not _is_a_wrapper(message.text, may_be_cut):
        yield message
        return
    origin = message.origin
    doubt: Doubt = "tool-text" if origin.role == "tool" else "unknown-layout"
    search = JsonSearch(origin._replace(doubt=origin.doubt or doubt))
    for inner in search.messages(to_bytes(message.text)):
        yield inner._replace(may_repeat=message.may_repeat)


def _is_a_wrapper(text: str, may_be_cut: bool) -> bool:
    if not text.lstrip().startswith(("{", "[")):
        return False
    data = to_bytes(text)
    if not looks_like_json(data):
        return False
    return may_be_cut or parts(data) is not None


def search_unknown_fields(raw: Raw, origin: Origin) -> Iterator[Message]:
    """Yield the texts in fields that we do not know, of a layout that we do. They often repeat the known ones."""
    for message in JsonSearch(origin._replace(doubt="unknown-layout")).messages(raw):
        yield message._replace(may_repeat=True)


class JsonSearch:
    """Searches the records of one file. Given the file's `whole` text, it places each object by line and column."""

    def __init__(self, origin: Origin, whole: bytes = b"") -> None:
        self._origin = origin
        self._whole = whole
        self._offset = 0  # in the whole, of the end of the last object
        self._line_and_column = (1, 1)  # of that offset
        self._seen: set[str] = set()

    def messages(self, record: Raw, path: Path = ()) -> Iterator[Message]:
        """Yield the texts of one record. A string that it repeats counts once: chat tools often store a turn twice."""
        self._seen.clear()
        return self._in_value(record, path)

    def _in_value(self, raw: Raw, path: Path) -> Iterator[Message]:
        if not has_marker(memoryview(raw)):
            return
        inner = parts(raw) if len(path) < BLOCK_DEPTH else None
        if inner is None:  # it is a string, or broken, or too deep
            for string in re.finditer(_STRING, raw):
                if has_marker(string[0]):
                    yield from self._in_string(decoded(string[1]), path)
        elif isinstance(inner, list):
            for index, item in enumerate(inner):
                yield from self._in_value(item, (*path, index))
        elif may_be_a_block(inner):
            yield self._object(raw, path)
        else:
            for key, value in inner.items():
                yield from self._in_member(key, memoryview(value), path)

    def _in_member(self, key: str, value: memoryview, path: Path) -> Iterator[Message]:
        """Yield the texts of a member. If its key is the marker, as in `"state_seq": 4`, that stays with the value."""
        first_byte = bytes(value[:1])
        is_a_scalar = first_byte not in (b"{", b"[")
        if first_byte == b"{" and key.upper() == DELTA_TYPE:
            yield self._object(value, (*path, key), before=f'{{"{DELTA_TYPE}": ', after="}")
        elif is_a_scalar and has_marker(key) and not has_marker(value):
            yield from self._in_string(f"{key}: {to_text(value)}", path)
        else:
            yield from self._in_value(value, (*path, key))

    def _in_string(self, text: str, path: Path) -> Iterator[Message]:
        if text not in self._seen:
            self._seen.add(text)
            yield from unwrapped(Message(text, self._origin_at(path)))

    def _object(self, raw: Raw, path: Path, before: str = "", after: str = "") -> Message:
        """Return an object as it was written, with some text around it."""
        text = before + to_text(raw) + after
        start = self._whole.find(raw, self._offset)
        if start < 0:
            return Message(text, self._origin_at(path))
        line, column = self._move_to(start)
        self._move_to(start + len(raw))
        return Message(text, self._origin._replace(line=line, column=column - len(before)))

    def _move_to(self, offset: int) -> tuple[int, int]:
        """Go on to an offset in the whole, which counts bytes, and return its line and column."""
        passed = to_text(self._whole[self._offset : offset])
        self._line_and_column = Cursor(passed, *self._line_and_column).move_to(len(passed))
        self._offset = offset
        return self._line_and_column

    def _origin_at(self, path: Path) -> Origin:
        """Return the origin with the path as its place. Inside a message or a row, that is the better place to name."""
        if self._origin.message or self._origin.place:
            return self._origin
        return self._origin._replace(place=shorten(json_path(path)) or None)


def decoded(string: bytes) -> str:
    """Return the text of what stands between a JSON string's quotes. It may be cut off inside an escape, or corrupt."""
    text = to_text(string)
    before_the_last_escape = text[: text.rfind("\\")]
    for candidate in (text, before_the_last_escape):
        with suppress(ValueError):
            return str(json.loads(f'"{candidate}"', strict=False))
    return text.replace('\\"', '"').replace("\\n", "\n")
