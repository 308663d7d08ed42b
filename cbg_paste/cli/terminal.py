"""The only way to the screen. Whatever passes here is made inert first."""

import os
import sys
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, TextIO
from unicodedata import combining, east_asian_width

from cbg_paste.wording import inert

_CODES = {"green": "1;32", "red": "1;31", "yellow": "1;33", "bold": "1", "dim": "2", "cyan": "36"}


class Styled(NamedTuple):
    text: str
    style: str


Part = str | Styled


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.is_screen = stream.isatty() and os.environ.get("TERM") != "dumb"
        understands_codes = sys.platform != "win32" or "WT_SESSION" in os.environ or "TERM" in os.environ
        self.has_colour = self.is_screen and understands_codes and "NO_COLOR" not in os.environ
        self._wants_a_gap = False

    def line(self, *parts: Part) -> None:
        text = "".join(map(self._painted, parts)).rstrip(" ")
        self.stream.write(f"\n{text}\n" if self._wants_a_gap else f"{text}\n")
        self._wants_a_gap = False

    def gap(self) -> None:
        """One empty line, if anything follows."""
        self._wants_a_gap = True

    def table(self, rows: Sequence[Sequence[Part]], indent: str = "  ") -> None:
        widths = [[width(plain(cell)) for cell in row] for row in rows]
        columns = [min(max(column), 70) for column in zip(*widths, strict=True)]
        for row, used in zip(rows, widths, strict=True):
            parts: list[Part] = [indent]
            for cell, taken, room in zip(row, used, columns, strict=True):
                parts += (cell, " " * (max(room - taken, 0) + 2 if room else 0))
            self.line(*parts)

    def _painted(self, part: Part) -> str:
        if isinstance(part, str):
            return inert(part)
        return f"\x1b[{_CODES[part.style]}m{inert(part.text)}\x1b[0m" if self.has_colour else inert(part.text)


def plain(part: Part) -> str:
    return part if isinstance(part, str) else part.text


def width(text: str) -> int:
    """How many columns a text takes once it is inert."""
    text = inert(text)
    if text.isascii():
        return len(text)
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def day(time: float | None) -> str:
    return datetime.fromtimestamp(time).strftime("%Y-%m-%d") if time else "no date"


def complain(message: str) -> None:
    Terminal(sys.stderr).line(f"cbg-paste: {message}")
