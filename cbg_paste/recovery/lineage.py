"""Which state came from which, and which is the newest. Pre-flight, history, scan and watch all ask here."""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal

from cbg_paste.model import Block, Json, Sighting, latest
from cbg_paste.recovery.garbling import garbled_values, skeleton
from cbg_paste.recovery.sameness import all_content, extends, pair_up
from cbg_paste.recovery.states import LISTS, Change, changes
from cbg_paste.times import instant

Route = Literal["paste", "upload"]

MOST_RIVALS = 5  # comparing every pair of thousands would tell no one more
_NEVER = float("-inf")


def route(block: Block) -> Route:
    return "paste" if block.is_delta and not block.has("guide-form") else "upload"


def best(copies: list[Block]) -> Block:
    """The copy to hand over. Nothing here depends on the order of the sources."""

    def rank(block: Block) -> tuple[object, ...]:
        origin = block.origin
        is_sound = not garbled_values(block), not origin.doubt, not block.has("approval-pending")
        is_handy = route(block) == "paste", block.is_delta
        return *is_sound, *is_handy, origin.time or 0, block.time or "", block.id, not block.has("cleaned"), origin.line

    return max(copies, key=rank) if copies[1:] else copies[0]


class Snapshot:
    """One state, with every accepted block that holds it."""

    def __init__(self, copies: list[Block]) -> None:
        self.copies, self.block = copies, best(copies)
        self.state: Json = self.block.record
        self.seq: int = int(self.state["state_seq"])
        self.sightings = [sighting for copy in copies for sighting in copy.sightings]
        printed = [one.time for one in self.sightings if one.time and not one.pasted]
        self.first_time = min((one.time for one in self.sightings if one.time), default=None)
        self.last_time = max(printed, default=self.first_time)
        self.stamp = min(instant(copy.record["updated_at"]) or _NEVER for copy in copies)
        self.earlier: list[Snapshot] = []  # those that a chat or an export shows just before it
        self.later: list[Snapshot] = []
        self.position = -1  # in the order of time, as far as that is known
        self.run = 0  # how often the counter was restarted before it
        self.restarts = False
        self.parent: Snapshot | None = None

    @property
    def entries(self) -> list[Json]:
        entries: list[Json] = self.state["authorized_deltas"]
        return entries

    @property
    def rank(self) -> tuple[int, int]:
        """The higher, the newer. Rivals have the same."""
        return self.run, self.seq

    @cached_property
    def decided(self) -> Block:
        """The copy that came with the change. A reprint has the same state, and may give any decision."""
        if not self.copies[1:]:
            return self.block
        own = {copy.id for copy in self.copies}
        firsts = [c for c in self.copies if c.is_delta and any(one.after not in own for one in c.sightings)]
        return min(
            firsts, key=lambda c: (all(one.pasted for one in c.sightings), c.time or "", c.id), default=self.block
        )

    @property
    def decision(self) -> str:
        """Its words. A state file has none."""
        words = (self.decided.data or {}).get("decision", "")
        return words if isinstance(words, str) else f"{words['summary']}\n{words['authorized_delta']}"

    def step(self, additions: bool = True) -> list[Change]:
        """What changed since its parent."""
        before = self.parent.state if self.parent else {key: [] for key in LISTS}
        return list(changes(before, self.state, self.decision, additions))


class Lineage:
    """`snapshots` are in order of rank, and the last is the newest."""

    def __init__(self, blocks: Iterable[Block], set_aside: frozenset[str] = frozenset()) -> None:
        found = [Snapshot(copies) for copies in _by_state([block for block in blocks if block.accepted])]
        found = [one for one in found if set_aside.isdisjoint(copy.id for copy in one.copies)] or found
        self.by_id = {copy.id: snapshot for snapshot in found for copy in snapshot.copies}
        found = [one for one in found if not self._is_withdrawn(one)]
        self.by_id = {copy.id: snapshot for snapshot in found for copy in snapshot.copies}
        self._link(found)
        self._count_runs(in_time := _in_order_of_time(found))
        self.snapshots = sorted(in_time, key=lambda one: (one.rank, one.position))
        self._find_parents()

    def at(self, block_id: str | None) -> Snapshot | None:
        return self.by_id.get(block_id or "")

    def _is_withdrawn(self, snapshot: Snapshot) -> bool:
        """It was only ever an example or unapproved, and when we asked that chat for its record, it gave another."""
        return any(one.before for one in snapshot.sightings) and all(
            (answer := self.at(one.before)) and answer is not snapshot and answer.seq <= snapshot.seq
            for one in latest(snapshot.sightings)
        )

    def _link(self, snapshots: list[Snapshot]) -> None:
        """A pasted copy shows what came after it, but not what came before."""
        links = [(self.at(one.after), late) for late in snapshots for one in late.sightings if not one.pasted]
        timed = sorted((one for one in snapshots if one.first_time), key=lambda one: (one.first_time, one.seq))
        for early, late in pairwise(timed):
            was_printed_then = any(one.time == late.first_time and not one.pasted for one in late.sightings)
            links += [(early, late)] if was_printed_then and early.first_time != late.first_time else []
        for earlier, late in dict.fromkeys(links):
            if earlier and earlier is not late:
                earlier.later.append(late)
                late.earlier.append(earlier)

    def _count_runs(self, in_time: list[Snapshot]) -> None:
        """The counter was restarted where a later state adds to the newest one, but has no higher seq."""
        top = None
        for snapshot in in_time:
            if top and snapshot.seq <= top.seq and extends(snapshot.state, top.state) and is_later(snapshot, top):
                snapshot.restarts, snapshot.parent = True, top
            snapshot.run = top.run + snapshot.restarts if top else 0
            top = snapshot if not top or snapshot.rank >= top.rank else top

    def _find_parents(self) -> None:
        """What it followed in its chat; else the closest state of the rank below."""
        below: list[Snapshot] = []
        for _, group in groupby(self.snapshots, key=lambda one: one.rank):
            for snapshot in (rivals := list(group)):
                stood_at = filter(None, (self.at(sighting.after) for sighting in snapshot.sightings))
                followed = [one for one in stood_at if one.rank < snapshot.rank]
                last = max(followed, key=lambda one: (one.rank, one.position), default=None)
                snapshot.parent = snapshot.parent or last or _closest(below[-MOST_RIVALS:], snapshot)
            below = rivals


def _closest(options: list[Snapshot], snapshot: Snapshot) -> Snapshot | None:
    def distance(option: Snapshot) -> tuple[int, int]:
        pairs = pair_up(option.entries, snapshot.entries)
        changed = sum(option.entries[old] != snapshot.entries[new] for new, old in pairs.items())
        return len(option.entries) - len(pairs), changed

    return min(options, key=distance) if options[1:] else next(iter(options), None)


def _by_state(blocks: list[Block]) -> Iterator[list[Block]]:
    """Equal states go together, and a garbled one with its clean copy."""
    by_seq: dict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        by_seq[block.record["state_seq"]].append(block)
    for peers in by_seq.values():
        are_equal = all(block.record == peers[0].record for block in peers[1:])
        yield from [peers] if are_equal else _by_content(peers)


def _by_content(blocks: list[Block]) -> Iterable[list[Block]]:
    garbled = {id(block) for block in blocks if garbled_values(block)}
    clean = {skeleton(block.record): block for block in blocks if id(block) not in garbled} if garbled else {}
    groups: dict[Hashable, list[Block]] = defaultdict(list)
    for block in blocks:
        model = clean.get(skeleton(block.record), block) if id(block) in garbled else block
        groups[all_content(model.record)].append(block)
    return groups.values()


def _in_order_of_time(snapshots: list[Snapshot]) -> list[Snapshot]:
    """As the links say, and else by `updated_at`. A link that closes a circle is an old block that was quoted."""
    by_stamp = sorted(snapshots, key=lambda one: (one.stamp, one.seq, one.block.id))
    number = {snapshot: index for index, snapshot in enumerate(by_stamp)}
    waits_for = {snapshot: len(snapshot.earlier) for snapshot in snapshots}
    free = [index for index, snapshot in enumerate(by_stamp) if not snapshot.earlier]
    unplaced = (snapshot for snapshot in by_stamp if snapshot.position < 0)
    ordered: list[Snapshot] = []
    while len(ordered) < len(snapshots):
        snapshot = by_stamp[heapq.heappop(free)] if free else next(unplaced)
        snapshot.position = len(ordered)
        ordered.append(snapshot)
        snapshot.earlier = [one for one in snapshot.earlier if one.position >= 0]
        snapshot.later = [one for one in snapshot.later if one.position < 0]
        for late in snapshot.later:
            waits_for[late] -= 1
            if not waits_for[late]:
                heapq.heappush(free, number[late])
    return ordered


def reach(start: Snapshot, direction: Literal["earlier", "later"], floor: int = 0) -> set[Snapshot]:
    """It, and all that chats and exports show to be earlier, or later; none of them below the position `floor`."""
    seen, stack = {start}, [start]
    while stack:
        new = [one for one in getattr(stack.pop(), direction) if one not in seen and one.position >= floor]
        seen.update(new)
        stack += new
    return seen


def is_later(snapshot: Snapshot, other: Snapshot) -> bool:
    """A model wrote `updated_at`, so that counts only where nothing shows the order."""
    if snapshot.position < other.position:
        return False
    return snapshot.stamp > other.stamp > _NEVER or other in reach(snapshot, "earlier", other.position)


def sightings_of(items: Iterable[tuple[Hashable, Sighting]]) -> dict[Hashable, tuple[Sighting, ...]]:
    grouped: dict[Hashable, list[Sighting]] = defaultdict(list)
    for key, sighting in items:
        grouped[key].append(sighting)
    return {key: latest(sightings) if sightings[1:] else tuple(sightings) for key, sightings in grouped.items()}
