"""The layout of a conversation in a claude.ai export."""

import json
from collections.abc import Iterator

from cbg_paste.model import Conversation, Json, Message, Origin
from cbg_paste.sources.base import File
from cbg_paste.sources.exports.canvases import CanvasStep
from cbg_paste.sources.exports.chats import Chat, Text, Turn
from cbg_paste.sources.exports.fields import address, as_list, as_object, as_role, as_text, as_time, texts_at
from cbg_paste.sources.exports.lazy_json import Raw, links, load
from cbg_paste.sources.exports.unknown_json import unwrapped
from cbg_paste.wording import quote


def chat(record: Json, messages: list[Raw]) -> Chat:
    turns = {str(number): message for number, message in enumerate([b"{}", *messages])}  # 0 is the root
    ties = {key: links(message) for key, message in turns.items()}
    keys: dict[str | None, str] = {tie.uuid: key for key, tie in ties.items() if as_text(tie.uuid)}
    parents = {key: keys.get(as_text(tie.parent_message_uuid)) for key, tie in ties.items()}
    is_a_tree = any(parents.values())  # which has two first messages, if the first was edited
    parents = {key: parents[key] or "0" if is_a_tree else str(int(key) - 1) for key in turns} | {"0": None}
    chat_id = as_text(record.get("uuid"))
    conversation = Conversation(
        id=chat_id,
        title=as_text(record.get("name")),
        url=address("https://claude.ai/chat/", chat_id),
        updated=as_time(record.get("updated_at")) or as_time(record.get("created_at")),
    )
    last = as_text(record.get("current_leaf_message_uuid"))
    return Chat(conversation, turns, parents, keys.get(last, last), _turn)


def _turn(raw: Raw) -> Turn:
    message = as_object(load(raw))
    role = as_role(message.get("sender"))
    texts = list(_texts(message, role))
    return Turn(as_time(message.get("created_at")), role, texts, {}, message, tuple(_artifact_steps(message)))


def _artifact_steps(message: Json) -> Iterator[CanvasStep]:
    """An artifact is what ChatGPT calls a canvas."""
    for part in map(as_object, as_list(message.get("content"))):
        if part.get("name") == "artifacts":
            call = as_object(part.get("input"))
            if text := as_text(call.get("content")):
                yield CanvasStep("rewrite", as_text(call.get("id")), text)
            elif call.get("command") == "update":
                yield CanvasStep("edit", as_text(call.get("id")))


def _texts(message: Json, role: str | None) -> Iterator[Text]:
    """Takes the plain texts out of the message, which leaves the rest for the general search."""
    for attachment in texts_at(message.get("attachments"), "extracted_content"):
        yield Text(attachment, role)
    for part in map(as_object, as_list(message.get("content"))):
        if thinking := as_text(part.get("thinking")):
            yield Text(thinking, role, is_reasoning=True)
        elif part.get("name") == "artifacts" and (artifact := as_text(as_object(part.get("input")).get("content"))):
            yield Text(artifact, role)
        elif part.get("type") in ("tool_use", "tool_result"):
            yield Text(json.dumps(part), "tool")
        elif text := as_text(part.get("text")) and part.pop("text"):
            yield Text(text, role)
    if text := as_text(message.get("text")) and message.pop("text"):
        yield Text(text, role, may_repeat=True)


def project_files(file: File, project: Json) -> Iterator[Message]:
    """The files of one Project in projects.json. Each is a whole file, of no Project that ChatGPT knows."""
    for number, text in enumerate(texts_at(project.get("docs"), "content"), 1):
        name = as_text(project.get("name"))
        place = f"file {number} of {quote(name or 'a Project', 40)}"
        thread = f"{file.path}#{project.get('uuid') or name}#{number}"
        yield from unwrapped(
            Message(text, Origin(file.path, thread, conversation=Conversation(), place=place), is_alone=True)
        )
