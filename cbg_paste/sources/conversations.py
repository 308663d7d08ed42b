"""Gives the turns of one conversation as messages, whatever its layout."""

import json
from collections.abc import Callable, Iterator

from cbg_paste.markers import has_marker, names_a_seq, shows_a_state
from cbg_paste.model import Doubt, Message, Origin, Source
from cbg_paste.sources.attachments import Attachments, is_named_like_a_state
from cbg_paste.sources.base import Item, Unreadable
from cbg_paste.sources.lazy_json import Raw
from cbg_paste.sources.strangers import Stranger, unwrapped
from cbg_paste.sources.turns import Chat, Turn, in_reading_order

_ABSENT = Unreadable(
    "missing-part", "this file was sent in a chat, but is not here; add the export's other files, or the file itself"
)


def messages_of(
    chat: Chat, origin: Origin, attachments: Attachments, is_wanted: Callable[[Raw], bool]
) -> Iterator[Item]:
    """The wanted turns, and the live talk: all since the chat showed a state, and the operator's since it named one."""
    made = attachments.made_in(chat.conversation.id if chat.conversation else None)
    wanted = {key: None for key, turn in chat.turns.items() if key in made or is_wanted(turn)}
    heard: set[str | None] = set()  # the roles whose talk is given
    for key, number, aside, is_linked in in_reading_order(chat, wanted) if wanted else ():
        if key not in wanted and not heard:
            continue
        turn = chat.read_turn(raw := chat.turns[key])
        if key not in wanted and turn.role not in heard:
            continue
        doubt: Doubt | None = None if is_linked else "unknown-layout"
        here = origin._replace(message=number or 1, role=turn.role, time=turn.time, aside=aside, doubt=doubt)
        here = here._replace(place=chat.place(key)) if chat.place else here
        said = _said(turn, here)
        if key not in wanted:
            yield from (one for one in said if one.origin.live and one.origin.role != "tool" and not one.spare)
            continue
        files = list(_files(turn, here, attachments, made.get(key, [])))
        yield from (*said, *files, *_strays_of(turn, raw, here))
        if is_linked and (files or shows_a_state(memoryview(raw))):
            heard |= {"user", "assistant", None}
        elif is_linked and names_a_seq(memoryview(raw)):
            heard.add("user")


def _said(turn: Turn, origin: Origin) -> Iterator[Message]:
    for text in turn.texts:
        here = origin._replace(role=text.role, aside=origin.aside or ("reasoning" if text.is_reasoning else None))
        yield from unwrapped(Message(text.text, here, spare=text.spare), may_be_cut=text.is_call)


def _files(turn: Turn, origin: Origin, attachments: Attachments, made: list[str]) -> Iterator[Message | Source]:
    for file_id, name in (dict.fromkeys(made) | turn.attachments).items():
        if file_id in attachments:
            yield from attachments.at(file_id, origin)
        elif origin.live and is_named_like_a_state(name):
            yield _ABSENT.of(f"{origin.path}/{name}")._replace(sent=origin)


def _strays_of(turn: Turn, raw: Raw, origin: Origin) -> Iterator[Message]:
    if has_marker(json.dumps(turn.rest)):
        is_reasoning = turn.texts and all(text.is_reasoning for text in turn.texts)
        found = strays(raw, origin._replace(aside=origin.aside or ("reasoning" if is_reasoning else None)))
        yield from (stray for stray in found if not any(stray.text in text.text for text in turn.texts))


def strays(raw: Raw, origin: Origin) -> Iterator[Message]:
    """Fields that we do not know, in a layout that we do, are searched as any JSON is."""
    for message in Stranger(origin._replace(doubt="unknown-layout")).messages(raw):
        yield message._replace(spare=True)
