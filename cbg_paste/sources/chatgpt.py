"""The layout of a conversation in a ChatGPT export."""

import json
from collections.abc import Iterator

from cbg_paste.model import Conversation, Json
from cbg_paste.sources.fields import address, as_list, as_object, as_role, as_text, as_time, texts_at
from cbg_paste.sources.lazy_json import Raw, links, load
from cbg_paste.sources.turns import Chat, Text, Turn

_CONTENT_KEYS = ("text", "result", "content", "user_profile", "user_instructions")


def chat(record: Json, nodes: dict[str, Raw]) -> Chat:
    ties = {key: links(node) for key, node in nodes.items()}
    parents = {key: as_text(tie.parent) for key, tie in ties.items()}
    if list(parents.values()).count(None) > 1:  # more than the root lacks a parent: `children` may know it
        named = {as_text(child): key for key, tie in ties.items() for child in as_list(tie.children)}
        parents = {key: parent or named.get(key) for key, parent in parents.items()}
    chat_id = as_text(record.get("conversation_id")) or as_text(record.get("id"))
    owners = (as_text(record.get(key)) or "" for key in ("conversation_template_id", "gizmo_id"))
    conversation = Conversation(
        id=chat_id,
        title=as_text(record.get("title")),
        project=next((owner for owner in owners if owner.startswith("g-p-")), None),
        url=address("https://chatgpt.com/c/", chat_id),
        updated=as_time(record.get("update_time")) or as_time(record.get("create_time")),
    )
    return Chat(conversation, nodes, parents, as_text(record.get("current_node")), _turn)


def _turn(raw: Raw) -> Turn:
    node = as_object(load(raw))
    message = as_object(node.get("message"))
    role = as_role(as_object(message.get("author")).get("role"))
    recipient = as_text(message.get("recipient")) or "all"
    is_canvas = recipient.startswith("canmore.")
    if role == "assistant" and recipient != "all" and not is_canvas:
        role = "tool"
    texts = list(_texts(message, role, is_canvas))
    files = map(as_object, as_list(as_object(message.get("metadata")).get("attachments")))
    uploads = (
        file for file in files if as_text(file.get("id")) and not str(file.get("mime_type")).startswith("image/")
    )
    attachments = {file["id"]: file.get("name") for file in uploads}
    return Turn(as_time(message.get("create_time")), role, texts, attachments, node)


def _texts(message: Json, role: str | None, is_canvas: bool) -> Iterator[Text]:
    content = as_object(message.get("content"))
    is_reasoning = content.get("content_type") in ("thoughts", "reasoning_recap") or (
        role == "assistant" and not is_canvas and message.get("channel") == "analysis"
    )
    for body in _take_bodies(content):
        yield from _canvas(body, role) if is_canvas else [Text(body, role, is_reasoning)]
    for thought in texts_at(content.get("thoughts"), "content"):
        yield Text(thought, role, is_reasoning=True)
    canvas = as_object(as_object(message.get("metadata")).get("canvas"))
    for document in texts_at(canvas.get("user_created_textdocs"), "content"):
        yield Text(document, role)


def _take_bodies(content: Json) -> list[str]:
    """Takes the known texts out of `content`, which leaves the rest for the general search."""
    bodies = [content.pop(key) for key in _CONTENT_KEYS if as_text(content.get(key))]
    if parts := as_list(content.get("parts")):
        texts = [part if isinstance(part, str) else as_object(part).pop("text", None) for part in parts]
        content["parts"] = [part for part in (*parts, *texts) if not isinstance(part, str)]
        bodies.insert(0, "\n".join(text for text in texts if isinstance(text, str)))
    return [body for body in bodies if body]


def _canvas(call: str, role: str | None) -> list[Text]:
    try:
        arguments = as_object(json.loads(call, strict=False))
    except (ValueError, RecursionError):  # the reply broke off inside the call
        return [Text(call, role, is_call=True)]
    documents = texts_at([arguments], "content") + texts_at(arguments.get("updates"), "replacement")
    return [Text(document, role) for document in documents] or [Text(call, role)]
