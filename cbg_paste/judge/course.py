"""The course of one chat: the accepted block at which it stands, and what is still open after that block."""

from cbg_paste.model import AGAIN, Block, Origin, Sighting, Sign

_MOST_OPEN = 40  # only the last ones can be cancelled, which errs on the side of holding
_MOST_RESTATED = 8


class Seen:
    """A block or sign, with a sighting that later turns may add to."""

    def __init__(self, item: Block | Sign, sighting: Sighting) -> None:
        self.item, self.sighting = item, sighting

    def restate(self, seq: int) -> None:
        seen = self.sighting
        if seq not in seen.restated and len(seen.restated) < _MOST_RESTATED:
            self.sighting = seen._replace(restated=(*seen.restated, seq), version=seen.version + 1)


class Course:
    def __init__(self) -> None:
        self.seen: list[Seen] = []
        self.head: Block | None = None  # the accepted block at which it stands
        self.stated: int | None = None  # the state_seq that the chat last named
        self.was_asked = False  # one of our requests has been pasted, and not yet answered
        self._accepted: set[str] = set()
        self._scraps: list[Seen] = []
        self._signs: list[Seen] = []
        self._doubtful: list[Seen] = []
        self._last: dict[object, Seen] = {}  # each scrap's or sign's last occurrence under each head

    def here(self, origin: Origin) -> Sighting:
        if self.head:
            return Sighting(after=self.head.id, time=origin.time, doubt=origin.doubt)
        return Sighting(stated=self.stated, time=origin.time, doubt=origin.doubt)

    def accept(self, block: Block, bare_markup: bool = False, doubtful_at: str = "") -> None:
        """The chat now stands at this block, unless it only quotes an older one. A doubtful one comes with its spot."""
        head, origin, is_new = self.head, block.origin, block.id not in self._accepted
        is_pasted = origin.role == "user" or (origin.role is None and block.framing.banner)
        is_an_answer = self.was_asked and not is_pasted and not doubtful_at
        self._accepted.add(block.id)
        if not head or block.id == head.id or is_an_answer or (is_new and not _looks_older(block, head)):
            self.head = block
            _end(self._scraps, block)
            if not is_pasted and (is_new or not doubtful_at):
                _end(self._signs, block)
            if is_an_answer:
                _end(self._doubtful, block)
                self.was_asked = False
            first = self.seen[0] if head and not is_pasted else None
            if first and first.item is head and first.sighting.pasted:  # so it shows even with no speaker lines
                first.sighting = first.sighting._replace(opens_chat=True)
        sighting = Sighting(
            after=head.id if head and is_new else None,
            time=origin.time,
            doubt=origin.doubt,
            pasted=is_pasted or not is_new,
            opens_chat=origin.role == "user" and not head,
            bare_markup=bare_markup,
            spot=doubtful_at,
        )
        self.seen.append(Seen(block, sighting))
        if doubtful_at:
            self._doubtful.append(self.seen[-1])

    def leave_open(self, item: Block | Sign, spot: str, in_code: bool = False) -> Seen:
        """If it is here again under the same head, this is a later version of the same spot."""
        here = self.here(item.origin)._replace(in_code=in_code)
        earlier = self._last.get((item.id, here))
        spot, version = (earlier.sighting.spot, earlier.sighting.version + AGAIN) if earlier else (spot, 0)
        seen = self._last[item.id, here] = Seen(item, here._replace(spot=spot, version=version))
        self.seen.append(seen)
        (self._signs if isinstance(item, Sign) else self._scraps).append(seen)
        return seen

    def restate(self, seq: int, turn: Origin, paragraph: int) -> None:
        """A state_seq is set against what is open from earlier turns, or from above the line `paragraph`.

        Not against the label of its own reply, whose dossier may name the state that it started from.
        """
        for seen in (*self._signs[-_MOST_OPEN:], *self._scraps[-_MOST_OPEN:]):
            item = seen.item
            can_be_cancelled = isinstance(item, Sign) or item.form == "frame only"
            below = turn.line if turn.role and isinstance(item, Sign) and item.kind == "safe" else paragraph
            if can_be_cancelled and (item.origin.message != turn.message or item.origin.line < below):
                seen.restate(seq)


def _end(waiting: list[Seen], block: Block) -> None:
    for seen in waiting:
        seen.sighting = seen.sighting.ended_by(block.id)
    waiting.clear()


def _looks_older(block: Block, head: Block) -> bool:
    """A lower seq and fewer approvals: it is only quoted, or the chat has lost its record."""
    one, other = block.record, head.record
    has_fewer = len(one["authorized_deltas"]) < len(other["authorized_deltas"])
    return bool(has_fewer and one["state_seq"] < other["state_seq"])
