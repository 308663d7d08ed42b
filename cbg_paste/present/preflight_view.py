"""What do I start the next chat with? The verdict, what it rests on, and the one next action."""

from collections import Counter

from cbg_paste import Block, Preflight
from cbg_paste.app.request import Result
from cbg_paste.present import outcome, parts, reasons
from cbg_paste.present.actions import next_steps, question
from cbg_paste.present.view import Styled, View
from cbg_paste.recovery.echoes import apart_from_echoes
from cbg_paste.wording import count, listing, place, seq_of, shorten

_MOST_TURNS, _MOST_CHANGES = 3, 3
_WHERE_TO_LOOK = (
    "the old chat: go to its end, select all, and copy",
    "a downloaded state file: SESSION_STATE.json, in Downloads or among the Project Sources",
    "an account export: in ChatGPT, open Settings, Data controls, Export",
)
_OTHER_STATUSES = {"pending_persistence": "approved but not yet saved", "revoked": "revoked"}


def view_of(result: Result) -> View:
    answer, purpose = result.answer, result.request.purpose
    assert answer
    is_made = purpose != "paste" and result.message is not None
    if purpose == "fresh-install" and is_made and not result.failed:
        view = View(Styled("FRESH INSTALL", "good"), "The next chat starts a new record.")
    else:
        view = View(parts.verdict(answer), _sentence(result, answer))
        parts.show_unread(view, answer.report)
        if answer.block:
            show_what_was_said(view, answer)
            _show_what_is_restored(view, answer, answer.block)
        reasons.show(view, answer)
        if not answer.candidate and not is_made and (answer.report.blocks or not answer.report.left_out):
            _show_recovery_mode(view)
    parts.show_reading(view, result, always=not answer.report.blocks and not is_made)
    outcome.show(view, result, answer)
    view.actions, view.question = next_steps(result, answer), question(result, answer)
    return view


def _sentence(result: Result, answer: Preflight) -> str:
    report, sentence = answer.report, parts.in_a_sentence(answer)
    if answer.block and result.request.purpose == "ask-again":
        sentence = f"The newest backup is {seq_of(answer.block)}. The request asks the old chat for a fresh one."
    elif answer.block and (answer.holds or any(found.code == "newer-accepted" for found in answer.findings)):
        sentence = f"{sentence[:-1]}, which you picked despite the notes below."
    elif answer.verdict == "hold":
        sentence = f"{sentence[:-1]} ({answer.holds[0].code})."
    elif not answer.candidate and report.unread:
        sentence = "A source could not be read, and nothing else can restore the record."
    elif not report.blocks and report.left_out:
        sentence = "There are blocks, but none in the part that you narrowed to."
    elif not report.blocks:
        sentence = "No block was found."
    if result.refusals or result.failed:
        is_partial = any(not delivery.error for delivery in result.deliveries)
        sentence += f" {'Not everything' if is_partial else 'Nothing'} was handed over."
    return sentence


def show_what_was_said(view: View, answer: Preflight, most: int = _MOST_TURNS) -> None:
    """The operator's last few turns. Where the speakers are not known, the last few paragraphs."""
    own = [said for said in answer.said_since if said.role == "user"]
    paragraphs = (part for said in answer.said_since[-most:] for part in said.text.split("\n\n") if part.strip())
    if texts := [said.text for said in own] or list(paragraphs):
        view.section("said")
        start = place((own or answer.said_since)[0].origin)
        last = f"; the last {most} of {len(texts):,}, which start at {start}" if len(texts) > most else ""
        view.line(Styled(f"{'What you said' if own else 'What was said'} since, which no backup has{last}:", "warn"))
        for text in texts[-most:]:
            view.line(f"“{shorten(' '.join(text[:2000].split()), 150)}”", indent=1)


def _show_what_is_restored(view: View, answer: Preflight, block: Block) -> None:
    chat = block.origin.conversation
    rows = [
        ("Restores", _approvals(block)),
        ("From", f"{place(block.origin)} ({block.id}){f'  {chat.url}' if chat and chat.url else ''}"),
        ("Last decision", shorten(block.summary or "", 200)),
        *(("" if index else "It changed", change) for index, change in enumerate(_last_changes(answer))),
        ("Passed over", _passed_over(answer)),
    ]
    view.section("restores")
    view.table([(Styled(title, "faint"), value) for title, value in rows if value])


def _approvals(block: Block) -> str:
    statuses = Counter(entry["status"] for entry in block.record["authorized_deltas"])
    others = (f"{statuses[status]:,} {words}" for status, words in _OTHER_STATUSES.items() if statuses[status])
    return ", ".join([f"{count(statuses['persisted'], 'approval')} in force", *others])


def _last_changes(answer: Preflight) -> list[str]:
    """Sources, artifacts and new ids are shown only if nothing else changed."""
    own = answer.now and answer.now.candidate
    step = [one for one in own.step() if one.event != "restamped"] if own and own.parent else []
    step = [one for one in step if one.subject not in ("source", "artifact") and one.event != "renumbered"] or step
    shown, more = [shorten(str(change), 100) for change in step[:_MOST_CHANGES]], len(step) - _MOST_CHANGES
    return [*shown, f"and {more:,} more, which the history lists"] if more > 0 else shown


def _passed_over(answer: Preflight) -> str:
    blocks, echoes = apart_from_echoes(answer.report.blocks)
    newer = (
        {block.key for block, _ in answer.now.maybe_newer} if answer.now else set()
    )  # also those that a pick settled
    older, repeats = sum(one.origin.live and not one.accepted and one.key not in newer for one in blocks), len(echoes)
    kinds = ((older, f"{count(older, 'unusable block')} that cannot be newer"), (repeats, count(repeats, "repeat")))
    return listing(words for number, words in kinds if number)


def _show_recovery_mode(view: View) -> None:
    view.section("recovery-mode")
    view.line("Until the record is back, the next chat is read-only.")
    view.line("It may look at Project Sources and uploads, say what is missing, and plan the recovery.", indent=1)
    view.line("It may not rebuild the record from memory, infer approvals, or save anything.", indent=1)
    parts.show_recovery_sources(view)
    view.section("where-to-look")
    view.line("Where to look next:")
    for where in _WHERE_TO_LOOK:
        view.line(where, indent=1, marker="-")
