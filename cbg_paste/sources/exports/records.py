"""Cuts a stream of JSON into its records, a chat at a time, without decoding them.

The work is to find where each record ends. `json` can say that, but only by building all of the record's objects.
msgspec runs over a value five times as fast, and tells its end only in the words with which it refuses what follows.
So this module reads that one error message. `tests/test_libraries.py` fails if msgspec changes it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from cbg_paste import limits
from cbg_paste.sources.base import Unreadable, too_large
from cbg_paste.sources.exports.lazy_json import masked

_UNDECODED = msgspec.json.Decoder(msgspec.Raw)
_MALFORMED = re.compile(r"malformed: (?P<cause>.*) \(byte (?P<offset>\d+)\)")
_NOT_SPACE = re.compile(rb"[^ \t\r\n]")


class BrokenJson(Unreadable):
    """The JSON is corrupt or cut short. `rest` is what had been read from the start of the broken record."""

    def __init__(self, cause: str, rest: memoryview, is_cut: bool = False) -> None:
        super().__init__("damaged", f"{cause}; download or export it again")
        self.rest = rest
        self.is_cut = is_cut


class Extent(NamedTuple):
    """How far the first value in some bytes reaches. With neither field set, the bytes end inside it."""

    size: int | None = None  # with the spaces after it
    corrupt_at: int | None = None


def extent_of_first_value(data: memoryview) -> Extent:
    try:
        _UNDECODED.decode(data)
    except msgspec.DecodeError as error:
        malformed = _MALFORMED.search(str(error))
        if not malformed:
            return Extent()
        if malformed["cause"] == "trailing characters":
            return Extent(int(malformed["offset"]) - 1)
        return Extent(corrupt_at=int(malformed["offset"]))
    return Extent(len(data))


class Records:
    """Iterates over the items of a list, over a single value, or over one value to a line."""

    def __init__(self, chunks: Iterator[bytes], only_one_list: bool = False) -> None:
        """With `only_one_list`, whatever follows the first list is left unread, as a page's script must be."""
        self._chunks = filter(None, chunks)
        self._only_one_list = only_one_list
        self._buffer = bytearray()
        self._masked: bytes | None = None  # the buffer again, once msgspec has refused something in it
        self._position = 0  # in the buffer
        self._dropped = 0  # how many bytes of the stream came before the buffer
        self._failure: Unreadable | None = None  # of the stream
        self.start = 0  # the offset of the last record in the stream

    def __iter__(self) -> Iterator[memoryview]:
        while self._peek():
            if self._peek() != b"[":
                yield self._record()
                continue
            yield from self._items_of_a_list()
            if self._only_one_list:
                return
        if self._failure:
            raise self._failure

    def _items_of_a_list(self) -> Iterator[memoryview]:
        self._take()
        if self._peek() == b"]":
            self._take()
            return
        while True:
            yield self._record()
            separator = self._take()
            if separator == b"]":
                return
            if not separator:
                raise self._cut_short()
            if separator != b",":
                raise self._corrupt()

    def _record(self) -> memoryview:
        """Return the next value, after reading as much as it needs."""
        self._peek()
        is_last_try = False
        size = self._size_of_next_value(is_last_try)
        while size is None:
            if is_last_try:
                raise self._cut_short()
            is_last_try = not self._read_on()
            size = self._size_of_next_value(is_last_try)
        if size > limits.TEXT_BYTES:
            raise too_large("one conversation")
        record = self._rest()[:size]
        self.start = self._dropped + self._position
        self._position += size
        return record

    def _size_of_next_value(self, is_last_try: bool) -> int | None:
        """Return the size of the next value, or None if more bytes are needed to tell."""
        data = memoryview(self._masked or self._buffer)[self._position :]
        try:
            size, corrupt_at = extent_of_first_value(data)
        except RecursionError:
            raise BrokenJson("the JSON is nested too deeply to read", data) from None
        if size is not None:
            may_go_on = size == len(data) and not is_last_try  # as a number may, in the next chunk
            return None if may_go_on else size

        # Half an emoji looks corrupt to msgspec, or near the end, cut short.
        may_be_half_an_emoji = corrupt_at is not None or is_last_try
        if may_be_half_an_emoji and self._masked is None:
            self._masked = masked(self._buffer)
            return self._size_of_next_value(is_last_try)
        if corrupt_at is not None and corrupt_at < len(data):
            raise self._corrupt(corrupt_at)
        return None

    def _peek(self) -> bytes:
        """Move past any spaces, and return the next byte, which is empty at the end of the stream."""
        while True:
            found = _NOT_SPACE.search(self._buffer, self._position)
            if found:
                self._position = found.start()
                return found[0]
            self._position = len(self._buffer)
            if not self._read_on():
                return b""

    def _take(self) -> bytes:
        byte = self._peek()
        self._position += len(byte)
        return byte

    def _read_on(self) -> bool:
        """Read more of the stream, and return whether there was any.

        What is waiting is at least doubled, so that a long record is gone over only a few times.
        """
        if self._position:
            # This makes a new buffer, since earlier records may still be in use.
            self._buffer = self._buffer[self._position :]
            self._dropped += self._position
            self._position = 0
        self._masked = None
        waiting = len(self._buffer)
        if waiting > limits.TEXT_BYTES:
            raise too_large("one conversation")
        try:
            for chunk in self._chunks:
                self._buffer += chunk
                if len(self._buffer) > min(2 * waiting, limits.TEXT_BYTES):
                    break
        except Unreadable as error:  # what came before the break is still read
            self._failure = error
        return len(self._buffer) > waiting

    def _rest(self) -> memoryview:
        return memoryview(self._buffer)[self._position :]

    def _cut_short(self) -> BrokenJson:
        return BrokenJson("the JSON is cut short", self._rest(), is_cut=True)

    def _corrupt(self, offset: int = 0) -> BrokenJson:
        return BrokenJson(f"the JSON is corrupt near byte {self._dropped + self._position + offset:,}", self._rest())
