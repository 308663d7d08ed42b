"""Reads JSON records: conversations of a known layout, and anything else through the general search."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from cbg_paste.encoding import to_text
from cbg_paste.extract.markers import markers
from cbg_paste.model import Json, Message, Origin, Source
from cbg_paste.sources import chatgpt, claude
from cbg_paste.sources.base import Attachments, Item, Unreadable
from cbg_paste.sources.lazy_json import Raw, load, parts
from cbg_paste.sources.pages import without_entities
from cbg_paste.sources.records import BrokenJson, Records
from cbg_paste.sources.turns import Chat, in_reading_order
from cbg_paste.wording import count

# For each format: the key that holds the turns, its type, and the reader.
_LAYOUTS: dict[str, tuple[str, type, Callable[[Json, Any], Chat]]] = {
    "chatgpt": ("mapping", dict, chatgpt.chat),
    "claude": ("chat_messages", list, claude.chat),
}
_NOT_RECOGNISED = "its layout was not recognised, so every string and object in it was searched"
_HAS_ATTACHMENTS = re.compile(rb'"attachments": ?\[\s*\{').search


def read_export(path: str, chunks: Iterator[bytes], attachments: Attachments, is_in_a_page: bool) -> Iterator[Item]:
    """Only the turns that show a marker, or name an attachment that does, are decoded."""
    marked = [file for file, messages in attachments.items() if messages]
    names_an_attachment = re.compile("|".join(marked).encode()).search

    def is_wanted(raw: Raw) -> bool:
        return bool(markers(raw) or (marked and names_an_attachment(raw)))

    records = Records(chunks, only_one_list=is_in_a_page)
    layout, conversations, has_strangers, error = None, 0, False, None
    absent: set[str] = set()
    try:
        for number, record in enumerate(records):
            if not (wanted := is_wanted(record)) and layout:
                conversations += 1
                continue
            record = without_entities(record) if is_in_a_page else record
            if known := _conversation(record):
                (layout, chat), conversations = known, conversations + 1
                turns = {key: None for key, turn in chat.turns.items() if is_wanted(turn)}
                if wanted and _HAS_ATTACHMENTS(record):
                    sent = (chat.read_turn(turn).attachments for turn in chat.turns.values() if _HAS_ATTACHMENTS(turn))
                    absent.update(file for files in sent for file in files if file not in attachments)
                yield from _messages(chat, turns, Origin(path, f"{path}#{number}"), attachments)
            else:
                has_strangers = True
                if wanted:
                    yield _stranger(path, record, *records.position())
    except BrokenJson as broken:
        error = str(broken)
        yield _stranger(path, without_entities(broken.rest) if is_in_a_page else broken.rest)
    except RecursionError:
        error = "a conversation is nested too deeply to read"
    except Unreadable as failure:
        error = str(failure)
    notes = [_NOT_RECOGNISED] if has_strangers else []
    if absent:
        notes.append(f"the input lacks {count(len(absent), 'attached file')} of chats that may hold blocks")
    note = "; ".join(notes) or None
    yield Source(path, layout or "json", error, note=note, conversations=conversations)


def _stranger(path: str, record: memoryview, line: int = 1, column: int = 1) -> Message:
    origin = Origin(path, path, line=line, column=column, doubt="unknown-layout")
    return Message(to_text(record), origin, is_json=True)


def _conversation(record: memoryview) -> tuple[str, Chat] | None:
    fields = parts(record)
    for layout, (key, kind, reader) in _LAYOUTS.items():
        if isinstance(fields, dict) and key in fields and isinstance(turns := parts(fields[key]), kind):
            return layout, reader({name: load(field) for name, field in fields.items() if name != key}, turns)
    return None


def _messages(chat: Chat, wanted: Collection[str], origin: Origin, attachments: Attachments) -> Iterator[Message]:
    origin = origin._replace(conversation=chat.conversation)
    for key, number, aside, is_linked in in_reading_order(chat, wanted):
        turn = chat.read_turn(chat.turns[key])
        here = origin._replace(message=number or 1, role=turn.role, time=turn.time, aside=aside)
        here = here if is_linked else here._replace(doubt="unknown-layout")
        for file in turn.attachments:
            for message in attachments.get(file, ()):
                yield message._replace(origin=here._replace(path=message.origin.path))
        for text in turn.texts:
            place = here._replace(role=text.role, aside=aside or ("reasoning" if text.is_reasoning else None))
            yield Message(text.text, place, is_json=text.is_json, spare=text.spare)
        is_reasoning = turn.texts and all(text.is_reasoning for text in turn.texts)
        yield from _strays(turn.rest, here._replace(aside=aside or ("reasoning" if is_reasoning else None)))
    yield from _strays(chat.rest, origin)


def _strays(value: object, origin: Origin) -> Iterator[Message]:
    """The net under a known layout: fields that we do not know are searched as any JSON is."""
    if markers(text := json.dumps(value)):
        yield Message(text, origin._replace(doubt="unknown-layout"), is_json=True, spare=True)
