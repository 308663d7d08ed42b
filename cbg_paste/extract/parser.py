"""Runs `grammar/block.lark`, and hands on its result as a flat list of pieces."""

import os
import sys
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from cbg_paste.protocol import read_definition

if TYPE_CHECKING:
    from lark import Lark


class Node(NamedTuple):
    """An object's extent. `own` is its text with each child cut down to `{}`."""

    start: int
    end: int
    has_start: bool
    has_end: bool
    own: str
    children: "list[tuple[int, Node]]"  # each with its offset in `own`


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


class Piece(NamedTuple):
    """A frame, and the object or the line of talk under it. The last piece has only a frame."""

    frame: list[Mark]
    start: int
    end: int
    node: Node | None = None


def _node(parts: list[Any]) -> Node:
    own: list[str] = []
    children, size, closed = [], 0, False
    for part in parts:
        if isinstance(part, Node):
            children.append((size, part))
            own.append("{}")
        else:
            own.append(part)
            closed = closed or part.type == "CLOSE"
        size += len(own[-1])
    first, last = parts[0], parts[-1]
    end = last.end if isinstance(last, Node) else last.end_pos
    return Node(first.start_pos, end, first.type == "OPEN", closed, "".join(own), children)


class _Builder:
    """Lark calls these as it completes each rule, so no deep tree is built."""

    object = nested = remnant = staticmethod(_node)

    @staticmethod
    def start(parts: list[Any]) -> list[Any]:
        return parts

    @staticmethod
    def frame(parts: list[Any]) -> list[Mark]:
        return [Mark(part.type, text := part.rstrip(), part.start_pos, part.start_pos + len(text)) for part in parts]

    @staticmethod
    def block(parts: list[Any]) -> Piece:
        return Piece(parts[0] if len(parts) > 1 else [], parts[-1].start, parts[-1].end, parts[-1])

    @staticmethod
    def talk(parts: list[Any]) -> Piece:
        prose = parts[-1]
        return Piece(parts[0] if len(parts) > 1 else [], prose.start_pos, prose.start_pos + len(prose.rstrip()))


@cache
def parser() -> "Lark":
    from lark import Lark

    grammar = read_definition("grammar", "block.lark")
    return Lark(grammar, parser="lalr", transformer=_Builder(), cache=_cache_file())


def _cache_file() -> str:
    """Lark caches its tables as a pickle, if it may write. Beside our byte code, that is as safe as the code itself."""
    folder = os.path.join(os.path.dirname(__file__), "__pycache__")
    with suppress(OSError):
        os.mkdir(folder)
    return os.path.join(folder, f"block.{sys.implementation.cache_tag}.lark-tables")


def parse(text: str) -> list[Piece]:
    pieces: Any = parser().parse(text + "\n")  # so that an object at the very end meets its _CUT
    frame = pieces.pop() if pieces and not isinstance(pieces[-1], Piece) else []
    return [*pieces, Piece(frame, len(text), len(text))]
