"""One text's pieces, and which of them have been given to a block so far."""

from typing import NamedTuple

from cbg_paste.extract import labels
from cbg_paste.extract.objects import SPEAKERS, Extent
from cbg_paste.extract.parser import Mark, parse
from cbg_paste.model import Form
from cbg_paste.protocol import DELTA_LABEL


class Body(NamedTuple):
    """What stands under one frame: a block, or several if one is cut off or wraps others."""

    form: Form
    extents: list[Extent]
    after: int  # the index of the piece that follows


class Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces = parse(text)
        self.bodies: dict[int, Body] = {}  # by the index of their first piece
        self.taken: set[int] = set()  # the pieces of all bodies
        self.used: set[Mark] = set()  # the labels and banners that belong to a block

    def add(self, index: int, body: Body) -> None:
        self.bodies[index] = body
        self.taken.update(range(index, body.after))
        if banners := self.marks(index, "BANNER"):
            closing = self.marks(body.after, "BANNER", "RULE", "LABEL")[:1]  # some people close with the banner again
            self.used.update(banners, (mark for mark in closing if mark.kind == "BANNER"))

    def marks(self, index: int, *kinds: str) -> list[Mark]:
        return [mark for mark in self.pieces[index].frame if mark.kind in kinds]

    def is_alone(self, index: int, mark: Mark) -> bool:
        before, after = labels.words_beside(self.text, self.pieces, index, mark)
        starts_a_turn = self.text[max(0, mark.start - 20) : mark.start].rstrip().endswith(SPEAKERS)
        return not after and (not before or starts_a_turn)

    def is_in_a_list(self, index: int) -> bool:
        return labels.is_list(self.text, self.pieces, index)

    def delta_labels(self, index: int) -> list[Mark]:
        return _of_deltas(labels.stack(self.text, self.pieces, index))

    def labels_of_an_open_fence(self, index: int) -> list[Mark]:
        """A reply that broke off early in its code box may have a sentence between the label and the box."""
        is_open = any(fence.opens for fence in self.marks(index, "FENCE")[-1:])
        return _of_deltas(labels.above(self.text, self.pieces, index, self.taken)) if is_open else []


def _of_deltas(marks: list[Mark]) -> list[Mark]:
    return [mark for mark in marks if labels.meaning(mark) == DELTA_LABEL]
