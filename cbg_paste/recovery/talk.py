"""Gathers what was said after the head. An approval may stand in talk alone, and CBG forbids inferring one."""

import re
from typing import NamedTuple

from cbg_paste.blocks.speakers import without_furniture
from cbg_paste.model import Block, Said
from cbg_paste.protocol import APPROVES_NOTHING, CLOSING_LINE, MENDED_LINE, OPENING_LINE
from cbg_paste.recovery import order
from cbg_paste.recovery.order import Chat, Timeline
from cbg_paste.recovery.records import Record

_OUR_LINES = "|".join(map(re.escape, (OPENING_LINE, CLOSING_LINE, MENDED_LINE)))
_FRAME_LINE = rf"(?m)^[\W_]*(?:{_OUR_LINES}|STATE DELTA[^\]\n]*\]|CANON_STATE_DELTA|(?<=```)json)[^\w\n]*$\n?"


class Talk(NamedTuple):
    turns: tuple[Said, ...] = ()  # all that can be shown, in order
    last_turns: tuple[Said, ...] = ()  # the operator's last one in each chat, which is what an answer is about


def talk_since(record: Record, timeline: Timeline) -> Talk:
    """Return the turns since the head, each once, though there may be several copies of a chat.

    Only the operator's turns have a fingerprint, so a reply is known by the turn that it answers.
    """
    turns: dict[object, Said] = {}
    last_turns: dict[str, Said] = {}
    followed: set[str] = set()  # the operator's turns after which some copy of their chat has more
    chats = [_said_in(chat, timeline) for chat in (*record.chats, *record.loose_chats)]
    for said in sorted(filter(None, chats), key=lambda said: said[0].origin.time or 0):
        own = [turn for turn in said if turn.fingerprint and APPROVES_NOTHING not in turn.text]
        followed.update(turn.fingerprint for turn in own[:-1])
        if own and (own[-1].text or own[-1].fingerprint not in last_turns):
            last_turns[own[-1].fingerprint] = own[-1]
        asked = ""
        for turn in said:
            asked = turn.fingerprint or asked
            if turn.text:
                turns.setdefault((asked, turn.role, turn.text), turn)
    return Talk(tuple(turns.values()), tuple(turn for key, turn in last_turns.items() if key not in followed))


def _said_in(chat: Chat, timeline: Timeline) -> list[Said]:
    """Return a chat's turns since it came to stand at the head."""
    if any(placed.backup for placed in chat):
        said = [one.event for one in chat if one.stood_at is timeline.head and isinstance(one.event, Said)]
    elif _follows_the_head(chat, timeline):
        said = [one.event for one in chat if isinstance(one.event, Said)]
    else:
        return []
    tidied = [_tidied(turn, is_last=turn is said[-1]) for turn in said]
    return [turn for turn in tidied if turn.origin.save or re.search(r"\w", turn.text)]


def _follows_the_head(chat: Chat, timeline: Timeline) -> bool:
    """Return whether a chat with no backup names the head, or is a text that was given beside it."""
    *_, (last, stood_at) = timeline.standpoints(chat)
    origin = last.event.origin
    if stood_at:
        return stood_at is timeline.head and not order.is_before(origin.time, stood_at)
    if origin.save:
        return any(copy.id == origin.save.backup_id for copy in timeline.head.copies)
    is_of_an_export = origin.conversation is not None and origin.time is not None
    return not is_of_an_export and not any(isinstance(placed.event, Block) for placed in chat)


def _tidied(turn: Said, is_last: bool) -> Said:
    """Return a turn without the frame of a backup, and a copy's last reply without the foot of ChatGPT's page."""
    text = re.sub(_FRAME_LINE, "", turn.text[:1000]) + turn.text[1000:]
    text = re.sub(r"\A(?:[^\w\n]*\n)+", "", text).strip()
    if is_last and turn.role != "user" and turn.origin.message is None:
        text = without_furniture(text)
    return turn._replace(text=text)
