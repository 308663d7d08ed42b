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
from cbg_paste.recovery.questions import TELL_THE_NEXT_CHAT
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import place

_NEEDS_NO_ATTENTION = ("seq-gap", "counter-restarted", "newer-abandoned")  # these notes go under Details
_SHOWN_NOTES = {"newer-accepted": "Not the newest", "state-file-behind": "Out of date", "entries-changed": "Changed"}
_NOT_LIVE = "A backup with a higher number is only in a replaced reply or in reasoning, so it does not count."
_MOST_ALIKE = 3  # notes of one kind, before the earlier ones are folded


def screen(visit: Visit) -> list[Child]:
    preflight = visit.preflight
    assert preflight.record and preflight.candidate
    head = preflight.record.by_block[preflight.candidate.id]
    top = headline("good", "Ready", in_a_sentence(preflight), verdict=preflight.verdict)
    return [
        element("div.headline", top, element("div.next", _mending(preflight), _hand_over(visit))),
        review.overruled(visit),
        review.own_answers(visit),
        _about_the_backup(preflight, head),
        _notes(preflight),
        review.earlier_answers(visit),
        _as_a_file(preflight),
        _details(preflight, head),
    ]


def _mending(preflight: Preflight) -> Json | None:
    if not preflight.mended or not preflight.candidate:
        return None
    changes = [
        change if change.after else change._replace(event="taken out")
        for change in differences(preflight.candidate.raw_state, preflight.mended.raw_state)
        if change.event not in ("restamped", "renumbered")
    ]
    return element(
        "section",
        element("h2", f"What your answers change in backup number {preflight.candidate.highest_seq}"),
        change_list(changes),
        element("p.faint.small", "The message says that you authorise this, and marks it ", term("L1A"), "."),
    )


def _hand_over(visit: Visit) -> list[Child]:
    preflight = visit.preflight
    if preflight.unanswered_talk:
        return [
            talk.what_was_said(preflight),
            element("h2.asking", "Was anything approved, revoked or refused there?"),
            buttons(hand_over_button(preflight, says_no=True), reply_button("Yes, I decided something", decided=True)),
        ]
    is_a_file = preflight.route == "upload"
    return [
        any(one.kind == "decided" for one in preflight.answered) and element("p", TELL_THE_NEXT_CHAT),
        is_a_file and element("p", "This one cannot be pasted. It goes to the next chat as a file."),
        buttons(hand_over_button(preflight)),
        _answer_about_the_talk(visit),
    ]


def _answer_about_the_talk(visit: Visit) -> Json | None:
    """Return the way back from a "No" that was given in this visit."""
    for turn in visit.preflight.talk.last_turns:
        click = visit.state.click_that_answered(turn.fingerprint)
        if click is not None and [answer.kind for answer in visit.state.answers[click]] == ["accept"]:
            return element("p.faint.small", "You said that nothing was decided after this backup. ", undo_button(click))
    return None


def _about_the_backup(preflight: Preflight, head: Backup) -> Json | None:
    assert preflight.record
    block = head.original
    rows: list[tuple[str, Child]] = [
        ("Record", [element("bdi", preflight.record.name), _renaming(preflight.record.name)]),
        ("From", chat_of(block.origin)),
        ("Last decision", block.summary and quoted(block.summary)),
    ]
    if preflight.mended:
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


def _notes(preflight: Preflight) -> Json | None:
    """Return what to know before going on: the core's notes, and the entries that are revoked or still open."""
    assert preflight.block
    state = preflight.block.raw_state
    groups = [
        [element("p", element("span.tag", label), note.message) for note in preflight.findings if note.code == code]
        for code, label in _SHOWN_NOTES.items()
    ]
    groups += [
        [_tagged("is-bad", "Revoked", entry) for entry in state["authorized_deltas"] if not is_standing(entry)],
        [_tagged("is-warn", "Open conflict", entry) for entry in state["open_conflicts"] if is_standing(entry)],
        [_tagged("is-warn", "Blocks the work", entry) for entry in state["pending_decisions"] if is_standing(entry)],
    ]
    rows = [element("li", _NOT_LIVE)] if any(note.code == "newer-abandoned" for note in preflight.findings) else []
    for alike in groups:
        earlier, latest = alike[:-_MOST_ALIKE], alike[-_MOST_ALIKE:]
        rows += [element("li", note) for note in latest]
        if earlier:
            rows.append(element("li", folded(f"{len(earlier):,} more like this", earlier)))
    return element("section", element("h2", "Good to know"), element("ul.notes", rows)) if rows else None


def _tagged(tone: str, label: str, entry: Json) -> Json:
    return element("p", element(f"span.tag.{tone}", label), quoted(text_of(entry), selector="bdi"))


def _as_a_file(preflight: Preflight) -> Json | None:
    if preflight.route != "paste":
        return None
    explanation = element("p.faint", "The next chat can also start from ", term("SESSION_STATE.json"), ".")
    return folded("Upload a file instead", explanation, buttons(state_file_button(preflight)))


def _details(preflight: Preflight, head: Backup) -> Json:
    assert preflight.block
    notes = [note for note in preflight.findings if note.code in _NEEDS_NO_ATTENTION]
    rows = [f"{place(head.block.origin)} ({preflight.block.id})"]
    rows += [f"{note.message} ({note.code})" for note in (*notes, *preflight.block.findings)]
    return folded("Details", [element("p.technical", row) for row in rows])
