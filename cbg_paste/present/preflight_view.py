"""Makes the view of `preflight`: the verdict, what it rests on, and what to do next."""

from collections import Counter
from itertools import groupby

from cbg_paste.app.request import Request, Result
from cbg_paste.codes import what_is_wrong
from cbg_paste.markers import has_marker
from cbg_paste.model import Block, Finding, Said, Sign
from cbg_paste.present import outcome, parts, review
from cbg_paste.present.actions import next_steps
from cbg_paste.present.view import Action, Part, Styled, View
from cbg_paste.recovery import order
from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.differences import differences
from cbg_paste.recovery.questions import MAY_BE_NEWER, TELL_THE_NEXT_CHAT
from cbg_paste.recovery.records import Record
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import backup_name, chat_name, count, ending, place, sentence, shorten

_MOST_TURNS, _MOST_CHANGES, _MOST_NOTES, _MOST_BLOCKS = 200, 5, 3, 3
_SHOWN_ELSEWHERE = ("guide-form", "cleaned", "odd-basis", "approval-pending")
_START_AGAIN = "Do not go on in it: start a new one."
_OTHER_STATUSES = {"pending_persistence": "approved but not yet saved", "revoked": "revoked"}
_WHERE_TO_LOOK = (
    "the old chat: go to its end, select all, and copy",
    "a downloaded state file: SESSION_STATE.json, in Downloads or among the Project Sources",
    "an account export: in ChatGPT, open Settings, Data controls, Export",
)
_ONLY_THE_LAST_TURNS = (
    "ChatGPT's page keeps only the last few turns, so a copy may miss a backup that is further up. "
    "The surest way is to ask that chat for a new one."
)


def view_of(result: Result) -> View:
    preflight, purpose = result.preflight, result.request.purpose
    assert preflight
    is_made = purpose != "paste" and result.message is not None
    if purpose == "fresh-install" and is_made and not result.failed:
        view = View(Styled("FRESH INSTALL", "good"), "The next chat starts a new record.")
    else:
        view = View(parts.verdict(preflight), _headline(result, preflight))
        parts.show_unread(view, preflight.report)
        _show_the_record(view, result, preflight)
        if not preflight.candidate:
            _show_recovery_mode(view, preflight, in_full=not is_made)
        _show_the_notes(view, preflight)
    parts.show_reading(view, result, always=not preflight.report.blocks and not is_made)
    outcome.show(view, result, preflight)
    view.actions = next_steps(result, preflight) + _if_it_is_no_new_record(result, preflight)
    return view


def _headline(result: Result, preflight: Preflight) -> str:
    report, words = preflight.report, parts.in_a_sentence(preflight)
    if preflight.block and result.request.purpose == "ask-again":
        words = f"Your newest is {backup_name(preflight.block.highest_seq)}. The request asks the chat for a new one."
    elif not preflight.candidate and report.unread:
        words = "A source could not be read, and nothing else can restore the record."
    elif not report.blocks and report.left_out:
        words = "There are backups, but none in the part that you narrowed to."
    elif not report.blocks:
        words = "No backup was found."
    if result.failed or result.refusals:
        is_partial = any(not delivery.error for delivery in result.deliveries)
        words += f" {'Not everything' if is_partial else 'Nothing'} was handed over."
    return words


def _show_the_record(view: View, result: Result, preflight: Preflight) -> None:
    if result.request.command == "next":
        _show_which_record(view, preflight)
    review.show_questions(view, preflight, preflight.questions)
    if preflight.overruled:
        view.section("overruled")
        view.line(Styled("By picking this backup, you go on despite these:", "warn"))
        review.show_questions(view, preflight, preflight.overruled, with_options=False)
    if preflight.block:
        show_what_was_said(view, preflight)
        review.show_mending(view, preflight)
        _show_what_is_restored(view, preflight, preflight.block)


def _show_which_record(view: View, preflight: Preflight) -> None:
    """Name the record, and say whether the chat that was copied has restored what was pasted into it."""
    record = preflight.record
    if record is None:
        return
    view.section("record")
    if record.is_kept:
        view.line("This is your record ", Styled(f"“{record.name}”", "strong"), ".")
    else:
        view.line(Styled("This is a new record. ", "warn"), "It is named ", Styled(f"“{record.name}”", "strong"), ".")
    given = [chat for chat in (*record.chats, *record.loose_chats) if not chat[0].event.origin.save]
    if len(given) != 1:
        return
    _show_a_stale_upload(view, record, given[0])
    for restoration in order.restorations(given[0])[-1:]:
        pasted = backup_name(restoration.pasted.seq)
        if restoration.pasted is not record.head and not _goes_on(given[0], restoration.pasted):
            view.line(Styled(f"That chat was started from {pasted}, which is not your newest. {_START_AGAIN}", "warn"))
        elif restoration.named_seq in (restoration.pasted.seq, restoration.pasted.block.seq):
            view.line(Styled(f"The chat says that it has restored {pasted}, which you pasted.", "good"))
        elif restoration.reply is None and restoration.pasted is record.head and _has_a_reply(given[0]):
            view.line(Styled(f"The chat has not said that it restored {pasted}. Ask it for its state_seq.", "warn"))


def _goes_on(chat: order.Chat, backup: Backup) -> bool:
    return any(placed.moves_its_chat and placed.stood_at is backup for placed in chat)


def _show_a_stale_upload(view: View, record: Record, chat: order.Chat) -> None:
    """Warn if a chat that shows no backup says that it is at an older number than the head's."""
    named = [one.event.seq for one in chat if isinstance(one.event, Sign) and one.event.seq is not None]
    if any(placed.backup for placed in chat) or not named or record.head is None:
        return
    if named[-1] < record.head.seq:
        view.line(Styled(f"That chat is at number {named[-1]}, which is not your newest. {_START_AGAIN}", "warn"))


def _has_a_reply(chat: order.Chat) -> bool:
    return any(placed.event.origin.role == "assistant" for placed in chat)


def _if_it_is_no_new_record(result: Result, preflight: Preflight) -> list[Action]:
    """Return the ways to rename a record that `next` has just made, or to say that it is an old one."""
    saved, record = result.saved, preflight.record
    if result.request.command != "next" or not saved or saved.error:
        return []
    if record is None or record.is_kept:
        return []
    editing = Request("records", project=record.id, save=saved.folder)
    actions = (
        [] if result.request.name else [Action("rename", "To give it another name", editing._replace(name="NAME"))]
    )
    if saved.had_records:
        actions.append(Action("same-as", "If it goes on from a record that you keep", editing._replace(same_as="NAME")))
    return actions


def show_what_was_said(view: View, preflight: Preflight) -> None:
    """Show all of the operator's turns since the backup, whole, and how the chat ends."""
    own = [said for said in preflight.said_since if said.role != "assistant"]
    unseen = [said for said in preflight.unanswered_talk if not said.text]
    if not preflight.unanswered_talk:
        return
    view.section("said")
    if own:
        is_the_operators = all(said.role == "user" for said in own)
        view.line(
            Styled(f"{'What you said' if is_the_operators else 'What was said'} since, which no backup has:", "warn")
        )
        _show_turns(view, own)
        last = preflight.said_since[-1]
        if last.role == "assistant" and not has_marker(last.text):  # a block or a sign is reported as what it is
            view.line(Styled("The chat ends with: ", "faint"), f"“{ending(last.text)}”", indent=1)
    for chat in dict.fromkeys(chat_name(said.origin) for said in unseen):
        view.line(Styled(f"You said more in {chat} after this backup. Talk is never kept, so look there.", "warn"))


def _show_turns(view: View, turns: list[Said]) -> None:
    """Show each turn on one line. Where the speakers are not known, each paragraph is taken for a turn."""
    texts = [text for said in turns for text in ([said.text] if said.role else said.text.split("\n\n"))]
    texts = [text for text in texts if text.strip()]
    if len(texts) > _MOST_TURNS:
        view.line(f"{count(len(texts) - _MOST_TURNS, 'earlier turn')} from {place(turns[0].origin)} on, and:", indent=1)
    for text in texts[-_MOST_TURNS:]:
        view.line(f"“{' '.join(text.split())}”", indent=1)


def _show_what_is_restored(view: View, preflight: Preflight, block: Block) -> None:
    head = preflight.record.by_block[preflight.candidate.id] if preflight.record and preflight.candidate else None
    assert head
    origin = head.original.origin
    address = origin.conversation.url if origin.conversation else None
    action_required = (head.original.data or {}).get("operator_action_required")
    rows = [
        ("From", "  ".join(filter(None, [chat_name(origin), address]))),
        ("Approvals", _approvals(block)),
        ("Last decision", shorten(head.original.summary or "", 300)),
        ("It asks you to", action_required if isinstance(action_required, str) else ""),
        ("Details", f"{place(head.block.origin)} ({block.id})"),
    ]
    view.section("restores")
    view.table([(Styled(title, "faint"), value) for title, value in rows if value])
    changes = (
        [one for one in differences(head.parent.state, head.state) if not one.is_bookkeeping] if head.parent else []
    )
    if head.parent and not changes and head.original.summary and not preflight.mended:
        view.section("changed")
        view.line(Styled("That decision changed none of your approvals, conflicts or questions.", "warn"))
    if changes and not preflight.mended:
        view.section("changed")
        view.line(Styled("What that decision changed:", "faint"))
        # An addition may be left for the history. A change to an earlier entry is always shown.
        additions = [change for change in changes if change.before is None]
        for change in changes:
            if change not in additions[_MOST_CHANGES:]:
                view.line(*review.change_in_words(change), indent=1)
        if len(additions) > _MOST_CHANGES:
            view.line(f"and {count(len(additions) - _MOST_CHANGES, 'more addition')}", indent=1)


def _approvals(block: Block) -> str:
    statuses = Counter(entry["status"] for entry in block.raw_state["authorized_deltas"])
    others = (f"{statuses[status]:,} {words}" for status, words in _OTHER_STATUSES.items() if statuses[status])
    return ", ".join([f"{statuses['persisted']:,} saved", *others])


def _show_the_notes(view: View, preflight: Preflight) -> None:
    view.section("notes")
    skipped = len(preflight.questions) + len(preflight.overruled)
    notes = [found for found in preflight.findings[skipped:] if found.severity == "note" and found.code != "settled"]
    own = [found for found in preflight.block.findings if found.code not in _SHOWN_ELSEWHERE] if preflight.block else []
    for _, group in groupby([*notes, *sorted(own, key=lambda found: found.code)], key=lambda found: found.code):
        alike = list(group)
        most = 1 if alike[0] in own else _MOST_NOTES
        if alike[0].code == "revoked":
            most = len(alike)
        for note in alike[-most:]:
            is_last_of_more = len(alike) > most and note is alike[-1]
            view.line(*_note(note), f" ({len(alike) - most:,} more are like this.)" if is_last_of_more else "")
    if preflight.block and any(question.kind == "decided" for question in preflight.answered):
        view.line(Styled("Note: ", "warn"), TELL_THE_NEXT_CHAT)
    _show_earlier_answers(view, preflight)


def _show_earlier_answers(view: View, preflight: Preflight) -> None:
    """Count the remembered answers, and repeat those by which the operator passed over something that may be newer."""
    given_now = {identity for given in preflight.new_answers for identity in given.ids}
    earlier = [question for question in preflight.answered if question.id not in given_now]
    if not earlier:
        return
    view.line(Styled("Note: ", "warn"), f"This goes by {count(len(earlier), 'answer')} that you gave earlier.")
    if any(question.kind == "typed" for question in preflight.answered):
        return  # the operator did not go on without it, but typed it
    passed_over = [one for one in earlier if one.kind in MAY_BE_NEWER and one.answer == "accept"]
    for question in passed_over[-_MOST_NOTES:]:
        view.line(f"{question.says} {question.reply_in_words}", indent=1)


def _note(found: Finding) -> list[Part]:
    words = found.message if found.message.endswith('"') else f"{found.message}."
    return [Styled("Note: ", "warn"), words]


def _show_recovery_mode(view: View, preflight: Preflight, in_full: bool) -> None:
    report = preflight.report
    for block in preflight.maybe_newer[-_MOST_BLOCKS:]:
        view.section("finding")
        view.line(Styled(sentence(f"{backup_name(block.highest_seq)} {what_is_wrong(block)}"), "strong"))
        faults = [
            (Styled("Details", "faint"), f"{place(block.origin, one.line)}: {one.message} ({one.code})")
            for one in parts.first_errors(block)
        ]
        view.table(faults)
        review.advise_on_a_block(view, preflight, block)
    if not in_full or (report.left_out and not report.blocks):
        return
    is_a_copy = any(source.format in ("text", "html") for source in report.sources)
    if not report.blocks and is_a_copy and any(event.origin.role for event in report.events):
        view.section("last-turns")
        view.line(_ONLY_THE_LAST_TURNS)
    view.section("recovery-mode")
    view.line("Until the record is back, the next chat is read-only.")
    view.line("It may look at Project Sources and uploads, say what is missing, and plan the recovery.", indent=1)
    view.line("It may not rebuild the record from memory, infer approvals, or save anything.", indent=1)
    parts.show_recovery_sources(view)
    view.section("where-to-look")
    view.line("Where to look next:")
    for where in _WHERE_TO_LOOK:
        view.line(where, indent=1, marker="-")
