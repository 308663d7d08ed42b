"""What every pre-flight rule looks at: the candidate, its lineage, and the scraps and signs that may be newer."""

import re
from collections.abc import Hashable
from functools import cached_property

from cbg_paste.model import Block, Report, Sighting, Sign
from cbg_paste.recovery.approvals import Approvals, Difference
from cbg_paste.recovery.echoes import is_shown_state, without_echoes
from cbg_paste.recovery.lineage import Lineage, Snapshot, reach, sightings_of
from cbg_paste.times import instant


class Situation:
    def __init__(self, report: Report, lineage: Lineage, candidate: Snapshot) -> None:
        self.report, self.lineage, self.candidate = report, lineage, candidate
        self.since = reach(candidate, "later")  # the candidate, and the states that are known to be later
        self._squeezed: dict[int | None, str] = {}

    @cached_property
    def approvals(self) -> Approvals:
        return Approvals(self.lineage)

    @cached_property
    def differences(self) -> list[Difference]:
        return self.approvals.differences(self.candidate)

    def comes_after(self, sighting: Sighting) -> bool:
        """Is it later than the first occurrence of the candidate's state?"""
        first = self.candidate.first_time
        return self.lineage.at(sighting.after) in self.since or bool(first and sighting.time and sighting.time > first)

    def is_earlier_by_the_clock(self, time: float | None) -> bool:
        return bool(time and self.candidate.last_time and time < self.candidate.last_time)

    def _is_of_an_old_run(self, sighting: Sighting) -> bool:
        """From before the counter was restarted, when seqs were higher."""
        if not self.candidate.run or self.comes_after(sighting):
            return False
        if stood_at := self.lineage.at(sighting.after):
            return stood_at.run < self.candidate.run
        if went_on := self.lineage.at(sighting.before):
            return went_on.run < self.candidate.run or went_on.restarts
        return bool(sighting.time and sighting.time < self._restarted_at)

    @cached_property
    def _restarted_at(self) -> float:
        """The time of the state that began the candidate's run, or 0."""
        run = (one for one in self.lineage.snapshots if one.run == self.candidate.run)
        return next((one.first_time or 0 for one in run if one.restarts), 0)

    @cached_property
    def shown_later(self) -> list[Block]:
        """Sound states that a chat printed after the candidate. They restore nothing, but show where the record was."""
        shown = (block for block in self._rejected if is_shown_state(block) and block.origin.role != "tool")
        return [block for block in shown if any(self.comes_after(one) for one in block.sightings)]

    @cached_property
    def _rejected(self) -> list[Block]:
        blocks = without_echoes(self.report.live)
        return [block for block in blocks if not block.accepted and not block.has("placeholder")]

    @cached_property
    def maybe_newer(self) -> list[tuple[Block, str]]:
        """The rejected blocks that may hold more than the candidate, each once, with the reason."""
        blocks: dict[Hashable, Block] = {block.key: block for block in self._rejected}
        sightings = sightings_of((b.key, one) for b in self._rejected for one in b.sightings)
        newer = []
        for key, block in blocks.items():
            reason = next(filter(None, (self._why_newer(block, seen) for seen in sightings[key])), None)
            if reason and not self._is_a_damaged_copy(block):
                newer.append((block, reason))
        return newer

    def _why_newer(self, block: Block, seen: Sighting) -> str | None:
        seq, stood_at = self.candidate.seq, self.lineage.at(seen.after)
        if seen.in_code or self._was_replaced(block, seen):
            return None
        if (block.highest_seq or 0) > seq and not self._is_of_an_old_run(seen):
            return "has a higher seq"
        if seen.doubt == "tool-text":
            return None
        if block.is_delta and self.comes_after(seen):
            return f"comes after seq {seq}"
        if seen.before or self.is_earlier_by_the_clock(seen.time) or self._is_of_an_old_run(seen):
            return None
        if block.seq is None and (not stood_at or stood_at.seq + 1 >= seq):
            return "has no readable seq, so it may be newer"
        if block.is_delta and block.highest_seq == seq:
            return f"has seq {seq} too, but is no copy of it"
        is_stamped_later = (instant(block.time or "") or 0) > self.candidate.stamp > 0
        return "is dated later" if block.is_delta and not stood_at and is_stamped_later else None

    def _was_replaced(self, block: Block, seen: Sighting) -> bool:
        """Whatever its seq, a chat may go on past a bare scrap, a draft, or a label with no block."""
        went_on = self.lineage.at(seen.before)
        if not (block.framing.labels or block.framing.banner or is_shown_state(block)):
            return bool(went_on and any(copy.framing.label for copy in went_on.copies))
        if block.form == "frame only" and not block.framing.banner:
            return self._is_ended(seen)
        return bool(seen.before) and block.errors == ("wrong-label",)

    def _is_a_damaged_copy(self, block: Block) -> bool:
        if block.seq is None:
            return False
        if block.seq not in self._squeezed:
            self._squeezed[block.seq] = "\n".join(map(_squeezed, self._texts.get(block.seq, ())))
        return bool(self._squeezed[block.seq]) and _squeezed(block.text) in self._squeezed[block.seq]

    @cached_property
    def _texts(self) -> dict[int | None, set[str]]:
        texts: dict[int | None, set[str]] = {}
        for block in (block for block in self.report.live if block.accepted):
            for seq in (block.seq, block.highest_seq):
                texts.setdefault(seq, set()).add(block.text)
        return texts

    def _is_ended(self, seen: Sighting) -> bool:
        """A fresh delta followed it, or a statement of the state_seq at which the chat stood."""
        stood_at = self.lineage.at(seen.after) or self.candidate
        return bool(seen.before) or stood_at.seq in seen.restated

    @cached_property
    def signs(self) -> list[tuple[Sign, Sighting]]:
        """Those that count against the candidate."""
        return [(sign, seen) for sign, seen in self.open_signs if self._counts(sign, seen)]

    @cached_property
    def open_signs(self) -> list[tuple[Sign, Sighting]]:
        """Those that their own chat did not end. Another Project's are not of this record."""
        project = self.candidate.block.origin.project
        own = [sign for sign in self.report.signs if not project or sign.origin.project in (project, None)]
        by_sighting = {(sign.id, one): sign for sign in own for one in sign.sightings}
        current = sightings_of(by_sighting.keys())
        found = ((by_sighting[str(key), one], one) for key, sightings in current.items() for one in sightings)
        return [(sign, one) for sign, one in found if not self._is_ended(one)]

    def _counts(self, sign: Sign, seen: Sighting) -> bool:
        seq, stood_at = self.candidate.seq, self.lineage.at(seen.after)
        if stood_at not in self.since and (self.is_earlier_by_the_clock(seen.time) or self._is_of_an_old_run(seen)):
            return False
        if sign.seq is None:
            is_of_an_older_chat = seen.stated is not None and self._is_an_older_seq(seen.stated)
            return self.comes_after(seen) or not (stood_at or is_of_an_older_chat)
        if stood_at in self.since and stood_at is not self.candidate:
            return True
        is_from_before_a_restart = sign.seq in self._old_tops or (not stood_at and self._is_an_older_seq(sign.seq))
        return sign.seq == seq + 1 or (sign.seq > seq and not is_from_before_a_restart)

    @cached_property
    def _old_tops(self) -> set[int]:
        """The seqs at which the counter stood when it was restarted."""
        return {one.parent.seq for one in self.lineage.snapshots if one.restarts and one.parent}

    def _is_an_older_seq(self, seq: int) -> bool:
        return seq < self.candidate.seq or self.candidate.seq < seq <= max(self._old_tops, default=0)


def _squeezed(text: str) -> str:
    """Without all that transit may add or change."""
    return re.sub(r"""[\s>\\"“”„\u200b-\u200d\u2060\ufeff]+""", "", text)
