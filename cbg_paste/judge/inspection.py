"""One walk over a broken block's tree, to learn what in it is not JSON, and which seq can still be read."""

import re
from typing import Any, NamedTuple

from cbg_paste import limits
from cbg_paste.blocks.strict_json import has_too_many_digits
from cbg_paste.blocks.tree import Member, Node, Token
from cbg_paste.judge.content import whole_number
from cbg_paste.judge.faults import Fault, Path
from cbg_paste.judge.stand_ins import is_stand_in
from cbg_paste.wording import shorten

SEQ_PATHS = (("seq",), ("state_seq",), ("current_state", "state_seq"))
TOO_DEEP = Fault("too-large", f"it is nested more than {limits.BLOCK_DEPTH} levels deep")

_PYTHON_WORDS = ("True", "False", "None")
_WHOLE_NUMBER = r"([0-9]{1,100})(?:\.0+)?"
_END_OF_A_VALUE = r'[\s\\]*[,}]|\s*\n\s*"'


class StandIn(NamedTuple):
    """Dots, a comment or words such as "(unchanged)", outside any string."""

    path: Path
    offset: int
    text: str


def is_too_deep(value: object, levels: int = limits.BLOCK_DEPTH) -> bool:
    """Return whether an object or a list is nested more than so many levels deep."""
    containers: list[Any] = [value]
    for _ in range(levels):
        members: list[object] = []
        for container in containers:
            members += container.values() if isinstance(container, dict) else container
        containers = [member for member in members if isinstance(member, dict | list)]
        if not containers:
            return False
    return True


class Inspection:
    """What the walk has found. Offsets count from the block's start."""

    def __init__(self, message: str, node: Node) -> None:
        self.seqs: dict[Path, set[int | None]] = {}  # None for one that is not certainly a whole number
        self.duplicate_keys: dict[Path, int] = {}
        self.stand_ins: list[StandIn] = []
        self.not_allowed: dict[str, int] = {}  # each kind of thing that JSON does not allow, with its first offset
        self.first_wrap: int | None = None  # a line break inside a string
        self.too_large: Fault | None = None
        self._message = message
        self._start = node.start
        self._visit(node, (), depth=1)

    def _visit(self, node: Node, path: Path, depth: int) -> None:
        levels_left = limits.BLOCK_DEPTH - depth + 1
        is_valid_json = not node.parts
        if levels_left < 1 or (is_valid_json and is_too_deep(node.value, levels_left)):
            self.too_large = TOO_DEEP._replace(offset=self._offset(node))
        elif not is_valid_json:
            self._visit_parts(node, path, depth)
        elif isinstance(node.value, dict):
            for key, value in node.value.items():
                if (*path, key) in SEQ_PATHS:
                    self._add_seq((*path, key), whole_number(value))

    def _visit_parts(self, node: Node, own_path: Path, depth: int) -> None:
        is_array = isinstance(node.value, list)
        index = 0
        path = (*own_path, index) if is_array else own_path  # of the member or item that the walk is in
        seen = set()
        comma = None  # if the last part was one
        for part in node.parts:
            if isinstance(part, Member):
                path = (*own_path, part.key.value)
                if path in seen and node.has_start:
                    self.duplicate_keys.setdefault(path, self._offset(part.key))
                seen.add(path)
                self._visit_key(part.key, own_path)

            content = part.content if isinstance(part, Member) else part
            if isinstance(content, Token) and content.type == "COMMA":
                comma = content
                index += 1
                path = (*own_path, index) if is_array else own_path
                continue
            if isinstance(content, Node):
                self._visit(content, path, depth + 1)
            elif content:
                if comma and content.type in ("CLOSE", "CLOSE_ARRAY"):
                    self._disallow("a trailing comma", comma)
                self._visit_token(content, path)
            comma = None

    def _visit_key(self, key: Token, path: Path) -> None:
        if key.type == "WORD":
            self._disallow("a key without quotes", key)
        else:
            self._visit_token(key, path)

    def _visit_token(self, token: Token, path: Path) -> None:
        if path in SEQ_PATHS and token.type in ("WORD", "STRING"):
            self._add_seq(path, self._certain_number(token))
        match token.type:
            case "WORD":
                self._visit_word(token, path)
            case "DOTS" | "COMMENT":
                self._add_stand_in(token, path, shorten(token.text.strip()))
            case "STRAY" if token.text in "(<":
                following = self._message[token.end : token.end + 100]
                in_brackets = re.split(r"[\n)>]", following)[0]
                if is_stand_in(in_brackets):
                    self._add_stand_in(token, path, in_brackets)
            case "WRAPPED_STRING" if self.first_wrap is None:
                self.first_wrap = self._offset(token) + token.text.find("\n")
            case "SINGLE_QUOTED":
                self._disallow("single quotes", token)
            case "EXCESS":
                cause = f"it is not valid JSON, and has more than {limits.BROKEN_BLOCK_TOKENS:,} parts"
                self.too_large = Fault("too-large", cause, offset=self._offset(token))

    def _visit_word(self, token: Token, path: Path) -> None:
        word = token.text
        if is_stand_in(word):
            self._add_stand_in(token, path, shorten(word))
        elif word in _PYTHON_WORDS:
            self._disallow(f"Python's {word}", token)
        elif word.lstrip("-") in ("NaN", "Infinity", *_PYTHON_WORDS):
            self._disallow(word, token)
        elif has_too_many_digits(word):
            cause = f"it has a number of more than {limits.NUMBER_DIGITS} digits"
            self.too_large = Fault("too-large", cause, offset=self._offset(token))

    def _certain_number(self, token: Token) -> int | None:
        """Return the whole number that a token is. One at the very end of a block may have lost digits."""
        number = re.fullmatch(_WHOLE_NUMBER, token.text)
        if number and re.compile(_END_OF_A_VALUE).match(self._message, token.end):
            return int(number[1])
        return None

    def _add_seq(self, path: Path, seq: int | None) -> None:
        self.seqs.setdefault(path, set()).add(seq)

    def _add_stand_in(self, token: Token, path: Path, text: str) -> None:
        self.stand_ins.append(StandIn(path, self._offset(token), text))

    def _disallow(self, what: str, token: Token) -> None:
        self.not_allowed.setdefault(what, self._offset(token))

    def _offset(self, part: Token | Node) -> int:
        return part.start - self._start
