"""The words that every block and every sign shows. A text with none needs no parsing, and an export no decoding.

They are found in a text, and just as well in the JSON that encodes it.
"""

import re
from collections.abc import Iterator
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


__all__ = ["Data", "Haystack", "has_marker", "offsets", "shows_a_state"]

Data = bytes | bytearray | memoryview

_WORDS = (
    *(b"active_l0", b"state_seq", b"current_state", b"operator_action_required", b"last_persistent"),
    *(b"canon-boundary-guard:", b'"CANON_', b"SAFE TO SAVE", b"[DRAFT"),
    *(b"\\u004", b"\\u005", b"\\u006", b"\\u007"),  # any word, with a letter escaped for JSON
)

# Three more count only in some places. Each pattern is tried on the bytes around its word.
_ESCAPED_KEY = re.compile(rb"(?:state|current|operator|active|last)\\+_")
_NAME = re.compile(rb"(?i)state(?:[^a-z]{1,9}|\\u[0-9a-f]{4})\Z")  # what stands before "delta" in the type or the label
_MENTION = re.compile(
    rb"(?<=[a-z,] )(?:CANON_STATE_DELTA|\[STATE DELTA - SAVE/PASTE ONLY AS RECOVERY MATERIAL\])(?:[,.?]| [a-z]+ [a-z])"
)


def has_marker(text: str | Data) -> bool:
    data = text.encode("ascii", "replace") if isinstance(text, str) else text
    haystack = Haystack(data)
    return (
        any(haystack.find(word) >= 0 for word in _WORDS)
        or any(not _MENTION.match(data, at) for at in offsets(haystack, b"[STATE"))  # the label, whole or cut off
        or any(_ESCAPED_KEY.search(data, at - 12, at + 2) for at in offsets(haystack, b"\\_"))
        or any(_is_a_name(data, at) for at in offsets(haystack, b"delta", in_any_case=True))
    )


def shows_a_state(data: Data) -> bool:
    """A whole SESSION_STATE lists its active_l0_sources, perhaps with Markdown's escapes."""
    return any(re.match(rb"\\*_l0", data[at + 6 : at + 14]) for at in offsets(Haystack(data), b"active"))


def offsets(haystack: Haystack, word: bytes, in_any_case: bool = False) -> Iterator[int]:
    find = haystack.utf8_uncased_search if in_any_case else haystack.find
    at = -1
    while (at := find(word, at + 1)) >= 0:
        yield at


def _is_a_name(data: Data, delta: int) -> bool:
    """Does this "delta" end the type's name or start the label, and not just stand in a sentence?"""
    starts = (delta - len("CANON_STATE_"), delta - len("[STATE "))
    return bool(_NAME.search(data, delta - 14, delta)) and not any(_MENTION.match(data, at) for at in starts)
