"""One walk over a broken block's tree, to learn what is not JSON in it, and what can still be read."""

import re
from typing import Any

from cbg_paste import limits
from cbg_paste.blocks.strict_json import has_too_many_digits
from cbg_paste.blocks.tree import Member, Node, Token
from cbg_paste.judge.content import whole_number
from cbg_paste.judge.faults import Fault, Path
from cbg_paste.judge.remarks import is_remark
from cbg_paste.wording import shorten

SEQ_PATHS = (("seq",), ("state_seq",), ("current_state", "state_seq"))
TOO_DEEP = Fault("too-large", f"it is nested more than {limits.BLOCK_DEPTH} levels deep")

_PYTHON_WORDS = ("True", "False", "None")
_BEFORE_THE_NEXT = re.compile(r'[\s\\]*[,}]|\s*\n\s*"').match  # a number at the very end may have lost digits


def is_too_deep(value: object, levels: int = limits.BLOCK_DEPTH) -> bool:
    level: list[Any] = [value]
    for _ in range(levels):
        inner = (one for outer in level for one in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [one for one in inner if isinstance(one, dict | list)]):
            return False
    return True


class Survey:
    """`text` is the whole message. Offsets count from the block's start."""

    def __init__(self, text: str, node: Node) -> None:
        self.duplicates: dict[Path, int] = {}
        self.seqs: dict[Path, set[int | None]] = {}  # None for one that is not certainly a whole number
        self.stand_ins: list[tuple[Path, int, str]] = []  # dots, comments and remarks outside strings
        self.faults: dict[str, int] = {}  # each kind of fault, with its first offset
        self.wraps: list[int] = []
        self.too_large: Fault | None = None
        self._text, self._start = text, node.start
        self._walk(node, (), 1)

    def _walk(self, node: Node, here: Path, depth: int) -> None:
        if depth > limits.BLOCK_DEPTH or (not node.parts and is_too_deep(node.value, limits.BLOCK_DEPTH - depth + 1)):
            self.too_large = TOO_DEEP._replace(offset=node.start - self._start)
            return
        if not node.parts and isinstance(node.value, dict):
            for key, value in node.value.items():
                if (*here, key) in SEQ_PATHS:
                    self.seqs.setdefault((*here, key), set()).add(whole_number(value))
        is_array, index, keys = isinstance(node.value, list), 0, set()
        path, comma = (*here, 0) if is_array else here, None
        for part in node.parts:
            content = part.content if isinstance(part, Member) else part
            if isinstance(part, Member):
                path = (*here, part.key.value)
                if path in keys and node.has_start:
                    self.duplicates.setdefault(path, part.key.start - self._start)
                keys.add(path)
                self._look_at_a_key(part.key, here)
            if isinstance(content, Node):
                self._walk(content, path, depth + 1)
            elif content and content.type == "COMMA":
                index += 1
                path = (*here, index) if is_array else here
            elif content:
                if comma and content.type.startswith("CLOSE"):
                    self._note("a trailing comma", comma)
                self._look_at(content, path)
            comma = content if isinstance(content, Token) and content.type == "COMMA" else None

    def _note(self, fault: str, leaf: Token) -> None:
        self.faults.setdefault(fault, leaf.start - self._start)

    def _look_at_a_key(self, key: Token, path: Path) -> None:
        if key.type == "WORD":
            self._note("a key without quotes", key)
        else:
            self._look_at(key, path)

    def _look_at(self, leaf: Token, path: Path) -> None:
        kind, piece, offset = leaf.type, leaf.text, leaf.start - self._start
        if path in SEQ_PATHS and kind in ("WORD", "STRING"):
            is_whole = re.fullmatch(r"[0-9]{1,100}(\.0+)?", piece) and _BEFORE_THE_NEXT(self._text, leaf.end)
            self.seqs.setdefault(path, set()).add(int(piece.partition(".")[0]) if is_whole else None)
        if kind in ("DOTS", "COMMENT") or (kind == "WORD" and is_remark(piece)):
            self.stand_ins.append((path, offset, shorten(piece.strip())))
        elif kind == "STRAY" and piece in "(<":
            aside = re.split(r"[\n)>]", self._text[leaf.end : leaf.end + 100])[0]
            self.stand_ins += [(path, offset, aside)] if is_remark(aside) else []
        elif kind == "EXCESS":
            cause = f"it is not valid JSON, and has more than {limits.BROKEN_BLOCK_TOKENS:,} parts"
            self.too_large = Fault("too-large", cause, offset=offset)
        elif kind == "WRAPPED_STRING":
            self.wraps.append(offset + piece.find("\n"))
        elif kind == "SINGLE_QUOTED":
            self._note("single quotes", leaf)
        elif kind == "WORD" and piece.lstrip("-") in ("NaN", "Infinity", *_PYTHON_WORDS):
            self._note(f"Python's {piece}" if piece in _PYTHON_WORDS else piece, leaf)
        elif kind == "WORD" and has_too_many_digits(piece):
            cause = f"it has a number of more than {limits.NUMBER_DIGITS} digits"
            self.too_large = Fault("too-large", cause, offset=offset)
