"""The words that every block and every sign shows. A text with none needs no parsing, and an export no decoding.

They are found in a text, and just as well in the JSON that encodes it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

try:
    from stringzilla import Str as Haystack  # type: ignore[import-not-found]
except ImportError:

    class Haystack(bytes):  # type: ignore[no-redef]
        """The same two searches, at a seventh of the speed."""

        @cached_property
        def _lowered(self) -> bytes:
            return self.lower()

        def utf8_uncased_search(self, word: bytes, start: int) -> int:
            return self._lowered.find(word, start)


__all__ = ["Data", "Haystack", "has_marker", "marker_words", "offsets", "shows_a_state"]

Data = bytes | bytearray | memoryview

_ESCAPED_KEY = re.compile(rb"(?:state|current|operator|active|last)\\+_")
_NAME = re.compile(rb"(?i)state(?:[^a-z]{1,9}|\\u[0-9a-f]{4})\Z")  # what stands before "delta" in the type or the label
_MENTION = re.compile(
    rb"(?<=[a-z,] )(?:CANON_STATE_DELTA|\[STATE DELTA - SAVE/PASTE ONLY AS RECOVERY MATERIAL\])(?:[,.?]| [a-z]+ [a-z])"
)


def _is_a_name(data: Data, delta: int) -> bool:
    """Does this "delta" end the type's name or start the label, and not just stand in a sentence?"""
    starts = (delta - len("CANON_STATE_"), delta - len("[STATE "))
    return bool(_NAME.search(data, delta - 14, delta)) and not any(_MENTION.match(data, at) for at in starts)


_DELTA = b"delta"  # the one word that is looked for in any letter case
_ESCAPED_LETTERS = (b"\\u004", b"\\u005", b"\\u006", b"\\u007")  # any word may be written so in JSON
_WORDS = (
    *(b"active_l0", b"state_seq", b"current_state", b"operator_action_required", b"last_persistent"),
    *(b"canon-boundary-guard:", b'"CANON_', b"SAFE TO SAVE", b"[DRAFT", b"[STATE", b"\\_", _DELTA),
)
_ONLY_IF: dict[bytes, Callable[[Data, int], object]] = {  # three count only in some places
    b"[STATE": lambda data, at: not _MENTION.match(data, at),  # the label, whole or cut off
    b"\\_": lambda data, at: _ESCAPED_KEY.search(data, at - 12, at + 2),
    _DELTA: _is_a_name,
}


def has_marker(text: str | Data, among: Iterable[bytes] | None = None) -> bool:
    """For a part of something larger, `among` saves time: the words that were found in the whole."""
    data = text.encode("ascii", "replace") if isinstance(text, str) else text
    return any(marker_words(data, among))


def marker_words(data: Data, among: Iterable[bytes] | None = None) -> Iterator[bytes]:
    haystack = Haystack(data)
    if among is None:
        among = _WORDS + _ESCAPED_LETTERS if _may_escape_a_letter(haystack, data) else _WORDS
    for word in among:
        if (haystack.utf8_uncased_search(word, 0) if word == _DELTA else haystack.find(word)) >= 0:
            if word not in _ONLY_IF or any(_ONLY_IF[word](data, at) for at in offsets(haystack, word)):
                yield word


def _may_escape_a_letter(haystack: Haystack, data: Data) -> bool:
    """Looking at a few escapes is quicker than four more searches. Looking at all of a French text's is not."""
    escapes = enumerate(offsets(haystack, b"\\u00"))
    return any(number > 8 or bytes(data[at : at + 5]) in _ESCAPED_LETTERS for number, at in escapes)


def shows_a_state(data: Data) -> bool:
    """A whole SESSION_STATE lists its active_l0_sources, perhaps with Markdown's escapes."""
    haystack = Haystack(data)
    return any(haystack.find(word) >= 0 for word in (b"active_l0", b"\\_l0"))


def offsets(haystack: Haystack, word: bytes) -> Iterator[int]:
    find = haystack.utf8_uncased_search if word == _DELTA else haystack.find
    at = -1
    while (at := find(word, at + 1)) >= 0:
        yield at
