"""Takes a record, or one save, out of a kept folder."""

import os
from contextlib import suppress

from cbg_paste.model import Refused
from cbg_paste.recovery.records import Record
from cbg_paste.store.logs import Log
from cbg_paste.store.reading import Folder
from cbg_paste.wording import file_name, quote


def saves_of(folder: Folder, record: Record) -> list[Log]:
    """Return the logs that are about a record, the latest first."""
    ids = {origin.save.id for origin in record.origins if origin.save}
    # A log names its record by one backup, whose file may be lost.
    known = {block.id for block in folder.report.blocks}
    own = [log for log in folder.logs.values() if log.record in record.by_block]
    own += [log for log in folder.logs.values() if log.record not in known and log.id in ids]
    return sorted(own, key=lambda log: -log.saved_at)


def files_to_forget(folder: Folder, record: Record, save_id: str | None = None) -> list[str]:
    """Return the paths of all that only this record, or this one of its saves, needs. Raises Refused for a wrong id.

    They are in the order in which to delete them: then a stop half-way leaves a log or a mark that shows the gap.
    """
    going = [log for log in saves_of(folder, record) if save_id in (None, log.id)]
    if save_id and not going:
        raise Refused("no-such-save", f"{quote(record.name)} has no save with the id {quote(save_id)}")
    still_listed = {name for log in folder.logs.values() if log not in going for name in log.files}
    names = [name for log in going for name in log.files if name not in still_listed]
    if save_id is None:
        own_paths = {placed.event.origin.path for chat in record.chats for placed in chat}
        for file in folder.earlier_files:
            is_its_pick = any(facts.get("picked") in record.by_block for facts in file.lines)
            names += [file_name(file.path)] if file.path in own_paths or is_its_pick else []
    names += [file_name(path) for path, log in folder.logs.items() if log in going]
    names += [log.mark_name for log in going]
    return [os.path.join(folder.path, name) for name in dict.fromkeys(names)]


def forget(paths: list[str]) -> None:
    """Delete these files. Raises OSError if it cannot."""
    for path in paths:
        with suppress(FileNotFoundError):
            os.unlink(path)
