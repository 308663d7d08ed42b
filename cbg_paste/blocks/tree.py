"""Runs `grammar/block.lark`, and gives a message as pieces: each a frame, and the JSON or the talk under it."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token

from cbg_paste.blocks.lexer import MessageLexer
from cbg_paste.folders import cache_folder
from cbg_paste.model import UNDECODABLE
from cbg_paste.protocol import read_definition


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
        if "\\" in text:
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


def _part(item: Any) -> Any:
    """A token as a part of the tree."""
    if not isinstance(item, Token):
        return item
    if item.type == "WHOLE":
        return Node(item.start_pos or 0, item.end_pos or 0, item.value)
    return Leaf(item.type, item.value, item.start_pos or 0, item.end_pos or 0)


def _node(items: list[Any], is_array: bool = False, has_start: bool = True, has_end: bool = True) -> Node:
    parts = tuple(map(_part, items))
    members = [one for one in reversed(parts) if isinstance(one, Member)]
    sketch = {key.value: content.value if content else "" for key, _, content in members}
    first, last = parts[0], parts[-1]
    first, last = first.key if isinstance(first, Member) else first, _last(last)
    end = last.start + len(last.text.rstrip(" \t\xa0>\\") or last.text) if isinstance(last, Leaf) else last.end
    return Node(first.start, end, [] if is_array else sketch, parts, has_start, has_end)


def _last(item: Leaf | Member | Node) -> Leaf | Node:
    return (item.content or item.colon) if isinstance(item, Member) else item


class _Builder:
    """Lark calls each of these as it completes the rule of that name."""

    def message(self, items: list[Any]) -> list[Any]:
        return items

    def block(self, items: list[Any]) -> Piece:
        return self.json(items)._replace(is_announced=True)

    def json(self, items: list[Any]) -> Piece:
        node = _part(items[-1])
        return Piece(items[0] if items[1:] else (), node.start, node.end, node)

    def talk(self, items: list[Any]) -> Piece:
        return Piece(items[0] if items[1:] else (), items[-1].start_pos, items[-1].end_pos)

    def frame(self, items: list[Any]) -> tuple[Mark, ...]:
        return tuple([Mark(i.type, text := i.rstrip(), i.start_pos, i.start_pos + len(text)) for i in items])

    delta_frame = frame

    def object(self, items: list[Any]) -> Node:
        return _node(items)

    def cut_object(self, items: list[Any]) -> Node:
        return _node(items, has_end=False)

    def remnant(self, items: list[Any]) -> Node:
        is_closed = any(isinstance(item, Token) and item.type == "CLOSE" for item in items)
        return _node(items, has_start=False, has_end=is_closed)

    def overrun(self, items: list[Any]) -> Node:
        first, rest = _part(items[0]), items[-1]
        has_start = "type" in first.value or "seq" in first.value  # else no brace is too many: the start is lost
        value = {**rest.value, **first.value}
        return Node(first.start, rest.end, value, (*(first.parts or [first]), *rest.parts), has_start, rest.has_end)

    def array(self, items: list[Any]) -> Node:
        return _node(items, is_array=True)

    def cut_array(self, items: list[Any]) -> Node:
        return _node(items, is_array=True, has_end=False)

    def member(self, items: list[Any]) -> Member:
        return Member(*map(_part, items))


def grammar(**options: Any) -> Lark:
    return Lark(read_definition("grammar", "block.lark"), start="message", parser="lalr", lexer=MessageLexer, **options)


@cache
def parser() -> Lark:
    """Building Lark's tables takes longer than reading a chat, so they are kept in the user's cache folder."""
    folder = cache_folder()
    return grammar(transformer=_Builder(), cache=bool(folder) and os.path.join(folder, "grammar"))


def parse(text: str) -> list[Piece]:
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
        yield from ((str(step), child) for step, _, child in members(text, node.start) if isinstance(child, Node))
    for part in node.parts:
        key, child = (part.key.value, part.content) if isinstance(part, Member) else ("", part)
        if isinstance(child, Node):
            yield key, child


def members(text: str, start: int) -> Iterator[tuple[str | int, int, Leaf | Node]]:
    """Opens the valid JSON at `start`, one level deep: each key or index, where it stands, and its value."""
    tokens = parser().parser.lexer.lexer.one_level(text, start)
    is_object, index = next(tokens).type == "OPEN", 0
    for token in tokens:
        if token.type.startswith("CLOSE"):
            return
        first = _part(token)
        if token.type != "COMMA":
            yield (
                (first.value, first.start, _part([next(tokens), next(tokens)][1]))
                if is_object
                else (index, first.start, first)
            )
            index += 1
