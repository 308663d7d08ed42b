"""The layout of a conversation in a claude.ai export."""

import json
import re
from collections.abc import Iterator

from cbg_paste.model import Conversation, Json
from cbg_paste.sources.turns import Chat, Text, Turn, as_list, as_object, as_text, as_time, texts_at


def chat(record: Json) -> Chat:
    messages = [as_object(message) for message in record["chat_messages"]]
    keys = {as_text(message.get("uuid")): str(number) for number, message in enumerate(messages)}
    keys.pop(None, None)
    is_tree = any(as_text(message.get("parent_message_uuid")) in keys for message in messages)
    turns = {}
    for number, message in enumerate(messages):
        parent = keys.get(as_text(message.get("parent_message_uuid"))) if is_tree else str(number - 1)
        role = "user" if message.get("sender") == "human" else as_text(message.get("sender"))
        texts = list(_texts(message, role))
        turns[str(number)] = Turn(parent, as_time(message.get("created_at")), role, texts, [], message)
    chat_id = as_text(record.get("uuid"))
    conversation = Conversation(
        id=chat_id,
        title=as_text(record.get("name")),
        url=f"https://claude.ai/chat/{chat_id}" if chat_id and re.fullmatch(r"[\w-]+", chat_id, re.ASCII) else None,
        updated=as_time(record.get("updated_at")) or as_time(record.get("created_at")),
    )
    rest = {key: value for key, value in record.items() if key not in ("chat_messages", "name")}
    return Chat(conversation, turns, keys.get(as_text(record.get("current_leaf_message_uuid"))), rest)


def _texts(message: Json, role: str | None) -> Iterator[Text]:
    for attachment in texts_at(message.get("attachments"), "extracted_content"):
        yield Text(attachment, role)
    for part in map(as_object, as_list(message.get("content"))):
        if thinking := as_text(part.get("thinking")):
            yield Text(thinking, role, is_reasoning=True)
        elif part.get("name") == "artifacts" and (artifact := as_text(as_object(part.get("input")).get("content"))):
            yield Text(artifact, role)
        elif part.get("type") in ("tool_use", "tool_result"):
            yield Text(json.dumps(part), "tool", is_json=True)
        elif text := as_text(part.get("text")):
            yield Text(text, role)
    if text := as_text(message.get("text")):
        yield Text(text, role, spare=True)
