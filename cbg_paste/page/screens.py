"""Chooses the screen for a visit, and puts the tabs and the notices around it."""

from cbg_paste.model import Json
from cbg_paste.page import choosing, ready, review
from cbg_paste.page.elements import Child, element, folded, go_button, notice, undo_button
from cbg_paste.page.state import Tab, Visit
from cbg_paste.wording import count, listing

_TABS: dict[Tab, str] = {"next": "Next step", "record": "Record", "history": "History"}
_ENCODINGS = {"utf-16-le": "UTF-16", "cp1252": "Western ANSI"}


def screen_of(visit: Visit, comment: Json | None) -> Json:
    """Return the whole screen. `comment` is on the source that was given last."""
    state, preflight = visit.state, visit.preflight
    if preflight.choices or state.tab == "records":
        return element("div.screen", comment, choosing.screen(visit), _what_was_read(visit))
    # The screens that a first verdict seldom needs are imported only here, since each import delays it.
    if not preflight.candidate:
        return _with_no_backup(visit, comment)
    if state.tab == "record":
        from cbg_paste.page import document

        return element("div.screen", _tabs(state.tab), document.screen(visit))
    if state.tab == "history":
        from cbg_paste.page import timeline

        return element("div.screen", _tabs(state.tab), timeline.screen(visit))
    body = ready.screen(visit) if preflight.block else review.screen(visit)
    return element("div.screen", _tabs("next"), _notices(visit, comment), body, _what_was_read(visit))


def _with_no_backup(visit: Visit, comment: Json | None) -> Json:
    from cbg_paste.page import no_backup

    if visit.state.purpose == "rebuild":
        return element("div.screen", no_backup.rebuild(visit))
    if visit.state.purpose:
        return element("div.screen", no_backup.fresh_install(visit))
    return element("div.screen", _notices(visit, comment), no_backup.screen(visit), _what_was_read(visit))


def _tabs(current: Tab) -> Json:
    tabs = [go_button(label, "tab", tab=tab) | {"is_current": tab == current} for tab, label in _TABS.items()]
    return element("nav", tabs)


def _notices(visit: Visit, comment: Json | None) -> list[Child]:
    """Return each choice that shapes this screen, with the way to take it back."""
    state = visit.state
    notices: list[Child] = [choosing.way_to_the_others(visit), comment]
    if visit.preflight.record and not visit.preflight.record.is_given and comment is None:
        notices.append(
            notice(element("p", "This is as it was last remembered. If a chat has gone on since, paste it."))
        )
    if state.encoding:
        undoing = go_button("Undo", "quiet", encoding=None)
        notices.append(notice(element("p", f"The files are read as {_ENCODINGS[state.encoding]}."), undoing))
    if state.pick:
        notices.append(notice(element("p", "You picked this backup yourself."), go_button("Undo", "quiet", pick=None)))
    if state.is_apart:
        undoing = go_button("Undo", "quiet", is_apart=False)
        notices.append(notice(element("p", "Your remembered records are left out."), undoing))
    for number, click in enumerate(state.answers):
        if click[0].kind == "join":
            notices.append(notice(element("p", "You said that these are one record."), undo_button(number)))
    return notices


def _what_was_read(visit: Visit) -> list[Child]:
    """Return what is worth knowing about the reading. A reader's note is shown, and what it skipped is folded."""
    sources = visit.preflight.report.sources
    parts: list[Child] = []
    for note in dict.fromkeys(source.note for source in sources if source.note):
        names = listing((source.path for source in sources if source.note == note), 3)
        parts.append(element("p.faint.small", f"{names}: {note}."))
    chats = sum(source.conversations for source in sources)
    if chats:
        parts.append(element("p.faint.small", f"{count(chats, 'chat')} read."))
    skipped = [source for source in sources if source.skipped]
    if skipped:
        rows = [element("p.technical", f"{source.path}: {source.skipped}") for source in skipped]
        parts.append(folded(f"{count(len(skipped), 'file')} passed over", rows))
    return parts
