"""Reads JSON records: conversations of a known layout, and anything else as a stranger."""

import re
from collections.abc import Callable
from typing import Any

from cbg_paste.markers import Haystack, has_marker, marker_words
from cbg_paste.material import FIRST_MEMBER, has_a_block_in_a_string, has_a_block_in_the_open, may_be_a_block
from cbg_paste.model import Json, Origin, Source
from cbg_paste.sources.base import Opened, Read, Unreadable, damage_reported
from cbg_paste.sources.exports import chatgpt, claude, turn_lists
from cbg_paste.sources.exports.attachments import Attachments
from cbg_paste.sources.exports.chats import Chat
from cbg_paste.sources.exports.contents import holds_conversations
from cbg_paste.sources.exports.fields import as_object
from cbg_paste.sources.exports.lazy_json import Raw, load, parts
from cbg_paste.sources.exports.messages import messages_of, strays
from cbg_paste.sources.exports.records import BrokenJson, Records
from cbg_paste.sources.exports.unknown_json import Stranger
from cbg_paste.sources.text import is_json_lines, read_plain
from cbg_paste.wording import count

TURNS_KEY = rb'"mapping"\s*:\s*\{|"chat_messages"\s*:\s*\['

# For each layout: its name, the key that holds the turns, that key's type, and the reader.
_LAYOUTS: tuple[tuple[str, str, type, Callable[[Json, Any], Chat | None]], ...] = (
    ("chatgpt", "mapping", dict, chatgpt.chat),
    ("claude", "chat_messages", list, claude.chat),
    ("open-webui", "history", dict, turn_lists.open_webui_chat),
    *(
        ("turns", key, list, turn_lists.chat)
        for key in ("messages", "turns", "conversation", "conversations", "history")
    ),
)
_STARTS_A_LIST = rb"\s*(?:\[|\{(?s:.*?)\[\s*\{\s*%s)" % FIRST_MEMBER  # of blocks, or of anything
_NOT_RECOGNISED = "its layout was not recognised, so every string and object in it was searched"
_HAS_ATTACHMENTS = re.compile(rb'"attachments":\s*\[\s*\{').search


def read(it: Opened) -> Read:
    """An export is streamed. Other JSON is read whole, since it may turn out to be a chat that starts with a brace."""
    if holds_conversations(it.name) or _starts_with_turns(it.head):
        return read_export(it, Records(it.utf8()))
    data = it.joined(it.utf8())
    if _is_a_text(it, data):
        return _read_as_a_text(it, data)
    return read_export(it, Records(iter([data])), whole=data)


def _read_as_a_text(it: Opened, data: bytes) -> Read:
    """Read it for the blocks that stand in it openly. If it is a list that breaks off, others may have followed."""
    yield from read_plain(it.file, data)
    try:
        for _ in Records(iter([data])):
            pass
    except BrokenJson as broken:
        if broken.is_cut and re.match(_STARTS_A_LIST, data):
            raise


def _starts_with_turns(head: bytes) -> bool:
    turns = re.search(TURNS_KEY, head)
    return bool(turns and not has_a_block_in_the_open(head[: turns.start()]))


def _is_a_text(it: Opened, data: bytes) -> bool:
    try:
        for number, record in enumerate(Records(iter([data]))):
            if number == 0 and data.lstrip().startswith(b"{") and not is_json_lines(it.file):
                if isinstance(fields := parts(record), dict) and may_be_a_block(fields):
                    return True
    except BrokenJson as broken:
        if not has_a_block_in_a_string(data):
            return not broken.is_cut or has_marker(data)
        return not broken.is_cut and ".json" not in it.name and has_a_block_in_the_open(data)
    return False


def read_export(
    it: Opened, records: Records, whole: bytes = b"", unescaped: Callable[[memoryview], memoryview] | None = None
) -> Read:
    """Only the conversations that show a marker, or have a file that matters, are taken apart."""
    path, attachments = it.file.path, it.attachments

    stranger = Stranger(Origin(path, path, doubt="unknown-layout"), whole)
    source, layout, conversations, has_strangers = Source(path), None, 0, False
    absent: set[str] = set()
    loose_turns: list[Raw] = []
    try:
        for number, record in enumerate(records):
            if not (is_wanted := _wanted_in(record, attachments)) and layout:
                conversations += 1
                continue
            if unescaped:
                is_wanted = _wanted_in(record := unescaped(record), attachments)
            fields = as_object(parts(record))
            if known := _conversation(fields):
                (layout, chat, rest), conversations = known, conversations + 1
                if not is_wanted:
                    continue
                if Haystack(record).find(b'"attachments"') >= 0:
                    sent = (chat.read_turn(turn).attachments for turn in chat.turns.values() if _HAS_ATTACHMENTS(turn))
                    absent.update(file for files in sent for file in files if file not in attachments)
                origin = Origin(path, f"{path}#{number}", conversation=chat.conversation)
                yield from messages_of(chat, origin, attachments, is_wanted)
                yield from (message for field in filter(is_wanted, rest) for message in strays(field, origin))
                yield from attachments.left_in(origin)
            elif turn_lists.is_a_turn(fields):
                loose_turns.append(record)
            elif it.file.is_beside_an_export and "docs" in fields:
                yield from claude.project_files(it.file, load(record))
            else:
                has_strangers = True
                yield from stranger.messages(record, (number,) if records.start else ())
    except RecursionError:
        source = Unreadable("past-limit", "a conversation is nested too deeply; copy its text instead").of(path)
    except Unreadable as error:
        source = error.of(path)
        if isinstance(error, BrokenJson):
            yield from stranger.messages(unescaped(error.rest) if unescaped else error.rest)
    with damage_reported("list of turns"):
        yield from turn_lists.messages(path, dict(enumerate(loose_turns, 1)), "message")
    notes = [_NOT_RECOGNISED] if has_strangers else []
    if absent:
        notes.append(f"the input lacks {count(len(absent), 'attached file')} of chats that may hold blocks")
    yield source._replace(format=layout or "json", note="; ".join(notes) or None, conversations=conversations)


def _conversation(fields: dict[str, Raw]) -> tuple[str, Chat, list[Raw]] | None:
    """Its layout, its turns, and its other fields."""
    if "chat" in fields and "history" in (inner := as_object(parts(fields["chat"]))):  # as Open WebUI wraps it
        fields = {**inner, **{key: field for key, field in fields.items() if key != "chat"}}
    for layout, key, kind, reader in _LAYOUTS:
        if key in fields and isinstance(turns := parts(fields[key]), kind):
            again = "messages" if layout == "open-webui" else None  # its live branch once more
            rest = {name: field for name, field in fields.items() if name not in (key, again)}
            if chat := reader({name: load(field) for name, field in rest.items()}, turns):
                return layout, chat, list(rest.values())
    return None


def _wanted_in(record: memoryview, attachments: Attachments) -> Callable[[Raw], bool] | None:
    """A test for the record's turns that looks only for what the record shows. None if it shows nothing."""
    words = list(marker_words(record))
    if attachments.matter_to(record):
        return lambda turn: has_marker(memoryview(turn), words) or bool(_HAS_ATTACHMENTS(turn))
    return (lambda turn: has_marker(memoryview(turn), words)) if words else None
