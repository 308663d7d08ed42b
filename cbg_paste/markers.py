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


__all__ = ["Data", "Haystack", "has_marker", "marker_words", "names_a_seq", "offsets", "shows_a_state"]

Data = bytes | bytearray | memoryview

_ESCAPED_KEY = re.compile(rb"(?:state|current|operator|active|last)\\+_")
_ESCAPE = rb"\\\\{0,15}+u00([2-7][0-9a-fA-F])"  # JSON inside a string has more backslashes
_NAME = re.compile(rb"(?i)state(?:[^a-z]{1,9}|\\u[0-9a-f]{4})\Z")  # what stands before "delta" in the type or the label
_MENTION = re.compile(
    rb"(?<=[a-z,] )(?:CANON_STATE_DELTA|\[STATE DELTA - SAVE/PASTE ONLY AS RECOVERY MATERIAL\])(?:[,.?]| [a-z]+ [a-z])"
)


def _is_a_name(data: Data, delta: int) -> bool:
    """Does this "delta" end the type's name or start the label, and not just stand in a sentence?"""
    starts = (delta - len("CANON_STATE_"), delta - len("[STATE "))
    return bool(_NAME.search(data, delta - 14, delta)) and not any(_MENTION.match(data, at) for at in starts)


_DELTA = b"delta"  # the one word that is looked for in any letter case
_PLAIN_WORDS = (
    *(b"active_l0", b"state_seq", b"current_state", b"operator_action_required", b"last_persistent"),
    *(b"canon-boundary-guard:", b'"CANON_', b"SAFE TO SAVE", b"[DRAFT", b"[STATE", b"\\_", _DELTA),
)
_WORDS = (*_PLAIN_WORDS, b"\\u00")


def _hides_a_word(haystack: Haystack, data: Data) -> bool:
    """JSON may write any letter as an escape."""
    if all(haystack.find(start) < 0 for start in (b"\\u004", b"\\u005", b"\\u006", b"\\u007")):
        return False
    return has_marker(re.sub(_ESCAPE, lambda escape: bytes([int(escape[1], 16)]), data), _PLAIN_WORDS)


_ONLY_IF: dict[bytes, Callable[[Haystack, Data], bool]] = {  # four count only in some places
    b"[STATE": lambda haystack, data: not all(_MENTION.match(data, at) for at in offsets(haystack, b"[STATE")),
    b"\\_": lambda haystack, data: any(_ESCAPED_KEY.search(data, at - 12, at + 2) for at in offsets(haystack, b"\\_")),
    _DELTA: lambda haystack, data: any(_is_a_name(data, at) for at in offsets(haystack, _DELTA)),
    b"\\u00": _hides_a_word,
}


def has_marker(text: str | Data, among: Iterable[bytes] = _WORDS) -> bool:
    """For a part of something larger, `among` saves time: the words that were found in the whole."""
    return any(marker_words(text.encode("ascii", "replace") if isinstance(text, str) else text, among))


def marker_words(data: Data, among: Iterable[bytes] = _WORDS) -> Iterator[bytes]:
    haystack = Haystack(data)
    for word in among:
        if (haystack.utf8_uncased_search(word, 0) if word == _DELTA else haystack.find(word)) >= 0:
            if word not in _ONLY_IF or _ONLY_IF[word](haystack, data):
                yield word


def shows_a_state(data: Data) -> bool:
    """A whole SESSION_STATE lists its active_l0_sources, perhaps with Markdown's escapes."""
    haystack = Haystack(data)
    return any(haystack.find(word) >= 0 for word in (b"active_l0", b"\\_l0"))


def names_a_seq(data: Data) -> bool:
    return bool(Haystack(data).find(b"_seq") >= 0)


def offsets(haystack: Haystack, word: bytes) -> Iterator[int]:
    find = haystack.utf8_uncased_search if word == _DELTA else haystack.find
    at = -1
    while (at := find(word, at + 1)) >= 0:
        yield at
