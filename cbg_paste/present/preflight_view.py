"""What do I start the next chat with? The verdict, what it rests on, and the one next action."""

from cbg_paste import Block, Preflight
from cbg_paste.app.request import FRONT_END, Result
from cbg_paste.codes import CODES
from cbg_paste.present import parts, reasons
from cbg_paste.present.actions import next_steps, question
from cbg_paste.present.view import Styled, View
from cbg_paste.recovery.echoes import echoes
from cbg_paste.recovery.handover import LONGEST_PASTE, l1a_material
from cbg_paste.wording import count, listing, name, place, seq_of, shorten

_MOST_TURNS, _MOST_CHANGES = 3, 3
_UPLOAD = "Upload it as SESSION_STATE.json, before the first message of the next chat."
_MESSAGES = {
    "paste": ("the paste message", "Paste it as the first message of the next chat."),
    "ask-again": ("the request", "Paste it into the old chat."),
    "authorize-l1a": ("your L1A authorisation", "Read it, then paste it into the next chat."),
    "fresh-install": ("a fresh-install declaration", "Paste it as the first message of the new chat."),
}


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
    show_outcome(view, result, answer)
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
    elif not report.blocks:
        sentence = (
            "There are blocks, but none in the part that you narrowed to." if report.left_out else "No block was found."
        )
    if result.refusals or result.failed:
        is_partial = any(not delivery.error for delivery in result.deliveries)
        sentence += f" {'Not everything' if is_partial else 'Nothing'} was handed over."
    return sentence


def show_what_was_said(view: View, answer: Preflight) -> None:
    """The operator's last few turns. Where the speakers are not known, the last few paragraphs."""
    own = [said.text for said in answer.said_since if said.role == "user"]
    texts = own or [
        part for said in answer.said_since[-_MOST_TURNS:] for part in said.text.split("\n\n") if part.strip()
    ]
    if texts:
        view.section("said")
        last = f"; the last {_MOST_TURNS} of {len(texts):,}" if len(texts) > _MOST_TURNS else ""
        view.line(Styled(f"{'What you said' if own else 'What was said'} since, which no backup has{last}:", "warn"))
        for text in texts[-_MOST_TURNS:]:
            view.line(f"“{shorten(' '.join(text[:2000].split()), 150)}”", indent=1)


def _show_what_is_restored(view: View, answer: Preflight, block: Block) -> None:
    statuses = [entry["status"] for entry in block.record["authorized_deltas"]]
    approvals = f"{count(statuses.count('persisted'), 'approval')} in force"
    for status, words in (("pending_persistence", "approved but not yet saved"), ("revoked", "revoked")):
        approvals += f", {statuses.count(status):,} {words}" if status in statuses else ""
    own, chat = answer.now and answer.now.candidate, block.origin.conversation
    step = [one for one in own.step() if one.event != "restamped"] if own and own.parent else []
    step = [one for one in step if one.subject not in ("source", "artifact") and one.event != "renumbered"] or step
    changed = [shorten(str(change), 100) for change in step[:_MOST_CHANGES]]
    changed += [f"and {len(step) - _MOST_CHANGES:,} more, which the history lists"] * (len(step) > _MOST_CHANGES)
    idle = len(echoes(answer.report.blocks))
    passed = sum(not one.accepted for one in answer.report.live) - idle - len(answer.maybe_newer)
    others = [f"{count(passed, 'unusable block')} that cannot be newer"] * (passed > 0) + [
        f"{count(idle, 'repeat')}"
    ] * bool(idle)
    rows = [
        ("Restores", approvals),
        ("From", f"{place(block.origin)} ({block.id}){f'  {chat.url}' if chat and chat.url else ''}"),
        ("Last decision", shorten(block.summary or "", 200)),
        *(("" if index else "It changed", change) for index, change in enumerate(changed)),
        ("Passed over", listing(others)),
    ]
    view.section("restores")
    view.table([(Styled(title, "faint"), value) for title, value in rows if value])


def _show_recovery_mode(view: View) -> None:
    view.section("recovery-mode")
    view.line("Until the record is back, the next chat is read-only.")
    view.line("It may look at Project Sources and uploads, say what is missing, and plan the recovery.", indent=1)
    view.line("It may not rebuild the record from memory, infer approvals, or save anything.", indent=1)
    parts.show_recovery_sources(view)
    view.section("where-to-look")
    view.line("Where to look next:")
    view.line("- the old chat: go to its end, select all, and copy", indent=1)
    view.line("- a downloaded state file: SESSION_STATE.json, in Downloads or among the Project Sources", indent=1)
    view.line("- an account export: in ChatGPT, open Settings, Data controls, Export", indent=1)


def show_outcome(view: View, result: Result, answer: Preflight) -> None:
    view.section("outcome")
    purpose = result.request.purpose
    for what, refusal in result.refusals:
        if refusal.code != "not-ready":  # the headline says so
            view.line(Styled(f"No {what} was made: ", "bad"), f"{refusal}.")
    if (rescued := result.rescued) and not rescued.error:
        view.line(f"The clipboard held blocks that this message does not carry. They are kept in {rescued.folder}")
    advice = {}
    for what, to, _, error in result.deliveries:
        thing, step = _MESSAGES[purpose] if what == "message" else ("the state", _UPLOAD)
        where = {None: "the clipboard", FRONT_END: "standard output"}.get(to, to)
        if error:
            view.line(Styled(f"Could not {'write' if to else 'copy'} {thing} to {where}: ", "bad"), f"{error}.")
            view.advise(CODES[error.code].remedy)
        else:
            view.line(Styled(f"{'Wrote' if to else 'Copied'} {thing} to {where}.", "good"))
            advice[step] = what
    if "message" in advice.values() and purpose == "authorize-l1a":
        view.line(f"It holds, as L1 recovery text: {listing(map(name, l1a_material(answer)), 1000) or 'no block'}.")
    for step in advice:
        view.line(step)
    if "message" in advice.values() and len(result.message or "") > LONGEST_PASTE:
        view.line(
            "It is long, so ChatGPT may turn it into an attachment. If so, send that with its first line typed above."
        )
    if result.request.copy and result.message is None:
        view.line("The clipboard is as it was.")
