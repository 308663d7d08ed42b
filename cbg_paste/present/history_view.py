"""Makes the view of `history`: what each backup changed, or what was decided about some words."""

from collections.abc import Sequence

from cbg_paste.app.request import Result
from cbg_paste.codes import what_is_wrong
from cbg_paste.model import Block
from cbg_paste.present import parts, review
from cbg_paste.present.view import Part, Styled, Tone, View
from cbg_paste.recovery.entries import id_of, is_revoked, is_standing, list_of, text_of
from cbg_paste.recovery.history import Step
from cbg_paste.recovery.search import Match, Version
from cbg_paste.wording import backup_name, chat_name, count, date_of, day, place, quote, seq_range

_TONES: dict[str, Tone] = {"+": "good", "-": "bad", "~": "warn"}


def view_of(result: Result) -> View:
    if result.request.find is not None:
        return _matches_view(result, result.request.find)
    usable, rejected = (sum(step.kind == kind for step in result.steps) for kind in ("snapshot", "rejected"))
    words = count(usable, "backup") + (f" and {rejected:,} that cannot be used" if rejected else "")
    view = parts.new_view(result, Styled("HISTORY", "strong"), f"{words}, newest first.")
    _show_steps(view, result.steps)
    parts.end_view(view, result)
    not_live = sum(not block.origin.live for block in result.report.blocks)
    if not_live:
        view.line(f"Not shown: {count(not_live, 'block')} in replies that were replaced, or in the model's reasoning.")
    return view


def _show_steps(view: View, steps: Sequence[Step]) -> None:
    records = [(step.record, step.project) for step in steps]
    has_several = len(set(records)) > 1
    for index, step in enumerate(steps):
        if has_several and (index == 0 or records[index] != records[index - 1]):
            view.section("record", step.record or "Of no known record")
        view.section(step.kind)
        if step.block is None:
            numbers = seq_range(step.seq or 0, step.last_seq or 0)
            view.line(Styled(f"Number {numbers}", "warn"), "  no backup was found")
        else:
            _show_block(view, step, step.block)


def _show_block(view: View, step: Step, block: Block) -> None:
    when = date_of(block)
    title: list[Part] = [Styled("No number" if step.seq is None else f"Number {step.seq}", "warn")]
    title += [f"  {day(when)}" if when else "", f"  {chat_name(block.origin)}"]
    if not block.accepted:
        title += ["  ", Styled(what_is_wrong(block), "bad")]
    elif not step.is_on_the_way:
        title += ["  ", Styled("on another branch", "bad")]
    if step.is_restart:
        title += ["  ", Styled("the chat started counting again", "warn")]
    view.line(*title)
    summary = block.summary or ("a state file" if block.accepted and not block.is_delta else "")
    if summary:
        view.line(Styled(summary, "strong"), indent=2)
    for change in step.changes:
        sign = "~" if change.before else "+"
        if change.after is None:
            sign = "-"
        view.line(*review.change_in_words(change), indent=2, marker=Styled(sign, _TONES[sign]))
    if step.since and not step.changes:
        view.line("no entry changed", indent=2)
    details = [f"{parts.marks(block)}{place(block.origin)} ({', '.join([block.id, *block.errors])})"]
    details += [f"{step.copies:,} copies"] if step.copies > 1 else []
    details += [f"follows number {step.parent.highest_seq} ({step.parent.id})"] if step.since and step.parent else []
    view.line(Styled(", ".join(details), "faint"), indent=2)


def _matches_view(result: Result, words: str) -> View:
    matches = result.matches
    if not matches:
        view = parts.new_view(result, Styled("NOT FOUND", "warn"), f"No entry has ever had the words {quote(words)}.")
    else:
        entries = "1 entry" if len(matches) == 1 else f"{len(matches):,} entries"
        view = parts.new_view(result, Styled("FOUND", "good"), f"{entries} with {quote(words)}, newest first.")
    has_several = len({match.record for match in matches}) > 1
    for index, match in enumerate(matches):
        if has_several and (index == 0 or match.record != matches[index - 1].record):
            view.section("record", match.record)
        _show_match(view, match)
    parts.show_reading(view, result)
    return view


def _show_match(view: View, match: Match) -> None:
    newest, *earlier = match.versions
    entry = match.today or newest.entry
    standing = Styled("no longer in the record", "bad")
    if match.today and "delta_id" in entry:
        standing = Styled("revoked", "bad") if is_revoked(entry) else Styled("in force", "good")
    elif match.today:
        standing = Styled(entry.get("status", "open"), "warn" if is_standing(entry) else "faint")
    view.section("match")
    view.line(Styled(text_of(entry), "strong"), f"  ({list_of(entry).noun} {id_of(entry)}, ", standing, ")")
    view.line(_when_and_where(newest), indent=2)
    for version in earlier:
        view.line(
            "Before that: " if text_of(version.entry) != text_of(entry) else "First: ", text_of(version.entry), indent=1
        )
        view.line(_when_and_where(version), indent=2)


def _when_and_where(version: Version) -> Part:
    block = version.block
    when, chat = date_of(block), block.origin.conversation
    facts = [day(when) if when else "", backup_name(block.highest_seq), f"in {chat_name(block.origin)}"]
    return Styled("  ".join(filter(None, [", ".join(filter(None, facts)), chat and chat.url])), "faint")
