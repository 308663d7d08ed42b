"""Follows each chat from its first event to its last, to see at which backup it stood and how it went on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cbg_paste.model import Block, Event, Said, Sign
from cbg_paste.recovery.backups import Backup, is_pasted
from cbg_paste.recovery.disjoint_sets import DisjointSets
from cbg_paste.recovery.order.comparing import is_later, seq_of_event, share_no_approval


class Placed:
    """An event at its place in a chat."""

    __slots__ = (
        "backup",
        "event",
        "highest_later_seq",
        "moves_its_chat",
        "next_block",
        "prompt",
        "reprinted_as",
        "stood_at",
    )

    def __init__(self, event: Event, stood_at: Backup | None, prompt: Said | None) -> None:
        self.event = event
        self.stood_at = stood_at
        self.prompt = prompt  # what the operator said last before it
        self.reprinted_as: int | None = None  # the lower seq under which the chat has printed its record again
        self.backup: Backup | None = None  # of an accepted block
        self.moves_its_chat = False  # to that backup
        self.next_block: Block | None = None  # the block with which the chat went on to a new backup
        self.highest_later_seq = -1  # of all the backups that the chat went on to


Chat = list[Placed]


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
        if event.origin.role is None and _is_of_another_record(backup, current):
            chats.append([])
            current = None
        placed = Placed(event, current, prompt)
        placed.reprinted_as = counter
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


def _is_of_another_record(backup: Backup | None, current: Backup | None) -> bool:
    return backup is not None and current is not None and share_no_approval(backup, current)


def _moves_on(current: Backup, backup: Backup, block: Block) -> bool:
    """Return whether a chat that stands at `current` goes on to a backup that it shows for the first time."""
    if is_pasted(block):
        return backup.seq > current.seq and not share_no_approval(backup, current)
    if backup.seq >= current.seq:
        return True
    if block.origin.role is None and is_later(current, backup):
        return False  # notes may list the newest first
    return bool(backup.words - current.words)


def _look_ahead(chat: Chat) -> None:
    """Tell each event how its chat went on."""
    next_block: Block | None = None
    highest = -1
    for placed in reversed(chat):
        placed.next_block, placed.highest_later_seq = next_block, highest
        if placed.backup and placed.moves_its_chat and isinstance(placed.event, Block):
            next_block, highest = placed.event, max(highest, placed.backup.seq)


def _link(links: list[tuple[Backup, Backup]]) -> None:
    """Give each child one of the parents that chats show for it. A link that would close a circle is a quotation."""

    def trust(link: tuple[Backup, Backup]) -> tuple[object, ...]:
        parent, child = link
        return parent.seq >= child.seq, abs(child.seq - parent.seq), child.block.id, parent.block.id

    trees: DisjointSets[Backup] = DisjointSets()
    for parent, child in sorted(links, key=trust):
        if child.parent is None and trees.join(parent, child):
            child.parent = parent


def chat_went_on(placed: Placed) -> bool:
    """Return whether an event's own chat went on to a new backup.

    A backup with a lower seq than the event's counts only if the event may have been a what-if: a number in talk, or a
    block with no label in a chat whose backups have one.
    """
    event, next_block = placed.event, placed.next_block
    if next_block is None:
        return False
    if placed.highest_later_seq >= (seq_of_event(event) or 0):
        return True
    if placed.stood_at and (next_block.highest_seq or 0) < placed.stood_at.seq:
        return True  # the counter was restarted
    if isinstance(event, Block):
        is_bare = event.is_delta and not event.framing.labels and not event.framing.banner
        return is_bare and next_block.framing.label
    return not is_pasted(next_block) and next_block.framing.label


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
            while kept and _stands_for(seq, kept[-1].event):
                superseded.append(kept.pop())
            highest = max(highest, -1 if seq is None else seq)
        kept.append(placed)
    return kept, superseded


def _stands_for(seq: int | None, earlier: Event) -> bool:
    """Return whether a step with this seq accounts for an earlier event: a sign that names no higher number."""
    if not isinstance(earlier, Sign):
        return False
    return seq is None or (earlier.seq or 0) <= seq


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
        """Whether the chat named a lower number. A higher one is a sign like any other.

        A delta in the guide's form may have its own `seq` below its `state_seq`, and the chat may name either.
        """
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


def skipped_steps(chat: Chat) -> Iterator[Placed]:
    """Give the labelled, unusable backups that a chat never sent again, since it went on to a higher number."""
    for placed in chat:
        block, following = placed.event, placed.next_block
        if not isinstance(block, Block) or block.accepted or not block.origin.live:
            continue
        if not block.framing.label or block.has("wrong-label") or is_pasted(block):
            continue
        if placed.stood_at and following and block.highest_seq:
            if placed.stood_at.seq < block.highest_seq < (following.highest_seq or 0):
                yield placed


def overtaking_blocks(chat: Chat) -> list[Placed]:
    """Return the blocks on a chat's other branches that are later than its live branch, and have a higher seq."""
    others = [one for one in chat if one.event.origin.aside == "abandoned" and isinstance(one.event, Block)]
    if not others:
        return []
    live_until = max((one.event.origin.time or 0 for one in chat if one.event.origin.live), default=0)
    live_seq = max((one.backup.seq for one in chat if one.backup), default=0)
    later = [one for one in others if (one.event.origin.time or 0) > live_until > 0]
    return [one for one in later if (seq_of_event(one.event) or 0) > live_seq]
