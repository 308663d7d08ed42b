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
    """Keep each block that is copied, and return the exit status."""

    def tell(event: Event) -> None:
        terminal.draw(view_of(event, folder))
        sys.stdout.flush()

    def stop(*_: object) -> None:
        watcher.is_stopping = True

    terminal = Terminal(sys.stdout)
    try:
        watcher = Watcher(folder, tell)
    except OSError as error:
        complain(f"cannot keep blocks in {folder}: {error.strerror}")
        return 2
    # It takes a last look at the clipboard however it is stopped: by Ctrl-C, as a background job, or at log-out.
    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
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
