"""Makes a view of each thing that happens while the clipboard is watched."""

import time

from cbg_paste.app.request import Request
from cbg_paste.app.watcher import Event
from cbg_paste.present import parts
from cbg_paste.present.view import Action, Styled, View
from cbg_paste.wording import count, seq_of


def view_of(event: Event, folder: str) -> View:
    view = View()
    match event.kind:
        case "begun":
            view.line(f"Watching the clipboard. Blocks that you copy are kept in {folder}. Ctrl-C stops.")
        case "cannot-read":
            view.line(Styled(f"Nothing to keep: {event.details[0]}. Still watching.", "bad"))
        case "cannot-save":
            view.line(Styled(f"NOT SAVED in {folder}: {event.details[0]}. Will keep trying.", "bad"))
        case "copied":
            _copied(view, event)
        case "kept" if event.preflight:
            for path in event.details:
                view.line(f"Kept as {path}", indent=1)
            if event.preflight.record and not event.preflight.record.is_kept:
                view.line(f"This is a new record: “{event.preflight.record.name}”.", indent=1)
            view.line(parts.verdict(event.preflight), "  ", parts.in_a_sentence(event.preflight))
        case "ended":
            if event.new:
                view.line(Styled("Some blocks were never saved. Copy them again once there is room.", "bad"))
            view.actions.append(Action("preflight", parts.WHAT_NEXT, Request("preflight", (folder,))))
    return view


def _copied(view: View, event: Event) -> None:
    clock = Styled(time.strftime("%H:%M:%S  "), "faint")
    for block in event.new:
        view.section("block")
        view.line(clock, f"{seq_of(block)}  ", parts.status(block), "  ", parts.marks(block), parts.one_line(block))
        parts.show_findings(view, block, block.findings)
    view.section("block")
    if event.known:
        rejected = sum(not block.accepted for block in event.known)
        view.line(clock, f"{count(len(event.known), 'block')} seen before", f", {rejected} rejected" * bool(rejected))
    elif not event.new:
        view.line(clock, "no block, but one of CBG's marks")
