"""The pre-flight report: verdict, place, cause, next step."""

from itertools import groupby

from cbg_paste import Block, Preflight
from cbg_paste.app.request import Result
from cbg_paste.codes import CODES
from cbg_paste.present import parts
from cbg_paste.present.actions import next_steps
from cbg_paste.present.view import Styled, View
from cbg_paste.recovery.handover import block_to_ask_for, l1a_material
from cbg_paste.recovery.narrowing import left_out_a_higher_seq
from cbg_paste.wording import listing, name, place

_MOST_BLOCKS = 15
_MOST_OF_A_KIND = 8
_UPLOAD = "Upload it as SESSION_STATE.json, before the first message of the next chat."

_MESSAGES = {
    "paste": ("the paste message", "Paste it as the first message of the next chat."),
    "ask-again": ("the request", "Paste it into the old chat."),
    "authorize-l1a": ("your L1A authorisation", "Read it, then paste it into the next chat."),
    "fresh-install": ("a fresh-install declaration", "Paste it as the first message of the new chat."),
}


def view_of(result: Result) -> View:
    answer = result.answer
    assert answer
    view = View(actions=next_steps(result, answer))
    is_made = result.request.purpose != "paste" and result.message is not None
    if result.request.purpose == "fresh-install" and is_made:
        view.word, view.sentence = Styled("FRESH INSTALL", "good"), "The next chat starts a new record."
    else:
        _show_headline(view, answer, result)
        parts.show_unread(view, answer.report)
        _show_blocks(view, answer)
        if answer.block:
            _show_what_is_restored(view, answer.block)
        _show_findings(view, answer)
        if answer.verdict == "recovery-mode" and not is_made and (answer.report.blocks or not answer.report.left_out):
            _show_recovery_mode(view)
        elif answer.maybe_newer and answer.verdict == "hold" and not is_made:
            parts.show_recovery_sources(view)
    parts.show_reading(
        view, answer.report, always=not answer.report.blocks and not answer.report.unread and not is_made
    )
    _show_outcome(view, answer, result)
    return view


def _show_headline(view: View, answer: Preflight, result: Result) -> None:
    candidate, report = answer.candidate, answer.report
    if candidate is None:
        word = Styled("RECOVERY MODE", "bad")
        sentence = "Nothing here can restore the record." if report.blocks else "No block was found."
        if report.left_out and not report.blocks:
            sentence = "There are blocks, but none in the part that you narrowed to."
        sentence = "A source could not be read, and nothing else can restore the record." if report.unread else sentence
    elif answer.verdict == "hold":
        word, sentence = Styled("HOLD", "warn"), f"{CODES[answer.findings[0].code].headline}."
    else:
        how = "by pasting" if answer.route == "paste" else "by uploading the state of"
        word, sentence = Styled("READY", "good"), f"Start the next chat {how} seq {candidate.seq}"
        is_overruled = any(
            CODES[found.code].severity == "error" or found.code == "newer-accepted" for found in answer.findings
        )
        sentence += ", which you picked despite the notes below." if is_overruled else "."
        if left_out_a_higher_seq(report.left_out, candidate):
            sentence += " Narrowing left out a higher seq."
    if result.refusals or any(delivery.error for delivery in result.deliveries):
        is_partial = any(not delivery.error for delivery in result.deliveries)
        sentence += f" {'Not everything' if is_partial else 'Nothing'} was handed over."
    view.word, view.sentence = word, sentence


def _show_blocks(view: View, answer: Preflight) -> None:
    blocks = answer.report.blocks
    if len(blocks) > _MOST_BLOCKS:
        vital = {id(block) for block in (answer.candidate, *answer.maybe_newer[-5:])}
        ranked = sorted(blocks, key=lambda block: (id(block) in vital, block.seq or 0))
        chosen = {id(block) for block in ranked[-_MOST_BLOCKS:]}
        blocks = tuple(block for block in blocks if id(block) in chosen)
    parts.show_blocks(view, blocks)
    if hidden := len(answer.report.blocks) - len(blocks):
        view.line(f"  and {hidden:,} more, which check lists")
    if answer.block and not answer.maybe_newer and any(b.origin.live and not b.accepted for b in blocks):
        view.line("  Nothing that was rejected is newer: it is older, a damaged copy, a placeholder or tool text.")


def _show_what_is_restored(view: View, block: Block) -> None:
    state, chat = block.record, block.origin.conversation
    asked = (block.data or {}).get("operator_action_required")
    rows = {
        "Restores": f"seq {block.seq} ({block.id}), from {place(block.origin)}",
        "Chat": chat and chat.url,
        "Last decision": block.summary,
        "Asked of you": "your approval" if asked is True else asked,
        "Approvals": f"{sum(entry['status'] != 'revoked' for entry in state['authorized_deltas'])} in force",
        "Open conflicts": listing(one["conflict_id"] for one in state["open_conflicts"] if one["status"] == "open")
        or "none",
        "Blocking": listing(one["decision_id"] for one in state["pending_decisions"] if one.get("blocking")) or "none",
    }
    view.section("report")
    view.table([(Styled(title, "faint"), value) for title, value in rows.items() if value])


def _show_findings(view: View, answer: Preflight) -> None:
    shown = (found for found in answer.findings if answer.candidate or found.code != "unread-source")
    for _, group in groupby(shown, key=lambda found: found.code):
        findings = list(group)
        view.section("report")
        for found in findings[-_MOST_OF_A_KIND:]:
            view.line(*parts.code(found), found.message)
        if len(findings) > _MOST_OF_A_KIND:
            view.line(f"  and {len(findings) - _MOST_OF_A_KIND:,} more of this kind, which the JSON report lists")
        view.line("  ", Styled(findings[0].hint, "faint"))
    for block in answer.maybe_newer[-3:]:
        parts.show_findings(view, block, (found for found in block.findings if found.severity == "error"))
    if answer.candidate:
        said = {found.code for found in answer.findings}
        parts.show_findings(view, answer.candidate, (one for one in answer.candidate.findings if one.code not in said))


def _show_recovery_mode(view: View) -> None:
    view.section("report")
    view.line("Until the record is back, the next chat is read-only.")
    view.line("  It may:     look at Project Sources and uploads, say what is missing and why,")
    view.line("              explain the options, and draw up a recovery plan.")
    view.line("  It may not: rebuild the record from chat memory, infer approvals from the conversation,")
    view.line("              write lasting artifacts or persist in mode B or C, or mark anything [SAFE TO SAVE].")
    parts.show_recovery_sources(view)
    view.section("report")
    view.line("Where to look next:")
    view.line("  - the old chat: go to its end, select all, and copy")
    view.line("  - a downloaded state file: SESSION_STATE.json, in Downloads or among the Project Sources")
    view.line("  - an account export: in ChatGPT, open Settings, Data controls, Export")


def _show_outcome(view: View, answer: Preflight, result: Result) -> None:
    view.section("report")
    for what, why in result.refusals:
        view.line(Styled(f"No {what} was made: ", "bad"), f"{why}.")
    advice = {}
    for what, to, _, error in result.deliveries:
        thing, step = _MESSAGES[result.request.purpose] if what == "message" else ("the state", _UPLOAD)
        where = {None: "the clipboard", "-": "standard output"}.get(to, to)
        if error:
            view.line(
                Styled(f"Could not {'write' if to else 'copy'} {thing} to {where}: ", "bad"),
                f"{error}. {CODES[error.code].remedy}",
            )
        else:
            view.line(Styled(f"{'Wrote' if to else 'Copied'} {thing} to {where}.", "good"))
            advice[step] = what
    if "message" in advice.values() and result.request.purpose == "ask-again":
        view.line(f"It asks for {name(block_to_ask_for(answer))}.")
    if "message" in advice.values() and result.request.purpose == "authorize-l1a":
        view.line(f"It holds, as L1 recovery text: {listing(map(name, l1a_material(answer)), 1000) or 'no block'}.")
    for step in advice:
        view.line(step)
    if result.request.copy and result.message is None:
        view.line("The clipboard is as it was.")
