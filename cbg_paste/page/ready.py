"""READY: the one line to trust, what the answers changed, the talk since the backup, and the button."""

from cbg_paste.model import Json
from cbg_paste.page import review, talk
from cbg_paste.page.elements import Child, buttons, element, facts, folded, headline, quoted, reply_button, undo_button
from cbg_paste.page.glossary import term
from cbg_paste.page.handing import hand_over_button, state_file_button
from cbg_paste.page.phrases import change_list, chat_of
from cbg_paste.page.state import Visit
from cbg_paste.present.parts import in_a_sentence
from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.differences import Change, differences
from cbg_paste.recovery.entries import is_standing, text_of
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import place

_NEEDS_NO_ATTENTION = ("seq-gap", "counter-restarted", "newer-abandoned")  # these notes go under Details
_SHOWN_NOTES = {"newer-accepted": "Not the newest", "state-file-behind": "Out of date", "entries-changed": "Changed"}
_NOT_LIVE = "A backup with a higher number is only in a replaced reply or in reasoning, so it does not count."
_MOST_ALIKE = 3  # notes of one kind, before the earlier ones are folded


def screen(visit: Visit) -> list[Child]:
    answer = visit.answer
    assert answer.record and answer.candidate
    head = answer.record.by_block[answer.candidate.id]
    top = headline("good", "Ready", in_a_sentence(answer), verdict=answer.verdict)
    return [
        element("div.headline", top, element("div.next", _mending(answer), _hand_over(visit))),
        review.overruled(visit),
        review.own_answers(visit),
        _about_the_backup(answer, head),
        _notes(answer),
        review.earlier_answers(visit),
        _as_a_file(answer),
        _details(answer, head),
    ]


def _mending(answer: Preflight) -> Json | None:
    if not answer.mended or not answer.candidate:
        return None
    changes = [
        change if change.after else change._replace(event="taken out")
        for change in differences(answer.candidate.record, answer.mended.record)
        if change.event not in ("restamped", "renumbered")
    ]
    return element(
        "section",
        element("h2", f"What your answers change in backup number {answer.candidate.highest_seq}"),
        change_list(changes),
        element("p.faint.small", "The message says that you authorise this, and marks it ", term("L1A"), "."),
    )


def _hand_over(visit: Visit) -> list[Child]:
    answer = visit.answer
    if answer.unanswered_talk:
        return [
            talk.what_was_said(answer),
            element("h2.asking", "Was anything approved, revoked or refused there?"),
            buttons(hand_over_button(answer, says_no=True), reply_button("Yes, I decided something", decided=True)),
        ]
    is_a_file = answer.route == "upload"
    return [
        is_a_file and element("p", "This one cannot be pasted. It goes to the next chat as a file."),
        buttons(hand_over_button(answer)),
        _answer_about_the_talk(visit),
    ]


def _answer_about_the_talk(visit: Visit) -> Json | None:
    """Return the way back from a "No" that was given in this visit."""
    for turn in visit.answer.talk.last_turns:
        click = visit.state.click_that_answered(turn.fingerprint)
        if click is not None and [answer.kind for answer in visit.state.answers[click]] == ["accept"]:
            return element("p.faint.small", "You said that nothing was decided after this backup. ", undo_button(click))
    return None


def _about_the_backup(answer: Preflight, head: Backup) -> Json | None:
    assert answer.record
    block = head.original
    rows: list[tuple[str, Child]] = [
        ("Record", [element("bdi", answer.record.name), _renaming(answer.record.name)]),
        ("From", chat_of(block.origin)),
        ("Last decision", block.summary and quoted(block.summary)),
    ]
    if answer.mended:
        return facts(*rows)  # what that decision changed may just have been put back
    asks_for = (block.data or {}).get("operator_action_required")
    rows.append(("It changed", change_list(_last_changes(head))))
    rows.append(("It asks you to", isinstance(asks_for, str) and asks_for and quoted(asks_for)))
    return facts(*rows)


def _last_changes(head: Backup) -> list[Change]:
    changes = differences(head.parent.state, head.state) if head.parent else ()
    return [change for change in changes if not change.is_bookkeeping]


def _renaming(name: str) -> Json:
    field = element("label.field", element("b", "Its name"), element("textarea", name="name", value=name, rows=1))
    return folded("Rename", element("form", field, buttons(reply_button("Give it this name"))))


def _notes(answer: Preflight) -> Json | None:
    """Return what to know before going on: the core's notes, and the entries that are revoked or still open."""
    assert answer.block
    state = answer.block.record
    groups = [
        [element("p", element("span.tag", label), note.message) for note in answer.findings if note.code == code]
        for code, label in _SHOWN_NOTES.items()
    ]
    groups += [
        [_tagged("is-bad", "Revoked", entry) for entry in state["authorized_deltas"] if not is_standing(entry)],
        [_tagged("is-warn", "Open conflict", entry) for entry in state["open_conflicts"] if is_standing(entry)],
        [_tagged("is-warn", "Blocks the work", entry) for entry in state["pending_decisions"] if is_standing(entry)],
    ]
    rows = [element("li", _NOT_LIVE)] if any(note.code == "newer-abandoned" for note in answer.findings) else []
    for alike in groups:
        earlier, latest = alike[:-_MOST_ALIKE], alike[-_MOST_ALIKE:]
        rows += [element("li", note) for note in latest]
        if earlier:
            rows.append(element("li", folded(f"{len(earlier):,} more like this", earlier)))
    return element("section", element("h2", "Good to know"), element("ul.notes", rows)) if rows else None


def _tagged(tone: str, label: str, entry: Json) -> Json:
    return element("p", element(f"span.tag.{tone}", label), quoted(text_of(entry), selector="bdi"))


def _as_a_file(answer: Preflight) -> Json | None:
    if answer.route != "paste":
        return None
    explanation = element("p.faint", "The next chat can also start from ", term("SESSION_STATE.json"), ".")
    return folded("Upload a file instead", explanation, buttons(state_file_button(answer)))


def _details(answer: Preflight, head: Backup) -> Json:
    assert answer.block
    notes = [note for note in answer.findings if note.code in _NEEDS_NO_ATTENTION]
    rows = [f"{place(head.block.origin)} ({answer.block.id})"]
    rows += [f"{note.message} ({note.code})" for note in (*notes, *answer.block.findings)]
    return folded("Details", [element("p.technical", row) for row in rows])
