"""The net under every reader: if a file's bytes show a state that its text does not, it was not read whole.

States are told apart by their seq and time. So a page that repeats its visible blocks in a script is no cause to stop.
"""

import re
from collections.abc import Iterator

from cbg_paste.markers import Haystack, offsets
from cbg_paste.material import SEQ_KEY, TYPE_NAME
from cbg_paste.sources.base import Unreadable

NOT_READ_WHOLE = Unreadable(
    "not-read-whole",
    "it holds recovery material in a part that cannot be read, such as a script, a hidden part or another encoding; "
    "open it, go to the end of the chat, and copy that",
)

# What may stand between a key and its value: quotes, spaces, escapes, entities and tags.
_GAP = rb"""(?:[\s"'*\x80-\xff]++|\\+(?:u[0-9a-fA-F]{4}|[nrt])?|&#?\w{1,8};|<[^<>]*>)*+"""
_SEQ = rb"_:_([0-9]{1,18})(?:_,_(?:updated.at|timestamp)_:_([0-9T:-]{1,19}))?".replace(b"_", _GAP)
_SIGHTS = {
    SEQ_KEY: SEQ_KEY + _SEQ,
    TYPE_NAME: rb'(?<=[";])%s(?=\\*"|&quot;)(?:%s,%sseq%s)?' % (TYPE_NAME, _GAP, _GAP, _SEQ),
}
_PATTERNS = [(word, re.compile(pattern)) for word, pattern in _SIGHTS.items()]
_REACH = 500  # of one sight, in a file's bytes


def sights(data: bytes, reach: int = 4 * _REACH) -> set[bytes]:
    """Each seq, with the time that follows it. The type's name alone is an empty sight."""
    haystack = Haystack(data)
    found = (pattern.match(data, at, at + reach) for word, pattern in _PATTERNS for at in offsets(haystack, word))
    return {b" ".join(sight.groups(b"")).strip() for sight in found if sight}


class Net:
    def __init__(self) -> None:
        self.shown: set[bytes] = set()  # in the bytes
        self._read: set[bytes] = set()  # in the text

    def under(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        tail = b""
        for chunk in chunks:
            data = chunk.replace(b"\0", b"")  # UTF-16 and UTF-32 then show as ASCII does
            self.shown |= sights(data, _REACH) | (sights(tail + data[:_REACH], _REACH) if tail else set())
            tail = data[-_REACH:]
            yield chunk

    def account_for(self, text: str) -> None:
        self._read |= sights(text.replace("\0", "").encode("utf-8", "replace"))

    def caught(self) -> set[bytes]:
        """Markup may cut a sight short, so the start of one that was read is accounted for too."""
        missed = self.shown - self._read
        return missed and missed - {sight[:size] for sight in self._read for size in range(len(sight))}
