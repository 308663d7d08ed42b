"""A progress bar, on a terminal only, once the work proves long."""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from cbg_paste.cli.terminal import Terminal

_PATIENCE = 0.7  # seconds


def progress_bar(stack: ExitStack) -> Callable[[int, int], None] | None:
    """The bar is taken down when `stack` closes."""
    terminal = Terminal(sys.stderr)
    if not terminal.is_screen:
        return None
    due = time.monotonic() + _PATIENCE
    bar: Any = None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and time.monotonic() > due:
            from rich import console, progress

            screen = console.Console(stderr=True, color_system="auto" if terminal.has_colour else None)
            columns = ("Reading", progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
            bar = stack.enter_context(progress.Progress(*columns, console=screen, transient=True))
            bar.add_task("")
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total)

    return advance
