"""Cuts a stream of JSON into its records, a conversation at a time, without decoding them."""

import re
from collections.abc import Iterator

import msgspec

from cbg_paste import limits
from cbg_paste.sources.base import Unreadable, too_large
from cbg_paste.sources.exports.lazy_json import masked

_SKIP = msgspec.json.Decoder(msgspec.Raw).decode
_FAULT = re.compile(r"malformed: (.*) \(byte (\d+)\)").search
_SPACE = re.compile(rb"[ \t\r\n]*").match


class BrokenJson(Unreadable):
    """`rest` is what had been read from the start of the broken record."""

    def __init__(self, cause: str, rest: memoryview, is_cut: bool = False) -> None:
        super().__init__("damaged", f"{cause}; download or export it again")
        self.rest, self.is_cut = rest, is_cut


class Records:
    """The items of a list, a single value, or one value to a line."""

    def __init__(self, chunks: Iterator[bytes], only_one_list: bool = False) -> None:
        self._chunks, self._only_one_list = filter(None, chunks), only_one_list
        self._data, self._at, self._dropped = bytearray(), 0, 0
        self._masked: bytes | None = None  # the data again, once msgspec has refused something in it
        self._failure: Unreadable | None = None
        self.start = 0  # the offset of the last record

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
                raise self._corrupt() if separator else self._cut_short()
            if self._only_one_list:
                return
        if self._failure:
            raise self._failure

    def _peek(self) -> bytearray:
        while True:
            self._at = _SPACE(self._data, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._data) or not self._read_on():
                return self._data[self._at : self._at + 1]

    def _take(self) -> bytearray:
        character = self._peek()
        self._at += len(character)
        return character

    def _read_on(self) -> bool:
        """At least double what is waiting, so that a long record is gone over only a few times."""
        if self._at:  # the records before it may still be in use, so their bytes stay where they are
            self._data, self._dropped, self._at = self._data[self._at :], self._dropped + self._at, 0
        if (waiting := len(self._data)) > limits.TEXT_BYTES:
            raise too_large("one conversation")
        self._masked = None
        try:
            while len(self._data) <= min(2 * waiting, limits.TEXT_BYTES) and (chunk := next(self._chunks, None)):
                self._data += chunk
        except Unreadable as error:  # what came before the break is still read
            self._failure = error
        return len(self._data) > waiting

    def _record(self) -> memoryview:
        self._peek()
        is_last_try = False
        while (size := self._measure(is_last_try)) is None:
            if is_last_try:
                raise self._cut_short()
            is_last_try = not self._read_on()
        if size > limits.TEXT_BYTES:
            raise too_large("one conversation")
        self.start, self._at = self._dropped + self._at, self._at + size
        return memoryview(self._data)[self._at - size : self._at]

    def _measure(self, is_last_try: bool) -> int | None:
        """The size of the next value, or None if more is needed.

        msgspec runs over a value at 1.5 GB/s, and tells its end only by refusing what follows.
        """
        view = memoryview(self._masked or self._data)[self._at :]
        try:
            size = len(_SKIP(view))
        except RecursionError:
            raise BrokenJson("the JSON is nested too deeply to read", view) from None
        except msgspec.DecodeError as error:
            fault = _FAULT(str(error))  # none, if the value is cut short
            if fault and fault[1] == "trailing characters":
                return int(fault[2]) - 1
            if (fault or is_last_try) and not self._masked and self._data:
                self._masked = masked(self._data)
                return self._measure(is_last_try)
            if fault and int(fault[2]) < len(view):
                raise self._corrupt(int(fault[2])) from None
            return None
        return size if is_last_try else None

    def _cut_short(self) -> BrokenJson:
        return BrokenJson("the JSON is cut short", memoryview(self._data)[self._at :], is_cut=True)

    def _corrupt(self, offset: int = 0) -> BrokenJson:
        cause = f"the JSON is corrupt near byte {self._dropped + self._at + offset:,}"
        return BrokenJson(cause, memoryview(self._data)[self._at :])
