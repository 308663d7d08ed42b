"""The layout of a plain list of turns with roles, as exporters write it. With parents it is a tree, as in Open WebUI.

Each exporter has its own names for a turn's fields, so every field is looked for under several.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from cbg_paste.markers import has_marker
from cbg_paste.model import Conversation, Json, Message, Origin
from cbg_paste.sources.base import Item
from cbg_paste.sources.exports.attachments import Attachments
from cbg_paste.sources.exports.chats import ROOT, Chat, Turn, rooted
from cbg_paste.sources.exports.fields import as_list, as_object, as_role, as_text, as_time
from cbg_paste.sources.exports.lazy_json import Raw, load, members, parts
from cbg_paste.sources.exports.messages import messages_of

# A key is compared in lower case, without its spaces and underscores. Of several, the first here counts.
_ROLE_KEYS = ("role", "author", "sender", "speaker", "from")
_TEXT_KEYS = ("content", "text", "message", "say", "value", "body", "parts")
_TIME_KEYS = ("timestamp", "createtime", "createdat", "time", "date")
_ID_KEYS = ("id", "messageid", "uuid")
_PARENT_KEYS = ("parentid", "parentmessageid", "parentuuid", "parentmessageuuid", "parent")
_CHAT_KEYS = ("conversationid", "chatid", "conversation", "conversationtitle", "title")


def is_a_turn(fields: Mapping[str, Raw]) -> bool:
    """Return whether an object has a text, and a role that we know."""
    return bool(_role(fields) and _key_among(fields, _TEXT_KEYS))


def is_a_header(row: list[str]) -> bool:
    """Return whether a row of a table names a column for the role, and one for the text."""
    return bool(_key_among(row, _ROLE_KEYS) and _key_among(row, _TEXT_KEYS))


def chat(_record: Json, turns: list[Raw], origin: Origin) -> Chat | None:
    """Return the chat of a list, or None if nothing in it is a turn."""
    if not any(is_a_turn(members(raw)) for raw in turns):
        return None
    return _linked({str(number): raw for number, raw in enumerate(turns, 1)}, origin, "message")


def open_webui_chat(record: Json, history: dict[str, Raw], origin: Origin) -> Chat | None:
    """Return a chat from its `history` and its other fields, or None if that is not as Open WebUI writes it."""
    turns = parts(history.get("messages", b"null"))
    if not isinstance(turns, dict) or "currentId" not in history:
        return None
    conversation = Conversation(
        id=as_text(record.get("id")),
        title=as_text(record.get("title")),
        updated=as_time(record.get("updated_at")) or as_time(record.get("timestamp")),
    )
    linked = _linked(turns, origin._replace(conversation=conversation))
    return linked._replace(last=as_text(load(history["currentId"])))


def read_loose_turns(path: str, turns: dict[int, Raw], unit: str) -> Iterator[Item]:
    """Yield the messages of turns that stand in a file by themselves, each by its number. They may name their chats."""

    def chat_of(number: int) -> object:
        return _value(members(turns[number]), _CHAT_KEYS)

    for index, (_, numbers) in enumerate(groupby(turns, chat_of)):
        own_turns = {str(number): turns[number] for number in numbers}
        linked = _linked(own_turns, Origin(path, f"{path}#turns{index}"), unit)
        yield from messages_of(linked, Attachments(), lambda raw: has_marker(memoryview(raw)))


def _linked(turns: dict[str, Raw], origin: Origin, unit: str | None = None) -> Chat:
    fields_of = {key: members(raw) for key, raw in turns.items()}
    key_of = {str(_value(fields, _ID_KEYS) or key): key for key, fields in fields_of.items()}
    parents = {key: key_of.get(str(_value(fields, _PARENT_KEYS)), ROOT) for key, fields in fields_of.items()}
    return Chat(origin, *rooted(turns, parents), _decode, unit=unit)


def _decode(raw: Raw, origin: Origin) -> Turn:
    fields = members(raw)
    origin = origin._replace(role=_role(fields), time=as_time(_value(fields, _TIME_KEYS)))
    turn = as_object(load(raw))
    text = _take_text(turn)
    return Turn(origin, [Message(text, origin)] if text else [], unknown_fields=turn)


def _take_text(turn: Json) -> str:
    """Return a turn's text, which may be in pieces. If all of them are text, take them out of the turn."""
    key = _key_among(turn, _TEXT_KEYS)
    if key is None:
        return ""
    content = turn[key]
    pieces = as_list(content) or as_list(as_object(content).get("parts")) or [content]
    texts = [as_text(piece) or as_text(as_object(piece).get("text")) for piece in pieces]
    if all(texts):
        del turn[key]
    return "\n".join(filter(None, texts))


def _role(fields: Mapping[str, Raw]) -> str | None:
    speaker = _value(fields, _ROLE_KEYS)
    return as_role(speaker.get("role") if isinstance(speaker, dict) else speaker)


def _value(fields: Mapping[str, Raw], names: tuple[str, ...]) -> Any:
    """Return the decoded value under one of these names, or None."""
    key = _key_among(fields, names)
    return load(fields[key]) if key else None


def _key_among(keys: Iterable[str], names: tuple[str, ...]) -> str | None:
    """Return the key that spells the first of these names, or None if there is none."""
    spellings = {key.lower().replace("_", "").replace(" ", ""): key for key in keys}
    for name in names:
        if name in spellings:
            return spellings[name]
    return None
