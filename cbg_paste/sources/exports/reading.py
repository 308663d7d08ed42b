"""Reads a file of JSON, record by record: as a chat if its layout is known, and otherwise as unknown JSON."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from cbg_paste.markers import Haystack, has_marker, words_of_a_chat
from cbg_paste.material import FIRST_MEMBER, has_a_block_in_a_string, has_a_block_in_the_open, may_be_a_block
from cbg_paste.model import Json, Origin, Source
from cbg_paste.sources.base import Item, OpenFile, ReaderOutput, Unreadable, damage_reported
from cbg_paste.sources.exports import chatgpt, claude, turn_lists
from cbg_paste.sources.exports.attachments import Attachments
from cbg_paste.sources.exports.chats import Chat
from cbg_paste.sources.exports.contents import holds_conversations, is_json_lines
from cbg_paste.sources.exports.lazy_json import Raw, load, members, parts
from cbg_paste.sources.exports.messages import TurnFilter, messages_of
from cbg_paste.sources.exports.records import BrokenJson, Records
from cbg_paste.sources.exports.unknown_json import JsonSearch, search_unknown_fields
from cbg_paste.sources.text import read_plain
from cbg_paste.wording import count

TURNS_KEY = rb'"mapping"\s*:\s*\{|"chat_messages"\s*:\s*\['  # as ChatGPT's and claude.ai's exports have it

_STARTS_A_LIST = rb"\s*(?:\[|\{(?s:.*?)\[\s*\{\s*%s)" % FIRST_MEMBER  # of anything, or of blocks inside an object
_UPLOADS = re.compile(rb'"attachments":\s*\[\s*\{')
_NOT_RECOGNISED = "its layout was not recognised, so every string and object in it was searched"

Unescape = Callable[[memoryview], memoryview]


class _Layout(NamedTuple):
    name: str
    key: str  # of the field that holds the turns
    container: type  # of that field
    chat: Callable[[Json, Any, Origin], Chat | None]
    repeated_in: str | None = None  # a field that holds the live turns once more


_LAYOUTS = (
    _Layout("chatgpt", "mapping", dict, chatgpt.chat),
    _Layout("claude", "chat_messages", list, claude.chat),
    _Layout("open-webui", "history", dict, turn_lists.open_webui_chat, repeated_in="messages"),
    _Layout("turns", "messages", list, turn_lists.chat),
    _Layout("turns", "turns", list, turn_lists.chat),
    _Layout("turns", "conversation", list, turn_lists.chat),
    _Layout("turns", "conversations", list, turn_lists.chat),
    _Layout("turns", "history", list, turn_lists.chat),
)


def read(opened: OpenFile) -> ReaderOutput:
    """Stream an export. Read any other JSON whole, since it may turn out to be a chat that starts with a brace."""
    if holds_conversations(opened.name) or _starts_with_turns(opened.head):
        return ExportReader(opened).read(Records(opened.utf8_chunks()))
    data = opened.read(opened.encoding)
    if _is_a_text(opened.name, data):
        return _read_as_a_text(opened, data)
    return ExportReader(opened, whole=data).read(Records(iter([data])))


def _starts_with_turns(head: bytes) -> bool:
    turns = re.search(TURNS_KEY, head)
    return turns is not None and not has_a_block_in_the_open(head[: turns.start()])


def _is_a_text(name: str, data: bytes) -> bool:
    """Return whether a file that starts as JSON is better read as plain text, with its blocks standing openly in it."""
    may_start_with_a_block = data.lstrip().startswith(b"{") and not is_json_lines(name)
    try:
        for number, record in enumerate(Records(iter([data]))):
            if number == 0 and may_start_with_a_block and may_be_a_block(members(record)):
                return True
    except BrokenJson as broken:
        if has_a_block_in_a_string(data):
            # As a text, those blocks would be lost. So it must be no JSON at all, such as a chat that quotes some.
            is_no_json = not broken.is_cut and ".json" not in name
            return is_no_json and has_a_block_in_the_open(data)
        return not broken.is_cut or has_marker(data)
    return False


def _read_as_a_text(opened: OpenFile, data: bytes) -> ReaderOutput:
    """Read it as plain text. But a list that breaks off is an error, as more blocks may have followed."""
    yield from read_plain(opened.file, data)
    try:
        for _ in Records(iter([data])):
            pass
    except BrokenJson as broken:
        if broken.is_cut and re.match(_STARTS_A_LIST, data):
            raise


class ExportReader:
    """Reads the records of one file, and gathers what its Source will say of them."""

    def __init__(self, opened: OpenFile, whole: bytes = b"", unescape: Unescape = lambda record: record) -> None:
        """`whole` is the file's text, if that is in hand. `unescape` is for records that lie inside a page."""
        self._unescape = unescape
        self._file = opened.file
        self._attachments = opened.attachments
        self._search = JsonSearch(Origin(opened.path, opened.path, doubt="unknown-layout"), whole)
        self._layout: str | None = None  # of the last chat
        self._chats = 0
        self._loose_turns: list[Raw] = []  # records that are turns themselves
        self._absent_uploads: set[str] = set()
        self._has_unknown_records = False

    def read(self, records: Records) -> Iterator[Item]:
        path = self._file.path
        source = Source(path)
        try:
            yield from self._read_records(records)
        except RecursionError:
            too_deep = Unreadable("past-limit", "a conversation is nested too deeply; copy its text instead")
            source = too_deep.as_source(path)
        except BrokenJson as error:
            source = error.as_source(path)
            yield from self._search.messages(self._unescape(error.rest))
        except Unreadable as error:
            source = error.as_source(path)
        with damage_reported("list of turns"):
            yield from turn_lists.read_loose_turns(path, dict(enumerate(self._loose_turns, 1)), "message")
        yield source._replace(format=self._layout or "json", note=self._note(), conversations=self._chats)

    def _read_records(self, records: Records) -> Iterator[Item]:
        for number, written in enumerate(records):
            is_wanted = _turn_filter(written, self._attachments)
            if self._layout and not is_wanted:
                self._chats += 1  # this is all that happens to nearly every chat
                continue
            record = self._unescape(written)
            if record is not written:
                is_wanted = _turn_filter(record, self._attachments)

            fields = members(record)
            recognised = _recognised(fields, Origin(self._file.path, f"{self._file.path}#{number}"))
            if recognised:
                self._layout, chat, other_fields = recognised
                self._chats += 1
                if is_wanted:
                    self._note_absent_uploads(chat, record)
                    yield from self._read_chat(chat, other_fields, is_wanted)
            elif turn_lists.is_a_turn(fields):
                self._loose_turns.append(record)
            elif self._file.is_beside_an_export and "docs" in fields:
                yield from claude.project_files(self._file.path, load(record))
            else:
                self._has_unknown_records = True
                yield from self._search.messages(record, path=(number,) if records.start else ())

    def _read_chat(self, chat: Chat, other_fields: list[Raw], is_wanted: TurnFilter) -> Iterator[Item]:
        yield from messages_of(chat, self._attachments, is_wanted)
        for field in filter(is_wanted, other_fields):
            yield from search_unknown_fields(field, chat.origin)
        yield from self._attachments.left_in(chat.origin)

    def _note_absent_uploads(self, chat: Chat, record: memoryview) -> None:
        if Haystack(record).find(b'"attachments"') < 0:
            return
        for key, raw in chat.turns.items():
            if _UPLOADS.search(raw):
                file_ids = [upload.file_id for upload in chat.turn(key).uploads]
                self._absent_uploads.update(file_id for file_id in file_ids if file_id not in self._attachments)

    def _note(self) -> str | None:
        notes = []
        if self._has_unknown_records:
            notes.append(_NOT_RECOGNISED)
        if self._absent_uploads:
            files = count(len(self._absent_uploads), "attached file")
            notes.append(f"the input lacks {files} of chats that may hold blocks")
        return "; ".join(notes) or None


def _recognised(fields: dict[str, Raw], origin: Origin) -> tuple[str, Chat, list[Raw]] | None:
    """Return the name of a record's layout, its chat and its other fields, or None if it is no chat that we know."""
    fields = _without_wrapper(fields)
    for layout in _LAYOUTS:
        turns = parts(fields[layout.key]) if layout.key in fields else None
        if not isinstance(turns, layout.container):
            continue
        others = {key: raw for key, raw in fields.items() if key not in (layout.key, layout.repeated_in)}
        chat = layout.chat({key: load(raw) for key, raw in others.items()}, turns, origin)
        if chat:
            return layout.name, chat, list(others.values())
    return None


def _without_wrapper(fields: dict[str, Raw]) -> dict[str, Raw]:
    """Return a record's fields, with those that Open WebUI keeps one level down, under "chat"."""
    inner = members(fields["chat"]) if "chat" in fields else {}
    if "history" not in inner:
        return fields
    return inner | {key: raw for key, raw in fields.items() if key != "chat"}


def _turn_filter(record: memoryview, attachments: Attachments) -> TurnFilter | None:
    """Return the test for a record's turns, which looks only for what the record shows, or None if it shows nothing."""
    words = words_of_a_chat(record)

    def has_a_word(turn: Raw) -> bool:
        return has_marker(memoryview(turn), words)

    def has_a_word_or_a_file(turn: Raw) -> bool:
        return has_a_word(turn) or bool(_UPLOADS.search(turn))

    if attachments.matter_to(record):
        return has_a_word_or_a_file
    return has_a_word if words else None
