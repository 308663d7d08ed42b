"""`cbg-paste history`: what changed from one snapshot to the next?"""

import sys
from argparse import Namespace

from cbg_paste import Block, history
from cbg_paste.cli import views
from cbg_paste.cli.as_json import origin_json, write_json
from cbg_paste.cli.commands import show_next, suggest
from cbg_paste.cli.inputs import gather
from cbg_paste.cli.terminal import Part, Styled, Terminal
from cbg_paste.model import Json
from cbg_paste.recovery.timeline import Step
from cbg_paste.wording import count, place, seq_of, seq_range


def run(options: Namespace) -> int:
    report = gather(options)
    steps, out = history(report), Terminal(sys.stdout)
    if options.json:
        write_json(sys.stdout, report, history=[_as_json(step) for step in steps])
    elif report.blocks:
        snapshots, rejected = (sum(step.kind == kind for step in steps) for kind in ("snapshot", "rejected"))
        sentence = count(snapshots, "snapshot") + (f" and {count(rejected, 'rejected block')}" if rejected else "")
        views.show_headline(out, report, Styled("HISTORY", "bold"), f"{sentence}, highest seq first.")
        _show_steps(out, steps)
        views.show_reading(out, report)
        if aside := sum(not block.origin.live for block in report.blocks):
            out.line(f"Not shown: {count(aside, 'block')} on abandoned branches or in the model's reasoning.")
        show_next(out, options, [("What to start the next chat with", suggest(options, "preflight"))])
    else:
        views.show_nothing_found(out, report)
    return views.exit_status(report, any(block.accepted for block in report.blocks))


def _show_steps(out: Terminal, steps: list[Step]) -> None:
    has_projects = len({step.project for step in steps}) > 1
    for index, step in enumerate(steps):
        if has_projects and (index == 0 or step.project != steps[index - 1].project):
            out.gap()
            out.line(Styled(f"Project {step.project}" if step.project else "No Project", "bold"))
        out.gap()
        if step.block is None:
            out.line(
                Styled(f"seq {seq_range(step.seq or 0, step.last_seq or 0)}", "yellow"), "  gap: no block was found"
            )
        else:
            _show_block(out, step, step.block)


def _show_block(out: Terminal, step: Step, block: Block) -> None:
    time, mode = _time_and_mode(block)
    facts = [block.id, time, mode and f"mode {mode}"]
    title: list[Part] = [Styled(seq_of(block), "yellow"), *(f"  {fact}" for fact in facts if fact)]
    if not block.accepted:
        title += ["  ", views.status(block)]
    if step.is_fork:
        title += ["  ", Styled("fork: another state has this seq", "red")]
    out.line(*title)
    copies = f" ({step.copies:,} copies)" if step.copies > 1 else ""
    out.line(Styled(f"    {views.marks(block)}{place(block.origin)}{copies}", "dim"))
    if block.summary or block.accepted:
        out.line("    ", Styled(block.summary or ("" if block.is_delta else "a state file"), "bold"))
    for found in block.findings:
        if found.severity == "error":
            out.line("    ", *views.code(found), found.message)
    if step.since and step.since.seq != (block.seq or 0) - 1:
        out.line(f"    since seq {step.since.seq}:")
    for change in step.changes:
        sign = "+" if change.before is None else "-" if change.after is None else "~"
        out.line("    ", Styled(sign, {"+": "green", "-": "red", "~": "yellow"}[sign]), f" {change}")
    if step.since and not step.changes:
        out.line("    no entry changed")


def _time_and_mode(block: Block) -> tuple[str | None, str | None]:
    value = block.value or {}
    time, decision = value.get("timestamp" if block.is_delta else "updated_at"), value.get("decision")
    mode = decision.get("mode") if isinstance(decision, dict) else None
    return time if isinstance(time, str) else None, mode if isinstance(mode, str) else None


def _as_json(step: Step) -> Json:
    known = {"kind": step.kind, "seq": step.seq, "project": step.project}
    if step.block is None:
        return {**known, "last_seq": step.last_seq}
    time, mode = _time_and_mode(step.block)
    return {
        **known,
        "block": step.block.id,
        "time": time,
        "mode": mode,
        "summary": step.block.summary,
        "origin": origin_json(step.block),
        "copies": step.copies,
        "fork": step.is_fork,
        "since": step.since and step.since.id,
        "changes": [change._asdict() for change in step.changes],
    }
