"""How far a labelled reply reaches, in a text that may not say where its turns end."""

import re
from collections.abc import Iterator

from cbg_paste.blocks.layout import LABELS, Layout
from cbg_paste.blocks.tree import Token

Span = tuple[int, int]

# A line that starts with a field's name, in any language: "**Target:** " or "| Modus | ".
_FIELDS_NAME = r"^[^\w\n]*+([^\W\d][^\n:：|\t*]{0,30}+)[* ]*+[:：|\t][*_` ]*+"
# A field whose value is just A, B or C. In mid-line, only under CBG's own name for it.
_MODE_FIELD = rf"(?m){_FIELDS_NAME}(?:\w+ )?([ABC])[*_`]*(?: *[^\w\s+#].*| *)$|\bMode[* ]*:[*` ]*([ABC])\b"


def mode_fields(text: str, span: Span) -> Iterator[re.Match[str]]:
    """Each stands for a dossier. The groups are its name, its value, and the value if it is in mid-line."""
    for field in re.compile(_MODE_FIELD).finditer(text, *span):
        above = text[max(0, field.start() - 300) : field.start()].rstrip().rpartition("\n")[2]
        below = text[field.end() : field.end() + 60].lstrip()
        if field[3] or field[1].endswith("Mode") or any(re.match(_FIELDS_NAME, line) for line in (above, below)):
            yield field


def reply_around(layout: Layout, index: int, label: Token) -> Span:
    """A whole turn, if this is its only label. Else from the label over its dossier, or over a paragraph or two."""
    text, pieces = layout.text, layout.pieces
    first, last = _stretch(layout, index, -1), _stretch(layout, index, 1)
    if layout.role and first == 0 and last == len(pieces) - 1 and not layout.blocks:
        return 0, len(text)
    low = min(pieces[first].start, label.start)
    high = pieces[last].start if layout.marks(last, *LABELS) else pieces[last].end
    if not layout.role and last != index:  # a label that starts a line may start the next reply
        high = next((mark.start for mark in layout.labels(last) if layout.starts_its_line(last, mark)), high)
    if above := list(mode_fields(text, (low, label.start))):  # the label closes a dossier
        return _up(text, above[-1].start(), low, blank_lines=2), label.end
    below = next(mode_fields(text, (label.end, high)), None)
    if below or not text[low : label.start].strip():  # it opens its reply
        start, end = _up(text, label.start, low, 1), _down(text, below.end() if below else label.end, high, 2)
    else:
        start, end = _up(text, label.start, low, 2), _down(text, label.end, high, 1)
    return start, max(end, label.end)


def _up(text: str, at: int, low: int, blank_lines: int) -> int:
    for _ in range(blank_lines):
        at = max(low, text.rfind("\n\n", low, max(low, at - 1)))
    return at


def _down(text: str, at: int, high: int, blank_lines: int) -> int:
    for _ in range(blank_lines):
        at = high if (blank := text.find("\n\n", at, high)) < 0 else blank + 2
    return at


def _stretch(layout: Layout, index: int, step: int) -> int:
    """The last piece in one direction before another label or a block."""
    last = len(layout.pieces) - 1
    while 0 <= (other := index + step) <= last and other not in layout.taken:
        index = other
        if layout.labels(index):
            break
    return index
