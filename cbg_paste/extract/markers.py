"""The words that every block shows. Text far from all of them needs no parsing, and an export no decoding."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product

from ahocorasick_rs import BytesAhoCorasick, MatchKind

# Each spelling of "delta" stands for the type's name and the label. It counts only after "state".
_DELTAS = ["".join(letters) for letters in product(*zip("delta", "DELTA", strict=True))]
_AFTER_STATE = re.compile(rb"(?i)state(?:[^a-z]{1,9}|\\u[0-9a-f]{4})\Z")
_IN_A_SENTENCE = re.compile(rb"(?<=[a-z,] )CANON_STATE_DELTA(?:[,.?]| [a-z]+ [a-z])")
_KEYS = ("current_state", "operator_action_required", "state_seq", "active_l0", "last_persistent")
_WORDS = [
    *_DELTAS,
    *_KEYS,
    *(key.split("_")[0] + escape for key in _KEYS for escape in ("\\_", "\\\\")),  # escaped for Markdown
    *(f"\\u00{digit}" for digit in "4567"),  # any of these words, with a letter escaped for JSON
    "canon-boundary-guard:",
    '"CANON_',  # a type or a label that was cut off
    "[STATE",
]

# A line of plain talk, where the grammar is certainly outside any object. No frame reaches past REACH of them.
_PAUSE = r"\n(?:\n(?=[^\W\d]\w*,? \w+,? \w|[^\x00-\u2fff]{4}\w*\W(?<!:))|(?=(?:You|ChatGPT) said:\n[^\W\d]))"
REACH = 8
_NEAR = 2000  # markers this close are not worth separating


@cache
def _searcher() -> BytesAhoCorasick:
    # With at most 64 words and this match kind the library searches with SIMD, 20 times as fast.
    return BytesAhoCorasick([word.encode() for word in _WORDS], matchkind=MatchKind.LeftmostFirst)


def markers(text: str | bytes | memoryview) -> list[int]:
    """The offset of each marker in a text, or in the JSON that encodes it."""
    data = text.encode("ascii", "replace") if isinstance(text, str) else text
    return [
        start
        for word, start, _ in _searcher().find_matches_as_indexes(data)
        if word >= len(_DELTAS) or _is_a_name(data, start)
    ]


def _is_a_name(data: bytes | memoryview, delta: int) -> bool:
    """Is this "delta" the end of the type's name or of the label's, and not just a word in a sentence?"""
    state = _AFTER_STATE.search(data, max(0, delta - 14), delta)
    return bool(state) and not _IN_A_SENTENCE.match(data, max(0, delta - 12))


def pauses(text: str, start: int, end: int) -> list[int]:
    return [pause.end() for pause in re.compile(_PAUSE).finditer(text, start, end)]


def windows(text: str) -> Iterator[tuple[int, int]]:
    """The stretches of a text to parse. The blocks in them are the blocks of the whole text."""
    found = markers(text)
    if not found:
        return
    start = _reach_back(text, 0, found[0])
    for here, following in pairwise(found):
        if following - here > _NEAR:
            end = _reach_on(text, here, following)
            if (resume := _reach_back(text, end, following)) > end:
                yield start, end
                start = resume
    yield start, _reach_on(text, found[-1], len(text))


def _reach_back(text: str, limit: int, marker: int) -> int:
    span = _NEAR
    while marker - span > limit:
        if len(found := pauses(text, marker - span, marker)) > REACH:
            return found[-REACH - 1]
        span *= 4
    return limit


def _reach_on(text: str, marker: int, limit: int) -> int:
    span = _NEAR
    while marker + span < limit:
        if len(found := pauses(text, marker, marker + span)) > REACH:
            return found[REACH]
        span *= 4
    return limit
