"""A message as the grammar sees it: pieces, each a frame and the JSON or the talk under it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from cbg_paste.blocks.strict_json import members, value_at
from cbg_paste.model import UNDECODABLE


class Mark(NamedTuple):
    """A part of a frame. `kind` is the grammar's name for it."""

    kind: str
    text: str
    start: int
    end: int

    @property
    def opens(self) -> bool:
        """Can this only be the start of something? A fence can if it names a language."""
        return self.kind == "BANNER" or (self.kind == "FENCE" and self.text[-1] not in "`~")


class Leaf(NamedTuple):
    """A token of broken JSON. `kind` is the grammar's name for it."""

    kind: str
    text: str
    start: int
    end: int

    @property
    def value(self) -> str:
        """What it says, whatever its quotes and escapes. A string that was cut off keeps its quote."""
        is_quoted = self.kind.endswith(("STRING", "QUOTED")) and self.kind != "CUT_STRING"
        text = self.text[1:-1].lstrip(f'"{UNDECODABLE}') if is_quoted else self.text
        if "\\" not in text:
            return text
        with suppress(ValueError):
            return str(json.loads(f'"{text}"'))
        return text.replace("\\", "")


class Node(NamedTuple):
    """An object or an array. If it is broken it has `parts`, and `value` is only a sketch of what they say."""

    start: int
    end: int
    value: Any
    parts: "tuple[Leaf | Member | Node, ...]" = ()
    has_start: bool = True
    has_end: bool = True

    @property
    def is_cut(self) -> bool:
        return not (self.has_start and self.has_end)


class Member(NamedTuple):
    key: Leaf
    colon: Leaf
    content: Leaf | Node | None = None  # None if it was cut off


class Piece(NamedTuple):
    """The last piece of a message has only a frame."""

    frame: tuple[Mark, ...]
    start: int
    end: int
    node: Node | None = None
    is_announced: bool = False  # the grammar calls it a block


def parse(text: str) -> list[Piece]:
    """A code box's Copy button gives one object and nothing else. That is not kept waiting for Lark to load."""
    if text.startswith("{") and (whole := value_at(text, 0)) and not text[whole[1] :].strip():
        return [Piece((), 0, whole[1], Node(0, whole[1], whole[0])), Piece((), len(text), len(text))]
    from cbg_paste.blocks.parser import parser

    pieces: Any = parser().parse(text)
    frame = pieces.pop() if pieces and not isinstance(pieces[-1], Piece) else ()
    return [*pieces, Piece(frame, len(text), len(text))]


def leaves(node: Node) -> Iterator[Leaf | Node]:
    """Its tokens in reading order. What `json` has read is one node."""
    stack: list[Leaf | Member | Node | None] = [node]
    while stack:
        part = stack.pop()
        if isinstance(part, Member) or (isinstance(part, Node) and part.parts):
            stack += reversed(part if isinstance(part, Member) else part.parts)
        elif part:
            yield part


def children(text: str, node: Node) -> Iterator[tuple[str, Node]]:
    """The objects and arrays right inside a node, each with its key. In an array the key is empty."""
    if not node.parts:
        for step, _, start, end, value in members(text, node.start):
            if isinstance(value, (dict, list)):
                yield str(step), Node(start, end, value)
    for part in node.parts:
        key, child = (part.key.value, part.content) if isinstance(part, Member) else ("", part)
        if isinstance(child, Node):
            yield key, child
