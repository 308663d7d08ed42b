"""Reads JSON records: conversations of a known layout, and anything else through the general search."""

import json
import re
from collections.abc import Callable, Iterator

import msgspec

from cbg_paste.encoding import to_text
from cbg_paste.extract.markers import markers
from cbg_paste.model import Json, Message, Origin, Source
from cbg_paste.sources import chatgpt, claude
from cbg_paste.sources.base import Attachments, Item, Unreadable
from cbg_paste.sources.records import BrokenJson, Records
from cbg_paste.sources.turns import Chat, in_reading_order

# For each format: the key that holds the turns, its type, and the reader.
_LAYOUTS: dict[str, tuple[str, type, Callable[[Json], Chat]]] = {
    "chatgpt": ("mapping", dict, chatgpt.chat),
    "claude": ("chat_messages", list, claude.chat),
}
_NOT_RECOGNISED = "its layout was not recognised, so every string and object in it was searched"
_DECODER = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 1000 else 0)


def read_export(
    path: str, records: Records, attachments: Attachments, prepare: Callable[[memoryview], memoryview] | None = None
) -> Iterator[Item]:
    """Only records that show a marker, or name an attachment that does, are decoded."""
    names_an_attachment = re.compile("|".join(attachments).encode()).search if attachments else None
    layout, conversations, has_strangers, error = None, 0, False, None
    try:
        for number, record in enumerate(records):
            marked = len(markers(record))
            is_wanted = marked or (names_an_attachment and names_an_attachment(record))
            if layout and not is_wanted:
                conversations += 1
                continue
            record = prepare(record) if prepare else record
            if known := _conversation(record):
                layout, conversations = known[0], conversations + 1
                yield from _messages(known[1], Origin(path, f"{path}#{number}"), marked, attachments)
            else:
                has_strangers = True
                if marked:
                    yield _stranger(path, record, records.line())
    except BrokenJson as broken:
        error = str(broken)
        yield _stranger(path, prepare(broken.rest) if prepare else broken.rest, 1)
    except Unreadable as failure:
        error = str(failure)
    note = _NOT_RECOGNISED if has_strangers else None
    yield Source(path, layout or "json", error, note=note, conversations=conversations)


def _stranger(path: str, record: memoryview, line: int) -> Message:
    return Message(to_text(record), Origin(path, path, line=line, doubt="unknown-layout"), is_json=True)


def _conversation(record: memoryview) -> tuple[str, Chat] | None:
    try:  # a large record of another layout is not worth decoding
        keys = msgspec.json.decode(record, type=dict[str, msgspec.Raw])
        if not any(key in keys for key, _, _ in _LAYOUTS.values()):
            return None
    except msgspec.ValidationError:
        return None
    except (ValueError, RecursionError):
        pass
    value = _DECODER.decode(to_text(record))
    for layout, (key, kind, reader) in _LAYOUTS.items():
        if isinstance(value, dict) and isinstance(value.get(key), kind):
            return layout, reader(value)
    return None


def _messages(chat: Chat, origin: Origin, marked: int, attachments: Attachments) -> Iterator[Message]:
    """Markers that the known fields do not account for are looked for in every other field."""
    counts = {id(text): len(markers(text.text)) for turn in chat.turns.values() for text in turn.texts}
    has_strays = sum(counts.values()) != marked
    origin = origin._replace(conversation=chat.conversation)
    number = 0
    for turn, aside, is_unlinked in in_reading_order(chat):
        number += bool(turn.texts or turn.attachments)
        texts = [text for text in turn.texts if counts[id(text)]]
        attached = [message for file in turn.attachments for message in attachments.get(file, ())]
        if not (texts or attached or has_strays):
            continue
        doubt = "unknown-layout" if is_unlinked else None
        here = origin._replace(message=number or 1, role=turn.role, time=turn.time, aside=aside, doubt=doubt)  # type: ignore[arg-type]
        for message in attached:
            yield message._replace(origin=here._replace(path=message.origin.path))
        for text in texts:
            place = here._replace(role=text.role, aside=aside or ("reasoning" if text.is_reasoning else None))
            yield Message(text.text, place, is_json=text.is_json, spare=text.spare)
        if has_strays:
            is_reasoning = turn.texts and all(text.is_reasoning for text in turn.texts)
            yield from _strays(turn.raw, here._replace(aside=aside or ("reasoning" if is_reasoning else None)))
    if has_strays:
        yield from _strays(chat.rest, origin)


def _strays(value: object, origin: Origin) -> Iterator[Message]:
    if markers(text := json.dumps(value)):
        yield Message(text, origin._replace(doubt="unknown-layout"), is_json=True, spare=True)
