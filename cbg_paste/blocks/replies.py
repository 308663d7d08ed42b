"""Writes down what the rules of `grammar/block.lark` have matched: each block, with its extent, frame and labels."""

from typing import Any, Literal, NamedTuple

from cbg_paste.blocks.labels import Label
from cbg_paste.blocks.objects import ObjectToken
from cbg_paste.blocks.tree import Node, Token
from cbg_paste.model import Form, Framing
from cbg_paste.protocol import DELTA_LABEL

Shape = Literal["delta", "state"]

ONE_LINE = "ONE_LINE"


class Found(NamedTuple):
    """A block, before it is judged."""

    start: int
    end: int
    shape: Shape
    form: Form
    framing: Framing
    node: Node | None = None


class Opening(NamedTuple):
    """The lines that open a frame."""

    has_fence: bool = False
    banner: Token | None = None


class Labels(tuple[Label, ...]):
    """Labels that stand together."""


class ParsedBlock:
    """A block, to which the rules around it may still give labels."""

    __slots__ = ("end", "far_labels", "form", "is_empty", "labels", "node", "opening", "shape", "start")

    def __init__(self, extent: Node | Token | Label, form: Form, items: list[Any], shape: Shape = "delta") -> None:
        self.start, self.end = extent.start, extent.end
        self.node = extent if isinstance(extent, Node) else None
        self.form, self.shape = form, shape
        self.is_empty = form == "frame only"
        self.opening = _first(Opening, items) or Opening()
        self.labels: tuple[Label, ...] = ()
        self.far_labels: tuple[Label, ...] = ()  # those of them that may also speak of the talk between

    def found(self) -> Found:
        names = tuple(dict.fromkeys(label.name for label in self.labels))
        if self.is_empty:
            names = tuple(name for name in names if name == DELTA_LABEL)  # the other labels have nothing to speak of
        framing = Framing(DELTA_LABEL in names, self.opening.banner is not None, self.opening.has_fence, names)
        return Found(self.start, self.end, self.shape, self.form, framing, self.node)


Blocks = list[ParsedBlock]


class ReplyBuilder:
    """The parser calls each method as it completes the rule of that name, with the items that the rule matched."""

    # ---- The parts of a frame

    def _stack(self, items: list[Any]) -> Labels:
        labels: list[Label] = []
        for item in items:
            labels += item if isinstance(item, Labels) else [item]
        return Labels(labels)

    safe_label = draft_label = delta_label = mixed_label = _stack

    def _opening_lines(self, items: list[Any]) -> Opening:
        has_fence, banner = False, None
        for item in items:
            if isinstance(item, Opening):
                has_fence = item.has_fence
            elif item.type == "OPENING_FENCE":
                has_fence = True
            elif item.type == "BANNER":
                banner = item
        return Opening(has_fence, banner)

    fence = heading = banner = _opening_lines

    # ---- Blocks

    def delta(self, items: list[Any]) -> Blocks:
        if token := _first(ObjectToken, items):
            return [ParsedBlock(token.node, "object", items)]
        return [ParsedBlock(_first(Token, items), "other content", items)]

    cut_delta = announced = box = delta

    def state(self, items: list[Any]) -> Blocks:
        return [ParsedBlock(_first(ObjectToken, items).node, "object", items, "state")]

    def empty_frame(self, items: list[Any]) -> Blocks:
        both_lines = items[0].banner._replace(end=items[-1].end)
        block = ParsedBlock(both_lines, "other content", items)
        block.is_empty = True
        return [block]

    def lone_banner(self, items: list[Any]) -> Blocks:
        return [ParsedBlock(items[0].banner, "frame only", items)]

    # ---- Labels, and the blocks that they govern

    def _label_all(self, items: list[Any]) -> Blocks:
        return _labelled(_blocks(items), _first(Labels, items))

    backup = near_draft = _label_all

    def _label_all_from_afar(self, items: list[Any]) -> Blocks:
        """Give a label to every block. Unless one stands right under it, the label may speak of the talk as well."""
        labels = _first(Labels, items)
        is_right_above = items[0] is labels and type(items[1]) is list
        return _labelled(_blocks(items), labels, is_far=not is_right_above)

    draft = safe = label_below = _label_all_from_afar

    def backups(self, items: list[Any]) -> Blocks:
        first, *others = _blocks(items)
        return [first, *_labelled(others, first.labels)]

    def backup_after_other_content(self, items: list[Any]) -> Blocks:
        labels, _, *rest = items
        return _labelled(_blocks(rest), labels)

    def missing(self, items: list[Any]) -> Blocks:
        labels = items[0]
        label = next(label for label in labels if label.name == DELTA_LABEL)
        return _labelled([ParsedBlock(label, "frame only", [])], labels) + _blocks(items)

    def last_state(self, items: list[Any]) -> Blocks:
        _labels, *lead, _state, _end = items
        return self.backup(items) if lead == [ONE_LINE] else self.missing(items)

    def not_json(self, items: list[Any]) -> Blocks:
        labels, content, *rest = items
        blocks = [ParsedBlock(content, "other content", [])] if isinstance(content, Token) else content
        return _labelled(blocks, labels) + _blocks(rest)

    def unfinished(self, items: list[Any]) -> Blocks:
        if _first(ObjectToken, items):
            return _blocks(items) + _labelled(self.delta(items), items[0])
        return self.missing(items)

    def backup_below(self, items: list[Any]) -> Blocks:
        """Give the delta label to the last block above it. Any label further up was another reply's."""
        above, labels, *rest = items
        above[-1].labels = labels
        return _blocks([above, *rest])

    def _label_neighbours(self, items: list[Any]) -> Blocks:
        """Give a label to the block right above it, if there is one, and to those below."""
        labels = _first(Labels, items)
        place = items.index(labels)
        above, below = _blocks(items[:place]), _blocks(items[place:])
        _labelled(above[-1:], labels)
        _labelled(below, labels, is_far=not above)
        return _blocks([above, below])

    far_draft = labelled_from_below = _label_neighbours

    def last_label(self, items: list[Any]) -> Any:
        return items[0]

    def reply(self, items: list[Any]) -> Blocks:
        blocks = _blocks(items)
        if items and type(items[-1]) is Labels:
            _labelled(blocks[-1:], items[-1], is_far=True)
        return blocks

    def transcript(self, items: list[Any]) -> Blocks:
        if items and type(items[-1]) is Labels:
            *above, labels = items[-3:]
            if above and above[-1] == ONE_LINE:
                above.pop()
            _labelled(_blocks(above[-1:])[-1:], labels, is_far=True)
        return _blocks(items)

    # ---- The rest only passes blocks on

    def blocks(self, items: list[Any]) -> Blocks:
        return _blocks(items)

    labellable = unused = blocks

    def talk(self, items: list[Any]) -> str:
        """Keep nothing of talk but its kind, however much there is."""
        is_one_line = isinstance(items[0], Token) and items[0].type == ONE_LINE
        return ONE_LINE if is_one_line else "TALK"


def _first(kind: type, items: list[Any]) -> Any:
    for item in items:
        if type(item) is kind:
            return item
    return None


def _blocks(items: list[Any]) -> Blocks:
    """Return the blocks among the items. The first list grows in place, so that a long run is not copied each time."""
    lists = [item for item in items if type(item) is list]
    blocks: Blocks = lists[0] if lists else []
    for more in lists[1:]:
        blocks += more
    return blocks


def _labelled(blocks: Blocks, labels: tuple[Label, ...], is_far: bool = False) -> Blocks:
    for block in blocks:
        block.labels += labels
        if is_far:
            block.far_labels += labels
    return blocks
