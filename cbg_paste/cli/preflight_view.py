"""The pre-flight report: verdict, place, cause, next step."""

from argparse import Namespace
from itertools import groupby

from cbg_paste import Block, Preflight
from cbg_paste.cli import views
from cbg_paste.cli.commands import show_next
from cbg_paste.cli.next_steps import Outcome, next_steps
from cbg_paste.cli.terminal import Styled, Terminal
from cbg_paste.recovery.handover import block_to_ask_for, l1a_material
from cbg_paste.recovery.narrowing import left_out_a_higher_seq
from cbg_paste.wording import listing, name, place

_MOST_BLOCKS = 15
_MOST_OF_A_KIND = 8
_UPLOAD = "Upload it as SESSION_STATE.json, before the first message of the next chat."

_HOLDS = {
    "unread-source": "A source could not be read, and something newer than seq {seq} may be in it.",
    "several-projects": "These blocks come from more than one Project.",
    "newer-rejected": "A block that may be newer is not usable, and seq {seq} would lose what is in it.",
    "conflict": "There are different states with seq {seq}.",
    "out-of-order": "The record may have been started again after seq {seq}.",
    "entries-lost": "Seq {seq} disagrees with another snapshot on what you approved.",
    "approval-pending": "Seq {seq} is still waiting for your approval.",
    "not-bootstrapped": "Seq {seq} comes from a first install that was never finished.",
    "unsure-origin": "Seq {seq} may be scratch work or an example, not your record.",
}
_MESSAGES = {
    "paste": ("the paste message", "Paste it as the first message of the next chat."),
    "ask-again": ("the request", "Paste it into the old chat."),
    "authorize-l1a": ("your L1A authorisation", "Read it, then paste it into the next chat."),
    "fresh-install": ("a fresh-install declaration", "Paste it as the first message of the new chat."),
}


def show_preflight(out: Terminal, answer: Preflight, outcome: Outcome, options: Namespace) -> None:
    is_made = outcome.purpose != "paste" and "message" not in outcome.refusals
    if outcome.purpose == "fresh-install" and is_made:
        out.line(Styled("FRESH INSTALL", "green"), "  The next chat starts a new record.")
    else:
        _show_headline(out, answer, outcome)
        views.show_unread(out, answer.report)
        _show_blocks(out, answer)
        if answer.block:
            _show_what_is_restored(out, answer.block)
        _show_findings(out, answer)
        if answer.verdict == "recovery-mode" and not is_made and (answer.report.blocks or not answer.report.left_out):
            _show_recovery_mode(out)
        elif answer.maybe_newer and answer.verdict == "hold" and not is_made:
            views.show_recovery_sources(out)
    views.show_reading(out, answer.report, always=not answer.report.blocks and not answer.report.unread and not is_made)
    _show_outcome(out, answer, outcome, options)
    show_next(out, options, next_steps(answer, outcome, options))


def _show_headline(out: Terminal, answer: Preflight, outcome: Outcome) -> None:
    candidate, report = answer.candidate, answer.report
    if candidate is None:
        word = Styled("RECOVERY MODE", "red")
        sentence = "Nothing here can restore the record." if report.blocks else "No block was found."
        if report.left_out and not report.blocks:
            sentence = "There are blocks, but none in the part that you narrowed to."
        sentence = "A source could not be read, and nothing else can restore the record." if report.unread else sentence
    elif answer.verdict == "hold":
        word, sentence = Styled("HOLD", "yellow"), _HOLDS[answer.findings[0].code].format(seq=candidate.seq)
    else:
        how = "by pasting" if answer.route == "paste" else "by uploading the state of"
        word, sentence = Styled("READY", "green"), f"Start the next chat {how} seq {candidate.seq}"
        is_overruled = any(found.code in (*_HOLDS, "newer-accepted") for found in answer.findings)
        sentence += ", which you picked despite the notes below." if is_overruled else "."
        if left_out_a_higher_seq(report.left_out, candidate):
            sentence += " Narrowing left out a higher seq."
    if outcome.refusals or any(delivery.error for delivery in outcome.deliveries):
        is_partial = any(not delivery.error for delivery in outcome.deliveries)
        sentence += f" {'Not everything' if is_partial else 'Nothing'} was handed over."
    out.line(word, "  ", sentence)


def _show_blocks(out: Terminal, answer: Preflight) -> None:
    blocks = answer.report.blocks
    if len(blocks) > _MOST_BLOCKS:
        vital = {id(block) for block in (answer.candidate, *answer.maybe_newer[-5:])}
        ranked = sorted(blocks, key=lambda block: (id(block) in vital, block.seq or 0))
        chosen = {id(block) for block in ranked[-_MOST_BLOCKS:]}
        blocks = tuple(block for block in blocks if id(block) in chosen)
    views.show_blocks(out, blocks)
    if hidden := len(answer.report.blocks) - len(blocks):
        out.line(f"  and {hidden:,} more, which check lists")
    if answer.block and not answer.maybe_newer and any(b.origin.live and not b.accepted for b in blocks):
        out.line("  Nothing that was rejected is newer: it is older, a damaged copy, a placeholder or tool text.")


def _show_what_is_restored(out: Terminal, block: Block) -> None:
    state, chat = block.state, block.origin.conversation
    asked = (block.value or {}).get("operator_action_required")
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
    out.gap()
    out.table([(Styled(title, "dim"), value) for title, value in rows.items() if value])


def _show_findings(out: Terminal, answer: Preflight) -> None:
    shown = (found for found in answer.findings if answer.candidate or found.code != "unread-source")
    for _, group in groupby(shown, key=lambda found: found.code):
        findings = list(group)
        out.gap()
        for found in findings[-_MOST_OF_A_KIND:]:
            out.line(*views.code(found), found.message)
        if len(findings) > _MOST_OF_A_KIND:
            out.line(f"  and {len(findings) - _MOST_OF_A_KIND:,} more of this kind, which --json lists")
        out.line("  ", Styled(findings[0].hint, "dim"))
    for block in answer.maybe_newer[-3:]:
        views.show_findings(out, block, (found for found in block.findings if found.severity == "error"))
    if answer.candidate:
        said = {found.code for found in answer.findings}
        views.show_findings(out, answer.candidate, (one for one in answer.candidate.findings if one.code not in said))


def _show_recovery_mode(out: Terminal) -> None:
    out.gap()
    out.line("Until the record is back, the next chat is read-only.")
    out.line("  It may:     look at Project Sources and uploads, say what is missing and why,")
    out.line("              explain the options, and draw up a recovery plan.")
    out.line("  It may not: rebuild the record from chat memory, infer approvals from the conversation,")
    out.line("              write lasting artifacts or persist in mode B or C, or mark anything [SAFE TO SAVE].")
    views.show_recovery_sources(out)
    out.gap()
    out.line("Where to look next:")
    out.line("  - the old chat: scroll to its start, select all, copy, and run cbg-paste preflight")
    out.line("  - a downloaded state file: SESSION_STATE.json, in Downloads or among the Project Sources")
    out.line("  - an account export: in ChatGPT, open Settings, Data controls, Export")


def _show_outcome(out: Terminal, answer: Preflight, outcome: Outcome, options: Namespace) -> None:
    out.gap()
    for what, why in outcome.refusals.items():
        out.line(Styled(f"No {what} was made: ", "red"), f"{why}.")
    advice = {}
    for what, to, _, error in outcome.deliveries:
        thing, step = _MESSAGES[outcome.purpose] if what == "message" else ("the state", _UPLOAD)
        where = {None: "the clipboard", "-": "standard output"}.get(to, to)
        if error:
            out.line(Styled(f"Could not {'write' if to else 'copy'} {thing} to {where}: ", "red"), f"{error}.")
        else:
            out.line(Styled(f"{'Wrote' if to else 'Copied'} {thing} to {where}.", "green"))
            advice[step] = what
    if "message" in advice.values() and outcome.purpose == "ask-again":
        out.line(f"It asks for {name(block_to_ask_for(answer))}.")
    if "message" in advice.values() and outcome.purpose == "authorize-l1a":
        out.line(f"It holds, as L1 recovery text: {listing(map(name, l1a_material(answer)), 1000) or 'no block'}.")
    for step in advice:
        out.line(step)
    if options.copy and "message" in outcome.refusals:
        out.line("The clipboard is as it was.")
