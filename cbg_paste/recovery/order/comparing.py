"""Compares two backups, or an event and a backup, by their numbers, times and approvals."""

from collections.abc import Iterable

from cbg_paste.model import Block, Event, Sign, Source
from cbg_paste.recovery.backups import Backup, is_pasted
from cbg_paste.recovery.entries import content
from cbg_paste.times import instant


def share_no_approval(one: Backup, other: Backup) -> bool:
    """Return whether two backups both have approvals, but share none."""
    if not one.approvals or not other.approvals:
        return False
    return one.approvals[0] != other.approvals[0] and one.words.isdisjoint(other.words)


def is_later(one: Backup, other: Backup) -> bool:
    """Return whether one backup is known to have been made after another."""
    if one.printed_at and other.printed_at:
        return one.printed_at > other.printed_at
    return bool(one.dated and other.dated and one.dated > other.dated)


def is_before(time: float | None, backup: Backup) -> bool:
    """Return whether an export's clock shows that something happened before a backup was made."""
    made_at = backup.printed_at or backup.block.origin.time
    return bool(time and made_at and time < made_at)


def is_out_of_order(backup: Backup, head: Backup, was_printed_after: bool) -> bool:
    """Return whether a backup with a lower seq came after the head, and cannot be one of the steps that led to it."""
    if backup.seq >= head.seq or not (was_printed_after or is_later(backup, head)):
        return False
    return looks_like_a_reset(backup, head)


def looks_like_a_reset(lower: Backup, higher: Backup) -> bool:
    """Return whether a later state with a lower seq has no approvals, or the same approvals and other content."""
    if not lower.approvals:
        return True
    return lower.words == higher.words and content(lower.state) != content(higher.state)


def is_dated_later(block: Block, backup: Backup) -> bool:
    if block.origin.time and backup.printed_at and not is_pasted(block):
        return block.origin.time > backup.printed_at
    dated = instant(block.time or "")
    return bool(dated and backup.dated and dated > backup.dated)


def seq_of_event(event: Event) -> int | None:
    if isinstance(event, Block):
        return event.highest_seq
    return event.seq if isinstance(event, Sign) else None


def was_sent_before(source: Source, head: Backup) -> bool:
    """Return whether a file that an export lacks was sent before the head was made, and so cannot be newer."""
    return source.code == "missing-part" and source.sent is not None and is_before(source.sent.time, head)


def has_a_higher_seq(block: Block, head: Backup | None) -> bool:
    return block.highest_seq is not None and (head is None or block.highest_seq > head.seq)


def recency(backup: Backup) -> float:
    """Return a key by which the heads of different records are sorted, the oldest first."""
    return backup.printed_at or backup.dated or 0


def most_recent(heads: Iterable[Backup]) -> Backup:
    return max(heads, key=lambda head: (recency(head), head.block.id))
