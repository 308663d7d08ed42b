"""Runs `grammar/block.lark` with Lark, and builds the tree as each rule is completed."""

import os
from functools import cache
from typing import Any

from lark import Lark, Token

from cbg_paste.blocks.lexer import MessageLexer
from cbg_paste.blocks.tree import Leaf, Mark, Member, Node, Piece
from cbg_paste.folders import cache_folder
from cbg_paste.protocol import read_definition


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
        node = _part(items[1])
        return Piece(items[0], node.start, node.end, node, is_announced=True)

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
