"""Reads one text or conversation turn by turn: its blocks, its signs, and what was said after its last backup."""

import re

from cbg_paste.blocks.cursor import Cursor
from cbg_paste.blocks.finder import Clue, Found, find, says_mode_a
from cbg_paste.blocks.speakers import turns, without_furniture
from cbg_paste.judge.block import is_a_file_of_its_own, judge
from cbg_paste.judge.course import Course, Seen
from cbg_paste.model import Block, Doubt, Message, Origin, Said, Sighting, Sign
from cbg_paste.protocol import APPROVES_NOTHING, SAFE_LABEL
from cbg_paste.wording import short_hash

_OPENS_AN_EXPRESSION = r"""(?:[\w\]] ?=|\w\(|\breturn) *[a-z]?['"`]*\Z"""
_BARE_MARKUP = r"<|&(?!#?\w{1,8};)"


class Thread:
    def __init__(self) -> None:
        self._course = Course()
        self._talk: list[tuple[Message, int, Sighting]] = []  # the turns since the head, and where in each it starts
        self._ids: set[str] = set()
        self._has_a_label = self._is_a_transcript = False
        self._dossier: Clue | None = None  # the last one, unless a state has been shown since
        self._stated_in: Origin | None = None  # the turn that last named a state_seq

    def found(self) -> list[Block | Sign]:
        seen = self._course.seen
        return [one.item if one.item.sightings else one.item._replace(sightings=(one.sighting,)) for one in seen]

    def said(self) -> list[Said]:
        said = []
        for index, (turn, start, sighting) in enumerate(self._talk, 1):
            text, origin = turn.text[start:].strip(), turn.origin
            if self._is_a_transcript and index == len(self._talk) and origin.role != "user":
                text = without_furniture(text)
            line = origin.line + turn.text.count("\n", 0, start)
            said += [Said(origin.role, text, origin._replace(line=line), sighting)] if text else []
        return said

    def read(self, message: Message) -> None:
        self._is_a_transcript = not message.origin.role
        bare_markup = "&" in message.text and bool(re.search(_BARE_MARKUP, message.text))
        for turn in turns(message):
            self._read_a_turn(turn, bare_markup)

    def _read_a_turn(self, turn: Message, bare_markup: bool) -> None:
        text, base, course = turn.text, turn.origin, self._course
        cursor, counted = Cursor(text, base.line, base.column), 0
        is_talk, talk_start = base.live and base.role != "tool" and not turn.spare and not turn.footer, 0
        for item in find(text, base.role):
            course.was_asked = course.was_asked or text.find(APPROVES_NOTHING, counted, item.start) >= 0
            line, column = cursor.move_to(counted := item.start)
            origin = base._replace(line=line, column=column)
            if isinstance(item, Clue):
                self._read_a_clue(turn, item, origin)
            elif self._read_a_block(turn, item, origin, bare_markup) is course.head:
                self._talk = []
                is_talk = is_talk and not base.role  # with no speaker lines, the next turns follow in this very text
                talk_start = item.end
        course.was_asked = course.was_asked or text.find(APPROVES_NOTHING, counted) >= 0
        if is_talk and (course.head or course.stated is not None):
            self._talk.append((turn, talk_start, course.here(base)))

    def _read_a_block(self, turn: Message, found: Found, origin: Origin, bare_markup: bool) -> Block:
        doubt, course = origin.doubt or self._doubt(turn, found), self._course
        block = judge(turn, found, origin._replace(doubt=doubt) if doubt else origin)
        if turn.spare and block.id in self._ids:
            return block
        self._ids.add(block.id)
        self._has_a_label = self._has_a_label or (found.framing.label and origin.live)
        if turn.footer or not origin.live:
            sightings = turn.footer.sightings if turn.footer else ()
            course.seen.append(Seen(block._replace(sightings=sightings), course.here(block.origin)))
        elif block.accepted:
            spot = _spot(turn, found.start) if doubt or block.has("approval-pending") else ""
            course.accept(block, bare_markup and "&" in block.text, spot)
            self._dossier = None if course.head is block else self._dossier
        else:
            self._read_a_scrap(turn, block, found.start)
        return block

    def _doubt(self, turn: Message, found: Found) -> Doubt | None:
        if turn.origin.role == "tool":
            return "tool-text"
        is_bare = not found.framing.banner and found.framing.labels in ((), (SAFE_LABEL,))
        is_doubtful = is_bare and self._has_a_label and turn.origin.role != "user"
        return "unlabelled" if is_doubtful and not is_a_file_of_its_own(turn, found) else None

    def _read_a_scrap(self, turn: Message, block: Block, start: int) -> None:
        origin, course = block.origin, self._course
        in_code = bool(re.compile(_OPENS_AN_EXPRESSION).search(turn.text, max(0, start - 20), start))
        seen = course.leave_open(block, _spot(turn, start), in_code)
        if block.form == "frame only" and origin.role and self._stated_in is turn.origin and course.stated is not None:
            seen.restate(course.stated)  # the label of a reply that only hands out the state
        elif block.errors == ("state-in-chat",) and block.seq is not None and origin.role != "user":
            course.restate(block.seq, turn.origin, origin.line)
            self._dossier = None
        if in_code and (named := re.search(r"state_seq\W{1,4}([0-9]{1,18})\b", block.text)):
            self._read_a_clue(turn, Clue(start + named.start(), "number", int(named[1])), origin)

    def _read_a_clue(self, turn: Message, clue: Clue, origin: Origin) -> None:
        """A mark with no number counts only in a reply, and the operator's own words cancel nothing."""
        text, course, (start, kind, seq, _) = turn.text, self._course, clue
        if not origin.live or turn.spare or (seq is None and origin.role in ("user", "tool")):
            return
        if kind == "dossier":
            self._dossier = clue
            return
        is_a_statement = kind == "number" and origin.role != "user"
        if is_a_statement and seq is not None:
            paragraph = text[max(0, start - 2000) : start].rpartition("\n\n")[2]
            course.restate(seq, turn.origin, origin.line - paragraph.count("\n"))
        is_news = seq is None or seq > (course.head.record["state_seq"] if course.head else 0)
        if is_news and (kind != "safe" or (self._dossier and not says_mode_a(clue, self._dossier))):
            words = text[max(0, start - 60) : start].rpartition("\n")[2] + text[start : start + 120].partition("\n")[0]
            course.leave_open(Sign(kind, seq, origin, text=words.strip()), _spot(turn, start))
        if is_a_statement:
            course.stated, self._stated_in = seq, turn.origin


def _spot(turn: Message, start: int) -> str:
    return short_hash("".join(turn.text[max(0, start - 600) : start].split())[-200:])
