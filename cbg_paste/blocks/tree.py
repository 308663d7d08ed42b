"""A message as the grammar sees it: pieces, each a frame and the JSON or the talk under it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from cbg_paste.blocks.strict_json import members, value_at
from cbg_paste.model import UNDECODABLE


class Token(NamedTuple):
    """A mark of a frame, a stretch of talk, or a piece of broken JSON. `type` is the grammar's name for it."""

    type: str
    text: str
    start: int
    end: int

    @property
    def opens(self) -> bool:
        """Can this mark only be the start of something? A fence can if it names a language."""
        return self.type == "BANNER" or (self.type == "FENCE" and self.text[-1] not in "`~")

    @property
    def is_bare(self) -> bool:
        """A word that JSON does not allow, so it may be talk."""
        return self.type == "WORD" and not self.text.isdigit() and self.text not in ("true", "false", "null")

    @property
    def value(self) -> str:
        """What it says, whatever its quotes and escapes. A string that was cut off keeps its quote."""
        is_quoted = self.type.endswith(("STRING", "QUOTED")) and self.type != "CUT_STRING"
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
    parts: "tuple[Token | Member | Node, ...]" = ()
    has_start: bool = True
    has_end: bool = True

    @property
    def type(self) -> str:
        """The lexer gives what `json` has read as one node, and to the grammar that is a token."""
        return "WHOLE"

    @property
    def is_bare(self) -> bool:
        return False

    @property
    def is_cut(self) -> bool:
        return not (self.has_start and self.has_end)


class Member(NamedTuple):
    key: Token
    colon: Token
    content: Token | Node | None = None  # None if it was cut off


class Piece(NamedTuple):
    """The last piece of a message has only a frame."""

    frame: tuple[Token, ...]
    start: int
    end: int
    node: Node | None = None
    is_announced: bool = False  # the grammar calls it a block


def node_at(text: str, start: int) -> Node | None:
    """The object or array that starts here, if `json` reads it."""
    read = value_at(text, start)
    return read and Node(start, read[1], read[0])


def parse(text: str) -> list[Piece]:
    """A code box's Copy button gives one object and nothing else. That is not kept waiting for Lark to load."""
    if text.startswith("{") and (whole := node_at(text, 0)) and not text[whole.end :].strip():
        return [Piece((), 0, whole.end, whole), Piece((), len(text), len(text))]
    pieces: list[Piece] = _parser().parse(text)
    return pieces


@cache
def _parser() -> Any:
    from cbg_paste.blocks.parser import cached_parser

    return cached_parser()


def leaves(node: Node) -> Iterator[Token | Node]:
    """Its tokens in reading order. What `json` has read is one node."""
    stack: list[Token | Member | Node | None] = [node]
    while stack:
        part = stack.pop()
        if isinstance(part, Member) or (isinstance(part, Node) and part.parts):
            stack += reversed(part if isinstance(part, Member) else part.parts)
        elif part:
            yield part


def children(text: str, node: Node) -> Iterator[tuple[str, Node]]:
    """The objects and arrays right inside a node, each with its key if it has one."""
    if not node.parts:
        for step, _, start in members(text, node.start):
            if inner := text[start] in "{[" and node_at(text, start):
                yield step if isinstance(step, str) else "", inner
    for part in node.parts:
        key, child = (part.key.value, part.content) if isinstance(part, Member) else ("", part)
        if isinstance(child, Node):
            yield key, child
