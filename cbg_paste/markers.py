"""The prefilter: the words of which every block and every sign shows at least one.

A text with none needs no parsing, and a chat of an export no decoding. The words are found in a text, and just as well
in the JSON that encodes it. Each costs one pass over the bytes, so there are as few as will do.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from cbg_paste.protocol import DELTA_LABEL, DELTA_ONLY_KEY, DELTA_TYPE, PROTOCOL_FAMILY, STATE_LISTS, STATE_ONLY_KEYS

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

_KEYS = tuple(key.encode() for key in ("state_seq", "current_state", DELTA_ONLY_KEY, *sorted(STATE_ONLY_KEYS)))
# These are all that may show of a code box that drew only its middle. That happens on a page, and never in an export.
_ENTRY_KEYS = tuple(key.encode() for key in STATE_LISTS.values())

# The type's name or the delta label as part of a sentence: "I print a CANON_STATE_DELTA each time".
_MENTION = re.compile(
    rb"(?<=[a-z,] )(?<![^a-z], )(?<!ype )(?:%s|%s)(?:[,.?](?!\W{0,9}(?:seq|\d))| [a-z]+ [a-z])"
    % (DELTA_TYPE.encode(), re.escape(DELTA_LABEL).encode())
)
_GAP = rb"(?:[^a-z\\]|\\u[0-9a-f]{4}|\\[nrt]?){1,40}"  # between two words of a mark
_ENDS_IN_STATE = rb"(?i)state%s\Z" % _GAP
_SAFE_LABEL = rb"(?i)safe%sto%ssave" % (_GAP, _GAP)
_DRAFT_LABEL = rb"(?<=\[)DRAFT|(?i:draft%srequires)" % _GAP
_TYPE_OR_PROTOCOL = rb"(?i)(?<! )canon\\*_|" + PROTOCOL_FAMILY.encode()
_KEY_BEFORE_AN_ESCAPE = rb"(?:state|current|operator|active|last)\\+_|\\_id"
_UNICODE_ESCAPE = rb"\\\\{0,15}+u00([2-7][0-9a-fA-F])"  # JSON inside a string has more backslashes


def _ends_a_name(data: Data, at: int) -> bool:
    """Return whether this "delta" is part of the type's name or of the label, and not of a mere mention."""
    if not re.compile(_ENDS_IN_STATE).search(data, at - 14, at):
        return False
    starts = (at - len("CANON_STATE_"), at - len("[STATE "))
    return not any(_MENTION.match(data, start) for start in starts)


def _starts(pattern: bytes) -> Callable[[Data, int], object]:
    return lambda data, at: re.compile(pattern).match(data, at)


# Words that ordinary text has too, each with the test for a place where it counts.
_COMMON_WORDS: dict[bytes, Callable[[Data, int], object]] = {
    b"[STATE": lambda data, at: not _MENTION.match(data, at),  # a label may be cut off before its second word
    b"delta": _ends_a_name,
    b"canon": _starts(_TYPE_OR_PROTOCOL),
    b"safe": _starts(_SAFE_LABEL),
    b"draft": _starts(_DRAFT_LABEL),
    b"\\_": lambda data, at: re.compile(_KEY_BEFORE_AN_ESCAPE).search(data, at - 12, at + 4),  # Markdown's escape
}
_IN_ANY_CASE = {b"delta", b"canon", b"safe", b"draft"}
_ESCAPE = b"\\u00"
_WORDS_OF_AN_EXPORT = (*_KEYS, *_COMMON_WORDS, _ESCAPE)
_WORDS = (*_WORDS_OF_AN_EXPORT, *_ENTRY_KEYS)


def has_marker(text: str | Data, among: Iterable[bytes] = _WORDS) -> bool:
    """Return whether a text may hold a block or a sign.

    For a part of something larger, `among` saves time: the words that were found in the whole.
    """
    data = text.encode("ascii", "replace") if isinstance(text, str) else text
    return any(marker_words(data, among))


def marker_words(data: Data, among: Iterable[bytes] = _WORDS_OF_AN_EXPORT) -> Iterator[bytes]:
    """Yield each of the words that the data shows in a place where it counts."""
    haystack = Haystack(data)
    for word in among:
        first = haystack.utf8_uncased_search(word, 0) if word in _IN_ANY_CASE else haystack.find(word)
        if first >= 0 and _counts(word, first, haystack, data):
            yield word


def _counts(word: bytes, first: int, haystack: Haystack, data: Data) -> bool:
    if word == _ESCAPE:
        return _hides_a_word(haystack, data)
    test = _COMMON_WORDS.get(word)
    return test is None or any(test(data, at) for at in offsets(haystack, word, first))


def _hides_a_word(haystack: Haystack, data: Data) -> bool:
    """Return whether a marker shows once escaped letters are decoded. JSON may write any letter as an escape."""
    if all(haystack.find(start) < 0 for start in (b"\\u004", b"\\u005", b"\\u006", b"\\u007")):
        return False
    decoded = re.sub(_UNICODE_ESCAPE, lambda escape: bytes([int(escape[1], 16)]), data)
    return has_marker(decoded, [word for word in _WORDS if word != _ESCAPE])


def shows_a_state(data: Data) -> bool:
    """Return whether the data may hold a whole state, which lists its sources, perhaps with Markdown's escapes."""
    haystack = Haystack(data)
    return any(haystack.find(word) >= 0 for word in (b"active_l0", b"\\_l0"))


def names_a_seq(data: Data) -> bool:
    return bool(Haystack(data).find(b"_seq") >= 0)


def offsets(haystack: Haystack, word: bytes, start: int = 0) -> Iterator[int]:
    """Yield each place at which a word stands."""
    find = haystack.utf8_uncased_search if word in _IN_ANY_CASE else haystack.find
    at = find(word, start)
    while at >= 0:
        yield at
        at = find(word, at + 1)
