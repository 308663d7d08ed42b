"""A plain list of turns with roles, as exporters write it. With parents it is a tree, as in Open WebUI."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from cbg_paste.markers import has_marker
from cbg_paste.model import Conversation, Json, Origin
from cbg_paste.sources.base import Item
from cbg_paste.sources.exports.attachments import Attachments
from cbg_paste.sources.exports.chats import Chat, Text, Turn
from cbg_paste.sources.exports.fields import as_list, as_object, as_role, as_text, as_time
from cbg_paste.sources.exports.lazy_json import Raw, load, parts
from cbg_paste.sources.exports.messages import messages_of

# Each key is compared in lower case, without its spaces and underscores.
ROLE_KEYS = ("role", "author", "sender", "speaker", "from")
TEXT_KEYS = ("content", "text", "message", "say", "value", "body", "parts")
_TIME_KEYS = ("timestamp", "createtime", "createdat", "time", "date")
_ID_KEYS = ("id", "messageid", "uuid")
_PARENT_KEYS = ("parentid", "parentmessageid", "parentuuid", "parentmessageuuid", "parent")
_CHAT_KEYS = ("conversationid", "chatid", "conversation", "conversationtitle", "title")
_ROOT = ""


def plain(key: str) -> str:
    return key.lower().replace("_", "").replace(" ", "")


def _field(fields: Mapping[str, Any], keys: tuple[str, ...]) -> str | None:
    """The first of those keys that it has, as it is spelled there."""
    spelled = {plain(key): key for key in fields}
    return next((spelled[key] for key in keys if key in spelled), None)


def _value(fields: Mapping[str, Raw], keys: tuple[str, ...]) -> Any:
    return load(fields[key]) if (key := _field(fields, keys)) else None


def _role(fields: Mapping[str, Raw]) -> str | None:
    speaker = _value(fields, ROLE_KEYS)
    return as_role(speaker.get("role") if isinstance(speaker, dict) else speaker)


def is_a_turn(fields: Mapping[str, Raw]) -> bool:
    return bool(_role(fields) and _field(fields, TEXT_KEYS))


def chat(_: Json, turns: list[Raw]) -> Chat | None:
    is_a_chat = any(is_a_turn(as_object(parts(turn))) for turn in turns)
    return _linked({str(number): turn for number, turn in enumerate(turns, 1)}, "message") if is_a_chat else None


def open_webui_chat(record: Json, history: dict[str, Raw]) -> Chat | None:
    turns = parts(history.get("messages", b"null"))
    if not isinstance(turns, dict) or "currentId" not in history:
        return None
    updated = as_time(record.get("updated_at")) or as_time(record.get("timestamp"))
    conversation = Conversation(as_text(record.get("id")), as_text(record.get("title")), updated=updated)
    last = as_text(load(history["currentId"]))
    return _linked(turns, "message")._replace(conversation=conversation, last=last, place=None)


def messages(path: str, turns: dict[int, Raw], noun: str) -> Iterator[Item]:
    """Turns that stand alone, each with its number in the file. They may name their chats."""
    by_chat = groupby(turns, key=lambda number: _value(as_object(parts(turns[number])), _CHAT_KEYS))
    for index, (_, numbers) in enumerate(by_chat):
        one = _linked({str(number): turns[number] for number in numbers}, noun)
        origin = Origin(path, f"{path}#turns{index}")
        yield from messages_of(one, origin, Attachments(), lambda raw: has_marker(memoryview(raw)))


def _linked(turns: dict[str, Raw], noun: str) -> Chat:
    fields = {key: as_object(parts(turn)) for key, turn in turns.items()}
    keys = {str(_value(own, _ID_KEYS) or key): key for key, own in fields.items()}
    parents = {key: keys.get(str(_value(own, _PARENT_KEYS)), _ROOT) for key, own in fields.items()}
    if not any(parents.values()):  # not a tree
        parents = dict(zip(turns, [_ROOT, *turns], strict=False))
    return Chat(None, {_ROOT: b"{}", **turns}, {**parents, _ROOT: None}, None, _turn, lambda key: f"{noun} {key}")


def _turn(raw: Raw) -> Turn:
    """Takes the text out of the turn, which leaves the rest for the general search."""
    fields, turn = as_object(parts(raw)), as_object(load(raw))
    role, key = _role(fields), _field(fields, TEXT_KEYS) or ""
    pieces = as_list(turn.get(key)) or as_list(as_object(turn.get(key)).get("parts")) or [turn.get(key)]
    texts = [text for piece in pieces if (text := as_text(piece) or as_text(as_object(piece).get("text")))]
    if len(texts) == len(pieces):
        del turn[key]
    return Turn(as_time(_value(fields, _TIME_KEYS)), role, [Text("\n".join(texts), role)] if texts else [], {}, turn)
