"""The Record tab: all that is approved today, as a document to read, search and print."""

from collections.abc import Sequence

from cbg_paste.model import Json
from cbg_paste.page.elements import Child, button, buttons, element, folded, go_button, notice, quoted
from cbg_paste.page.keeping import download_name
from cbg_paste.page.phrases import dotted, marked_difference, number_and_day
from cbg_paste.page.state import Visit
from cbg_paste.present import show_view
from cbg_paste.present.as_markdown import markdown_lines
from cbg_paste.recovery.entries import id_of, is_revoked, text_of
from cbg_paste.recovery.questions import Question
from cbg_paste.wording import count, written_day


def screen(visit: Visit) -> list[Child]:
    preflight = visit.preflight
    block = preflight.mended or preflight.candidate
    assert block and preflight.record
    state, questions = block.raw_state, preflight.questions
    approvals, conflicts = state["authorized_deltas"], state["open_conflicts"]
    in_force = [entry for entry in approvals if not is_revoked(entry)]
    missing = [question.was for question in questions if question.was and not question.now]
    markdown = "".join(markdown_lines(show_view.view_of(visit.result)))
    name = download_name(preflight, "md")
    download = button("Download", "download", file=name, text=markdown, advice=[])
    return [
        heading(visit, f"As of backup {number_and_day(block)}.", download),
        element(
            "div.document",
            _chapter("Approvals in force", in_force, questions) or element("p", "Nothing is approved."),
            _chapter("Missing, and in question", missing, ()),
            _chapter("Revoked", list(filter(is_revoked, approvals)), questions),
            _chapter("Open conflicts", [entry for entry in conflicts if entry["status"] == "open"], questions),
            _chapter("Open questions", state["pending_decisions"], questions),
            folded(
                "Bookkeeping",
                _chapter("Conflicts that are over", [entry for entry in conflicts if entry["status"] != "open"], ()),
                _chapter("Sources that CBG inspected", state["active_l0_sources"], ()),
                _chapter("Files that it made", state["last_persistent_artifacts"], ()),
            ),
        ),
    ]


def heading(visit: Visit, subtitle: str, more: Child = None) -> list[Child]:
    """Return the top of the Record or the History: its title, a warning if it is in doubt, and its tools."""
    preflight = visit.preflight
    assert preflight.record
    warning = f"This may not be your true record, with {count(len(preflight.questions), 'thing')} still to settle."
    search = element("input.search", label="Search")
    return [
        element("div.title", element("h1", element("bdi", preflight.record.name)), element("p.faint", subtitle)),
        bool(preflight.questions) and notice(element("p", warning), go_button("Settle now", "quiet", tab="next")),
        buttons(search, button("Print", "print"), more),
        element("p.matches.faint"),
    ]


def _chapter(title: str, entries: list[Json], questions: Sequence[Question]) -> Json | None:
    if not entries:
        return None
    asked = {id_of(question.now): question for question in questions if question.now}
    rows = [_entry(entry, asked.get(id_of(entry))) for entry in entries]
    return element("section.chapter", element("h2", f"{title} ({len(entries):,})"), element("ul.entries", rows))


def _entry(entry: Json, question: Question | None) -> Json:
    if question and question.now != entry:
        question = None  # it is about another list's entry of that id
    words = quoted(entry.get("path_or_label") or text_of(entry))
    earlier, later = question.in_order if question else (None, None)
    if earlier and later:
        words = marked_difference(earlier, later)
    tags = [
        question and element("span.tag.is-warn", "In question"),
        entry.get("status") == "pending_persistence" and element("span.tag", "Not yet saved"),
        entry.get("blocking") is True and element("span.tag.is-warn", "Blocks the work"),
    ]
    selector = "li.searchable.struck" if is_revoked(entry) else "li.searchable"
    return element(selector, words, element("p.faint.small", tags, _facts_of(entry)))


def _facts_of(entry: Json) -> str:
    if "source_id" in entry:
        return dotted(entry["status"].replace("_", " "), entry.get("notes", ""))
    time = entry.get("authorized_at") or entry.get("created_at")
    return dotted(id_of(entry), written_day(time) if time else "", entry.get("target", ""))
