"""Blocks that are no JSON object, but stand in a delta's frame."""

import re
from collections.abc import Callable

from cbg_paste.extract.layout import Body, Layout
from cbg_paste.extract.markers import REACH, pauses
from cbg_paste.extract.objects import SPEAKERS, Extent

TYPE_LINE = r"""(?im)^[ \t>]*["']?type["']? *[:=] *["']?canon\\?_state\\?_delta\b"""


def add_other_content(layout: Layout) -> None:
    for index, piece in enumerate(layout.pieces[:-1]):
        if piece.frame and index not in layout.taken:
            if after := _end_of_fenced_content(layout, index) or _end_of_bannered_content(layout, index):
                extent = Extent(piece.start, layout.pieces[after - 1].end, "delta")
                layout.add(index, Body("other content", [extent], after))


def _end_of_fenced_content(layout: Layout, index: int) -> int | None:
    """A fence holds a block if it has a `type:` line, or stands under the label."""
    fences = layout.marks(index, "FENCE")
    after = _reach(layout, index, lambda other: bool(layout.marks(other, "FENCE"))) if fences else None
    if after is None or any(mark.opens for mark in layout.marks(after, "FENCE")[:1]):
        return None
    if re.search(TYPE_LINE, layout.text[layout.pieces[index].start : layout.pieces[after].start]):
        return after if fences[-1].opens or layout.marks(after, "FENCE") else None
    is_opening = fences[-1].opens or len(fences) == 1  # else the label itself was fenced
    above = (label for label in layout.delta_labels(index) if label.start < fences[-1].start)
    is_under_label = is_opening and any(layout.is_alone(index, label) for label in above)
    is_block = is_under_label and layout.marks(after, "FENCE") and not layout.is_in_a_list(index)
    return after if is_block else None


def _end_of_bannered_content(layout: Layout, index: int) -> int | None:
    """Whatever stands between the two banner lines is a block."""
    banner = next(reversed(layout.marks(index, "BANNER", "RULE")), None)
    if not banner or banner.kind != "BANNER" or banner in layout.used or not layout.is_alone(index, banner):
        return None

    def closes(other: int) -> bool:  # a Markdown --- further down does not close a drawn line
        lines = [mark for mark in layout.marks(other, "BANNER", "RULE") if layout.is_alone(other, mark)]
        return any("─" in mark.text or "─" not in banner.text or other == index + 1 for mark in lines)

    after = _reach(layout, index, closes)
    if after is None or not closes(after):
        return None
    return after if after not in layout.taken or layout.marks(after, "RULE") else None


def _reach(layout: Layout, index: int, closes: Callable[[int], bool]) -> int | None:
    """The next piece that closes, or the end of the text. None if a block, a new turn or long talk comes first."""
    paragraphs = 0
    for other in range(index + 1, len(layout.pieces)):
        piece = layout.pieces[other]
        if closes(other) or other == len(layout.pieces) - 1:
            return other
        paragraphs += len(pauses(layout.text, layout.pieces[other - 1].end, piece.end))
        if other in layout.taken or paragraphs >= REACH - 1 or layout.marks(other, "BANNER"):
            break
        if layout.text.startswith(SPEAKERS, piece.start):
            break
    return None
