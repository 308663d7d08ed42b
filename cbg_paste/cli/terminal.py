"""Draws a view as text. Every report goes through here, and chat text in it is made inert first."""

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
_WIDEST_COLUMN = 70
_WIDEST_LINE = 100


class Terminal:
    """A stream to draw on. It may be a screen, a pipe or a file."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.is_screen = stream.isatty() and os.environ.get("TERM") != "dumb"
        understands_codes = sys.platform != "win32" or "WT_SESSION" in os.environ or "TERM" in os.environ
        self.has_colour = self.is_screen and understands_codes and "NO_COLOR" not in os.environ
        # On Windows, whoever reads a pipe or a file does so in a code page of their own choice.
        code_page_is_unknown = sys.platform == "win32" and not stream.isatty()
        self._encoding = "ascii" if code_page_is_unknown else stream.encoding or "utf-8"

    def draw(self, view: View) -> None:
        if view.word:
            self.line(view.word, "  ", view.sentence)
        for section in view.sections:
            self._section(section)
        if view.actions:
            self._actions(view.actions)

    def line(self, *parts: Part) -> None:
        painted = [inert(part) if isinstance(part, str) else self._painted(part) for part in parts]
        self.stream.write("".join(painted).rstrip(" ") + "\n")

    def _section(self, section: Section) -> None:
        if section.name:
            self.stream.write("\n")
        if section.title:
            self.line(Styled(section.title, "strong"))
        markers = [text_of(item.marker) for item in section.items if isinstance(item, Line)]
        widest_marker = max(map(len, markers), default=0)
        for item in section.items:
            if isinstance(item, Line):
                self._marked_line(item, widest_marker)
            elif isinstance(item, Excerpt):
                self._excerpt(item)
            elif isinstance(item, Option):
                option = spell_option(item.field, item.value)
                self.line("    ", Styled(option, "strong"), "  ", Styled(item.label, "faint"))
            else:
                self._table(item)

    def _marked_line(self, line: Line, widest_marker: int) -> None:
        """Draw a line. Those that have a marker, such as "1." or "10.", start their words in one column."""
        gap = " " * (widest_marker + 1 - len(text_of(line.marker))) if line.marker else ""
        self.line("  " * line.indent, line.marker, gap, *line.parts)

    def _excerpt(self, excerpt: Excerpt) -> None:
        """Draw a line of a block, with a caret under the fault."""
        number = str(excerpt.number)
        self.line(f"  {number} | {excerpt.before}{excerpt.after}")
        self.line(f"  {' ' * len(number)} | {' ' * _width(excerpt.before)}", Styled("^", "bad"))

    def _actions(self, actions: list[Action]) -> None:
        self.line()
        if any(FRONT_END in action.request.sources for action in actions):
            self.line("Send the same text to standard input again.")
        for action in actions:
            label = action.label + (f", losing {action.loses}" if action.loses else "")
            command = spell(action.request, self._encoding)
            if len(actions) == 1 and len(label + command) < _WIDEST_LINE:
                self.line(f"{label}:  ", Styled(command, "strong"))
            else:
                self.line(f"{label}:")
                self.line("  ", Styled(command, "strong"))

    def _table(self, table: Table) -> None:
        """Draw the rows in columns. A cell that is too wide pushes on the rest of its row, and is never cut."""
        widths = [[_width(text_of(cell)) for cell in row] for row in table.rows]
        columns = [min(max(column), _WIDEST_COLUMN) for column in zip(*widths, strict=True)]
        for row, row_widths in zip(table.rows, widths, strict=True):
            parts: list[Part] = ["  "]
            for cell, width, column in zip(row, row_widths, columns, strict=True):
                if column:
                    parts += cell, " " * (max(column - width, 0) + 2)
            self.line(*parts)

    def _painted(self, part: Styled) -> str:
        mark = _MARKS.get(part.tone, "")
        text = f"{mark}{inert(part.text)}{mark}"
        return f"\x1b[{_COLOURS[part.tone]}m{text}\x1b[0m" if self.has_colour else text


def _width(text: str) -> int:
    """Return how many columns a text takes once it is inert."""
    text = inert(text)
    return len(text) if text.isascii() else sum(map(_width_of_a_character, text))


def _width_of_a_character(character: str) -> int:
    if combining(character):
        return 0
    return 2 if east_asian_width(character) in ("W", "F") else 1


def complain(message: str) -> None:
    """Write one line to standard error."""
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
