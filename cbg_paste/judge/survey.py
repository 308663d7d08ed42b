"""One pass over a block's tokens, to learn what is not JSON in it, and what can still be read."""

import re
from collections.abc import Iterator

from cbg_paste import limits
from cbg_paste.judge.faults import Fault, Path
from cbg_paste.judge.remarks import is_remark
from cbg_paste.tokens import QUOTED, token_pattern, unquote
from cbg_paste.wording import shorten

_NUMBER = r"-?(\d+)(?:\.(\d+))?(?:[eE][-+]?(\d+))?"
_SEQ_PATHS = (("seq",), ("state_seq",), ("current_state", "state_seq"))
_PYTHON_WORDS = ("True", "False", "None")
_KEYS = (*QUOTED, "word")
_BEFORE_A_COLON = re.compile(r"\s*:").match
_BEFORE_THE_NEXT = re.compile(r'\s*[,}]|\s*\n\s*"').match  # a number at the very end may have lost digits


def has_too_many_digits(number: str) -> bool:
    """The exponent counts at its value: 1e400 has 401 digits."""
    parts = re.fullmatch(_NUMBER, number)
    if not parts:
        return False
    whole, fraction, exponent = parts.groups("")
    return len(whole) + len(fraction) + int(exponent.lstrip("0")[:9] or 0) > limits.NUMBER_DIGITS


class Survey:
    def __init__(self, text: str, has_start: bool = True) -> None:
        self.duplicates: dict[Path, int] = {}
        self.seqs: dict[Path, set[int | None]] = {}  # None for one that is not certainly a whole number
        self.stand_ins: list[tuple[Path, int, str]] = []  # dots, comments and remarks outside strings
        self.faults: dict[str, int] = {}  # each kind of fault, with its first offset
        self.wraps: list[int] = []
        self.too_large: Fault | None = None
        for path, token in self._walk(text, has_start):
            self._look_at(text, path, token)
            if self.too_large:
                break

    def _walk(self, text: str, has_start: bool) -> Iterator[tuple[Path, re.Match[str]]]:
        """Yields each token that is neither punctuation nor a key, with its path."""
        outer: list[tuple[Path, int | None]] = []
        here: Path = ()  # the open object or list
        index: int | None = None  # the position in it, if it is a list
        path: Path = ()  # the value that is being read
        is_open, comma = not has_start, None
        keys: dict[Path, int] = {}
        for token in token_pattern().finditer(text):
            piece, kind, start = token[0], token.lastgroup, token.start()
            if piece in "}]":
                if comma is not None:
                    self.faults.setdefault("a trailing comma", comma)
                path = here
                here, index = outer.pop() if outer else ((), None)
            elif piece == ",":
                path, index = here, None if index is None else index + 1
            elif index is None and kind in _KEYS and _BEFORE_A_COLON(text, token.end()):
                path = (*here, unquote(token))
                if keys.setdefault(path, start) != start and (has_start or outer):
                    self.duplicates.setdefault(path, start)
                if kind == "word":
                    self.faults.setdefault("a key without quotes", start)
                elif kind != "string":
                    yield here, token
            elif piece != ":":
                if index is not None:
                    path = (*here, index)
                if piece not in "{[":
                    yield path, token
                elif is_open:
                    outer.append((here, index))
                    here, index = path, 0 if piece == "[" else None
                    if len(outer) >= limits.BLOCK_DEPTH:
                        cause = f"it is nested more than {limits.BLOCK_DEPTH} levels deep"
                        self.too_large = Fault("too-large", cause, offset=start)
                        return
                is_open = is_open or piece == "{"
            comma = start if piece == "," else None

    def _look_at(self, text: str, path: Path, token: re.Match[str]) -> None:
        piece, kind, start = token[0], token.lastgroup, token.start()
        if path in _SEQ_PATHS and kind in ("word", "string"):
            is_whole = re.fullmatch(r"[0-9]{1,100}(\.0+)?", piece) and _BEFORE_THE_NEXT(text, token.end())
            self.seqs.setdefault(path, set()).add(int(piece.partition(".")[0]) if is_whole else None)
        if kind == "string":
            return
        if kind in ("dots", "comment"):
            self.stand_ins.append((path, start, shorten(piece.strip())))
        elif kind == "other" and piece in "(<":
            aside = re.match(r".([^\n)>]*)", text[start : start + 100])
            if aside and is_remark(aside[1]):
                self.stand_ins.append((path, start, aside[1]))
        elif kind == "wrapped":
            self.wraps.append(start + piece.find("\n"))
        elif kind == "single":
            self.faults.setdefault("single quotes", start)
        elif piece.lstrip("-") in ("NaN", "Infinity", *_PYTHON_WORDS):
            self.faults.setdefault(f"Python's {piece}" if piece in _PYTHON_WORDS else piece, start)
        elif kind == "word" and has_too_many_digits(piece):
            cause = f"it has a number of more than {limits.NUMBER_DIGITS} digits"
            self.too_large = Fault("too-large", cause, offset=start)
        elif kind == "word" and is_remark(piece):
            self.stand_ins.append((path, start, piece))
