"""The layout of a chat in ChatGPT's export.

A chat's `mapping` holds its turns by their ids. Each names its `parent`, and has a `message` with an author, a content
and metadata. A reply whose `recipient` is not "all" is a call to a tool, and "canmore" is the tool for canvases.
"""

import json
import re
from collections.abc import Iterator

from cbg_paste.model import Conversation, Json, Message, Origin
from cbg_paste.sources.exports.canvases import CanvasStep
from cbg_paste.sources.exports.chats import Chat, Turn, Upload, as_reasoning
from cbg_paste.sources.exports.fields import (
    address,
    as_list,
    as_object,
    as_objects,
    as_project,
    as_role,
    as_text,
    as_time,
    texts_at,
)
from cbg_paste.sources.exports.lazy_json import Raw, links, load

_TEXT_KEYS = ("text", "result", "content", "user_profile", "user_instructions")  # of a content, beside its `parts`
_REASONING = ("thoughts", "reasoning_recap")
_SETTINGS = ("user_editable_context", "model_editable_context")  # custom instructions, and what ChatGPT remembers
_HIDING_FLAGS = ("is_visually_hidden_from_conversation", "is_user_system_message")
_MATCHES_EVERYTHING = r"(?:\(\?s\))?\^?(?:\.|\[\\s\\S\])[*+]\$?"  # ".*" is how the model rewrites a whole canvas


def chat(record: Json, turns: dict[str, Raw], origin: Origin) -> Chat:
    """Return a chat from its `mapping` and its other fields."""
    chat_id = as_text(record.get("conversation_id")) or as_text(record.get("id"))
    conversation = Conversation(
        id=chat_id,
        title=as_text(record.get("title")),
        project=as_project(record.get("conversation_template_id")) or as_project(record.get("gizmo_id")),
        url=address("https://chatgpt.com/c/", chat_id),
        updated=as_time(record.get("update_time")) or as_time(record.get("create_time")),
    )
    last = as_text(record.get("current_node"))
    return Chat(origin._replace(conversation=conversation), turns, _parents(turns), _decode, last)


def _parents(turns: dict[str, Raw]) -> dict[str, str | None]:
    parents = {key: as_text(links(raw).parent) for key, raw in turns.items()}
    if list(parents.values()).count(None) <= 1:
        return parents
    # More than the root lacks a parent, but another turn may list it as a child.
    by_child = {as_text(child): key for key, raw in turns.items() for child in as_list(links(raw).children)}
    return {key: parent or by_child.get(key) for key, parent in parents.items()}


def _decode(raw: Raw, origin: Origin) -> Turn:
    node = as_object(load(raw))
    message = as_object(node.get("message"))
    content = as_object(message.get("content"))
    metadata = as_object(message.get("metadata"))
    canvas = as_object(metadata.get("canvas"))
    author = as_role(as_object(message.get("author")).get("role"))
    recipient = as_text(message.get("recipient")) or "all"

    is_a_canvas_call = recipient.startswith("canmore.")
    is_a_tool_call = author == "assistant" and recipient != "all" and not is_a_canvas_call
    is_hidden = content.get("content_type") in _SETTINGS or any(map(metadata.get, _HIDING_FLAGS))
    # Nobody said a hidden message in the chat, so it counts as a tool's text does.
    role = "tool" if is_a_tool_call or is_hidden else author
    origin = origin._replace(role=role, time=as_time(message.get("create_time")))

    texts = _take_texts(content)
    if is_a_canvas_call:
        messages = [Message(document, origin) for call in texts for document in _documents_in(call)]
    elif _is_reasoning(message, author, recipient):
        messages = [Message(text, as_reasoning(origin)) for text in texts]
    else:
        messages = [Message(text, origin) for text in texts]
    for thought in texts_at(content.get("thoughts"), "content"):
        messages.append(Message(thought, as_reasoning(origin)))
    for document in texts_at(canvas.get("user_created_textdocs"), "content"):
        messages.append(Message(document, origin))

    return Turn(
        origin,
        messages,
        unknown_fields=node,
        uploads=tuple(_uploads(metadata)),
        canvas_steps=tuple(_canvas_steps(canvas, author, recipient, call="".join(texts))),
        has_a_broken_call=is_a_canvas_call and None in map(_arguments, texts),
    )


def _is_reasoning(message: Json, author: str | None, recipient: str) -> bool:
    if as_object(message.get("content")).get("content_type") in _REASONING:
        return True
    return author == "assistant" and recipient == "all" and message.get("channel") == "analysis"


def _take_texts(content: Json) -> list[str]:
    """Return the texts that we know a content to have, and take them out of it. What stays is searched as unknown."""
    texts = [content.pop(key) for key in _TEXT_KEYS if as_text(content.get(key))]
    lines = []
    other_parts = []
    for part in as_list(content.get("parts")):
        if isinstance(part, str):
            lines.append(part)
            continue
        if isinstance(as_object(part).get("text"), str):
            lines.append(part.pop("text"))
        other_parts.append(part)
    if lines:
        content["parts"] = other_parts
    body = "\n".join(lines)
    return [body, *texts] if body else texts


def _uploads(metadata: Json) -> Iterator[Upload]:
    """Yield the files that were sent with a message, but for its pictures."""
    for file in as_objects(metadata.get("attachments")):
        is_a_picture = str(file.get("mime_type")).startswith("image/")
        if as_text(file.get("id")) and not is_a_picture:
            yield Upload(file["id"], file.get("name"), is_a_long_paste=file.get("is_big_paste") is True)


# Canvases


def _arguments(call: str) -> Json | None:
    """Return what the model gave to the canvas tool, or None if the reply broke off inside the call."""
    try:
        return as_object(json.loads(call, strict=False))
    except (ValueError, RecursionError):
        return None


def _documents_in(call: str) -> list[str]:
    """Return the texts that a call writes into a canvas. If we find none, the call itself must be searched."""
    arguments = _arguments(call) or {}
    documents = texts_at([arguments], "content") + texts_at(arguments.get("updates"), "replacement")
    return documents or [call]


def _canvas_steps(canvas: Json, author: str | None, recipient: str, call: str) -> Iterator[CanvasStep]:
    for document in as_objects(canvas.get("user_created_textdocs")):
        yield CanvasStep("create", as_text(document.get("textdoc_id")), as_text(document.get("content")) or "")
    if recipient == "canmore.create_textdoc":
        yield CanvasStep("create", text=call)
    elif recipient == "canmore.update_textdoc":
        arguments = _arguments(call)
        if arguments:  # a call that broke off changed nothing
            yield _update(arguments)
    elif canvas and author == "tool":
        yield CanvasStep("receipt", as_text(canvas.get("textdoc_id")))


def _update(arguments: Json) -> CanvasStep:
    """Return what a list of updates did. The export has the resulting text only if the last one replaces it all."""
    canvas_id = as_text(arguments.get("textdoc_id"))
    updates = as_objects(arguments.get("updates"))
    last = updates[-1] if updates else {}
    if re.fullmatch(_MATCHES_EVERYTHING, str(last.get("pattern"))):
        return CanvasStep("rewrite", canvas_id, as_text(last.get("replacement")) or "")
    return CanvasStep("edit", canvas_id)
