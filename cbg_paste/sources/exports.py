"""Reads JSON records: conversations of a known layout, and anything else as a stranger."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from cbg_paste.markers import has_marker, shows_a_state
from cbg_paste.model import Json, Message, Origin, Source
from cbg_paste.sources import chatgpt, claude
from cbg_paste.sources.base import Attachments, Item, Opened, Read, Unreadable
from cbg_paste.sources.bundle import holds_conversations
from cbg_paste.sources.lazy_json import Raw, load, parts
from cbg_paste.sources.records import BrokenJson, Records
from cbg_paste.sources.strangers import Stranger, is_a_block, unwrapped
from cbg_paste.sources.text import is_json_lines, read_plain
from cbg_paste.sources.turns import Chat, Turn, in_reading_order
from cbg_paste.wording import count

TURNS_KEY = rb'"mapping"\s*:\s*\{|"chat_messages"\s*:\s*\['

# For each format: the key that holds the turns, its type, and the reader.
_LAYOUTS: dict[str, tuple[str, type, Callable[[Json, Any], Chat]]] = {
    "chatgpt": ("mapping", dict, chatgpt.chat),
    "claude": ("chat_messages", list, claude.chat),
}
_NOT_RECOGNISED = "its layout was not recognised, so every string and object in it was searched"
_HAS_ATTACHMENTS = re.compile(rb'"attachments": ?\[\s*\{').search
_BLOCK_IN_A_STRING = rb'(?i)\\"(?:CANON_STATE_DELTA|current_state|state_seq)\\"|RECOVERY MATERIAL\]\**\\[rn]'
_BLOCK_IN_THE_OPEN = rb'(?i)(?:CANON\\?_STATE\\?_DELTA|current\\?_state|state\\?_seq)(?:"|\xe2\x80\x9d)'  # or curly


def read(it: Opened) -> Read:
    """An export is streamed. Other JSON is read whole, since it may turn out to be a chat that starts with a brace."""
    if holds_conversations(it.file.name) or re.search(TURNS_KEY, re.split(_BLOCK_IN_THE_OPEN, it.head)[0]):
        return read_export(it, Records(it.utf8()))
    data = it.whole(it.utf8())
    if _is_a_text(it, data):
        return read_plain(it.file, data)
    return read_export(it, Records(iter([data])), whole=data)


def _is_a_text(it: Opened, data: bytes) -> bool:
    try:
        for number, record in enumerate(Records(iter([data]))):
            if number == 0 and data.lstrip().startswith(b"{") and not is_json_lines(it.file):
                if isinstance(fields := parts(record), dict) and is_a_block(fields):
                    return True
    except BrokenJson as broken:
        if not re.search(_BLOCK_IN_A_STRING, data):
            return not broken.is_cut or has_marker(data)
        return not broken.is_cut and ".json" not in it.file.name and bool(re.search(_BLOCK_IN_THE_OPEN, data))
    return False


def read_export(
    it: Opened, records: Records, whole: bytes = b"", unescaped: Callable[[memoryview], memoryview] = memoryview
) -> Iterator[Item]:
    """Only the conversations that show a marker, or name an attachment that does, are taken apart."""
    path, attachments = it.file.path, it.attachments
    marked = [file for file, messages in attachments.items() if messages]
    names_an_attachment = re.compile("|".join(marked).encode()).search

    def is_wanted(raw: Raw) -> bool:
        return has_marker(memoryview(raw)) or bool(marked and names_an_attachment(raw))

    stranger = Stranger(Origin(path, path, doubt="unknown-layout"), whole)
    source, layout, conversations, has_strangers = Source(path), None, 0, False
    absent: set[str] = set()
    try:
        for number, record in enumerate(records):
            if not (wanted := is_wanted(record)) and layout:
                conversations += 1
                continue
            record = unescaped(record)
            if known := _conversation(record):
                (layout, chat, rest), conversations = known, conversations + 1
                if wanted and _HAS_ATTACHMENTS(record):
                    sent = (chat.read_turn(turn).attachments for turn in chat.turns.values() if _HAS_ATTACHMENTS(turn))
                    absent.update(file for files in sent for file in files if file not in attachments)
                origin = Origin(path, f"{path}#{number}", conversation=chat.conversation)
                yield from _messages(chat, is_wanted, origin, attachments)
                yield from (message for field in rest for message in _strays(field, origin))
            else:
                has_strangers = True
                yield from stranger.messages(record, (number,) if records.start else ())
    except RecursionError:
        source = Unreadable("past-limit", "a conversation is nested too deeply; copy its text instead").of(path)
    except Unreadable as error:
        source = error.of(path)
        yield from stranger.messages(unescaped(error.rest)) if isinstance(error, BrokenJson) else ()
    notes = [_NOT_RECOGNISED] if has_strangers else []
    if absent:
        notes.append(f"the input lacks {count(len(absent), 'attached file')} of chats that may hold blocks")
    yield source._replace(format=layout or "json", note="; ".join(notes) or None, conversations=conversations)


def _conversation(record: memoryview) -> tuple[str, Chat, list[Raw]] | None:
    fields = parts(record)
    for layout, (key, kind, reader) in _LAYOUTS.items():
        if isinstance(fields, dict) and key in fields and isinstance(turns := parts(fields[key]), kind):
            del fields[key]
            return layout, reader({name: load(field) for name, field in fields.items()}, turns), list(fields.values())
    return None


def _messages(
    chat: Chat, is_wanted: Callable[[Raw], bool], origin: Origin, attachments: Attachments
) -> Iterator[Message]:
    """The marked turns, and all that was said on the live branch since it first showed a state."""
    wanted = {key: None for key, turn in chat.turns.items() if is_wanted(turn)}
    has_shown_a_state = False
    for key, number, aside, is_linked in in_reading_order(chat, wanted):
        if key not in wanted and not has_shown_a_state:
            continue
        turn = chat.read_turn(raw := chat.turns[key])
        here = origin._replace(message=number or 1, role=turn.role, time=turn.time, aside=aside)
        here = here if is_linked else here._replace(doubt="unknown-layout")
        for message in _said(turn, here):
            if key in wanted or (message.origin.live and message.origin.role != "tool" and not message.spare):
                yield message
        for file in turn.attachments:
            for message in attachments.get(file, ()):
                yield message._replace(origin=here._replace(path=message.origin.path))
        if key in wanted:
            has_shown_a_state |= is_linked and (bool(turn.attachments) or shows_a_state(memoryview(raw)))
            if has_marker(json.dumps(turn.rest)):
                is_reasoning = turn.texts and all(text.is_reasoning for text in turn.texts)
                strays = _strays(raw, here._replace(aside=aside or ("reasoning" if is_reasoning else None)))
                yield from (stray for stray in strays if not any(stray.text in text.text for text in turn.texts))


def _said(turn: Turn, origin: Origin) -> Iterator[Message]:
    for text in turn.texts:
        here = origin._replace(role=text.role, aside=origin.aside or ("reasoning" if text.is_reasoning else None))
        yield from unwrapped(Message(text.text, here, spare=text.spare), may_be_cut=text.is_call)


def _strays(raw: Raw, origin: Origin) -> Iterator[Message]:
    """Fields that we do not know, in a layout that we do, are searched as any JSON is."""
    for message in Stranger(origin._replace(doubt="unknown-layout")).messages(raw):
        yield message._replace(spare=True)
