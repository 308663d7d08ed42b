"""Follows one text or conversation from turn to turn, and notes what it showed around each block and sign."""

import re
from collections.abc import Iterator

from cbg_paste.blocks.layout import Found
from cbg_paste.blocks.rules import find
from cbg_paste.blocks.signs import Clue
from cbg_paste.blocks.speakers import turns, without_furniture
from cbg_paste.judge.block import is_a_file_of_its_own, judge
from cbg_paste.model import Block, Doubt, Message, Origin, Said, Sighting, Sign
from cbg_paste.protocol import APPROVES_NOTHING, SAFE_LABEL
from cbg_paste.wording import short_hash

_OPENS_AN_EXPRESSION = r"""(?:[\w\]] ?=|\w\(|\breturn) *[a-z]?['"`]*\Z"""
_BARE_MARKUP = r"<|&(?!#?\w{1,8};)"
_MOST_RESTATED = 8


class Thread:
    def __init__(self) -> None:
        self.found: list[Block | Sign] = []
        self.said: list[Said] = []  # since the head was last shown
        self._head: Block | None = None  # the accepted block at which the chat stands
        self._stated: int | None = None  # the state_seq that it last named
        self._stated_in: tuple[int | None, int] | None = None  # the turn in which it did
        self._ids: set[str] = set()
        self._open: list[
            int
        ] = []  # where in `found` the scraps, signs and doubtful blocks are that nothing has followed
        self._last: dict[tuple[str, str | None], int] = {}  # where each scrap or sign last is, by its id and head
        self._has_a_label = self._has_a_dossier = self._was_asked = False
        self._message, self._has_bare_markup = "", None  # type: str, bool | None

    def read(self, message: Message) -> None:
        self._message, self._has_bare_markup = message.text, None
        for turn in turns(message):
            start, is_talk = 0, turn.origin.live and turn.origin.role != "tool" and not turn.spare
            for item, origin in _placed(turn):
                self._was_asked = self._was_asked or turn.text.find(APPROVES_NOTHING, start, item.start) >= 0
                if isinstance(item, Clue):
                    self._read_a_clue(turn, item, origin)
                elif self._read_a_block(turn, item, origin):
                    start, is_talk, self.said = item.end, is_talk and not turn.origin.role, []
            self._was_asked = self._was_asked or turn.text.find(APPROVES_NOTHING, start) >= 0
            if is_talk and (self._head or self._stated is not None) and not message.footer:
                self._hear(turn, start)
        if self.said and not message.origin.role and self.said[-1].role != "user":
            self.said[-1:] = [
                one._replace(text=text) for one in self.said[-1:] if (text := without_furniture(one.text))
            ]
        self._message = ""

    def _hear(self, turn: Message, start: int) -> None:
        if text := turn.text[start:].strip():
            origin = (
                turn.origin._replace(line=turn.origin.line + turn.text.count("\n", 0, start)) if start else turn.origin
            )
            self.said.append(Said(origin.role, text, origin, self._here(origin)))

    def _here(self, origin: Origin) -> Sighting:
        if self._head:
            return Sighting(self._head.id, None, origin.time, origin.doubt)
        return Sighting(None, None, origin.time, origin.doubt, stated=self._stated)

    def _read_a_block(self, turn: Message, found: Found, origin: Origin) -> bool:
        """True if the chat now stands at this block."""
        block = judge(turn, found, origin := origin._replace(doubt=origin.doubt or self._doubt(turn, found)))
        is_new = block.id not in self._ids
        if turn.spare and not is_new:
            return False
        if turn.footer or not origin.live:
            self.found.append(block._replace(sightings=turn.footer.sightings if turn.footer else (self._here(origin),)))
            return False
        self._ids.add(block.id)
        self._has_a_label = self._has_a_label or found.framing.label
        if block.accepted:
            return self._go_on(block, is_new or not self._head, turn, found)
        in_code = bool(re.compile(_OPENS_AN_EXPRESSION).search(turn.text, max(0, found.start - 20), found.start))
        self._leave_open(block, turn, found.start, in_code)
        if block.form == "frame only" and origin.role and self._stated_in == (turn.origin.message, turn.origin.line):
            self._update(-1, restated=(self._stated,))  # the label of a reply that only hands out the state
        if block.errors == ("state-in-chat",) and block.seq is not None and origin.role != "user":
            self._restate(turn, found.start, origin, block.seq)
            self._has_a_dossier = False
        if in_code and (named := re.search(r"state_seq\W{1,4}([0-9]{1,18})\b", block.text)):
            self._read_a_clue(turn, Clue(found.start + named.start(), "number", int(named[1])), origin)
        return False

    def _doubt(self, turn: Message, found: Found) -> Doubt | None:
        if turn.origin.role == "tool":
            return "tool-text"
        is_bare = set(found.framing.labels) <= {SAFE_LABEL} and not found.framing.banner
        is_doubtful = is_bare and self._has_a_label and turn.origin.role != "user"
        return "unlabelled" if is_doubtful and not is_a_file_of_its_own(turn, found) else None

    def _go_on(self, block: Block, is_new: bool, turn: Message, found: Found) -> bool:
        head, role = self._head, block.origin.role
        pasted = role == "user" or (role is None and block.framing.banner)
        is_doubtful = bool(block.origin.doubt) or block.has("approval-pending")
        is_an_answer = self._was_asked and not pasted and not is_doubtful
        is_the_head = not head or block.id == head.id or (is_new and not _looks_older(block, head)) or is_an_answer
        if head and is_the_head and not pasted and len(self._ids) > 1:
            self._note_that_it_opened_the_chat(head)
        if is_the_head:
            self._close(block, ends_signs=not pasted and (is_new or not is_doubtful), is_an_answer=is_an_answer)
            self._head, self._has_a_dossier, self._was_asked = block, False, self._was_asked and not is_an_answer
        here = Sighting(
            head.id if head and is_new else None, None, block.origin.time, block.origin.doubt, pasted or not is_new
        )
        here = here._replace(opens_chat=role == "user" and not head, bare_markup=self._shows_bare_markup(block))
        if is_doubtful:
            self._open.append(len(self.found))
            here = here._replace(spot=_spot(turn, found.start))
        self.found.append(block._replace(sightings=(here,)))
        return is_the_head

    def _note_that_it_opened_the_chat(self, head: Block) -> None:
        """With no speaker lines, a pasted block opened a chat if the chat went on from it."""
        first = self.found[0]
        if first.id == head.id and first.sightings[0].pasted:
            self._update(0, opens_chat=True)

    def _shows_bare_markup(self, block: Block) -> bool:
        if "&" not in block.text:
            return False
        if self._has_bare_markup is None:
            self._has_bare_markup = bool(re.search(_BARE_MARKUP, self._message))
        return self._has_bare_markup

    def _close(self, block: Block, ends_signs: bool, is_an_answer: bool) -> None:
        """An accepted block follows the scraps before it, ends the signs, and if it was asked for replaces examples."""
        still_open = []
        for index in self._open:
            item = self.found[index]
            if ends_signs if isinstance(item, Sign) else is_an_answer or not item.accepted:
                self._update(index, before=block.id, version=item.sightings[0].version + 1)
            elif item.sightings[0].after == block.id or isinstance(item, Sign) or len(self._open) < 20:
                still_open.append(index)
        self._open = still_open[-1000:]

    def _update(self, index: int, **facts: object) -> None:
        item = self.found[index]
        self.found[index] = item._replace(sightings=(item.sightings[0]._replace(**facts),))  # type: ignore[arg-type]

    def _leave_open(self, item: Block | Sign, turn: Message, start: int, in_code: bool = False) -> None:
        """If it is here again under the same head, this is the same spot in a later version."""
        here = self._here(item.origin)._replace(in_code=in_code)
        key = f"{item.id} {in_code} {item.origin.time} {item.origin.doubt}", here.after
        earlier = self.found[self._last[key]].sightings[0] if key in self._last else None
        here = here._replace(spot=earlier.spot if earlier else _spot(turn, start))
        self._last[key] = len(self.found)
        self._open.append(len(self.found))
        self.found.append(item._replace(sightings=(here._replace(version=earlier.version + 100 if earlier else 0),)))

    def _read_a_clue(self, turn: Message, clue: Clue, origin: Origin) -> None:
        is_a_reply = origin.role not in ("user", "tool")
        if not origin.live or turn.spare or turn.footer or (clue.seq is None and not is_a_reply):
            return
        if clue.kind == "dossier":
            self._has_a_dossier = True
            return
        if clue.kind == "number" and clue.seq is not None and origin.role != "user":
            self._restate(turn, clue.start, origin, clue.seq)
        is_news = clue.seq is None or not self._head or clue.seq > self._head.record["state_seq"]
        if is_news and (clue.kind != "safe" or self._has_a_dossier):
            line = turn.text[max(0, clue.start - 60) : clue.start].rpartition("\n")[2]
            line += turn.text[clue.start : clue.start + 120].partition("\n")[0]
            self._leave_open(Sign(clue.kind, clue.seq, origin, text=line.strip()), turn, clue.start)
        if clue.kind == "number" and origin.role != "user":
            self._stated, self._stated_in = clue.seq, (turn.origin.message, turn.origin.line)

    def _restate(self, turn: Message, start: int, origin: Origin, seq: int) -> None:
        """A state_seq that is named in a later paragraph than a sign is set against it."""
        gap = turn.text.rfind("\n\n", max(0, start - 2000), start)
        paragraph = origin.line - turn.text.count("\n", max(gap, start - 2000, 0), start) + (gap >= 0)
        for index in self._open[-50:]:
            item = self.found[index]
            seen = item.sightings[0]
            is_earlier = item.origin.message != origin.message or item.origin.line < paragraph
            if is_earlier and seq not in seen.restated and len(seen.restated) < _MOST_RESTATED:
                self._update(index, restated=(*seen.restated, seq), version=seen.version + 1)


def _placed(turn: Message) -> Iterator[tuple[Found | Clue, Origin]]:
    text, base = turn.text, turn.origin
    line, line_start, counted = base.line, -base.column, 0
    for item in find(text, base.role):
        if breaks := text.count("\n", counted, item.start):
            line, line_start = line + breaks, text.rfind("\n", counted, item.start)
        counted = item.start
        yield item, base._replace(line=line, column=item.start - line_start)


def _looks_older(block: Block, head: Block) -> bool:
    """A lower seq and fewer approvals: it is only quoted, or the chat lost its record."""
    one, other = block.record, head.record
    return bool(
        one["state_seq"] < other["state_seq"] and len(one["authorized_deltas"]) < len(other["authorized_deltas"])
    )


def _spot(turn: Message, start: int) -> str:
    return short_hash("".join(turn.text[max(0, start - 600) : start].split())[-200:])
