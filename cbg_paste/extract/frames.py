"""Puts frames and what stands in them together into blocks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cbg_paste.extract import labels
from cbg_paste.extract.layout import Body, Layout
from cbg_paste.extract.mangled import add_mangled
from cbg_paste.extract.objects import Extent, blocks_in
from cbg_paste.extract.other_content import TYPE_LINE, add_other_content
from cbg_paste.model import Form, Framing
from cbg_paste.protocol import DELTA_LABEL, REJECTING_LABELS


class Framed(NamedTuple):
    extent: Extent
    form: Form
    framing: Framing


def framed_blocks(text: str) -> list[Framed]:
    """Each step takes only what the ones before it left."""
    layout = Layout(text)
    _add_objects(layout)
    add_other_content(layout)
    add_mangled(layout)
    blocks = [block for index in layout.bodies for block in _framed(layout, index)]
    return sorted([*blocks, *_empty_frames(layout)], key=lambda block: block.extent.start)


def _add_objects(layout: Layout) -> None:
    for index, piece in enumerate(layout.pieces):
        if piece.node and not _continue_block(layout, index):
            heads = layout.marks(index, "BANNER", "HEADING") or layout.delta_labels(index)
            is_announced = heads or (not piece.node.has_end and layout.labels_of_an_open_fence(index))
            if found := blocks_in(layout.text, piece.node, bool(is_announced), bool(layout.marks(index, "FENCE"))):
                layout.add(index, Body("object", found, index + 1))


def _continue_block(layout: Layout, index: int) -> bool:
    """One brace too many closes an object early. What follows the comma is the rest of the same block."""
    node, body = layout.pieces[index].node, layout.bodies.get(index - 2)
    if not node or node.has_start or not node.has_end or not body or len(body.extents) > 1:
        return False
    if not body.extents[0].has_end or layout.text[body.extents[0].end : node.start].strip() != ",":
        return False
    if any(extent.start > node.start for extent in blocks_in(layout.text, node, False, False)):
        return False
    end = layout.text.rindex("}", node.start, node.end) + 1
    whole = body.extents[0]._replace(end=end)
    if "operator" in node.own and not re.search(r"\b(?:type|seq)\b", layout.text[whole.start : body.extents[0].end]):
        # No brace is too many: the delta was cut just before its state.
        whole = whole._replace(shape="delta", has_start=False)
    layout.add(index - 2, Body("object", [whole], index + 1))
    return True


def _framed(layout: Layout, index: int) -> Iterator[Framed]:
    form, (first, *others), after = layout.bodies[index]
    marks = labels.above(layout.text, layout.pieces, index, layout.taken)
    marks = marks or labels.below(layout.text, layout.pieces, after, layout.taken)
    layout.used.update(marks)
    names = tuple(dict.fromkeys(map(labels.meaning, marks)))
    # A bare fence above may be the end of some other code, so it counts only if a bare one follows.
    opening, closing = layout.marks(index, "FENCE")[-1:], layout.marks(after, "FENCE")[:1]
    fenced = any(mark.opens or not first.has_end or any(not end.opens for end in closing) for mark in opening)
    framing = Framing(DELTA_LABEL in names, bool(layout.marks(index, "BANNER")), fenced, names)
    yield Framed(first, form, framing)
    if not first.has_end:  # a block that follows a cut-off one shares only a label that rejects it
        framing = Framing(labels=tuple(name for name in names if name in REJECTING_LABELS))
    yield from (Framed(extent, form, framing) for extent in others)


def _empty_frames(layout: Layout) -> Iterator[Framed]:
    """A label or a banner with no block: the block was cut off, or never put in."""
    for index, piece in enumerate(layout.pieces):
        if not piece.frame or index in layout.taken:
            continue
        marks = [*layout.delta_labels(index), *layout.marks(index, "BANNER")]
        first = next((mark for mark in marks if mark not in layout.used and layout.is_alone(index, mark)), None)
        if first is None and piece.start == len(layout.text):
            first = next((label for label in layout.labels_of_an_open_fence(index) if label not in layout.used), None)
        if first is None or first in layout.used:
            continue
        layout.used.add(first)
        extent = Extent(first.start, first.end, "delta")
        if first.kind == "LABEL":
            if not layout.is_in_a_list(index):
                yield Framed(extent, "frame only", Framing(label=True, labels=(DELTA_LABEL,)))
        elif rules := [rule for rule in layout.marks(index, "RULE") if rule.start > first.start]:
            yield Framed(extent._replace(end=rules[0].end), "other content", Framing(banner=True))
        elif piece.start == len(layout.text) or re.match(TYPE_LINE, layout.text[piece.start : piece.end]):
            yield Framed(extent, "frame only", Framing(banner=True))
