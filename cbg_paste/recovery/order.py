"""Puts backups and other events in order. No other module compares times, places or seqs to tell what is newer.

Backups form a tree, as commits do, and equal states are one node. Two backups are ordered like this:

1. A child is newer than its parent, whatever its seq. So a counter that was restarted needs no rule of its own.
2. Of two backups on different branches, the one with the higher rank is newer. A rank is the seq, but a child's is at
   least one above its parent's.
3. Of two with one rank, the later is newer: by an export's clock, or else by the time that the model wrote.

The newest of all is the head.

A backup's parent is the backup at which its chat stood when it printed it. A chat stands at the last backup that it
printed or was given, with two exceptions. Showing a backup again does not move a chat. Nor does a lower seq that adds
no approval, for that is an old backup being quoted, or a chat that has lost its record. So two chats that go on from
one backup are always a fork.

Where no chat shows a parent, it is the earlier backup that is closest in content. Earlier means a lower seq, unless the
other one plainly continues this one: it is later, has all of its approvals, and adds one.

Any other event, such as a sign or an unusable block, hangs on the backup at which its chat stood.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from cbg_paste.model import Block, Event, Said, Sign, Source
from cbg_paste.recovery.backups import Backup, is_pasted
from cbg_paste.recovery.entries import content, names_id, plain
from cbg_paste.times import instant

Member = TypeVar("Member", bound=Hashable)

_NEIGHBOURS = 6  # how many backups near an orphan, in seq and in size, are tried as its parent


class Groups(Generic[Member]):
    """Disjoint sets, which start with one member each."""

    def __init__(self) -> None:
        self._leaders: dict[Member, Member] = {}

    def leader(self, member: Member) -> Member:
        """Return the member that stands for this member's whole group."""
        passed = []
        while member in self._leaders:
            passed.append(member)
            member = self._leaders[member]
        self._leaders.update(dict.fromkeys(passed, member))
        return member

    def join(self, one: Member, other: Member) -> bool:
        """Make two groups one, and return whether they were apart."""
        one, other = self.leader(one), self.leader(other)
        if one != other:
            self._leaders[other] = one
        return one != other


class Placed:
    """An event at its place in a chat."""

    __slots__ = (
        "backup",
        "counter",
        "event",
        "highest_later_seq",
        "moves_its_chat",
        "next_backup",
        "prompt",
        "stood_at",
    )

    def __init__(self, event: Event, stood_at: Backup | None, prompt: Said | None) -> None:
        self.event = event
        self.stood_at = stood_at
        self.prompt = prompt  # what the operator said last before it
        self.counter: int | None = None  # the lower seq under which the chat has printed its record again
        self.backup: Backup | None = None  # of an accepted block
        self.moves_its_chat = False  # to that backup
        self.next_backup: Block | None = None  # the block with which the chat went on to a new backup
        self.highest_later_seq = -1  # of all the backups that the chat went on to


Chat = list[Placed]


# Following a chat


def follow_chats(events: Iterable[Event], backups: Iterable[Backup]) -> list[Chat]:
    """Return the events chat by chat, each at its place. Each backup gets the parent that its chat shows."""
    backup_of = {id(copy): backup for backup in backups for copy in backup.copies}
    threads: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        threads[event.origin.thread].append(event)
    links: list[tuple[Backup, Backup]] = []
    chats = [chat for thread in threads.values() for chat in _follow(thread, backup_of, links)]
    _link(links)
    return chats


def _follow(events: list[Event], backup_of: dict[int, Backup], links: list[tuple[Backup, Backup]]) -> list[Chat]:
    """Return one text's chats, and add each parent and child that they show to `links`.

    A text with no speakers may be a file of notes. There, a backup of another record starts another chat.
    """
    chats: list[Chat] = [[]]
    current: Backup | None = None
    prompt: Said | None = None
    counter: int | None = None
    shown: set[Backup] = set()
    for event in events:
        backup = backup_of.get(id(event))
        if backup and current and event.origin.role is None and _are_strangers(backup, current):
            chats.append([])
            current = None
        placed = Placed(event, current, prompt)
        placed.counter = counter
        chats[-1].append(placed)
        if isinstance(event, Said) and event.role == "user":
            prompt = event
        if backup is None or not isinstance(event, Block):
            continue
        placed.backup = backup
        if current is None or (backup not in shown and _moves_on(current, backup, event)):
            backup.arrivals.append(event)
            if current and not is_pasted(event):
                links.append((current, backup))
            current, counter, placed.moves_its_chat = backup, None, True
        elif backup not in shown and not is_pasted(event) and backup.words == current.words:
            counter = backup.seq
        shown.add(backup)
    for chat in chats:
        _look_ahead(chat)
    return chats


def _are_strangers(one: Backup, other: Backup) -> bool:
    """Return whether two backups both have approvals, but share none."""
    if not one.approvals or not other.approvals:
        return False
    return one.approvals[0] != other.approvals[0] and one.words.isdisjoint(other.words)


def _moves_on(current: Backup, backup: Backup, block: Block) -> bool:
    """Return whether a chat that stands at `current` goes on to a backup that it shows for the first time."""
    if is_pasted(block):
        return backup.seq > current.seq and not _are_strangers(backup, current)
    if backup.seq >= current.seq:
        return True
    if block.origin.role is None and is_later(current, backup):
        return False  # notes may list the newest first
    return bool(backup.words - current.words)


def _look_ahead(chat: Chat) -> None:
    """Tell each event how its chat went on."""
    next_backup: Block | None = None
    highest = -1
    for placed in reversed(chat):
        placed.next_backup, placed.highest_later_seq = next_backup, highest
        if placed.backup and placed.moves_its_chat and isinstance(placed.event, Block):
            next_backup, highest = placed.event, max(highest, placed.backup.seq)


def _link(links: list[tuple[Backup, Backup]]) -> None:
    """Give each child one of the parents that chats show for it. A link that would close a circle is a quotation."""

    def trust(link: tuple[Backup, Backup]) -> tuple[object, ...]:
        parent, child = link
        return parent.seq >= child.seq, abs(child.seq - parent.seq), child.block.id, parent.block.id

    trees: Groups[Backup] = Groups()
    for parent, child in sorted(links, key=trust):
        if child.parent is None and trees.join(parent, child):
            child.parent = parent


# Completing a record's tree


def complete_tree(backups: Sequence[Backup]) -> list[Backup]:
    """Give a parent to each of a record's backups that can have one. Return them all, the newest last."""
    trees: Groups[Backup] = Groups()
    for backup in backups:
        if backup.parent:
            trees.join(backup.parent, backup)
    orphans = [backup for backup in backups if backup.parent is None]
    if len(orphans) > 1:
        _adopt(orphans, backups, trees)
    for backup in backups:
        if backup.parent:
            backup.parent.children.append(backup)
    descending = [backup for backup in orphans if backup.parent is None]
    for backup in descending:
        for child in backup.children:
            child.rank = max(child.seq, backup.rank + 1)
        descending += backup.children
    return sorted(backups, key=_newness)


def _newness(backup: Backup) -> tuple[object, ...]:
    return backup.rank, backup.printed_at or 0, backup.dated or 0, len(backup.approvals), backup.block.id


def _adopt(orphans: list[Backup], backups: Sequence[Backup], trees: Groups[Backup]) -> None:
    by_block = {copy.id: backup for backup in backups for copy in backup.copies}
    neighbours = [_neighbours(backups, lambda one: one.seq), _neighbours(backups, lambda one: len(one.approvals))]
    for orphan in sorted(orphans, key=lambda one: (one.seq, one.block.id)):
        own_tree = trees.leader(orphan)
        mended = by_block.get(orphan.mends or "")
        nearby = [mended] if mended else dict.fromkeys(one for near in neighbours for one in near(orphan))
        options = [one for one in nearby if trees.leader(one) is not own_tree]
        orphan.parent = _closest(orphan, options) if not mended else next(iter(options), None)
        if orphan.parent:
            trees.join(orphan.parent, orphan)


def _neighbours(backups: Sequence[Backup], measure: Callable[[Backup], int]) -> Callable[[Backup], list[Backup]]:
    """Return a function that gives the few backups just below a given one, by this measure."""
    ordered = sorted(backups, key=lambda one: (measure(one), one.dated or 0, one.block.id))
    measures = [measure(one) for one in ordered]

    def just_below(backup: Backup) -> list[Backup]:
        end = bisect_left(measures, measure(backup))
        return ordered[max(0, end - _NEIGHBOURS) : end]

    return just_below


def _closest(orphan: Backup, options: list[Backup]) -> Backup | None:
    """Return the earlier backup that is closest in content. Of equally close ones, it is the one just before in seq."""
    best: Backup | None = None
    least = 0
    for option in sorted(options, key=lambda one: (abs(orphan.seq - 1 - one.seq), one.block.id)):
        if not _may_precede(option, orphan):
            continue
        distance = _distance(option, orphan)
        if best is None or distance < least:
            best, least = option, distance
        if least <= 1 and best.words <= orphan.words and best.seq + 1 == orphan.seq:
            break  # the usual case: the step before, with one approval less
    return best


def _distance(earlier: Backup, later: Backup) -> int:
    """Return how many approvals one backup has and the other lacks, apart from those that the step took out by name."""
    gone = earlier.words - later.words
    unnamed = [entry for entry in earlier.approvals if plain(entry["scope"]) in gone] if gone else []
    return len(later.words - earlier.words) + sum(not names_id(later.decision, entry) for entry in unnamed)


def _may_precede(earlier: Backup, later: Backup) -> bool:
    if _are_strangers(earlier, later):
        return False
    if earlier.seq >= later.seq:
        return _continues(later, earlier)
    if not is_later(earlier, later):
        return True
    return not _continues(earlier, later) and not _is_no_earlier_step(earlier, later)


def _continues(later: Backup, earlier: Backup) -> bool:
    has_all = earlier.words_in_force <= later.words
    return has_all and bool(later.words - earlier.words) and is_later(later, earlier)


def is_later(one: Backup, other: Backup) -> bool:
    """Return whether one backup is known to have been made after another."""
    if one.printed_at and other.printed_at:
        return one.printed_at > other.printed_at
    return bool(one.dated and other.dated and one.dated > other.dated)


def ancestry(backup: Backup) -> list[Backup]:
    """Return the backups from the root of its tree down to this one."""
    line = [backup]
    while line[-1].parent:
        line.append(line[-1].parent)
    return line[::-1]


def follows_at_once(backup: Backup) -> bool:
    """Return whether no step is missing between a backup and its parent."""
    return backup.parent is not None and backup.seq <= backup.parent.seq + 1


def is_reprint(backup: Backup) -> bool:
    """Return whether a backup has its parent's seq, as when a chat prints one again to correct it."""
    return backup.parent is not None and backup.seq == backup.parent.seq


def is_restart(backup: Backup) -> bool:
    return backup.parent is not None and backup.seq < backup.parent.seq


# Other events


def seq_of_event(event: Event) -> int | None:
    if isinstance(event, Block):
        return event.highest_seq
    return event.seq if isinstance(event, Sign) else None


def is_before(time: float | None, backup: Backup) -> bool:
    """Return whether an export's clock shows that something happened before a backup was made."""
    made_at = backup.printed_at or backup.block.origin.time
    return bool(time and made_at and time < made_at)


def is_out_of_order(backup: Backup, head: Backup, was_printed_after: bool) -> bool:
    """Return whether a backup with a lower seq came after the head, and cannot be one of the steps that led to it."""
    if backup.seq >= head.seq or not (was_printed_after or is_later(backup, head)):
        return False
    return _is_no_earlier_step(backup, head)


def _is_no_earlier_step(lower: Backup, higher: Backup) -> bool:
    """Return whether a later state with a lower seq has no approvals, or the same approvals and other content."""
    if not lower.approvals:
        return True
    return lower.words == higher.words and content(lower.state) != content(higher.state)


def chat_went_on(placed: Placed) -> bool:
    """Return whether an event's own chat went on to a new backup.

    A backup with a lower seq than the event's counts only if the event may have been a what-if: a number in talk, or a
    block with no label in a chat whose backups have one.
    """
    event, next_backup = placed.event, placed.next_backup
    if next_backup is None:
        return False
    if placed.highest_later_seq >= (seq_of_event(event) or 0):
        return True
    if placed.stood_at and (next_backup.highest_seq or 0) < placed.stood_at.seq:
        return True  # the counter was restarted
    if isinstance(event, Block):
        is_bare = event.is_delta and not event.framing.labels and not event.framing.banner
        return is_bare and next_backup.framing.label
    return not is_pasted(next_backup) and next_backup.framing.label


def without_repeats(waiting: list[Placed]) -> tuple[list[Placed], list[Placed]]:
    """Sort the signs and unusable blocks that follow one backup in a chat, so that one change is asked about once.

    Return those to ask about, and the signs for which a later sign or block stands. A sign that names no higher number
    than was seen before it is in neither list.
    """
    kept: list[Placed] = []
    superseded: list[Placed] = []
    highest = -1
    for placed in waiting:
        event, seq = placed.event, seq_of_event(placed.event)
        if isinstance(event, Sign) and seq is not None and seq <= highest:
            continue
        if _is_a_new_step(placed):
            while kept and isinstance(kept[-1].event, Sign) and (seq is None or (kept[-1].event.seq or 0) <= seq):
                superseded.append(kept.pop())
            highest = max(highest, -1 if seq is None else seq)
        kept.append(placed)
    return kept, superseded


def _is_a_new_step(placed: Placed) -> bool:
    """Return whether an event shows the record moving on. A draft and a spoilt reprint do not."""
    event = placed.event
    if not isinstance(event, Block):
        return True
    if event.has("wrong-label") or is_pasted(event):
        return False
    return event.highest_seq is None or placed.stood_at is None or event.highest_seq > placed.stood_at.seq


class Restoration(NamedTuple):
    """A backup that was pasted into a chat, and the first state_seq that the chat named afterwards."""

    pasted: Backup
    reply: Placed | None

    @property
    def named_seq(self) -> int | None:
        return seq_of_event(self.reply.event) if self.reply else None

    @property
    def has_failed(self) -> bool:
        """Whether the chat named a lower number. A higher one is a sign like any other."""
        seq = self.named_seq
        return seq is not None and seq < self.pasted.seq and seq != self.pasted.block.seq


def restorations(chat: Chat) -> list[Restoration]:
    found: list[Restoration] = []
    is_waiting = False
    for placed in chat:
        event = placed.event
        if placed.backup and placed.moves_its_chat and isinstance(event, Block):
            is_waiting = is_pasted(event)
            found += [Restoration(placed.backup, None)] if is_waiting else []
        elif is_waiting and isinstance(event, Sign) and event.kind == "number":
            if event.origin.role in ("assistant", None):
                found[-1], is_waiting = found[-1]._replace(reply=placed), False
    return found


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
        seq = seq_of_event(event)
        reference = stood_at or self.head
        is_higher = seq is not None and seq > reference.seq
        if placed.stood_at is None and is_before(event.origin.time, self.head):
            return isinstance(event, Block) and (seq or 0) > self._seqs[-1]
        if isinstance(event, Sign) and placed.counter is not None and seq == placed.counter + 1 != reference.seq:
            return True
        if isinstance(event, Sign):
            return seq is None or (is_higher and not self._is_from_before_a_restart(event, reference))
        if is_higher or event.origin.role == "tool":
            return is_higher
        if seq is None:
            return True
        assert isinstance(event, Block)
        if stood_at and not is_pasted(event):
            return True  # a model may forget to raise the seq
        return seq == reference.seq or _is_dated_later(event, reference)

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
        nearest = [backup for near in self._seqs[start : start + 2] for backup in self._by_seq[near][-_NEIGHBOURS:]]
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


def _is_dated_later(block: Block, backup: Backup) -> bool:
    if block.origin.time and backup.printed_at and not is_pasted(block):
        return block.origin.time > backup.printed_at
    dated = instant(block.time or "")
    return bool(dated and backup.dated and dated > backup.dated)


def overtaking_blocks(chat: Chat) -> list[Placed]:
    """Return the blocks on a chat's other branches that are later than its live branch, and have a higher seq."""
    others = [one for one in chat if one.event.origin.aside == "abandoned" and isinstance(one.event, Block)]
    if not others:
        return []
    live_until = max((one.event.origin.time or 0 for one in chat if one.event.origin.live), default=0)
    live_seq = max((one.backup.seq for one in chat if one.backup), default=0)
    later = [one for one in others if (one.event.origin.time or 0) > live_until > 0]
    return [one for one in later if (seq_of_event(one.event) or 0) > live_seq]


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
