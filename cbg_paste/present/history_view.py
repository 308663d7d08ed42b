"""What changed from one snapshot to the next?"""

from collections.abc import Sequence

from cbg_paste import Block, Step
from cbg_paste.app.request import Result
from cbg_paste.present import parts
from cbg_paste.present.view import Part, Styled, Tone, View
from cbg_paste.wording import count, place, seq_of, seq_range

_TONES: dict[str, Tone] = {"+": "good", "-": "bad", "~": "warn"}


def view_of(result: Result) -> View:
    snapshots, rejected = (sum(step.kind == kind for step in result.steps) for kind in ("snapshot", "rejected"))
    sentence = count(snapshots, "snapshot") + (f" and {count(rejected, 'rejected block')}" if rejected else "")
    view = parts.begin(result, Styled("HISTORY", "strong"), f"{sentence}, highest seq first.")
    _show_steps(view, result.steps)
    parts.finish(view, result)
    if aside := sum(not block.origin.live for block in result.report.blocks):
        view.line(f"Not shown: {count(aside, 'block')} on abandoned branches or in the model's reasoning.")
    return view


def _show_steps(view: View, steps: Sequence[Step]) -> None:
    has_projects = len({step.project for step in steps}) > 1
    for index, step in enumerate(steps):
        if has_projects and (index == 0 or step.project != steps[index - 1].project):
            view.section("report")
            view.line(Styled(f"Project {step.project}" if step.project else "No Project", "strong"))
        view.section("report")
        if step.block is None:
            view.line(
                Styled(f"seq {seq_range(step.seq or 0, step.last_seq or 0)}", "warn"), "  gap: no block was found"
            )
        else:
            _show_block(view, step, step.block)


def _show_block(view: View, step: Step, block: Block) -> None:
    time, mode = block.time, block.mode
    facts = [block.id, time, mode and f"mode {mode}"]
    title: list[Part] = [Styled(seq_of(block), "warn"), *(f"  {fact}" for fact in facts if fact)]
    if not block.accepted:
        title += ["  ", parts.status(block)]
    if step.is_fork:
        title += ["  ", Styled("fork: another state has this seq", "bad")]
    view.line(*title)
    copies = f" ({step.copies:,} copies)" if step.copies > 1 else ""
    view.line(Styled(f"    {parts.marks(block)}{place(block.origin)}{copies}", "faint"))
    if block.summary or block.accepted:
        view.line("    ", Styled(block.summary or ("" if block.is_delta else "a state file"), "strong"))
    for found in block.findings:
        if found.severity == "error":
            view.line("    ", *parts.code(found), found.message)
    if step.since and step.since.seq != (block.seq or 0) - 1:
        view.line(f"    since seq {step.since.seq}:")
    for change in step.changes:
        sign = "+" if change.before is None else "-" if change.after is None else "~"
        view.line("    ", Styled(sign, _TONES[sign]), f" {change}")
    if step.since and not step.changes:
        view.line("    no entry changed")
