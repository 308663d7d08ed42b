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
    view = parts.begin(result, Styled("HISTORY", "strong"), f"{sentence}, newest first.")
    _show_steps(view, result.steps)
    parts.finish(view, result)
    if aside := sum(not block.origin.live for block in result.report.blocks):
        view.line(f"Not shown: {count(aside, 'block')} on abandoned branches or in the model's reasoning.")
    return view


def _show_steps(view: View, steps: Sequence[Step]) -> None:
    has_projects = len({step.project for step in steps}) > 1
    for index, step in enumerate(steps):
        if has_projects and (index == 0 or step.project != steps[index - 1].project):
            view.section("project", f"Project {step.project}" if step.project else "No Project")
        view.section("fork" if step.is_fork else "restart" if step.is_restart else step.kind)
        if step.block is None:
            seqs = seq_range(step.seq or 0, step.last_seq or 0)
            view.line(Styled(f"seq {seqs}", "warn"), "  gap: no block was found")
        else:
            _show_block(view, step, step.block)


def _show_block(view: View, step: Step, block: Block) -> None:
    facts = [block.id, block.time, block.mode and f"mode {block.mode}"]
    title: list[Part] = [Styled(seq_of(block), "warn"), *(f"  {fact}" for fact in facts if fact)]
    if not block.accepted:
        title += ["  ", Styled(f"rejected: {block.status}", "bad")]
    if step.is_fork:
        title += ["  ", Styled("fork: another state has this seq", "bad")]
    if step.is_restart:
        title += ["  ", Styled("the chat started counting again", "warn")]
    view.line(*title)
    copies = f" ({step.copies:,} copies)" if step.copies > 1 else ""
    view.line(Styled(f"{parts.marks(block)}{place(block.origin)}{copies}", "faint"), indent=2)
    if summary := block.summary or ("a state file" if block.accepted and not block.is_delta else ""):
        view.line(Styled(summary, "strong"), indent=2)
    for found in {found.code: found for found in reversed(block.findings) if found.severity == "error"}.values():
        view.line(*parts.titled(found.code), f": {found.message}", indent=2)
    if step.since and step.since.highest_seq != (step.seq or 0) - 1:
        view.line(f"since {seq_of(step.since)}:", indent=2)
    for change in step.changes:
        sign = "+" if change.before is None else "-" if change.after is None else "~"
        view.line(str(change), indent=2, marker=Styled(sign, _TONES[sign]))
    if step.since and not step.changes:
        view.line("no entry changed", indent=2)
