"""Runs `forget`, which deletes, and so asks first."""

import sys

from cbg_paste.app.memory import kept_record
from cbg_paste.app.request import Request
from cbg_paste.cli.terminal import Terminal, complain, read_a_line, someone_is_there
from cbg_paste.model import Refused
from cbg_paste.store import forgetting
from cbg_paste.store.reading import Folder
from cbg_paste.wording import count, describe


def forget(request: Request) -> int:
    """Return the exit status."""
    folder = Folder(str(request.save))
    try:
        record = kept_record(folder, str(request.project))
        paths = forgetting.files_to_forget(folder, record, request.only)
    except Refused as refusal:
        complain(str(refusal))
        return 2
    what = f"the record “{record.name}”, with {count(len(record.backups), 'backup')}"
    what = f"the save {request.only} of “{record.name}”, with its answers" if request.only else what
    terminal = Terminal(sys.stdout)
    if not request.yes:
        terminal.line(f"This deletes {what}. It cannot be undone.")
        if not someone_is_there():
            terminal.line("To go ahead, add --yes.")
            return 1
        if read_a_line("Delete it? (y/n)").lower() not in ("y", "yes"):
            terminal.line("Nothing was deleted.")
            return 1
    try:
        forgetting.forget(paths)
    except OSError as error:
        complain(f"could not delete {error.filename}: {describe(error)}; run this again once it can be")
        return 2
    terminal.line(f"Deleted {what}.")
    return 0
