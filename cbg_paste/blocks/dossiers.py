"""Finds dossiers, and the words that go with a label in a text that may not say where its replies end.

A dossier is the list of fields, such as "Target:" and "Mode:", in which the model proposes a change to the record.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

Span = tuple[int, int]

# A line that starts with a field's name, in any language: "**Target:** " or "| Modus | ".
_FIELD = r"^[^\w\n]*+(?P<name>[^\W\d][^\n:：|\t*]{0,30}+)[* ]*+[:：|\t][*_` ]*+"
# A field whose value is just A, B or C. In mid-line, only under CBG's own name for it.
_MODE_FIELD = (
    rf"(?m){_FIELD}(?:\w+ )?(?P<mode>[ABC])[*_`]*(?: *[^\w\s+#].*| *)$"
    r"|\bMode[* ]*:[*` ]*(?P<mid_line>[ABC])\b"
)


class Dossier(NamedTuple):
    """A dossier, as far as its mode field shows it."""

    start: int
    end: int
    mode: str
    word_for_mode: str


def dossiers(text: str, span: Span) -> Iterator[Dossier]:
    """Yield each field whose value is just A, B or C, if it is called Mode or stands beside another field.

    "Modus: B" under "Ziel: a.md" is one. "Grade: B" on its own is not.
    """
    for field in re.compile(_MODE_FIELD).finditer(text, *span):
        name = field["name"] or "Mode"
        if name.endswith("Mode") or _stands_beside_a_field(text, field):
            mode = field["mode"] or field["mid_line"]
            yield Dossier(field.start(), field.end(), mode, name.strip(" _\xa0").casefold())


def _stands_beside_a_field(text: str, field: re.Match[str]) -> bool:
    above = text[max(0, field.start() - 300) : field.start()].rstrip().rpartition("\n")[2]
    below = text[field.end() : field.end() + 60].lstrip()
    return any(re.match(_FIELD, line) for line in (above, below))


def paragraphs_around(text: str, label: Span, bounds: Span) -> Span:
    """Return the words that go with a label: from it over its dossier, or else a paragraph or two."""
    (start, end), (low, high) = label, bounds
    above = list(dossiers(text, (low, start)))
    if above:
        return _up(text, above[-1].start, low, paragraphs=2), end
    below = next(dossiers(text, (end, high)), None)
    if below:
        return _up(text, start, low, paragraphs=1), _down(text, below.end, high, paragraphs=2)
    opens_its_reply = not text[low:start].strip()
    if opens_its_reply:
        return low, _down(text, end, high, paragraphs=2)
    return _up(text, start, low, paragraphs=2), _down(text, end, high, paragraphs=1)


def _up(text: str, at: int, low: int, paragraphs: int) -> int:
    """Return the place so many blank lines above this one, but not above `low`."""
    for _ in range(paragraphs):
        at = max(low, text.rfind("\n\n", low, max(low, at - 1)))
    return at


def _down(text: str, at: int, high: int, paragraphs: int) -> int:
    """Return the place after so many blank lines below this one, but not below `high`."""
    for _ in range(paragraphs):
        blank_line = text.find("\n\n", at, high)
        at = high if blank_line < 0 else blank_line + 2
    return at
