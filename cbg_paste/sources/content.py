"""Tells what one file holds, by its first bytes, and reads it that way."""

import re
from collections.abc import Iterator
from itertools import chain

from cbg_paste.encoding import to_text
from cbg_paste.extract.find import find_in_text, with_plain_line_ends
from cbg_paste.extract.markers import markers
from cbg_paste.extract.search import HEAD, looks_like_json, starts_with_a_block
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import Attachments, File, Item, Unreadable, read_whole
from cbg_paste.sources.bundle import holds_conversations
from cbg_paste.store.layout import as_message

_TEXT_NAMES = (".txt", ".md", ".json", ".jsonl", ".ndjson", ".html", ".htm")
_HIDDEN = "only its visible text was read, but its scripts or hidden parts name recovery material too"
_TURNS_KEY = rb'"mapping"\s*:\s*\{|"chat_messages"\s*:\s*\['
_BLOCK_IN_A_STRING = r'(?i)\\"(?:CANON_STATE_DELTA|current_state|state_seq)\\"|RECOVERY MATERIAL\]\**\\[rn]'


def read_content(file: File, chunks: Iterator[bytes], attachments: Attachments) -> Iterator[Item]:
    """`chunks` are UTF-8."""
    head = next(chunks, b"")
    if _is_binary(file, head):
        yield _binary(file)
        return
    start = with_plain_line_ends(to_text(head[:HEAD]))
    if not head.strip() and (holds_conversations(file.name) or "session_state" in file.name):
        raise Unreadable("it is empty; download or export it again")
    if holds_conversations(file.name) and start.lstrip()[:1] not in "[{" and not markers(head):
        raise Unreadable("it is not JSON; download or export it again")
    if _is_html(file, start):
        yield from _page(file, head, chunks, attachments)
    elif _is_export(file, head, start):
        yield from _export(file, chain([head], chunks), attachments)
    elif looks_like_json(start) and (_is_json_lines(file, start) or not starts_with_a_block(start)):
        yield from _json_or_text(file, bytes(read_whole(chain([head], chunks), file.size)))
    else:
        yield from _text(file, to_text(read_whole(chain([head], chunks), file.size)))


def _is_binary(file: File, head: bytes) -> bool:
    """A stray NUL does not make a text file binary."""
    zeros = head.count(0, 0, 4096)
    if zeros > min(len(head), 4096) // 10:
        return True
    return zeros > 0 and not file.name.endswith(_TEXT_NAMES) and not markers(head)


def _binary(file: File) -> Source:
    if file.is_named or (file.name.endswith(_TEXT_NAMES) and not file.name.startswith("._")):
        raise Unreadable("it is not text, or is UTF-16 with no byte-order mark: for that, add --encoding utf-16-le")
    return Source(file.path, "binary", skipped="not text")


def _is_html(file: File, start: str) -> bool:
    """Markdown may start with a tag too, and reading it as HTML would take the "<b>" out of a value."""
    if not start.lstrip().startswith("<"):
        return False
    if file.name.endswith((".html", ".htm", ".xhtml")):
        return True
    if re.match(r"(?i)\s*<(!doctype html|html)", start):
        return not (file.name.endswith((".txt", ".md")) and "\n```" in start)
    return bool(re.search(r'&quot;type&quot;|"type"</span>', start))


def _is_export(file: File, head: bytes, start: str) -> bool:
    if start.lstrip().startswith("{") and starts_with_a_block(start):
        return False
    if holds_conversations(file.name) and start.lstrip()[:1] in "[{":
        return True
    return looks_like_json(start) and bool(re.search(_TURNS_KEY, head))


def _is_json_lines(file: File, start: str) -> bool:
    return file.name.endswith((".jsonl", ".ndjson")) and "\n" in start.strip()


def _export(
    file: File, chunks: Iterator[bytes], attachments: Attachments, is_in_a_page: bool = False
) -> Iterator[Item]:
    from cbg_paste.sources.exports import read_export  # one paste should not wait for this import

    return read_export(file.path, chunks, attachments, is_in_a_page)


def _page(file: File, head: bytes, chunks: Iterator[bytes], attachments: Attachments) -> Iterator[Item]:
    from cbg_paste.sources import pages

    start = pages.start_of_json_data(head)
    if start is not None and (file.name.startswith("chat") or re.search(_TURNS_KEY, head)):
        yield from _export(file, chain([head[start:]], chunks), attachments, is_in_a_page=True)
    else:
        text, hidden = pages.visible_and_hidden_text(read_whole(chain([head], chunks), file.size))
        yield Message(text, Origin(file.path, file.path))
        yield Source(file.path, "html", note=_HIDDEN if markers(hidden) else None)


def _json_or_text(file: File, data: bytes) -> Iterator[Item]:
    """A chat may start with a brace too. It is broken JSON only if it reads as nothing else."""
    from cbg_paste.sources.records import BrokenJson, Records

    try:
        for _ in Records(iter([data])):
            pass
    except BrokenJson as broken:
        text = with_plain_line_ends(to_text(data))
        if _is_a_chat(file, text, broken.is_cut):
            yield from _text(file, text)
            return
    yield from _export(file, iter([data]), {})


def _is_a_chat(file: File, text: str, is_cut: bool) -> bool:
    if not re.search(_BLOCK_IN_A_STRING, text):
        return not is_cut or bool(find_in_text(text))
    return not is_cut and ".json" not in file.name and any(found.form == "object" for found in find_in_text(text))


def _text(file: File, text: str) -> Iterator[Item]:
    yield as_message(text, file.path)
    if "\0" in text and len(markers(text.replace("\0", ""))) > len(markers(text)):
        raise Unreadable("a part of it is UTF-16, and holds a block; save it all as UTF-8")
    yield Source(file.path, "text")
