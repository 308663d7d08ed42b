"""Checks that a reader missed no state: whatever a file's bytes show, the text that was read from it must show too.

A state is known by its signature, which is its seq and then its time, as in b"4 2026-10-06T09:30:00". So a page that
repeats its visible blocks in a script is no cause to stop, but one whose script has a newer block is.
"""

import re
from collections.abc import Iterator
from functools import cache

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
# The rest of `"seq": 4, "timestamp": "2026-10-06T09:30:00`, with an underscore for each gap.
_SEQ_AND_TIME = rb"_:_([0-9]{1,18})(?:_,_(?:updated.at|timestamp)_:_([0-9T:-]{1,19}))?".replace(b"_", _GAP)
_PATTERNS = {
    SEQ_KEY: SEQ_KEY + _SEQ_AND_TIME,
    TYPE_NAME: rb'(?<=[";])%s(?=\\*"|&quot;)(?:%s,%sseq%s)?' % (TYPE_NAME, _GAP, _GAP, _SEQ_AND_TIME),
}
_compiled = cache(re.compile)  # when first needed, for they are slow to compile

# How far one signature may reach. It is further in a text, so that all that is seen in the bytes can be found there.
_REACH_IN_BYTES = 500
_REACH_IN_TEXT = 2000
_SEAM = 4 * _REACH_IN_BYTES  # on each side of where two chunks meet. UTF-32 has four bytes to a letter


def state_signatures(data: bytes, reach: int = _REACH_IN_TEXT) -> set[bytes]:
    """Return the signature of each state in the data. That of a delta with no legible seq is empty."""
    haystack = Haystack(data)
    signatures = set()
    for word, pattern in _PATTERNS.items():
        for at in offsets(haystack, word):
            found = _compiled(pattern).match(data, at, at + reach)
            if found:
                signatures.add(b" ".join(found.groups(b"")).strip())
    return signatures


class CompletenessCheck:
    """Compares the states in one file's bytes with those in its texts."""

    def __init__(self) -> None:
        self.in_bytes: set[bytes] = set()
        self._in_texts: set[bytes] = set()

    def watching(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Yield the chunks as they are, and note the states in them."""
        previous = b""
        for chunk in chunks:
            self.add_bytes(chunk)
            if previous:  # a signature may lie across the seam
                self.add_bytes(previous + chunk[:_SEAM])
            previous = chunk[-_SEAM:]
            yield chunk

    def add_bytes(self, data: bytes) -> None:
        data = data.replace(b"\0", b"")  # UTF-16 and UTF-32 then look like ASCII
        self.in_bytes |= state_signatures(data, _REACH_IN_BYTES)

    def add_text(self, text: str) -> None:
        self._in_texts |= state_signatures(text.replace("\0", "").encode("utf-8", "replace"))

    def has_missed_a_state(self) -> bool:
        """Return whether the bytes show a state that no text does.

        Markup may cut a signature short in the bytes, so the start of one that was read counts as read.
        """
        missed = self.in_bytes - self._in_texts
        if not missed:
            return False
        starts = {signature[:size] for signature in self._in_texts for size in range(len(signature))}
        return bool(missed - starts)
