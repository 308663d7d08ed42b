"""Reads a file of HTML: the visible text of a saved page, the chat in a shared page's script, or an export's page."""

import html
import json
import re
from collections.abc import Iterator
from itertools import chain

from cbg_paste.encoding import declared_encoding, to_bytes, to_text
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import REPEATS_THE_EXPORT, OpenFile, ReaderOutput
from cbg_paste.sources.completeness import state_signatures
from cbg_paste.sources.pages.gaps import require_whole
from cbg_paste.sources.pages.visible_text import Page, parse_page

# A label that can be read as ASCII cannot be right in naming UTF-16 or UTF-32.
_CHARSET = rb"""(?i)<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?(?!utf-?(?:16|32))([\w-]+)"""
_STREAMED_STRING = rb'streamController\.enqueue\("((?:[^"\\]++|\\.)*+)"'
_QUOTE_AS_AN_ENTITY = rb"&(?:quot|#34|#x22);"
_QUOTE_AS_AN_ESCAPE = rb'(?<!\\)(?:\\\\)*\\"'


def read(opened: OpenFile) -> ReaderOutput:
    start = _start_of_json_data(opened.head)
    if start is None:
        return _read_page(opened)
    if opened.file.is_beside_an_export and opened.name == "chat.html":
        return iter([Source(opened.path, skipped=REPEATS_THE_EXPORT)])

    from cbg_paste.sources.exports.reading import TURNS_KEY, ExportReader
    from cbg_paste.sources.exports.records import Records

    if not opened.name.startswith("chat") and not re.search(TURNS_KEY, opened.head):
        return _read_page(opened)
    chunks = opened.utf8_chunks()
    records = Records(chain([next(chunks)[start:]], chunks), only_one_list=True)
    return ExportReader(opened, unescape=_without_entities).read(records)


# A saved page


def _read_page(opened: OpenFile) -> ReaderOutput:
    data = opened.read(opened.encoding or _own_encoding(opened.head))
    page = parse_page(data)
    yield from messages_of(page, opened.path)
    yield from _messages_in_scripts(data, page, opened.path)
    require_whole(page, data)
    yield Source(opened.path, "html")


def _own_encoding(head: bytes) -> str | None:
    charset = re.search(_CHARSET, head)
    return declared_encoding(charset[1].decode()) if charset else None


def messages_of(page: Page, path: str) -> Iterator[Message]:
    """Yield a page's turns. If it does not say who speaks, its text is one transcript."""
    passages = [passage for passage in page.passages if passage.text]
    live = [passage for passage in passages if not passage.place.aside]
    roles = {passage.place.role for passage in live}
    if not any(roles):
        yield Message("\n".join(passage.text for passage in live), Origin(path, path))
        passages = [passage for passage in passages if passage.place.aside]
    elif roles >= {"user", "assistant"}:
        # Both sides are marked. So what has no role is the page's menus, and not a side whose markup has changed.
        passages = [passage for passage in passages if passage.place.role or has_marker(passage.text)]

    spoken = (passage for passage in passages if not passage.text.isspace())
    for number, passage in enumerate(spoken, 1):
        role, aside, _ = passage.place
        origin = Origin(path, path, message=number, role=role, aside=aside, place=f"message {number}")
        if aside == "abandoned":
            origin = origin._replace(thread=f"{path}#hidden", place="another chat, which the page keeps hidden")
        yield Message(passage.text, origin)


def _messages_in_scripts(data: bytes, page: Page, path: str) -> Iterator[Message]:
    """Yield what a shared page has in its scripts and does not show. That is JSON, with its turns in no known order."""
    if b"streamController" not in data:
        return
    from cbg_paste.sources.exports.unknown_json import JsonSearch, decoded

    shown = state_signatures(to_bytes("\n".join(passage.text for passage in page.passages)))
    search = JsonSearch(Origin(path, f"{path}#script", doubt="unknown-layout", place="the page's script"))
    for string in re.findall(_STREAMED_STRING, data):
        for message in search.messages(to_bytes(decoded(string))):
            if not shown or state_signatures(to_bytes(message.text)) - shown:
                yield message


# An export's chat.html, which has all of its chats in a script, as `var jsonData = [...]`


def _start_of_json_data(head: bytes) -> int | None:
    """Return the offset of the list of chats, or None if no script has one."""
    found = re.search(rb"\bjsonData\s*=\s*(?=\[)", head)
    if not found:
        return None
    before = head[: found.start()]
    is_in_a_script = before.rfind(b"<script") > before.rfind(b"</script")
    return found.end() if is_in_a_script else None


def _without_entities(record: memoryview) -> memoryview:
    """Return a chat as plain JSON. In some years its strings are escaped as HTML, and then all quotes are entities."""
    if not re.search(_QUOTE_AS_AN_ENTITY, record) or re.search(_QUOTE_AS_AN_ESCAPE, record):
        return record
    return memoryview(re.sub(rb"&#?\w{1,30};", _as_in_json, record))


def _as_in_json(entity: re.Match[bytes]) -> bytes:
    character = html.unescape(to_text(entity[0]))
    return json.dumps(character)[1:-1].encode()
