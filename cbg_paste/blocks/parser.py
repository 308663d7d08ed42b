"""Runs `grammar/block.lark` with Lark, and builds the tree as each rule is completed."""

import os
from typing import Any

from lark import Lark

from cbg_paste.blocks.lexer import MessageLexer
from cbg_paste.blocks.tree import Member, Node, Piece, Token
from cbg_paste.folders import cache_folder
from cbg_paste.protocol import read_definition


def _node(items: list[Any], is_array: bool = False, has_start: bool = True, has_end: bool = True) -> Node:
    parts = tuple(items)
    members = [one for one in reversed(parts) if isinstance(one, Member)]
    sketch = {key.value: content.value if content else "" for key, _, content in members}
    first, last = parts[0], parts[-1]
    first, last = first.key if isinstance(first, Member) else first, _last(last)
    end = last.start + len(last.text.rstrip(" \t\xa0>\\") or last.text) if isinstance(last, Token) else last.end
    return Node(first.start, end, [] if is_array else sketch, parts, has_start, has_end)


def _last(item: Token | Member | Node) -> Token | Node:
    return (item.content or item.colon) if isinstance(item, Member) else item


class _Builder:
    """Lark calls each of these as it completes the rule of that name."""

    def message(self, items: list[Any]) -> list[Any]:
        return items

    def block(self, items: list[Any]) -> Piece:
        frame, node = items
        return Piece(frame, node.start, node.end, node, is_announced=True)

    def json(self, items: list[Any]) -> Piece:
        return Piece(items[0] if items[1:] else (), items[-1].start, items[-1].end, items[-1])

    def talk(self, items: list[Any]) -> Piece:
        return Piece(items[0] if items[1:] else (), items[-1].start, items[-1].end)

    def end(self, items: list[Any]) -> Piece:
        return Piece(items[0] if items[1:] else (), items[-1].start_pos, items[-1].start_pos)

    def frame(self, items: list[Any]) -> tuple[Token, ...]:
        return tuple(items)

    delta_frame = frame

    def object(self, items: list[Any]) -> Node:
        return _node(items)

    def cut_object(self, items: list[Any]) -> Node:
        return _node(items, has_end=False)

    def remnant(self, items: list[Any]) -> Node:
        is_closed = any(isinstance(item, Token) and item.type == "CLOSE" for item in items)
        return _node(items, has_start=False, has_end=is_closed)

    def overrun(self, items: list[Any]) -> Node:
        first, rest = items[0], items[-1]
        has_start = "type" in first.value or "seq" in first.value  # else no brace is too many: the start is lost
        value = {**rest.value, **first.value}
        return Node(first.start, rest.end, value, (*(first.parts or [first]), *rest.parts), has_start, rest.has_end)

    def array(self, items: list[Any]) -> Node:
        return _node(items, is_array=True)

    def cut_array(self, items: list[Any]) -> Node:
        return _node(items, is_array=True, has_end=False)

    def member(self, items: list[Any]) -> Member:
        return Member(*items)


def grammar(**options: Any) -> Lark:
    return Lark(read_definition("grammar", "block.lark"), start="message", parser="lalr", lexer=MessageLexer, **options)


def cached_parser() -> Lark:
    """Building Lark's tables takes longer than reading a chat, so they are kept in the user's cache folder."""
    folder = cache_folder()
    return grammar(transformer=_Builder(), cache=bool(folder) and os.path.join(folder, "grammar"))
