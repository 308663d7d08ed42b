"""Saves a request's sources and answers in the kept folder, and renames and joins its records."""

import os
import time
from collections.abc import Sequence

from cbg_paste.app.request import Result, Saved
from cbg_paste.model import Answer, Refused, Report
from cbg_paste.recovery.narrowing import records_named
from cbg_paste.recovery.records import Record, records_in
from cbg_paste.recovery.verdict import as_one_record
from cbg_paste.store import saving
from cbg_paste.store.reading import Folder
from cbg_paste.wording import describe, quote


def save(folder: Folder, report: Report, answers: Sequence[Answer] = (), meant: Record | None = None) -> Saved:
    """Save a report that includes the folder, and say what came of it."""
    try:
        kept, records = saving.save(folder, report, answers, meant)
    except OSError as error:
        return Saved(folder.path, describe(error))
    written = dict.fromkeys(one.path for one in kept if one.is_new)
    present = dict.fromkeys(one.path for one in kept if one.path not in written)
    new_records = tuple(record.name for record in records if record.backups and not record.is_kept)
    has_others = any(log.record for log in folder.logs.values())
    has_others = has_others or any(block.accepted and block.origin.save for block in folder.report.blocks)
    return Saved(folder.path, None, tuple(written), tuple(present), folder.is_new, new_records, has_others)


def save_beside(path: str, report: Report) -> Saved:
    """Save a report that does not include the folder."""
    folder = Folder(path, report)
    return save(folder, folder.report)


def save_a_preflight(result: Result, folder: Folder) -> Saved | None:
    """Save a pre-flight's sources and answers. Return None if they are of another record than the folder's."""
    preflight = result.preflight
    assert preflight
    if is_of_another_record(result):
        return None
    return save(folder, result.report, preflight.new_answers, preflight.record)


def is_of_another_record(result: Result) -> bool:
    """Return whether what was given fits none of the folder's records, and the operator has not chosen yet."""
    choices = result.preflight.choices if result.preflight and result.request.command == "preflight" else ()
    is_mixed = any(record.is_kept for record in choices) and any(record.is_given for record in choices)
    return is_mixed and not any(record.is_kept and record.is_given for record in choices)


def naming(record: Record, name: str) -> Answer:
    """Return the answer that gives a record its name. Raises Refused if it has no backup to tie that to."""
    if not record.backups:
        raise Refused("not-accepted", f"{quote(record.name)} has no usable backup yet, so it cannot be named")
    return Answer("name", (record.backups[0].block.id,), " ".join(name.split()), time.time())


def kept_record(folder: Folder, name: str) -> Record:
    """Return the one kept record that a name fits. Raises Refused."""
    records = records_in(folder.report)
    named = records_named(name, records, folder.report) if records else []
    if len(named) != 1:
        raise Refused("no-such-project", f"{os.path.abspath(folder.path)} has no one record named {quote(name)}")
    return named[0]


def edit_a_record(path: str, name: str, new_name: str | None, same_as: str | None) -> Saved:
    """Rename a kept record, or make it one with another. Raises Refused."""
    folder = Folder(path)
    record = kept_record(folder, name)
    answers = list(as_one_record([kept_record(folder, same_as), record])) if same_as else []
    answers += [naming(record, new_name)] if new_name else []
    return save(folder, folder.report, answers, record)
