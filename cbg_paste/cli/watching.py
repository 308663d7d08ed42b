"""Runs `watch` until it is stopped."""

import signal
import sys

from cbg_paste.app.request import Request
from cbg_paste.app.watcher import Event, Watcher
from cbg_paste.cli.terminal import Terminal, complain
from cbg_paste.present.view import Action, View
from cbg_paste.present.watch_view import view_of
from cbg_paste.sources.clipboard.system import NoClipboard, NoWatching


def watch(folder: str) -> int:
    def tell(event: Event) -> None:
        terminal.draw(view_of(event, folder))
        sys.stdout.flush()

    terminal = Terminal(sys.stdout)
    try:
        watcher = Watcher(folder, tell)
    except OSError as error:
        complain(f"cannot keep blocks in {folder}: {error.strerror}")
        return 2
    for stop in (signal.SIGINT, signal.SIGTERM):  # also as a background job, or at log-out: take a last look
        signal.signal(stop, lambda *_: setattr(watcher, "is_stopping", True))
    try:
        watcher.watch()
    except NoWatching as error:
        complain(str(error))
        instead = Action("preflight", "Instead, after each copy, run", Request("preflight", save=folder))
        Terminal(sys.stderr).draw(View(actions=[instead]))
        return 2
    except NoClipboard as error:
        complain(str(error).partition(";")[0])
        return 2
    return 0
