"""The layout of a conversation in a ChatGPT export."""

import json
import re
from collections.abc import Iterator

from cbg_paste.model import Conversation, Json
from cbg_paste.sources.exports.canvases import CanvasStep
from cbg_paste.sources.exports.chats import Chat, Text, Turn, Upload
from cbg_paste.sources.exports.fields import address, as_list, as_object, as_role, as_text, as_time, texts_at
from cbg_paste.sources.exports.lazy_json import Raw, links, load

_CONTENT_KEYS = ("text", "result", "content", "user_profile", "user_instructions")
_SETTINGS = ("user_editable_context", "model_editable_context")  # custom instructions, and what ChatGPT remembers
_HIDING_FLAGS = ("is_visually_hidden_from_conversation", "is_user_system_message")
_MATCHES_EVERYTHING = r"(?:\(\?s\))?\^?(?:\.|\[\\s\\S\])[*+]\$?"  # ".*" is how the model rewrites a whole canvas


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
    canvas_steps = tuple(_canvas_steps(message, recipient))
    texts = list(_texts(message, role, is_canvas))
    if _is_hidden(message):  # nobody said it in the chat, so it counts as a tool's text does
        role = "tool"
        texts = [text._replace(role=role) for text in texts]
    return Turn(as_time(message.get("create_time")), role, texts, _uploads(message), node, canvas_steps)


def _is_hidden(message: Json) -> bool:
    if as_object(message.get("content")).get("content_type") in _SETTINGS:
        return True
    metadata = as_object(message.get("metadata"))
    return any(map(metadata.get, _HIDING_FLAGS))


def _uploads(message: Json) -> dict[str, Upload]:
    """Return the files that were sent with a message, but for its pictures."""
    uploads = {}
    for file in map(as_object, as_list(as_object(message.get("metadata")).get("attachments"))):
        if as_text(file.get("id")) and not str(file.get("mime_type")).startswith("image/"):
            uploads[file["id"]] = Upload(file.get("name"), file.get("is_big_paste") is True)
    return uploads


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
    arguments = _arguments(call)
    if arguments is None:
        return [Text(call, role, is_call=True)]
    documents = texts_at([arguments], "content") + texts_at(arguments.get("updates"), "replacement")
    return [Text(document, role) for document in documents] or [Text(call, role)]


def _arguments(call: str) -> Json | None:
    """Return what the model gave to the canvas tool, or None if the reply broke off inside the call."""
    try:
        return as_object(json.loads(call, strict=False))
    except (ValueError, RecursionError):
        return None


def _canvas_steps(message: Json, recipient: str) -> Iterator[CanvasStep]:
    canvas = as_object(as_object(message.get("metadata")).get("canvas"))
    for document in map(as_object, as_list(canvas.get("user_created_textdocs"))):
        yield CanvasStep("create", as_text(document.get("textdoc_id")), as_text(document.get("content")) or "")
    if recipient in ("canmore.create_textdoc", "canmore.update_textdoc"):
        call = "".join(_take_bodies(dict(as_object(message.get("content")))))
        arguments = _arguments(call)
        if recipient == "canmore.create_textdoc":
            yield CanvasStep("create", text=call)
        elif arguments:  # a call that broke off changed nothing
            yield _update(arguments)
    elif canvas and as_object(message.get("author")).get("role") == "tool":
        yield CanvasStep("receipt", as_text(canvas.get("textdoc_id")))


def _update(arguments: Json) -> CanvasStep:
    """Return what a list of updates did. The export has the resulting text only if the last one replaces it all."""
    canvas_id = as_text(arguments.get("textdoc_id"))
    updates = as_list(arguments.get("updates"))
    last = as_object(updates[-1]) if updates else {}
    if re.fullmatch(_MATCHES_EVERYTHING, str(last.get("pattern"))):
        return CanvasStep("rewrite", canvas_id, as_text(last.get("replacement")) or "")
    return CanvasStep("edit", canvas_id)
