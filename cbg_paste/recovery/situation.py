"""What every pre-flight rule looks at: the live blocks, and the candidate among them."""

import re
from collections import defaultdict
from functools import cached_property
from typing import Literal

from cbg_paste.model import Block, Report, Sign
from cbg_paste.recovery.order import is_after
from cbg_paste.recovery.states import are_equal

Route = Literal["paste", "upload"]


def route(block: Block) -> Route:
    return "paste" if block.is_delta and not block.has("guide-form") else "upload"


def seq(block: Block) -> int:
    """Of a block that has one for certain, as every accepted block does."""
    return block.seq or 0


def best(blocks: list[Block]) -> Block:
    """The highest seq; then one that can be pasted. Nothing here depends on the order of the sources."""

    def rank(block: Block) -> tuple[object, ...]:
        origin = block.origin
        is_usable = route(block) == "paste", not origin.doubt, block.is_delta, not block.has("approval-pending")
        return seq(block), *is_usable, origin.time or 0, origin.order, block.id, not block.has("cleaned")

    return max(blocks, key=rank)


class Situation:
    def __init__(self, report: Report, candidate: Block) -> None:
        self.candidate, self.signs = candidate, report.signs
        self.accepted = [block for block in report.live if block.accepted]
        self.rejected = [block for block in report.live if not block.accepted]
        peers = [block for block in self.accepted if block.seq == candidate.seq]
        self.copies = [block for block in peers if are_equal(block.record, candidate.record)] or [candidate]
        self._first = {block.origin.thread: block for block in reversed(self.copies)}
        self._last = {block.origin.thread: block for block in self.copies}
        timed = sorted((b for b in self.copies if b.origin.time is not None), key=lambda b: b.origin.time or 0)
        self._timed = [*timed[:1], *timed[-1:]]
        self._by_id: dict[str | None, Block] = {block.id: block for block in self.copies}
        self._texts: dict[int | None, set[str]] = defaultdict(set)  # of the accepted blocks, by seq
        for block in self.accepted:
            self._texts[block.seq].add(block.text)
        self._originals: dict[int | None, str] = {}  # the same, squeezed when first needed

    def comes_after(self, block: Block) -> bool:
        """Is the block later than the first occurrence of the candidate's state?"""
        copies = self._first.get(block.origin.thread), self._by_id.get(block.origin.after), *self._timed
        return any(is_after(block, copy) for copy in copies if copy)

    def comes_before(self, block: Block | Sign) -> bool:
        """Does some occurrence of the candidate's state follow the block?"""
        return any(is_after(copy, block) for copy in (self._last.get(block.origin.thread), *self._timed) if copy)

    @cached_property
    def shown_states(self) -> list[Block]:
        """Sound states that were printed in a chat. They cannot be restored, but they show where the record was."""
        return [block for block in self.rejected if block.errors == ("state-in-chat",) and block.origin.role != "tool"]

    @cached_property
    def maybe_newer(self) -> list[tuple[Block, str]]:
        """The rejected blocks that may hold more than the candidate, each with the reason."""
        last_accepted = {block.origin.thread: block for block in self.accepted}
        found = []
        for block in self.rejected:
            last = last_accepted.get(block.origin.thread)
            if block.highest_seq is not None and block.highest_seq > seq(self.candidate):
                reason = "has a higher seq"
            elif block.origin.role == "tool" or block.has("placeholder"):
                continue
            elif block.is_delta and self.comes_after(block):
                reason = f"comes after seq {self.candidate.seq}"
            elif block.seq is None and not self.comes_before(block) and not (last and is_after(last, block)):
                reason = "has no readable seq, so it may be newer"
            else:
                continue
            if not self._is_damaged_copy(block):
                found.append((block, reason))
        return found

    def _is_damaged_copy(self, block: Block) -> bool:
        if block.seq not in self._texts:
            return False
        if block.seq not in self._originals:
            self._originals[block.seq] = "\n".join(map(_squeezed, self._texts[block.seq]))
        return _squeezed(block.text) in self._originals[block.seq]


def _squeezed(text: str) -> str:
    """Without all that transit may add or change."""
    return re.sub(r"""[\s>\\"“”„\u200b-\u200d\u2060\ufeff]+""", "", text)
