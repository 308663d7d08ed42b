"""JSON of no known layout, taken apart into texts: each marked string, and each object that is a block itself."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from cbg_paste.encoding import to_bytes, to_text
from cbg_paste.limits import BLOCK_DEPTH
from cbg_paste.markers import has_marker
from cbg_paste.material import looks_like_json, may_be_a_block
from cbg_paste.model import Message, Origin
from cbg_paste.protocol import DELTA_TYPE
from cbg_paste.sources.exports.lazy_json import Raw, parts
from cbg_paste.wording import json_path, shorten

Path = tuple[str | int, ...]

_STRING = rb'(?s)"((?:[^"\\]++|\\.)*+)"?'  # it may be cut off


def unwrapped(message: Message, may_be_cut: bool = False) -> Iterator[Message]:
    """The message itself, unless it is JSON that wraps what we look for."""
    if message.text.lstrip().startswith(("{", "[")) and looks_like_json(data := to_bytes(message.text)):
        if may_be_cut or parts(data) is not None:
            doubt = message.origin.doubt or ("tool-text" if message.origin.role == "tool" else "unknown-layout")
            for inner in Stranger(message.origin._replace(doubt=doubt)).messages(data):
                yield inner._replace(may_repeat=message.may_repeat)
            return
    yield message


class Stranger:
    """Given the `whole` text that its records lie in, it knows each object's line and column there."""

    def __init__(self, origin: Origin, whole: bytes = b"") -> None:
        self._origin, self._whole = origin, whole
        self._at, self._line, self._column = 0, 1, 1
        self._seen: set[str] = set()

    def messages(self, record: Raw, path: Path = ()) -> Iterator[Message]:
        self._seen.clear()  # chat tools often store a message twice
        return self._walk(record, path)

    def _walk(self, raw: Raw, path: Path) -> Iterator[Message]:
        if not has_marker(memoryview(raw)):
            return
        inner = parts(raw) if len(path) < BLOCK_DEPTH else None
        if inner is None:  # a string, or what is broken
            for string in re.finditer(_STRING, raw):
                yield from self._string(decoded(string[1]), path) if has_marker(string[0]) else ()
        elif isinstance(inner, list):
            for index, item in enumerate(inner):
                yield from self._walk(item, (*path, index))
        elif may_be_a_block(inner):
            yield self._object(raw, path)
        else:
            for key, member in inner.items():
                first = bytes(memoryview(member)[:1])
                if key.upper() == DELTA_TYPE and first == b"{":
                    yield self._object(member, (*path, key), f'{{"{DELTA_TYPE}": ', "}")
                elif has_marker(key) and first not in (b"{", b"[") and not has_marker(memoryview(member)):
                    yield from self._string(f"{key}: {to_text(member)}", path)
                else:
                    yield from self._walk(member, (*path, key))

    def _string(self, text: str, path: Path) -> Iterator[Message]:
        if text not in self._seen:
            self._seen.add(text)
            yield from unwrapped(Message(text, self._placed(path)))

    def _object(self, raw: Raw, path: Path, before: str = "", after: str = "") -> Message:
        text = before + to_text(raw) + after
        if (start := self._whole.find(raw, self._at)) < 0:
            return Message(text, self._placed(path))
        self._move_to(start)
        origin = self._origin._replace(line=self._line, column=self._column - len(before))
        self._move_to(start + len(raw))
        return Message(text, origin)

    def _move_to(self, offset: int) -> None:
        passed, self._at = to_text(self._whole[self._at : offset]), offset
        self._line += passed.count("\n")
        self._column = len(passed.rpartition("\n")[2]) + (1 if "\n" in passed else self._column)

    def _placed(self, path: Path) -> Origin:
        """Inside a message, that is the place to name."""
        is_placed = self._origin.message or self._origin.place
        return self._origin if is_placed else self._origin._replace(place=shorten(json_path(path)) or None)


def decoded(string: bytes) -> str:
    """A string that is cut off or corrupt is read up to its last good escape."""
    text = to_text(string)
    for candidate in (text, text[: text.rfind("\\")]):
        with suppress(ValueError):
            return str(json.loads(f'"{candidate}"', strict=False))
    return text.replace('\\"', '"').replace("\\n", "\n")
