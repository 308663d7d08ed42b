"""Deltas that no longer read as an object or a frame: YAML from a web page, or JSON whose quotes were replaced.

They cannot be restored, but passing over one would make an older state look like the newest.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from cbg_paste.extract.layout import Body, Layout
from cbg_paste.extract.objects import Extent

# Between two keys there may be anything but a word or a bullet.
_GAP = r"(?:&#?\w{1,8};|\x1b\[[\d;]{0,12}m|\\[nrt]|\n *\d+\s|(?!\n *[-*•] )[^A-Za-z0-9_&]){1,40}?"
_NAME = r"CANON\\?_STATE\\?_DELTA"
_THREE_KEYS = rf"(?:(?<![a-z])type{_GAP}{_NAME}{_GAP}|{_NAME}:\n +)seq{_GAP}\d+{_GAP}[a-z_]+(?:{_GAP})?(?<=:)"
_REST = r"(?:.*\n(?=[+>\d]*(?:[ \t]{2}|[ \t]*(?:\x1b\[[\d;]*m)*[}\]])|[a-z_]+:|- )){0,99999}.*"


def add_mangled(layout: Layout) -> None:
    """Looks between the blocks that were found."""
    pieces, free = layout.pieces, 0
    starts = [piece.start for piece in pieces]

    def is_a_lone_brace(index: int) -> bool:  # all that the grammar could read of it
        return index >= 0 and layout.text[starts[index] : pieces[index].end] == "{"

    for index in [*sorted(layout.bodies), len(pieces) - 1]:
        for start, end in _mangled_deltas(layout.text, free, starts[index]):
            first = max(0, bisect_right(starts, start) - 1)
            first -= is_a_lone_brace(first - 1)
            if first not in layout.taken or is_a_lone_brace(first):
                is_its_own = pieces[first].node or start - starts[first] < 20  # else talk shares the piece
                extent = Extent(starts[first] if is_its_own else start, end, "delta")
                layout.add(first, Body("other content", [extent], bisect_left(starts, end)))
        if body := layout.bodies.get(index):
            free = pieces[body.after - 1].end


def _mangled_deltas(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The extent of each, between two offsets. Its `type`, its `seq` and one more key must stand in a row."""
    while text.find("seq", start, end) >= 0 and (found := re.compile(_THREE_KEYS).search(text, start, end)):
        rest = re.compile(_REST).match(text, found.end(), end)
        start = rest.end() if rest else found.end()
        yield found.start(), start
