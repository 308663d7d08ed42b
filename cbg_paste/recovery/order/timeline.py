"""Says what a sign's or an unusable block's number and time mean, seen from a record's head."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from cbg_paste.model import Block, Sign
from cbg_paste.recovery.backups import Backup, is_pasted
from cbg_paste.recovery.order.chats import Chat, Placed
from cbg_paste.recovery.order.comparing import (
    is_before,
    is_dated_later,
    seq_of_event,
)
from cbg_paste.recovery.order.tree import NEIGHBOURS, ancestry


class Timeline:
    """A record's backups, seen from its head. It says what an event's seq and time mean there."""

    def __init__(self, backups: Sequence[Backup], head: Backup) -> None:
        self.head = head
        self.path = ancestry(head)
        self._by_seq: dict[int, list[Backup]] = defaultdict(list)
        for backup in backups:
            self._by_seq[backup.seq].append(backup)
        self._seqs = sorted(self._by_seq)

    def standpoints(self, chat: Chat) -> Iterator[tuple[Placed, Backup | None]]:
        """Give each of a chat's events with the backup that it hangs on.

        A chat that was opened by upload shows no backup at first. It stands at the one whose number it names.
        """
        named: Backup | None = None
        for placed in chat:
            if placed.stood_at is None and isinstance(placed.event, Sign):
                named = self._named_by(placed.event) or named
            yield placed, placed.stood_at or named

    def _named_by(self, sign: Sign) -> Backup | None:
        known = self._by_seq.get(sign.seq, []) if sign.seq is not None else []
        return next((backup for backup in reversed(known) if not is_before(sign.origin.time, backup)), None)

    def may_be_newer(self, placed: Placed, stood_at: Backup | None) -> bool:
        """Return whether a sign or an unusable block may show something that came after the backup that it hangs on."""
        event = placed.event
        if placed.stood_at is None and is_before(event.origin.time, self.head):
            # Its chat has no backup, and is older than the head. Only a number that no backup has reached counts.
            return isinstance(event, Block) and (event.highest_seq or 0) > self._seqs[-1]
        if isinstance(event, Sign):
            return self._may_a_sign_be_newer(event, placed.reprinted_as, stood_at or self.head)
        assert isinstance(event, Block)
        return self._may_a_block_be_newer(event, stood_at)

    def _may_a_sign_be_newer(self, sign: Sign, counter: int | None, reference: Backup) -> bool:
        if sign.seq is None:
            return True
        # A chat at 9 has printed the same approvals as number 1. If it then names 2, it has gone on.
        is_the_next_by_its_counter = counter is not None and sign.seq == counter + 1
        if is_the_next_by_its_counter and sign.seq != reference.seq:
            return True
        return sign.seq > reference.seq and not self._is_from_before_a_restart(sign, reference)

    def _may_a_block_be_newer(self, block: Block, stood_at: Backup | None) -> bool:
        seq, reference = block.highest_seq, stood_at or self.head
        if seq is not None and seq > reference.seq:
            return True
        if block.origin.role == "tool":
            return False
        if seq is None:
            return True
        if stood_at and not is_pasted(block):
            return True  # a model may forget to raise the seq
        return seq == reference.seq or is_dated_later(block, reference)

    def _is_from_before_a_restart(self, sign: Sign, reference: Backup) -> bool:
        if sign.seq is None or sign.seq == reference.seq + 1:
            return False
        return any(backup.rank < reference.rank for backup in self._by_seq.get(sign.seq, []))

    def at_least_as_new(self, block: Block, stood_at: Backup | None) -> list[Backup]:
        """Return the likeliest backups to be a good copy of an unusable block: those with at least its seq."""
        seq = block.highest_seq
        if seq is None:
            return []
        start = bisect_left(self._seqs, seq)
        nearest = [backup for near in self._seqs[start : start + 2] for backup in self._by_seq[near][-NEIGHBOURS:]]
        found = [backup for backup in (*nearest, self.head) if backup.seq >= seq]
        if stood_at and seq > stood_at.seq:
            return [backup for backup in found if backup.rank > stood_at.rank]
        return found

    def just_below(self, block: Block) -> Backup | None:
        """Return the backup after which to list a block whose chat shows none. With no seq, it may be the newest."""
        if block.highest_seq is None or block.highest_seq >= self.head.seq:
            return self.head
        index = bisect_left(self._seqs, block.highest_seq)
        return self._by_seq[self._seqs[index - 1]][-1] if index else None

    def was_followed_by_a_file(self, placed: Placed, stood_at: Backup | None) -> bool:
        """Return whether the next backup after an event is one that no chat is seen to print, such as a state file."""
        seq = seq_of_event(placed.event)
        following = stood_at.children if stood_at else self._by_seq.get(seq or -1, [])
        return any(backup.seq >= (seq or 0) and _shows_no_chat(backup) for backup in following)


def _shows_no_chat(backup: Backup) -> bool:
    if backup.mends or any(copy.origin.role in ("assistant", "tool") for copy in backup.copies):
        return False
    # In a text with no speakers, a backup below its parent was printed by that chat.
    parents_threads = {copy.origin.thread for copy in backup.parent.copies} if backup.parent else set()
    return not any(copy.origin.thread in parents_threads and not is_pasted(copy) for copy in backup.copies)
