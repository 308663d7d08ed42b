"""Undoes what mail, word processors and Markdown do to JSON.

The text keeps its length, and each token its place. So an offset in the result is one in the original too.
"""

import re
from typing import NamedTuple

from cbg_paste.blocks.tree import Node, Token, leaves

_CURLY_QUOTES = "“”„"
_PUNCTUATION = "!#$%&'()*+,-.:;<=>?@[]^_`{|}~"  # what Markdown escapes and JSON does not
_MARKDOWN = "Markdown escapes"
_BETWEEN_TOKENS = {
    "> quoting": ">",
    "odd spaces": r"[^ \t\n>\\]",
    "backslashes at line ends": r"\\ *\n",
    _MARKDOWN: r"\\(?! *\n)",
}


class Ambiguity(NamedTuple):
    """A place in a block where the damage can be undone in two ways."""

    offset: int
    reason: str


class Cleaned(NamedTuple):
    """A block's text without its damage, and the name of each kind that it had."""

    text: str
    damage: tuple[str, ...]
    ambiguity: Ambiguity | None

    @property
    def other_reading(self) -> str | None:
        """Return the text with its backslashes halved, if whatever escaped it for Markdown may have doubled them."""
        if _MARKDOWN in self.damage and "\\\\" in self.text:
            return _unescaped(self.text, "\\")
        return None


def clean(message: str, node: Node) -> Cleaned:
    """Return a node's part of a message, with the damage undone."""
    return _Cleaner(message, node).cleaned()


class _Cleaner:
    """Goes through one block token by token, and keeps note of what it undoes."""

    def __init__(self, message: str, node: Node) -> None:
        self._message = message
        self._node = node
        self._damage: list[str] = []
        self._ambiguities: list[Ambiguity] = []
        self._first_escape: int | None = None  # the offset of the first string with a Markdown escape

    def cleaned(self) -> Cleaned:
        pieces = []
        at = self._node.start
        for leaf in leaves(self._node):
            pieces.append(self._gap(self._message[at : leaf.start]))
            if isinstance(leaf, Token) and leaf.type in ("STRING", "LOOSE_STRING"):
                pieces.append(self._string(leaf))
            else:
                pieces.append(self._message[leaf.start : leaf.end])
            at = leaf.end
        if self._first_escape is not None and _MARKDOWN not in self._damage:
            # No key and no bracket shows that the block was escaped.
            reason = "a backslash may be a Markdown escape, or part of the value"
            self._ambiguities.append(Ambiguity(self._first_escape, reason))
        return Cleaned("".join(pieces), tuple(self._damage), min(self._ambiguities, default=None))

    def _gap(self, gap: str) -> str:
        """Return what lies between two tokens as plain white space."""
        if not gap.strip(" \t\n"):
            return gap
        for kind, pattern in _BETWEEN_TOKENS.items():
            if re.search(pattern, gap):
                self._note(kind)
        return re.sub(r"[^\n]", " ", gap)

    def _string(self, token: Token) -> str:
        """Return a string with straight quotes around it, and with no Markdown escapes."""
        string = token.text
        offset = token.start - self._node.start
        if string[0] in _CURLY_QUOTES:
            self._note("curly quotes")
            string = f'"{string[1:-1]}"'
            if reason := _why_curly_quotes_are_ambiguous(string):
                self._ambiguities.append(Ambiguity(offset, reason))

        plain = _unescaped(string, _PUNCTUATION) if "\\" in string else string
        if plain != string:
            is_a_key = self._message[token.end : token.end + 9].lstrip(" \\").startswith(":")
            if is_a_key:
                self._note(_MARKDOWN)
            if self._first_escape is None:
                self._first_escape = offset
        return plain.ljust(len(string))

    def _note(self, kind: str) -> None:
        if kind not in self._damage:
            self._damage.append(kind)


def _why_curly_quotes_are_ambiguous(string: str) -> str | None:
    if re.search(r"\\[“”„]", string.replace("\\\\", "")):
        return "an escaped quote inside a value was made curly too"
    without_pairs = re.sub("“[^“”„]*”|„[^“”„]*[“”]", "", string)
    if re.search("[“”„]", without_pairs):
        return "a curly quote may end the value, or be part of it"
    return None


def _unescaped(text: str, characters: str) -> str:
    """Return a text without the backslash before each of these characters."""
    return re.sub(r"\\(.)", lambda escape: escape[1] if escape[1] in characters else escape[0], text)
