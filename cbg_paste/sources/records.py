"""Cuts a stream of JSON into its records, a conversation at a time, without decoding them."""

import json
import re
from collections.abc import Iterator

import msgspec

from cbg_paste import limits
from cbg_paste.encoding import to_text
from cbg_paste.extract.search import SKIMMER
from cbg_paste.sources.base import Unreadable, too_large

_SKIP = msgspec.json.Decoder(msgspec.Raw).decode
_END_IN_ERROR = re.compile(r"trailing characters \(byte (\d+)\)").search
_SPACE = re.compile(rb"[ \t\r\n]*").match


class BrokenJson(Unreadable):
    """`rest` is what had been read from the start of the broken record."""

    def __init__(self, cause: str, rest: memoryview, is_cut: bool = False) -> None:
        super().__init__(f"{cause}; download or export it again")
        self.rest, self.is_cut = rest, is_cut


class Records:
    """The items of a list, a single value, or one value to a line."""

    def __init__(self, chunks: Iterator[bytes], only_one_list: bool = False) -> None:
        self._chunks, self._only_one_list = chunks, only_one_list
        self._data, self._at, self._dropped = b"", 0, 0
        self._failure: Unreadable | None = None
        self._start = self._counted = 0  # offsets in the data: of the last record, and of the last line count
        self._line = self._column = 1

    def __iter__(self) -> Iterator[memoryview]:
        while first := self._peek():
            if first != b"[":
                yield self._record()
                continue
            self._at += 1
            separator = b"," if self._peek() != b"]" else self._take()
            while separator == b",":
                yield self._record()
                separator = self._take()
            if separator != b"]":
                raise self._broken("expecting ',' or ']'" if separator else None)
            if self._only_one_list:
                return
        if self._failure:
            raise self._failure

    def position(self) -> tuple[int, int]:
        """The line and column of the last record, in a file that was read whole. Otherwise 1 and 1."""
        if self._dropped:
            return 1, 1
        passed, self._counted = to_text(self._data[self._counted : self._start]), self._start
        self._line += passed.count("\n")
        self._column = len(passed.rpartition("\n")[2]) + (1 if "\n" in passed else self._column)
        return self._line, self._column

    def _peek(self) -> bytes:
        while True:
            self._at = _SPACE(self._data, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._data) or not self._read_on():
                return self._data[self._at : self._at + 1]

    def _take(self) -> bytes:
        character = self._peek()
        self._at += len(character)
        return character

    def _read_on(self) -> bool:
        """At least double what is waiting, so that a long record is gone over only a few times."""
        waiting = memoryview(self._data)[self._at :]
        if len(waiting) > limits.TEXT_BYTES:
            raise too_large("one conversation")
        more: list[bytes] = []
        wanted = min(len(waiting), limits.TEXT_BYTES - len(waiting))
        try:
            while wanted >= 0 and (chunk := next(self._chunks, None)) is not None:
                more.append(chunk)
                wanted -= len(chunk)
        except Unreadable as error:  # what came before the break is still read
            self._failure = error
        if more:
            self._data, self._dropped, self._at = b"".join([waiting, *more]), self._dropped + self._at, 0
        return bool(more)

    def _record(self) -> memoryview:
        self._peek()
        is_last_try = False
        while (size := self._measure(memoryview(self._data)[self._at :], is_last_try)) is None:
            if is_last_try:
                raise self._broken(None)
            is_last_try = not self._read_on()
        if size > limits.TEXT_BYTES:
            raise too_large("one conversation")
        self._start, self._at = self._at, self._at + size
        return memoryview(self._data)[self._at - size : self._at]

    def _measure(self, view: memoryview, is_last_try: bool) -> int | None:
        """The size of the value that starts the view, or None if more is needed."""
        try:
            size = len(_SKIP(view))
        except (msgspec.DecodeError, RecursionError) as error:
            # msgspec runs over a value at 1.5 GB/s, and tells its end only by refusing what follows.
            if end := _END_IN_ERROR(str(error)):
                return int(end[1]) - 1
            if "truncated" in str(error) and not is_last_try:
                return None
            return self._measure_slowly(view)
        return size if is_last_try else None

    def _measure_slowly(self, view: memoryview) -> int | None:
        """The standard library has the last word: it takes the half emoji that exports hold and msgspec refuses."""
        span = 1 << 16
        while True:
            text = str(view[:span], "latin-1")  # one character a byte
            try:
                return SKIMMER.raw_decode(text)[1]
            except RecursionError:
                raise BrokenJson("the JSON is nested too deeply to read", view) from None
            except json.JSONDecodeError as error:
                is_at_the_end = error.pos > len(text) - 12 and text[error.pos :].strip()[-1:] not in ("}", "]")
                if not is_at_the_end and not error.msg.startswith("Unterminated"):
                    raise self._broken(error.msg.lower().removesuffix(" at"), error.pos) from None
            if span >= len(view):
                return None
            span *= 4

    def _broken(self, cause: str | None, offset: int = 0) -> BrokenJson:
        rest = memoryview(self._data)[self._at :]
        if cause is None:
            return BrokenJson("the JSON is cut short", rest, is_cut=True)
        return BrokenJson(f"the JSON is corrupt near byte {self._dropped + self._at + offset:,} ({cause})", rest)
