"""An object or array as a tree, whether it is valid JSON or broken.

Whatever `json` can read is one `Node` with no parts, however large it is. Only what is broken is taken apart.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from cbg_paste.blocks.strict_json import members, value_at
from cbg_paste.model import UNDECODABLE


class Token(NamedTuple):
    """A stretch of text. `type` is the grammar's name for it."""

    type: str
    text: str
    start: int
    end: int

    @property
    def is_bare(self) -> bool:
        """Return whether this is a word that JSON does not allow, so that it may be talk."""
        if self.type != "WORD":
            return False
        return not self.text.isdigit() and self.text not in ("true", "false", "null")

    @property
    def value(self) -> str:
        """Return what it says, whatever its quotes and escapes. A string that was cut off keeps its quote."""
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
        """Return the grammar's name for a node that `json` has read, which to the grammar is one token."""
        return "WHOLE"

    @property
    def is_bare(self) -> bool:
        return False

    @property
    def is_cut(self) -> bool:
        return not (self.has_start and self.has_end)


class Member(NamedTuple):
    """A key with its value, in an object that is broken."""

    key: Token
    colon: Token
    content: Token | Node | None = None  # None if it was cut off


def trimmed_token(kind: str, text: str, start: int, end: int) -> Token:
    """Return a token for a stretch of the text, without the white space at its end."""
    words = text[start:end].rstrip()
    return Token(kind, words, start, start + len(words))


def node_at(text: str, start: int) -> Node | None:
    """Return the object or array that starts here, if `json` reads it."""
    read = value_at(text, start)
    if read is None:
        return None
    value, end = read
    return Node(start, end, value)


def leaves(node: Node) -> Iterator[Token | Node]:
    """Yield a node's tokens in reading order. What `json` has read is one node."""
    stack: list[Token | Member | Node | None] = [node]
    while stack:
        part = stack.pop()
        if isinstance(part, Member):
            stack += reversed(part)
        elif isinstance(part, Node) and part.parts:
            stack += reversed(part.parts)
        elif part:
            yield part


def children(text: str, node: Node) -> Iterator[tuple[str, Node]]:
    """Yield the objects and arrays right inside a node, each with its key if it has one."""
    if not node.parts:
        for step, _, start in members(text, node.start):
            inner = node_at(text, start) if text[start] in "{[" else None
            if inner:
                yield step if isinstance(step, str) else "", inner
    for part in node.parts:
        if isinstance(part, Node):
            yield "", part
        elif isinstance(part, Member) and isinstance(part.content, Node):
            yield part.key.value, part.content
