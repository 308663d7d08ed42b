"""HTML: the visible text of a saved page, the chat in a shared page's script, and an export's chat.html."""

import html
import json
import re
from collections.abc import Iterator
from itertools import chain

from cbg_paste.encoding import as_utf8, declared_encoding, to_bytes, to_text
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import REPEATS, Opened, Read
from cbg_paste.sources.completeness import sights
from cbg_paste.sources.pages.gaps import require_whole
from cbg_paste.sources.pages.visible_text import Page, parse_page

_CHARSET = rb"""(?i)<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?(?!utf-?(?:16|32))([\w-]+)"""
_STREAMED = rb'streamController\.enqueue\(("(?:[^"\\]++|\\.)*+")'


def read(it: Opened) -> Read:
    if (start := _start_of_json_data(it.head)) is not None:
        from cbg_paste.sources.exports import reading as exports
        from cbg_paste.sources.exports import records

        if it.file.is_beside_an_export and it.name == "chat.html":
            yield Source(it.file.path, skipped=REPEATS)
            return
        if it.name.startswith("chat") or re.search(exports.TURNS_KEY, it.head):
            chunks = it.utf8()
            chats = records.Records(chain([next(chunks)[start:]], chunks), only_one_list=True)
            yield from exports.read_export(it, chats, unescaped=_without_entities)
            return
    charset = re.search(_CHARSET, it.head)
    data = it.joined(as_utf8(it.chunks, it.encoding or declared_encoding(charset and charset[1].decode())))
    page, path = parse_page(data), it.file.path
    yield from messages_of(page, path)
    yield from _streamed(path, data, [passage.text for passage in page.passages])
    require_whole(page, data)
    yield Source(path, "html")


def messages_of(page: Page, path: str) -> Iterator[Message]:
    """Yield a page's turns. If it does not say who speaks, its text is one transcript."""
    passages = [passage for passage in page.passages if passage.text]
    roles = {passage.place.role for passage in passages if passage.place.aside is None}
    if not any(roles):
        yield Message("\n".join(one.text for one in passages if one.place.aside is None), Origin(path, path))
        passages = [passage for passage in passages if passage.place.aside]
    elif roles >= {"user", "assistant"}:  # so the rest is the page's menus, and not a side whose markup has changed
        passages = [passage for passage in passages if passage.place.role or has_marker(passage.text)]

    spoken = (passage for passage in passages if not passage.text.isspace())
    for number, passage in enumerate(spoken, 1):
        role, aside, _ = passage.place
        origin = Origin(path, path, message=number, role=role, aside=aside, place=f"message {number}")
        if aside == "abandoned":
            origin = origin._replace(thread=f"{path}#hidden", place="another chat, which the page keeps hidden")
        yield Message(passage.text, origin)


def _streamed(path: str, page: bytes, visible: list[str]) -> Iterator[Message]:
    """A shared page has its chat in a script, as JSON strings in no known order. What was drawn is not repeated."""
    if b"streamController" in page and (scripts := re.findall(_STREAMED, page)):
        from cbg_paste.sources.exports.unknown_json import Stranger, decoded

        drawn = sights("\n".join(visible).encode(errors="replace"))
        stranger = Stranger(Origin(path, f"{path}#script", doubt="unknown-layout", place="the page's script"))
        for script in scripts:
            for message in stranger.messages(to_bytes(decoded(script[1:-1]))):
                if not drawn or sights(to_bytes(message.text)) - drawn:
                    yield message


def _start_of_json_data(head: bytes) -> int | None:
    """Where chat.html's list of conversations starts."""
    found = re.search(rb"\bjsonData\s*=\s*(?=\[)", head)
    is_in_a_script = found and head.rfind(b"<script", 0, found.start()) > head.rfind(b"</script", 0, found.start())
    return found.end() if found and is_in_a_script else None


def _without_entities(record: memoryview) -> memoryview:
    """In some years chat.html escapes its strings as HTML. Then no string has a quote but as an entity."""
    if not re.search(rb"&(?:quot|#34|#x22);", record) or re.search(rb'(?<!\\)(?:\\\\)*\\"', record):
        return record
    return memoryview(
        re.sub(rb"&#?\w{1,30};", lambda entity: json.dumps(html.unescape(to_text(entity[0])))[1:-1].encode(), record)
    )
