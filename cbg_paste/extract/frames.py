"""Puts frames and objects together into blocks. Some blocks are a frame with no JSON in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cbg_paste.extract import labels
from cbg_paste.extract.mangled import mangled_deltas
from cbg_paste.extract.markers import REACH, pauses
from cbg_paste.extract.objects import SPEAKERS, Extent, blocks_in
from cbg_paste.extract.parser import Mark, parse
from cbg_paste.model import Form, Framing
from cbg_paste.protocol import DELTA_LABEL, REJECTING_LABELS

_TYPE_LINE = r"""(?im)^[ \t>]*["']?type["']? *[:=] *["']?canon\\?_state\\?_delta\b"""


class Framed(NamedTuple):
    extent: Extent
    form: Form
    framing: Framing


class _Body(NamedTuple):
    form: Form
    extents: list[Extent]
    after: int  # the index of the piece that follows


def framed_blocks(text: str) -> list[Framed]:
    return _Layout(text).blocks()


class _Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces = parse(text)
        self.bodies: dict[int, _Body] = {}  # by the index of their first piece
        self.taken: set[int] = set()  # the pieces of all bodies
        self.used: set[Mark] = set()  # the labels and banners that belong to a block

    def blocks(self) -> list[Framed]:
        for index, piece in enumerate(self.pieces):
            if piece.node and not self._continue_block(index):
                fenced = bool(self._marks(index, "FENCE"))
                if found := blocks_in(self.text, piece.node, self._is_announced(index), fenced):
                    self._add(index, _Body("object", found, index + 1))
        for index, piece in enumerate(self.pieces[:-1]):
            if not piece.frame or index in self.taken:
                continue
            if after := self._end_of_fenced_content(index) or self._end_of_bannered_content(index):
                extent = Extent(piece.start, self.pieces[after - 1].end, "delta")
                self._add(index, _Body("other content", [extent], after))
        self._add_mangled()
        blocks = [block for index in self.bodies for block in self._framed(index)]
        return sorted([*blocks, *self._empty_frames()], key=lambda block: block.extent.start)

    def _marks(self, index: int, *kinds: str) -> list[Mark]:
        return [mark for mark in self.pieces[index].frame if mark.kind in kinds]

    def _is_alone(self, index: int, mark: Mark) -> bool:
        return not any(labels.words_beside(self.text, self.pieces, index, mark)) or labels.is_a_heading(self.text, mark)

    def _delta_labels(self, index: int) -> list[Mark]:
        stack = labels.stack(self.text, self.pieces, index)
        return [label for label in stack if labels.meaning(label) == DELTA_LABEL]

    def _is_announced(self, index: int) -> bool:
        if self._marks(index, "BANNER", "HEADING") or self._delta_labels(index):
            return True
        node = self.pieces[index].node
        return bool(node and not node.has_end and self._label_of_open_fence(index))

    def _label_of_open_fence(self, index: int) -> list[Mark]:
        """A reply that broke off early in its code box may have a sentence between the label and the box."""
        if not any(fence.opens for fence in self._marks(index, "FENCE")[-1:]):
            return []
        marks = labels.above(self.text, self.pieces, index, self.taken)
        return [label for label in marks if labels.meaning(label) == DELTA_LABEL]

    def _continue_block(self, index: int) -> bool:
        """One brace too many closes an object early. What follows the comma is the rest of the same block."""
        node, body = self.pieces[index].node, self.bodies.get(index - 2)
        if not node or node.has_start or not node.has_end or not body or len(body.extents) > 1:
            return False
        if not body.extents[0].has_end or self.text[body.extents[0].end : node.start].strip() != ",":
            return False
        if any(extent.start > node.start for extent in blocks_in(self.text, node, False, False)):
            return False
        end = self.text.rindex("}", node.start, node.end) + 1
        self._add(index - 2, _Body("object", [body.extents[0]._replace(end=end)], index + 1))
        return True

    def _add_mangled(self) -> None:
        """Looks between the blocks that were found."""
        starts = [piece.start for piece in self.pieces]
        free = 0
        for index in [*sorted(self.bodies), len(self.pieces) - 1]:
            for start, end in mangled_deltas(self.text, free, starts[index]):
                first, after = max(0, bisect_right(starts, start) - 1), bisect_left(starts, end)
                if first and self.text[starts[first - 1] : self.pieces[first - 1].end] == "{":
                    first -= 1
                if first not in self.taken or self.pieces[first].end == starts[first] + 1:
                    is_its_own = self.pieces[first].node or start - starts[first] < 20
                    extent = Extent(starts[first] if is_its_own else start, end, "delta")
                    self._add(first, _Body("other content", [extent], after))
            if body := self.bodies.get(index):
                free = self.pieces[body.after - 1].end

    def _add(self, index: int, body: _Body) -> None:
        self.bodies[index] = body
        self.taken.update(range(index, body.after))
        if banners := self._marks(index, "BANNER"):
            closing = self._marks(body.after, "BANNER", "RULE", "LABEL")[:1]  # some people close with the banner again
            self.used.update(banners, (mark for mark in closing if mark.kind == "BANNER"))

    def _framed(self, index: int) -> Iterator[Framed]:
        form, (first, *others), after = self.bodies[index]
        marks = labels.above(self.text, self.pieces, index, self.taken)
        marks = marks or labels.below(self.text, self.pieces, after, self.taken)
        self.used.update(marks)
        names = tuple(dict.fromkeys(map(labels.meaning, marks)))
        # A bare fence above may be the end of some other code, so it counts only if a bare one follows.
        opening, closing = self._marks(index, "FENCE")[-1:], self._marks(after, "FENCE")[:1]
        fenced = any(mark.opens or not first.has_end or any(not end.opens for end in closing) for mark in opening)
        framing = Framing(DELTA_LABEL in names, bool(self._marks(index, "BANNER")), fenced, names)
        yield Framed(first, form, framing)
        if not first.has_end:  # a block that follows a cut-off one shares only a label that rejects it
            framing = Framing(labels=tuple(name for name in names if name in REJECTING_LABELS))
        yield from (Framed(extent, form, framing) for extent in others)

    def _end_of_fenced_content(self, index: int) -> int | None:
        """A fence holds a block if it has a `type:` line, or stands under the label."""
        fences = self._marks(index, "FENCE")
        after = self._reach(index, lambda other: bool(self._marks(other, "FENCE"))) if fences else None
        if after is None or any(mark.opens for mark in self._marks(after, "FENCE")[:1]):
            return None
        if re.search(_TYPE_LINE, self.text[self.pieces[index].start : self.pieces[after].start]):
            return after if fences[-1].opens or self._marks(after, "FENCE") else None
        is_opening = fences[-1].opens or len(fences) == 1  # else the label itself was fenced
        is_under_label = is_opening and any(label.start < fences[-1].start for label in self._delta_labels(index))
        is_block = is_under_label and self._marks(after, "FENCE") and not labels.is_list(self.text, self.pieces, index)
        return after if is_block else None

    def _end_of_bannered_content(self, index: int) -> int | None:
        """Whatever stands between the two banner lines is a block."""
        banner = next(reversed(self._marks(index, "BANNER", "RULE")), None)
        if not banner or banner.kind != "BANNER" or banner in self.used or not self._is_alone(index, banner):
            return None

        def closes(other: int) -> bool:  # a Markdown --- further down does not close a drawn line
            lines = [mark for mark in self._marks(other, "BANNER", "RULE") if self._is_alone(other, mark)]
            return any("─" in mark.text or "─" not in banner.text or other == index + 1 for mark in lines)

        after = self._reach(index, closes)
        if after is None or not closes(after):
            return None
        return after if after not in self.taken or self._marks(after, "RULE") else None

    def _reach(self, index: int, closes: Callable[[int], bool]) -> int | None:
        """The next piece that closes, or the end of the text. None if a block, a new turn or long talk comes first."""
        paragraphs = 0
        for other in range(index + 1, len(self.pieces)):
            piece = self.pieces[other]
            if closes(other) or other == len(self.pieces) - 1:
                return other
            paragraphs += len(pauses(self.text, self.pieces[other - 1].end, piece.end))
            if other in self.taken or paragraphs >= REACH - 1 or self._marks(other, "BANNER"):
                break
            if self.text.startswith(SPEAKERS, piece.start):
                break
        return None

    def _empty_frames(self) -> Iterator[Framed]:
        """A label or a banner with no block: the block was cut off, or never put in."""
        for index, piece in enumerate(self.pieces):
            if not piece.frame or index in self.taken:
                continue
            marks = [*self._delta_labels(index), *self._marks(index, "BANNER")]
            first = next((mark for mark in marks if mark not in self.used and self._is_alone(index, mark)), None)
            if first is None and piece.start == len(self.text):
                first = next((label for label in self._label_of_open_fence(index) if label not in self.used), None)
            if first is None or first in self.used:
                continue
            self.used.add(first)
            extent = Extent(first.start, first.end, "delta")
            if first.kind == "LABEL":
                if not labels.is_list(self.text, self.pieces, index):
                    yield Framed(extent, "frame only", Framing(label=True, labels=(DELTA_LABEL,)))
            elif rules := [rule for rule in self._marks(index, "RULE") if rule.start > first.start]:
                yield Framed(extent._replace(end=rules[0].end), "other content", Framing(banner=True))
            elif piece.start == len(self.text) or re.match(_TYPE_LINE, self.text[piece.start : piece.end]):
                yield Framed(extent, "frame only", Framing(banner=True))
