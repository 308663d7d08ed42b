"""Records as cards: to choose among those of an export, and to open one that is remembered."""

from cbg_paste.model import Json, Report
from cbg_paste.page.elements import Child, button, buttons, element, go_button, headline, quoted, reply_button
from cbg_paste.page.phrases import approvals_in, day_of, dotted
from cbg_paste.page.state import Visit
from cbg_paste.recovery.overview import by_record
from cbg_paste.recovery.records import Record, records_in
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import count, listing

_MOST_TITLES = 3
_NOT_LISTED = (
    "Is your Project not here? Then none of its chats in this export has a backup. "
    "Press “Start over”, and paste its newest chat."
)


def screen(visit: Visit) -> list[Child]:
    is_asked = bool(visit.preflight.choices)
    # What was given decides which records are meant. Asked for by name, the list has the remembered ones too.
    report = visit.whole if visit.state.tab == "records" else visit.preflight.report
    cards = [_card(record, preflight) for record, preflight in _records_of(report)]
    verdict = visit.preflight.verdict if is_asked else None
    top = headline("plain", count(len(cards), "record"), "Which one do you want to go on with?", verdict=verdict)
    unread = listing(source.path for source in report.unread)
    joining = reply_button("They are all one record", as_one=True)
    return [
        element("div.headline", top),
        unread and element("p.notice", f"A record may be missing here, since this could not be read: {unread}."),
        element("div.records", cards),
        any(source.conversations for source in report.sources) and element("p.faint.small", _NOT_LISTED),
        is_asked and report is visit.preflight.report and buttons(joining),
    ]


def remembered_cards(report: Report) -> list[Json]:
    """Return the opening screen's cards. The scripts store them, so as to show them before Python has started."""
    return [_card(record, preflight, _forget_button(record)) for record, preflight in _records_of(report)]


def _records_of(report: Report) -> list[tuple[Record, Preflight | None]]:
    """Return the records, the most recent first, and then the Projects that show no backup at all."""
    with_blocks = [(group.record, group.preflight) for group in by_record(report) if group.record]
    return [*with_blocks, *((record, None) for record in records_in(report) if not record.blocks)]


def _card(record: Record, preflight: Preflight | None, more: Child = None) -> Json:
    parts: list[Child] = [element("h2", element("bdi", record.name))]
    if record.head:
        newest = record.head.original
        parts.append(
            element("p.faint.small", dotted(f"Backup {record.head.seq}", day_of(newest), approvals_in(newest)))
        )
        parts.append(newest.summary and element("div", element("p.caption", "Last decision"), quoted(newest.summary)))
    else:
        parts.append(element("p", element("span.tag.is-bad", "No usable backup" if record.blocks else "No backup")))
    if len(record.titles) > 1:
        titles = listing((f"“{title}”" for title in record.titles), _MOST_TITLES)
        parts.append(element("p.faint.small", f"From the chats {titles}"))
    if preflight and preflight.questions:
        parts.append(element("p", element("span.tag.is-warn", f"{count(len(preflight.questions), 'thing')} to settle")))
    opening = button("Go on with this", "open", "primary", record=record.id)
    return element("section.card.record", parts, buttons(opening, more))


def _forget_button(record: Record) -> Json:
    warning = f"Forget “{record.name}” on this device? Its backups and your answers about it will be deleted."
    return button("Forget", "forget", "quiet", record=record.id, warning=warning)


def way_to_the_others(visit: Visit) -> Json | None:
    """Return the line that names the record in hand, if there are others to choose."""
    if len(visit.records) < 2:
        return None
    chosen = next((record for record in visit.records if record.id == visit.state.record), None)
    record = visit.preflight.record or chosen
    name = ["This is about “", element("bdi", record.name), "”."] if record else "You have several records."
    return element("div.notice", element("p", name), go_button("Choose another", "quiet", tab="records"))
