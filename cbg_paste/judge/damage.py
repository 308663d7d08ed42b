"""Undoes what mail, word processors and Markdown do to JSON. Every character that stays keeps its place."""

import re
from typing import NamedTuple

from cbg_paste.blocks.tree import Node, Token, leaves

_PUNCTUATION = "!#$%&'()*+,-.:;<=>?@[]^_`{|}~"  # what Markdown escapes and JSON does not
_MARKDOWN = "Markdown escapes"
_BETWEEN_TOKENS = {
    "> quoting": ">",
    "odd spaces": r"[^ \t\n>\\]",
    "backslashes at line ends": r"\\ *\n",
    _MARKDOWN: r"\\(?! *\n)",
}


class Undone(NamedTuple):
    text: str
    damage: tuple[str, ...]
    ambiguity: tuple[int, str] | None  # where there are two readings, and why

    @property
    def other_reading(self) -> str | None:
        """Whatever escaped a text for Markdown may have doubled each backslash too."""
        return _unescape(self.text, "\\") if _MARKDOWN in self.damage and "\\\\" in self.text else None


def undo(text: str, node: Node) -> Undone:
    """`text` is the whole message. The result is the node's part of it."""
    pieces: list[str] = []
    damage: dict[str, None] = {}
    doubts: list[tuple[int, str]] = []
    at, escape_in_a_value = node.start, None
    for leaf in leaves(node):
        gap, piece, at = text[at : leaf.start], text[leaf.start : leaf.end], leaf.end
        if gap.strip(" \t\n"):
            damage |= {name: None for name, sign in _BETWEEN_TOKENS.items() if re.search(sign, gap)}
            gap = re.sub(r"[^\n]", " ", gap)
        if isinstance(leaf, Token) and leaf.type in ("STRING", "LOOSE_STRING"):
            if piece[0] in "“”„":
                damage["curly quotes"], piece = None, f'"{piece[1:-1]}"'
                doubts += [(leaf.start, why) for why in [_curly_ambiguity(piece)] if why]
            if "\\" in piece and (plain := _unescape(piece, _PUNCTUATION)) != piece:
                if text[at : at + 9].lstrip(" \\").startswith(":"):
                    damage[_MARKDOWN] = None
                escape_in_a_value, piece = escape_in_a_value or leaf.start, plain.ljust(len(piece))
        pieces += gap, piece
    if escape_in_a_value and _MARKDOWN not in damage:  # no key and no bracket shows that the block was escaped
        doubts.append((escape_in_a_value, "a backslash may be a Markdown escape, or part of the value"))
    first = min(doubts, default=None)
    return Undone("".join(pieces), tuple(damage), first and (first[0] - node.start, first[1]))


def _curly_ambiguity(string: str) -> str | None:
    if re.search(r"\\[“”„]", string.replace("\\\\", "")):
        return "an escaped quote inside a value was made curly too"
    if re.search("[“”„]", re.sub("“[^“”„]*”|„[^“”„]*[“”]", "", string)):
        return "a curly quote may end the value, or be part of it"
    return None


def _unescape(text: str, characters: str) -> str:
    return re.sub(r"\\(.)", lambda escape: escape[1] if escape[1] in characters else escape[0], text)
