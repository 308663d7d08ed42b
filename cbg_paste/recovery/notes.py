"""Writes the notes that the operator should read before going on. None of them holds the verdict."""

from collections.abc import Iterator
from itertools import pairwise

from cbg_paste.codes import finding
from cbg_paste.model import Block, Finding, Json
from cbg_paste.recovery import order
from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.entries import id_of, is_revoked, is_standing, list_of, text_of
from cbg_paste.recovery.records import Record
from cbg_paste.recovery.trail import Trail, is_explained, kind_of_change
from cbg_paste.wording import backup_name, chat_name, count, listing, quote, seq_range

_WHOLE = 10_000  # characters: a note never hides a part of an entry


def notes_on(record: Record, path: list[Backup], trail: Trail, state: Json) -> Iterator[Finding]:
    """Give the notes on the way to the head, and on `state`, which is what would be handed over."""
    head = path[-1]
    newest = record.backups[-1]
    if newest is not head:
        yield finding("newer-accepted", f"you picked {backup_name(head.seq)}, but number {newest.seq} is newer")
    yield from _on_state_files(record, path)
    yield from _on_the_counter(path)
    yield from _on_named_changes(trail)
    yield from _on_the_state(state)


def _on_state_files(record: Record, path: list[Backup]) -> Iterator[Finding]:
    """Give a note for each state file that is behind the head.

    CBG finds a SESSION_STATE.json among a Project's Sources by itself, and stops where its evidence conflicts.
    """
    head = path[-1]
    for backup in record.backups:
        files = [copy for copy in backup.copies if not copy.is_delta and not copy.origin.save and not copy.origin.time]
        if backup is head or not files or backup.rank > head.rank:
            continue
        lacking = len(head.words - backup.words)
        behind = f"it is at number {backup.seq}, {count(max(1, head.rank - backup.rank), 'step')} behind"
        lacks = f", and lacks {count(lacking, 'approval')}" if lacking else ""
        advice = "If it is one of your Project's Sources, you must replace it"
        yield finding("state-file-behind", f"{chat_name(files[0].origin)} is out of date: {behind}{lacks}. {advice}")


def _on_the_counter(path: list[Backup]) -> Iterator[Finding]:
    gaps = []
    for parent, child in pairwise(path):
        if order.is_restart(child):
            message = f"the chat started counting again: number {child.seq} came after number {parent.seq}"
            yield finding("counter-restarted", message)
        elif not order.follows_at_once(child) and not child.mends:
            gaps.append(seq_range(parent.seq + 1, child.seq - 1))
    if gaps:
        yield finding("seq-gap", f"no usable backup has the number {listing(gaps)}")


def _on_named_changes(trail: Trail) -> Iterator[Finding]:
    """Give a note for each change that a decision names, apart from a revocation, which the state itself shows."""
    for step in trail.steps:
        for change in step:
            backup, before, after = change
            kind = kind_of_change(before, after)
            if before is None or kind in (None, "revoked") or not is_explained(change):
                continue
            message = f"{backup_name(backup.seq)} {kind} {list_of(before).noun} {id_of(before)}, {_quoted(before)}"
            if after and kind == "reworded":
                message += f", as {_quoted(after)}"
            yield finding("entries-changed", message)


def _on_the_state(state: Json) -> Iterator[Finding]:
    for entry in filter(is_revoked, state["authorized_deltas"]):
        yield finding("revoked", f"approval {id_of(entry)} is revoked: {_quoted(entry)}")
    for entry in filter(is_standing, state["open_conflicts"]):
        yield finding("open-conflicts", f"conflict {id_of(entry)} is open: {_quoted(entry)}")
    for entry in filter(is_standing, state["pending_decisions"]):
        yield finding("blocking-decisions", f"question {id_of(entry)} blocks the work: {_quoted(entry)}")


def _quoted(entry: Json) -> str:
    return quote(text_of(entry), _WHOLE)


def notes_on_other_branches(blocks: list[Block], head: Backup | None) -> Iterator[Finding]:
    for block in blocks:
        if not block.origin.live and order.has_a_higher_seq(block, head):
            where = (
                "in a part of the chat that is not live"
                if block.origin.aside == "abandoned"
                else "in the model's reasoning"
            )
            message = f"{backup_name(block.highest_seq)} ({block.id}) is {where}, so it does not count"
            yield finding("newer-abandoned", message)
