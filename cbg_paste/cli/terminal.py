"""The only way to the screen. Whatever passes here is made inert first."""

import os
import sys
from typing import TextIO
from unicodedata import combining, east_asian_width

from cbg_paste.app.request import FRONT_END
from cbg_paste.cli.spelling import spell, spell_option
from cbg_paste.present.view import Action, Excerpt, Line, Option, Part, Section, Styled, Table, View, text_of
from cbg_paste.wording import inert

_COLOURS = {
    "good": "1;32",
    "bad": "1;31",
    "warn": "1;33",
    "strong": "1",
    "faint": "2",
    "removed": "1;31",
    "added": "1;32",
}
_MARKS = {"removed": "~~", "added": "**"}  # so that a difference shows without colour too
_WIDEST_COLUMN, _WIDEST_LINE = 70, 100


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.is_screen = stream.isatty() and os.environ.get("TERM") != "dumb"
        understands_codes = sys.platform != "win32" or "WT_SESSION" in os.environ or "TERM" in os.environ
        self.has_colour = self.is_screen and understands_codes and "NO_COLOR" not in os.environ
        # On Windows, whoever reads a pipe or a file does so in a code page of their own choice.
        self._letters = "ascii" if sys.platform == "win32" and not stream.isatty() else stream.encoding or "utf-8"

    def draw(self, view: View) -> None:
        if view.word:
            self.line(view.word, "  ", view.sentence)
        for section in view.sections:
            self._section(section)
        if view.actions:
            self._actions(view.actions)

    def _section(self, section: Section) -> None:
        self.stream.write("\n" if section.name else "")
        if section.title:
            self.line(Styled(section.title, "strong"))
        widest = max((len(text_of(item.marker)) for item in section.items if isinstance(item, Line)), default=0)
        for item in section.items:
            if isinstance(item, Line):
                gap = " " * (widest + 1 - len(text_of(item.marker))) if item.marker else ""
                self.line("  " * item.indent, item.marker, gap, *item.parts)
            elif isinstance(item, Excerpt):
                self.line(f"  {item.number} | {item.before}{item.after}")
                self.line(f"  {' ' * len(str(item.number))} | {' ' * _width(item.before)}", Styled("^", "bad"))
            elif isinstance(item, Option):
                self.line(
                    "    ", Styled(spell_option(item.field, item.value), "strong"), "  ", Styled(item.label, "faint")
                )
            else:
                self._table(item)

    def _actions(self, actions: list[Action]) -> None:
        self.line()
        if any(FRONT_END in action.request.sources for action in actions):
            self.line("Send the same text to standard input again.")
        for action in actions:
            label = action.label + (f", losing {action.loses}" if action.loses else "")
            command = spell(action.request, self._letters)
            if len(actions) == 1 and len(label + command) < _WIDEST_LINE:
                self.line(f"{label}:  ", Styled(command, "strong"))
            else:
                self.line(f"{label}:")
                self.line("  ", Styled(command, "strong"))

    def line(self, *parts: Part) -> None:
        self.stream.write("".join(map(self._painted, parts)).rstrip(" ") + "\n")

    def _table(self, table: Table) -> None:
        widths = [[_width(text_of(cell)) for cell in row] for row in table.rows]
        columns = [min(max(column), _WIDEST_COLUMN) for column in zip(*widths, strict=True)]
        for row, used in zip(table.rows, widths, strict=True):
            parts: list[Part] = ["  "]
            for cell, taken, room in zip(row, used, columns, strict=True):
                parts += (cell, " " * (max(room - taken, 0) + 2 if room else 0))
            self.line(*parts)

    def _painted(self, part: Part) -> str:
        if isinstance(part, str):
            return inert(part)
        mark = _MARKS.get(part.tone, "")
        text = f"{mark}{inert(part.text)}{mark}"
        return f"\x1b[{_COLOURS[part.tone]}m{text}\x1b[0m" if self.has_colour else text


def _width(text: str) -> int:
    """How many columns a text takes once it is inert."""
    text = inert(text)
    if text.isascii():
        return len(text)
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def complain(message: str) -> None:
    Terminal(sys.stderr).line(f"cbg-paste: {message}")


def someone_is_there() -> bool:
    """Return whether a person can be asked. A pipe never is."""
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def read_a_line(prompt: str) -> str:
    """Return what the person types. The end of input is taken as Ctrl-C."""
    print(f"\n{prompt} ", end="", flush=True)
    line = sys.stdin.readline()
    if not line:
        raise KeyboardInterrupt
    return line.strip()
