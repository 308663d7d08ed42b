"""Makes the view of `records`, which lists the kept records."""

import os
from collections.abc import Sequence
from datetime import datetime

from cbg_paste.app.request import Request, Result
from cbg_paste.model import Block
from cbg_paste.present import parts
from cbg_paste.present.view import Action, Part, Styled, View
from cbg_paste.recovery.overview import Group
from cbg_paste.recovery.records import Record
from cbg_paste.wording import chat_name, count, date_of, day, listing


def view_of(result: Result) -> View:
    folder = os.path.abspath(result.request.save or "")
    groups = [group for group in result.groups if group.record]
    if not groups:
        view = View(Styled("NO RECORDS", "warn"), f"Nothing is kept in {folder} yet.")
        parts.show_unread(view, result.report)
        view.actions.append(Action("next", "Copy a chat, and run", Request("next", save=result.request.save)))
        return view
    view = View(Styled("RECORDS", "strong"), f"{count(len(groups), 'record')} in {folder}.")
    parts.show_unread(view, result.report)
    show_records(view, groups)
    if result.request.project and groups[0].record:
        _show_saves(view, groups[0].record)
    return view


def show_records(view: View, groups: Sequence[Group]) -> None:
    view.section("records")
    heading = [Styled(title, "faint") for title in ("Name", "Newest backup", "Date", "Open questions")]
    view.table([heading, *(_row(group.record, group) for group in groups if group.record)])


def _row(record: Record, group: Group) -> list[Part]:
    if record.head is None:
        return [Styled(record.name, "strong"), Styled("none is usable", "bad"), "", ""]
    when = date_of(record.head.original)
    questions = len(group.preflight.questions)
    open_questions = Styled(f"{questions:,}", "warn") if questions else "none"
    newest = f"number {group.preflight.mended.seq}, mended" if group.preflight.mended else f"number {record.head.seq}"
    return [Styled(record.name, "strong"), newest, day(when) if when else "", open_questions]


def _show_saves(view: View, record: Record) -> None:
    """List the saves that hold the record's chats, so that one can be forgotten."""
    saves: dict[tuple[float, str], list[str]] = {}
    for chat in record.chats:
        origin = chat[0].event.origin
        seqs = [one.event.highest_seq or 0 for one in chat if isinstance(one.event, Block)]
        if origin.save and origin.save.id:
            what = chat_name(origin) + (f", up to number {max(seqs)}" if seqs else "")
            saves.setdefault((origin.save.time, origin.save.id), []).append(what)
    rows = []
    for (time, save_id), chats in sorted(saves.items(), reverse=True):
        when = datetime.fromtimestamp(time)
        rows.append((save_id, f"{day(when)}, {when:%H:%M}", listing(chats, 3)))
    view.section("saves", "Its saves" if rows else "")
    view.table(rows)
