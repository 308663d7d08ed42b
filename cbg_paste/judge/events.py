"""Reads chats turn by turn, and gives what each one showed as events: blocks, signs and talk.

Nothing here decides what is newer. That is the work of `recovery/order.py`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from cbg_paste.blocks.cursor import Cursor
from cbg_paste.blocks.finder import Clue, Found, find, says_mode_a
from cbg_paste.blocks.speakers import turns
from cbg_paste.judge.block import is_a_file_of_its_own, judge
from cbg_paste.model import Block, Doubt, Event, Message, Origin, Report, Said, Sign, Source
from cbg_paste.protocol import SAFE_LABEL
from cbg_paste.wording import short_hash

_BARE_MARKUP = r"<|&(?!#?\w{1,8};)"
_NOT_A_LETTER = re.compile(r"[\W_]+")
_FINGERPRINT_LETTERS = 60


def report_on(items: Iterable[Message | Source]) -> Report:
    """Return the report on the messages of any number of chats."""
    sources: list[Source] = []
    readers: dict[str, ChatReader] = defaultdict(ChatReader)
    for item in items:
        if isinstance(item, Source):
            sources.append(item)
        else:
            readers[item.origin.thread].read(item)
    events = tuple(event for reader in readers.values() for event in reader.events)
    blocks = tuple(event for event in events if isinstance(event, Block))
    return Report(blocks, tuple(sources), unexplained_signs(events), events)


def unexplained_signs(events: Iterable[Event]) -> tuple[Sign, ...]:
    """Return the signs, apart from those that only name a backup which their chat has shown."""
    shown: set[tuple[str, int | None]] = set()
    signs: dict[str, Sign] = {}
    for event in events:
        if isinstance(event, Block) and event.accepted:
            shown.add((event.origin.thread, event.highest_seq))
        elif isinstance(event, Sign) and event.seq != 0 and (event.origin.thread, event.seq) not in shown:
            signs.setdefault(event.fingerprint if event.origin.save else str(len(signs)), event)
    return tuple(signs.values())


class ChatReader:
    """Gathers the events of one text or conversation."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self._block_ids: set[str] = set()
        self._has_a_label = False  # some block of this chat had the delta label
        self._dossier: Clue | None = None  # the last one, unless a state has been shown since
        self._last_seq: int | None = None  # of the last accepted block
        self._operators_turn = ""  # the last one
        self._places: Counter[str] = Counter()

    def read(self, message: Message) -> None:
        has_bare_markup = "&" in message.text and bool(re.search(_BARE_MARKUP, message.text))
        for turn in turns(message):
            self._read_turn(turn, has_bare_markup)
            if turn.origin.role == "user":
                self._operators_turn = turn.text

    def _read_turn(self, turn: Message, has_bare_markup: bool) -> None:
        cursor = Cursor(turn.text, turn.origin.line, turn.origin.column)
        talk_start, talk_origin = 0, turn.origin
        for item in find(turn.text, turn.origin.role):
            line, column = cursor.move_to(item.start)
            origin = turn.origin._replace(line=line, column=column)
            if isinstance(item, Clue):
                self._read_clue(turn, item, origin)
                continue
            block = self._judged(turn, item, origin, has_bare_markup)
            if turn.spare and block.id in self._block_ids:
                continue
            if block.accepted:
                # A reply that prints a backup belongs to that backup, so its other words are no talk.
                if turn.origin.role != "assistant":
                    self._add_talk(turn, talk_start, item.start, talk_origin)
                talk_start = item.end
                talk_origin = origin._replace(line=line + block.text.count("\n"))
            self._add_block(block)
        if talk_start == 0 or turn.origin.role != "assistant":
            self._add_talk(turn, talk_start, len(turn.text), talk_origin)

    def _judged(self, turn: Message, found: Found, origin: Origin, has_bare_markup: bool) -> Block:
        doubt = origin.doubt or self._doubt(turn, found)
        block = judge(turn, found, origin._replace(doubt=doubt) if doubt else origin)
        if not block.accepted:
            return block._replace(fingerprint=self._fingerprint(block.id, turn, found.start))
        if has_bare_markup and "&" in block.text:
            return block._replace(has_bare_markup=True)
        return block

    def _doubt(self, turn: Message, found: Found) -> Doubt | None:
        """Return why a block may not be a true backup, as far as its chat shows."""
        if turn.origin.role == "tool":
            return "tool-text"
        if not self._has_a_label or turn.origin.role == "user":
            return None
        if found.framing.banner or found.framing.labels not in ((), (SAFE_LABEL,)):
            return None
        return None if is_a_file_of_its_own(turn, found) else "unlabelled"

    def _add_block(self, block: Block) -> None:
        self.events.append(block)
        self._block_ids.add(block.id)
        if not block.origin.live:
            return
        if block.framing.label:
            self._has_a_label = True
        if block.accepted:
            self._last_seq = block.highest_seq
        if block.origin.role != "user" and block.errors in ((), ("state-in-chat",)):
            self._dossier = None

    def _read_clue(self, turn: Message, clue: Clue, origin: Origin) -> None:
        if not origin.live or turn.spare:
            return
        if clue.seq is None and origin.role in ("user", "tool"):
            return  # a label or a dossier counts only in a reply
        if clue.kind == "dossier":
            self._dossier = clue
            return
        if clue.kind == "safe" and (self._dossier is None or says_mode_a(clue, self._dossier)):
            return  # what was marked safe did not change the record
        before = turn.text[max(0, clue.start - 60) : clue.start].rpartition("\n")[2]
        after = turn.text[clue.start : clue.start + 120].partition("\n")[0]
        fingerprint = self._fingerprint(f"{clue.kind} {clue.seq}", turn, clue.start)
        self.events.append(Sign(clue.kind, clue.seq, origin, fingerprint, (before + after).strip()))

    def _add_talk(self, turn: Message, start: int, end: int, origin: Origin) -> None:
        if turn.spare or not origin.live or origin.role == "tool":
            return
        text = turn.text[start:end].strip()
        if text:
            # Only the operator's turns are ever asked about.
            fingerprint = "" if origin.role == "assistant" else self._fingerprint("talk", turn, end)
            self.events.append(Said(origin.role, text, origin, fingerprint))

    def _fingerprint(self, what: str, turn: Message, offset: int) -> str:
        """Return a hash that is the same for this place in every copy of the chat, and differs in another chat.

        It goes by the last backup's number and the letters just before the place, since copies differ in their markup.
        """
        asked = _last_letters(self._operators_turn, len(self._operators_turn))
        place = f"{what} {self._last_seq} {asked} {_last_letters(turn.text, offset)}"
        self._places[place] += 1
        return short_hash(f"{place} {self._places[place]}")


def _last_letters(text: str, end: int) -> str:
    stretch = text[max(0, end - 3 * _FINGERPRINT_LETTERS) : end]
    return _NOT_A_LETTER.sub("", stretch)[-_FINGERPRINT_LETTERS:]
