"""Groups accepted blocks into backups. A backup is one state of the record, with every block that holds it."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Literal

from cbg_paste.judge.garbling import garbled_values, skeleton
from cbg_paste.model import Block, Json
from cbg_paste.recovery.entries import content, is_revoked, plain
from cbg_paste.times import instant

Route = Literal["paste", "upload"]

# A mended backup's decision has these two words, each with ids after it. Users keep such backups, so they must stay.
MENDS, ANSWERS = "mends=", "answers="


def route(block: Block) -> Route:
    """Return how a chat can be given this block. CBG's script takes only a delta in the schema's form as a paste."""
    return "paste" if block.is_delta and not block.has("guide-form") else "upload"


def is_pasted(block: Block) -> bool:
    """Return whether the operator pasted this block. Where speakers are not known, the guide's banner shows it."""
    if block.origin.role is None:
        return block.framing.banner
    return block.origin.role == "user"


def decision_of(block: Block) -> str:
    """Return all the words of an accepted block's decision. A state file has none."""
    decision = block.data.get("decision", "") if block.data else ""
    if isinstance(decision, str):
        return decision
    return "\n".join([decision["summary"], decision["authorized_delta"], *decision["affected_targets"]])


class Backup:
    """`order/` fills in the attributes that place it in a tree."""

    def __init__(self, copies: list[Block]) -> None:
        self.copies = copies
        self.block = max(copies, key=_fitness) if len(copies) > 1 else copies[0]  # the copy to hand over
        self.state: Json = self.block.raw_state
        self.seq = int(self.state["state_seq"])
        self.approvals: list[Json] = self.state["authorized_deltas"]
        self.arrivals: list[Block] = []  # the copies with which a chat came to stand here
        self.parent: Backup | None = None
        self.children: list[Backup] = []
        self.rank = self.seq

    @cached_property
    def words(self) -> frozenset[str]:
        """The words of each of its approvals."""
        return words_in(self.approvals)

    @cached_property
    def words_in_force(self) -> frozenset[str]:
        return words_in(entry for entry in self.approvals if not is_revoked(entry))

    @cached_property
    def original(self) -> Block:
        """The copy that came with the change. A reprint has the same state, but may give any decision."""
        deltas = [copy for copy in self.arrivals or self.copies if copy.is_delta]
        if len(deltas) < 2:
            return deltas[0] if deltas else self.block
        return min(deltas, key=lambda copy: (is_pasted(copy), copy.origin.time or 0, copy.time or "", copy.id))

    @cached_property
    def decision(self) -> str:
        return decision_of(self.original)

    @cached_property
    def printed_at(self) -> float | None:
        """When a chat first printed it, by an export's clock."""
        times = [copy.origin.time for copy in self.copies if copy.origin.time and not is_pasted(copy)]
        return min(times, default=None)

    @cached_property
    def dated(self) -> float | None:
        """The time that the model wrote into it, which may be made up."""
        times = [instant(copy.raw_state["updated_at"]) for copy in self.copies]
        return min(filter(None, times), default=None)

    @cached_property
    def mends(self) -> str | None:
        """If this is a mended backup, the id of the block that it mends."""
        return next(iter(self._ids_after(MENDS)), None)

    @property
    def answered(self) -> list[str]:
        """If this is a mended backup, the ids of the questions that it answers."""
        return self._ids_after(ANSWERS) if self.mends else []

    def _ids_after(self, word: str) -> list[str]:
        if word not in self.decision:
            return []
        found = re.search(rf"\b{word}([0-9a-f]{{8}}(?:,[0-9a-f]{{8}})*)", self.decision)
        return found[1].split(",") if found else []


def _fitness(block: Block) -> tuple[object, ...]:
    """Return a key by which the best copy to hand over is the greatest, whatever the order of the sources."""
    is_sound = (not garbled_values(block), not block.origin.doubt, not block.has("approval-pending"))
    is_handy = (route(block) == "paste", block.is_delta)
    is_original = (not is_pasted(block), not block.has("cleaned"))
    return *is_sound, *is_handy, block.time or "", block.id, *is_original, -(block.origin.time or 0), block.origin.path


def backups_of(blocks: Iterable[Block]) -> list[Backup]:
    """Return one backup for each different state among these accepted blocks."""
    peers: dict[Hashable, list[Block]] = defaultdict(list)
    for block in blocks:
        state = block.raw_state
        # Every record starts empty, so an empty state is told from another record's by its time and Project.
        start = None if state["authorized_deltas"] else (state["updated_at"], block.origin.project)
        peers[state["state_seq"], start].append(block)
    return [Backup(copies) for group in peers.values() for copies in _equal_states(group)]


def _equal_states(blocks: list[Block]) -> Iterable[list[Block]]:
    """Return blocks of one seq in groups of equal states. A garbled copy goes with its clean one."""
    first = blocks[0].raw_state
    if all(block.raw_state == first for block in blocks[1:]):
        return [blocks]
    damaged = [bool(garbled_values(block)) for block in blocks]
    clean: dict[str, Block] = {}
    if any(damaged):
        clean = {skeleton(block.raw_state): block for block, bad in zip(blocks, damaged, strict=True) if not bad}
    models = [
        clean.get(skeleton(block.raw_state), block) if is_damaged else block
        for block, is_damaged in zip(blocks, damaged, strict=True)
    ]
    # Comparing all the content is slow, and needless for a state that no other shares its approvals with.
    all_words = [words_in(model.raw_state["authorized_deltas"]) for model in models]
    times_seen = Counter(all_words)
    groups: dict[Hashable, list[Block]] = defaultdict(list)
    for block, model, words in zip(blocks, models, all_words, strict=True):
        groups[content(model.raw_state) if times_seen[words] > 1 else words].append(block)
    return groups.values()


def words_in(approvals: Iterable[Json]) -> frozenset[str]:
    return frozenset([plain(entry["scope"]) for entry in approvals])
