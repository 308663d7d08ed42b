"""Makes the view of `show`, which is the record as a document."""

from collections.abc import Callable, Iterator

from cbg_paste.app.request import Result
from cbg_paste.model import Block, Json
from cbg_paste.present import parts
from cbg_paste.present.actions import choosing_a_record
from cbg_paste.present.view import Action, Styled, View
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import backup_name, date_of, day, written_day


def _approval(entry: Json) -> tuple[str, str, list[str]]:
    return (
        entry["delta_id"],
        entry["scope"],
        [f"approved {written_day(entry['authorized_at'])}", entry.get("target", "")],
    )


def _conflict(entry: Json) -> tuple[str, str, list[str]]:
    return entry["conflict_id"], entry["description"], [entry["status"]]


def _decision(entry: Json) -> tuple[str, str, list[str]]:
    return entry["decision_id"], entry["question"], ["it blocks the work"] if entry.get("blocking") else []


def _source(entry: Json) -> tuple[str, str, list[str]]:
    return "", entry["source_id"], [entry["source_type"].replace("_", " "), entry["status"], entry.get("notes", "")]


def _artifact(entry: Json) -> tuple[str, str, list[str]]:
    kind = entry["artifact_type"].replace("_", " ")
    return entry["artifact_id"], entry.get("path_or_label", ""), [kind, f"made {written_day(entry['created_at'])}"]


# Each chapter's key in the JSON, its title, the list and the status that it shows, and how it gives an entry.
_CHAPTERS: tuple[tuple[str, str, str, str | None, Callable[[Json], tuple[str, str, list[str]]]], ...] = (
    ("in_force", "Approvals in force", "authorized_deltas", "persisted", _approval),
    ("pending", "Approved, but not yet saved", "authorized_deltas", "pending_persistence", _approval),
    ("revoked", "Revoked", "authorized_deltas", "revoked", _approval),
    ("conflicts", "Conflicts", "open_conflicts", None, _conflict),
    ("decisions", "Open decisions", "pending_decisions", None, _decision),
    ("sources", "Sources", "active_l0_sources", None, _source),
    ("artifacts", "Artifacts", "last_persistent_artifacts", None, _artifact),
)


def chapters(state: Json) -> Iterator[tuple[str, list[Json]]]:
    for name, _, key, status, _ in _CHAPTERS:
        yield name, [entry for entry in state[key] if status in (None, entry.get("status"))]


def view_of(result: Result) -> View:
    preflight = result.preflight
    assert preflight
    block = shown_block(preflight)
    view = View(parts.verdict(preflight), parts.in_a_sentence(preflight))
    if block and preflight.record:
        when = date_of(block)
        as_of = f"As of {backup_name(block.highest_seq)}{f', {day(when)}' if when else ''}."
        if preflight.block:
            view = View(Styled(preflight.record.name, "strong"), as_of)
        else:
            view.sentence += f" So this may not be your true record. {as_of}"
    parts.show_unread(view, result.report)
    if block:
        _show_the_record(view, block.raw_state, [question.now for question in preflight.questions])
    parts.show_reading(view, result, always=not block)
    if preflight.choices:
        view.actions += choosing_a_record(result.request, preflight.choices)[:-1]
    elif not preflight.block:
        view.actions.append(Action("preflight", "Why, and what to do", result.request.again("preflight")))
    return view


def shown_block(preflight: Preflight) -> Block | None:
    """Return the backup whose record is shown. Of several records none is, until one is chosen."""
    return None if preflight.choices else preflight.mended or preflight.candidate


def _show_the_record(view: View, state: Json, in_question: list[Json | None]) -> None:
    for (name, entries), (_, title, _, _, describe) in zip(chapters(state), _CHAPTERS, strict=True):
        if entries or name == "in_force":
            view.section(name, f"{title} ({len(entries):,})")
        for entry in entries:
            entry_id, words, facts = describe(entry)
            lead = f"{entry_id}: " if entry_id and words else entry_id
            about = f" ({', '.join(filter(None, facts))})" if any(facts) else ""
            warning = Styled(" This is in question.", "warn") if entry in in_question else ""
            view.line(Styled(lead, "strong"), words, Styled(about, "faint"), warning, indent=1)
