"""A progress bar, on a terminal only, once the work proves long.

It is drawn with ASCII and carriage returns alone, so it works in every console of Windows too.
"""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import TextIO

from cbg_paste.cli.terminal import Terminal

_PATIENCE = 0.7  # seconds
_WIDTH = 20  # of the bar itself. The line stays short, as a carriage return cannot take back one that has wrapped.


def progress_bar(stack: ExitStack) -> Callable[[int, int], None] | None:
    """Return the function to call with the bytes done and their total. The bar is erased when `stack` closes."""
    if not Terminal(sys.stderr).is_screen:
        return None
    bar = _Bar(sys.stderr, due=time.monotonic() + _PATIENCE)
    stack.callback(bar.erase)
    return bar.advance


class _Bar:
    def __init__(self, stream: TextIO, due: float) -> None:
        self._stream = stream
        self._due = due
        self._shown = ""

    def advance(self, done: int, total: int) -> None:
        if time.monotonic() < self._due or not total:
            return
        filled = "#" * (_WIDTH * done // total)
        line = f"Reading [{filled:-<{_WIDTH}}] {100 * done // total}% of {total / 1e6:,.1f} MB"
        if line != self._shown:
            self._draw(line)

    def erase(self) -> None:
        if self._shown:
            self._draw("")

    def _draw(self, line: str) -> None:
        """Write a line over the last one, and go back to its start."""
        self._stream.write(f"{line.ljust(len(self._shown))}\r")
        self._stream.flush()
        self._shown = line
