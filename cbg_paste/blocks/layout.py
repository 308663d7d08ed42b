"""A message's pieces, the labels among them, and which of them the rules have given to a block so far."""

import re
from itertools import islice
from typing import Literal, NamedTuple

from cbg_paste.blocks.tree import Node, Token, parse
from cbg_paste.model import Form, Framing
from cbg_paste.protocol import DELTA_LABEL, DO_NOT_SAVE_LABEL, DRAFT_LABEL, REJECTING_LABELS, SAFE_LABEL

Shape = Literal["delta", "state"]

LABELS = {
    "DELTA_LABEL": DELTA_LABEL,
    "DRAFT_LABEL": DRAFT_LABEL,
    "DO_NOT_SAVE_LABEL": DO_NOT_SAVE_LABEL,
    "SAFE_LABEL": SAFE_LABEL,
}
REJECTING = ("DRAFT_LABEL", "DO_NOT_SAVE_LABEL")
_MOST_PROSE_LINES = 3  # between a label and its block
_MOST_PIECES = 50  # a chat that has lost its line breaks is all one line
_LINE_BREAKS = re.compile(r"\n\s*").finditer
_A_REPLY_STARTS = r"ChatGPT[^:\n]{0,20}:\W*\Z"


class Found(NamedTuple):
    """A block, before it is judged."""

    start: int
    end: int
    shape: Shape
    form: Form
    framing: Framing
    node: Node | None = None


class Layout:
    def __init__(self, text: str, role: str | None) -> None:
        self.text, self.role = text, role
        self.pieces = parse(text)
        self.blocks: list[Found] = []
        self.taken: dict[int, Found] = {}  # by the index of each piece in it
        self.used: set[Token] = set()  # the labels and banners that belong to a block

    def claim(self, index: int, after: int, shape: Shape, form: Form, node: Node | None = None) -> None:
        """Make a block of the pieces from `index` up to `after`, or of one object in them."""
        marks = self.labels_above(index) or self._labels_below(after)
        names = tuple(dict.fromkeys(LABELS[mark.type] for mark in marks)) or self._labels_of_a_cut_block(index)
        banners = self.marks(index, "BANNER")
        self.used.update(marks, banners)
        if banners:  # some people close with the banner again
            self.used.update(mark for mark in self.pieces[after].frame[:2] if mark.type == "BANNER")
        # A bare fence above may be the end of some other code, so it counts only if a bare one follows.
        opening, closing = self.marks(index, "FENCE")[-1:], self.marks(after, "FENCE")[:1]
        is_closed = any(not fence.opens for fence in closing) or bool(node and not node.has_end)
        framing = Framing(DELTA_LABEL in names, bool(banners), any(f.opens or is_closed for f in opening), names)
        start, end = (node.start, node.end) if node else (self.pieces[index].start, self.pieces[after - 1].end)
        self.blocks.append(Found(start, end, shape, form, framing, node))
        self.taken.update(dict.fromkeys(range(index, after), self.blocks[-1]))

    def has_a_frame_left(self) -> bool:
        """One that could start a block: a fence or rule with nothing under it only closes one."""
        *others, last = (piece.frame for index, piece in enumerate(self.pieces) if index not in self.taken)
        return any(others) or any(mark.opens or mark.type == "DELTA_LABEL" for mark in last)

    def marks(self, index: int, *kinds: str) -> list[Token]:
        return [mark for mark in self.pieces[index].frame if mark.type in kinds]

    def starts_its_line(self, index: int, mark: Token) -> bool:
        """Decoration and other marks aside."""
        if not index or self.text.find("\n", self.pieces[index - 1].end, mark.start) >= 0:
            return True
        before = self.text[max(0, mark.start - 40) : mark.start]
        return not re.search(r"\w", before.rpartition("\n")[2]) or bool(re.search(_A_REPLY_STARTS, before))

    def ends_its_line(self, index: int, mark: Token) -> bool:
        start = self.pieces[index].start
        return self.text.find("\n", mark.end, start) >= 0 or not re.match(r"[^\w\n]*\w", self.text[start : start + 40])

    def is_alone(self, index: int, mark: Token) -> bool:
        return self.starts_its_line(index, mark) and self.ends_its_line(index, mark)

    def labels(self, index: int) -> list[Token]:
        """The labels of a frame that stand together. A delta label in mid-sentence is only a mention."""
        labels: list[Token] = []
        kinds: set[str] = set()
        for before, mark in zip((None, *self.pieces[index].frame), self.pieces[index].frame, strict=False):
            if mark.type in LABELS and not self._is_mentioned(index, mark):
                if before and before.type == "FENCE" and len(kinds) > 2:  # a fenced list of labels has ended
                    labels, kinds = [], set()
                labels.append(mark)
                kinds.add(mark.type)
        return labels

    def free_labels(self, index: int) -> list[Token]:
        """Those that label a reply: they belong to no block and no list, and do not stand in mid-sentence."""
        labels = {mark.type: mark for mark in self.pieces[index].frame if mark.type in LABELS and mark not in self.used}
        if not labels or self.is_a_list_of_labels(index):
            return []
        return [one for one in labels.values() if self.starts_its_line(index, one) or self.ends_its_line(index, one)]

    def _is_mentioned(self, index: int, label: Token) -> bool:
        if label.type != "DELTA_LABEL" or self.pieces[index].node:
            return False
        return not self.starts_its_line(index, label) and not self.ends_its_line(index, label)

    def is_a_list_of_labels(self, index: int) -> bool:
        """Three different ones in a row, with at most two lines on each."""
        kinds = {mark.type for mark in self.marks(index, *LABELS)}
        for step in (-1, 1):
            for other in range(index + step, index + 4 * step, step):
                between = other - (step > 0)
                if not 0 <= other < len(self.pieces) or self.pieces[between].node or self._lines(between) > 2:
                    break
                kinds.update(mark.type for mark in self.marks(other, *LABELS))
        return len(kinds) > 2

    def labels_above(self, index: int) -> list[Token]:
        return self.labels(index) or next(filter(None, map(self.labels, self._near(index))), [])

    def _near(self, index: int) -> list[int]:
        """The pieces whose frames are at most a few lines of prose above this one, with no block between."""
        near, lines = [index], 0
        while index and index - 1 not in self.taken and len(near) < _MOST_PIECES:
            if (lines := lines + self._lines(index := index - 1)) > _MOST_PROSE_LINES:
                break
            near.append(index)
        return near

    def _lines(self, index: int) -> int:
        """How many lines start in a piece, empty ones aside. It counts no further than any rule needs."""
        piece = self.pieces[index]
        start = piece.frame[-1].end if piece.frame else self.pieces[index - 1].end if index else 0
        is_a_wrapper = piece.node and not piece.node.has_end and not self.pieces[index + 1].frame
        return 0 if is_a_wrapper else len(list(islice(_LINE_BREAKS(self.text, start, piece.end), 5)))

    def _labels_below(self, index: int) -> list[Token]:
        """Those of the frame that follows a block, unless they open another."""
        labels = [] if self.pieces[index].node else self.labels(index)
        opens = labels and any(mark.opens and mark.start > labels[-1].start for mark in self.pieces[index].frame)
        return [] if opens else labels

    def _labels_of_a_cut_block(self, index: int) -> tuple[str, ...]:
        """A draft that breaks off and starts again is still a draft."""
        earlier = self.taken.get(self._near(index)[-1] - 1)
        labels = earlier.framing.labels if earlier and earlier.node and not earlier.node.has_end else ()
        return tuple(label for label in labels if label in REJECTING_LABELS)
