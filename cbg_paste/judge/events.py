"""Reads chats turn by turn, and gives what each one showed as events: blocks, signs and talk.

Nothing here decides what is newer. That is the work of `recovery/order/`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from cbg_paste.blocks.finder import Found, PossibleSign, find, says_mode_a
from cbg_paste.blocks.speakers import turns
from cbg_paste.cursor import Cursor
from cbg_paste.judge.block import is_a_file_of_its_own, judge
from cbg_paste.model import Block, Doubt, Event, Message, Origin, Report, Said, Sign, Source
from cbg_paste.protocol import SAFE_LABEL
from cbg_paste.wording import short_hash

_BARE_MARKUP = r"<|&(?!#?\w{1,8};)"  # what escaping a text for HTML would not have left
_NOT_A_LETTER = re.compile(r"[\W_]+")
_FINGERPRINT_LETTERS = 60
_EXCERPT_BEFORE, _EXCERPT_AFTER = 60, 120  # of the line of a sign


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
    signs: dict[object, Sign] = {}
    for event in events:
        if isinstance(event, Block) and event.accepted:
            shown.add((event.origin.thread, event.highest_seq))
        elif isinstance(event, Sign):
            is_explained = event.seq == 0 or (event.origin.thread, event.seq) in shown
            if not is_explained:
                # A kept folder has the same sign once for each save of its chat.
                signs.setdefault(event.fingerprint if event.origin.save else len(signs), event)
    return tuple(signs.values())


class ChatReader:
    """Gathers the events of one chat. What a block or a sign means may depend on the turns before it."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self._block_ids: set[str] = set()
        self._has_a_label = False  # some block of this chat had the delta label
        self._dossier: PossibleSign | None = None  # the last one, unless a state has been shown since
        self._last_seq: int | None = None  # of the last accepted block
        self._operators_turn = ""  # the last one
        self._places: Counter[str] = Counter()  # how often each was fingerprinted

    def read(self, message: Message) -> None:
        has_bare_markup = "&" in message.text and bool(re.search(_BARE_MARKUP, message.text))
        for turn in turns(message):
            self._read_turn(turn, has_bare_markup)
            if turn.origin.role == "user":
                self._operators_turn = turn.text

    def _read_turn(self, turn: Message, has_bare_markup: bool) -> None:
        """Add a turn's blocks and signs, and the talk between its accepted blocks."""
        is_a_reply = turn.origin.role == "assistant"
        cursor = Cursor(turn.text, turn.origin.line, turn.origin.column)
        talk_start, talk_origin = 0, turn.origin
        has_a_backup = False
        for item in find(turn.text, turn.origin.role):
            origin = _origin_at(item.start, cursor, turn)
            if isinstance(item, PossibleSign):
                self._read_sign(turn, item, origin)
                continue
            block = self._judged(turn, item, origin, has_bare_markup)
            if turn.may_repeat and block.id in self._block_ids:
                continue
            if block.accepted:
                if not is_a_reply:
                    self._add_talk(turn, talk_start, item.start, talk_origin)
                    talk_origin = _origin_at(item.end, cursor, turn)
                talk_start, has_a_backup = item.end, True
            self._add_block(block)
        # A reply that prints a backup belongs to that backup, so its other words are no talk.
        prints_a_backup = is_a_reply and has_a_backup
        if not prints_a_backup:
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
        # Once a chat has labelled a backup, a block of the model's with no label may be only an example.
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
        shows_a_whole_state = block.errors in ((), ("state-in-chat",))
        if shows_a_whole_state and block.origin.role != "user":
            self._dossier = None

    def _read_sign(self, turn: Message, sign: PossibleSign, origin: Origin) -> None:
        """Add a possible sign to the events, if its chat shows it to be one."""
        if not origin.live or turn.may_repeat:
            return
        if sign.seq is None and origin.role in ("user", "tool"):
            return  # a label or a dossier counts only in a reply
        if sign.kind == "dossier":
            self._dossier = sign
            return
        if sign.kind == "safe" and (self._dossier is None or says_mode_a(sign, self._dossier)):
            return  # what was marked safe did not change the record
        fingerprint = self._fingerprint(f"{sign.kind} {sign.seq}", turn, sign.start)
        self.events.append(Sign(sign.kind, sign.seq, origin, fingerprint, _excerpt(turn.text, sign.start)))

    def _add_talk(self, turn: Message, start: int, end: int, origin: Origin) -> None:
        if turn.may_repeat or not origin.live or origin.role == "tool":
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


def _origin_at(offset: int, cursor: Cursor, turn: Message) -> Origin:
    line, column = cursor.move_to(offset)
    return turn.origin._replace(line=line, column=column)


def _excerpt(text: str, offset: int) -> str:
    """Return the words around a place, from its own line."""
    before = text[max(0, offset - _EXCERPT_BEFORE) : offset].rpartition("\n")[2]
    after = text[offset : offset + _EXCERPT_AFTER].partition("\n")[0]
    return (before + after).strip()


def _last_letters(text: str, end: int) -> str:
    stretch = text[max(0, end - 3 * _FINGERPRINT_LETTERS) : end]
    return _NOT_A_LETTER.sub("", stretch)[-_FINGERPRINT_LETTERS:]
