"""The prefilter: the words of which every block and every sign shows at least one.

A text with none needs no parsing, and a chat of an export no decoding. The words are found in a text, and just as well
in the JSON that encodes it. Each costs one pass over the bytes, so there are as few as will do.

A key such as "state_seq" is a marker wherever it stands. An ordinary word such as "delta" has a test for the places
where it counts. The tests' patterns are compiled when first needed, as most runs need few of them.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from cbg_paste.protocol import DELTA_LABEL, DELTA_ONLY_KEY, DELTA_TYPE, PROTOCOL_FAMILY, STATE_LISTS, STATE_ONLY_KEYS

try:
    from stringzilla import Str as Haystack  # type: ignore[import-not-found]
except ImportError:

    class Haystack(bytes):  # type: ignore[no-redef]
        """Bytes with the two searches that we use of stringzilla, at a seventh of its speed."""

        @cached_property
        def _lowered(self) -> bytes:
            return self.lower()

        def utf8_uncased_search(self, word: bytes, start: int) -> int:
            return self._lowered.find(word, start)


__all__ = [
    "Data",
    "Haystack",
    "has_marker",
    "marker_words",
    "names_a_seq",
    "offsets",
    "shows_a_state",
    "words_of_a_chat",
]

Data = bytes | bytearray | memoryview

_KEYS = tuple(key.encode() for key in ("state_seq", "current_state", DELTA_ONLY_KEY, *sorted(STATE_ONLY_KEYS)))
# These are all that may show of a code box that drew only its middle. That happens on a page, and never in an export.
_ENTRY_KEYS = tuple(key.encode() for key in STATE_LISTS.values())

# The type's name or the delta label as part of a sentence: "I print a CANON_STATE_DELTA each time".
_MENTION = re.compile(
    rb"(?<=[a-z,] )(?<![^a-z], )(?<!ype )"  # after a word, but not after "type"
    rb"(?:%s|%s)"
    rb"(?:[,.?](?!\W{0,9}(?:seq|\d))| [a-z]+ [a-z])"  # before more words, or the end of a clause with no seq
    % (DELTA_TYPE.encode(), re.escape(DELTA_LABEL).encode())
)
_GAP = rb"(?:[^a-z\\]|\\u[0-9a-f]{4}|\\[nrt]?){1,40}"  # between two words of a mark
_ENDS_IN_STATE = rb"(?i)state%s\Z" % _GAP
_SAFE_LABEL = rb"(?i)safe%sto%ssave" % (_GAP, _GAP)
_DRAFT_LABEL = rb"(?<=\[)DRAFT|(?i:draft%srequires)" % _GAP
_TYPE_OR_PROTOCOL = rb"(?i)(?<! )canon\\*_|" + PROTOCOL_FAMILY.encode()
_KEY_WITH_AN_ESCAPE = rb"(?:state|current|operator|active|last)\\+_|\\_id"
_UNICODE_ESCAPE = rb"\\\\{0,15}+u00([2-7][0-9a-fA-F])"  # JSON inside a string has more backslashes
_ESCAPED_LETTERS = (b"\\u004", b"\\u005", b"\\u006", b"\\u007")

_compiled = cache(re.compile)

Test = Callable[[Data, int], object]  # says whether a word counts at this offset


def _starts_a_label(data: Data, at: int) -> bool:
    """Return whether this "[STATE" is more than a mention. A label may be cut off before its second word."""
    return not _MENTION.match(data, at)


def _ends_a_name(data: Data, at: int) -> bool:
    """Return whether this "delta" is part of the type's name or of the label, and not of a mere mention."""
    if not _compiled(_ENDS_IN_STATE).search(data, at - 14, at):
        return False
    starts = (at - len("CANON_STATE_"), at - len("[STATE "))
    return not any(_MENTION.match(data, start) for start in starts)


def _is_in_a_key(data: Data, at: int) -> bool:
    r"""Return whether this "\_" is Markdown's way to write the underscore of one of CBG's keys."""
    return bool(_compiled(_KEY_WITH_AN_ESCAPE).search(data, at - 12, at + 4))


def _starts(pattern: bytes) -> Test:
    """Return a test for whether the pattern matches where the word stands."""
    return lambda data, at: _compiled(pattern).match(data, at)


_TESTS: dict[bytes, Test] = {
    b"[STATE": _starts_a_label,
    b"delta": _ends_a_name,
    b"canon": _starts(_TYPE_OR_PROTOCOL),
    b"safe": _starts(_SAFE_LABEL),
    b"draft": _starts(_DRAFT_LABEL),
    b"\\_": _is_in_a_key,
}
_IN_ANY_CASE = {b"delta", b"canon", b"safe", b"draft"}
_ESCAPE = b"\\u00"  # it counts if it hides one of the other words
_WORDS_OF_AN_EXPORT = (*_KEYS, *_TESTS, _ESCAPE)
_WORDS = (*_WORDS_OF_AN_EXPORT, *_ENTRY_KEYS)


def has_marker(text: str | Data, among: Iterable[bytes] = _WORDS) -> bool:
    """Return whether a text may hold a block or a sign.

    For a part of something larger, `among` saves time: the words that were found in the whole.
    """
    data = text.encode("ascii", "replace") if isinstance(text, str) else text
    return any(marker_words(data, among))


def words_of_a_chat(data: Data) -> list[bytes]:
    """Return the words that a whole chat of an export shows. A draft's label matters only beside another of them."""
    words = list(marker_words(data, [word for word in _WORDS_OF_AN_EXPORT if word != b"draft"]))
    return [*words, *marker_words(data, [b"draft"])] if words else []


def marker_words(data: Data, among: Iterable[bytes] = _WORDS_OF_AN_EXPORT) -> Iterator[bytes]:
    """Yield each of the words that the data shows in a place where it counts."""
    haystack = Haystack(data)
    for word in among:
        first = haystack.utf8_uncased_search(word, 0) if word in _IN_ANY_CASE else haystack.find(word)
        if first >= 0 and _counts(word, first, haystack, data):
            yield word


def _counts(word: bytes, first: int, haystack: Haystack, data: Data) -> bool:
    """Return whether a word counts in any of its places, of which the first is known."""
    if word == _ESCAPE:
        return _hides_a_word(haystack, data)
    if word not in _TESTS:
        return True
    test = _TESTS[word]
    return any(test(data, at) for at in offsets(haystack, word, first))


def _hides_a_word(haystack: Haystack, data: Data) -> bool:
    """Return whether a marker shows once escaped letters are decoded. JSON may write any letter as an escape."""
    if all(haystack.find(escape) < 0 for escape in _ESCAPED_LETTERS):
        return False
    decoded = re.sub(_UNICODE_ESCAPE, lambda escape: bytes([int(escape[1], 16)]), data)
    return has_marker(decoded, [word for word in _WORDS if word != _ESCAPE])


def shows_a_state(data: Data) -> bool:
    """Return whether the data may hold a whole state, which lists its sources, perhaps with Markdown's escapes."""
    haystack = Haystack(data)
    return bool(haystack.find(b"active_l0") >= 0 or haystack.find(b"\\_l0") >= 0)


def names_a_seq(data: Data) -> bool:
    """Return whether the data may name a state_seq, however it writes the underscore."""
    return bool(Haystack(data).find(b"_seq") >= 0)


def offsets(haystack: Haystack, word: bytes, start: int = 0) -> Iterator[int]:
    """Yield each place at which a word stands."""
    find = haystack.utf8_uncased_search if word in _IN_ANY_CASE else haystack.find
    at = find(word, start)
    while at >= 0:
        yield at
        at = find(word, at + 1)
