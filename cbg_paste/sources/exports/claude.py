"""The layout of a chat in claude.ai's export.

A chat's `chat_messages` lists its turns. In newer exports each names its parent, and has a list of `content` beside its
plain `text`. An artifact is what ChatGPT calls a canvas.
"""

import json
from collections.abc import Iterator

from cbg_paste.model import Conversation, Json, Message, Origin
from cbg_paste.sources.exports.canvases import CanvasStep
from cbg_paste.sources.exports.chats import ROOT, Chat, Turn, as_reasoning, rooted
from cbg_paste.sources.exports.fields import address, as_object, as_objects, as_role, as_text, as_time, texts_at
from cbg_paste.sources.exports.lazy_json import Raw, links, load
from cbg_paste.sources.exports.unknown_json import unwrapped
from cbg_paste.wording import quote


def chat(record: Json, messages: list[Raw], origin: Origin) -> Chat:
    """Return a chat from its `chat_messages` and its other fields."""
    chat_id = as_text(record.get("uuid"))
    conversation = Conversation(
        id=chat_id,
        title=as_text(record.get("name")),
        url=address("https://claude.ai/chat/", chat_id),
        updated=as_time(record.get("updated_at")) or as_time(record.get("created_at")),
    )
    turns = {str(number): raw for number, raw in enumerate(messages, 1)}
    links_of = {key: links(raw) for key, raw in turns.items()}
    key_of: dict[str | None, str] = {own.uuid: key for key, own in links_of.items() if as_text(own.uuid)}
    parents = {key: key_of.get(as_text(own.parent_message_uuid), ROOT) for key, own in links_of.items()}
    last_uuid = as_text(record.get("current_leaf_message_uuid"))
    last = key_of.get(last_uuid, last_uuid)
    return Chat(origin._replace(conversation=conversation), *rooted(turns, parents), _decode, last)


def _decode(raw: Raw, origin: Origin) -> Turn:
    turn = as_object(load(raw))
    origin = origin._replace(role=as_role(turn.get("sender")), time=as_time(turn.get("created_at")))
    messages = list(_take_messages(turn, origin))
    return Turn(origin, messages, unknown_fields=turn, canvas_steps=tuple(_artifact_steps(turn)))


def _take_messages(turn: Json, origin: Origin) -> Iterator[Message]:
    """Yield a turn's texts, and take the plain ones out of it. What stays is searched as unknown."""
    for attachment in texts_at(turn.get("attachments"), "extracted_content"):
        yield Message(attachment, origin)
    for part in as_objects(turn.get("content")):
        artifact = as_text(_artifact_call(part).get("content"))
        if as_text(part.get("thinking")):
            yield Message(part["thinking"], as_reasoning(origin))
        elif artifact:
            yield Message(artifact, origin)
        elif part.get("type") in ("tool_use", "tool_result"):
            yield Message(json.dumps(part), origin._replace(role="tool"))
        elif as_text(part.get("text")):
            yield Message(part.pop("text"), origin)
    if as_text(turn.get("text")):
        yield Message(turn.pop("text"), origin, may_repeat=True)


def _artifact_call(part: Json) -> Json:
    """Return what the model gave to the tool for artifacts, which is empty for any other part."""
    return as_object(part.get("input")) if part.get("name") == "artifacts" else {}


def _artifact_steps(turn: Json) -> Iterator[CanvasStep]:
    for call in map(_artifact_call, as_objects(turn.get("content"))):
        if as_text(call.get("content")):
            yield CanvasStep("rewrite", as_text(call.get("id")), call["content"])
        elif call.get("command") == "update":
            yield CanvasStep("edit", as_text(call.get("id")))


def project_files(path: str, project: Json) -> Iterator[Message]:
    """Yield the files of one Project in projects.json. Each is a whole file, of no Project that ChatGPT knows."""
    name = as_text(project.get("name"))
    for number, text in enumerate(texts_at(project.get("docs"), "content"), 1):
        thread = f"{path}#{project.get('uuid') or name}#{number}"
        place = f"file {number} of {quote(name or 'a Project', 40)}"
        origin = Origin(path, thread, conversation=Conversation(), place=place)
        yield from unwrapped(Message(text, origin, is_alone=True))
