"""Plain text, and how it is told from JSON. A block is JSON too, but a file that starts with one is a text."""

import re

from cbg_paste.encoding import to_text
from cbg_paste.markers import has_marker
from cbg_paste.material import has_a_block_in_a_cell, has_a_block_in_the_open, looks_like_json
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import File, Opened, Read, Unreadable
from cbg_paste.sources.exports.contents import holds_conversations

_EMPTY = "it is empty, so if it should hold a chat, save that again"


def is_json(it: Opened) -> bool:
    start = it.head.strip()
    is_named_so = holds_conversations(it.name) or (is_json_lines(it.file) and b"\n" in start)
    return looks_like_json(start) or (is_named_so and start.startswith((b"[", b"{")))


def is_json_lines(file: File) -> bool:
    return file.name.endswith((".jsonl", ".ndjson"))


def read(it: Opened) -> Read:
    data = it.joined(it.utf8())
    if _is_a_table(it, data):
        from cbg_paste.sources.exports.tables import read_table

        return read_table(it.file, data)
    return read_plain(it.file, data)


def _is_a_table(it: Opened, data: bytes) -> bool:
    """CSV doubles every quote of a block. A chat that only shows some CSV has blocks of its own."""
    may_be_one = it.name.endswith((".csv", ".tsv")) or has_a_block_in_a_cell(data)
    return may_be_one and not has_a_block_in_the_open(data)


def read_plain(file: File, data: bytes) -> Read:
    is_empty = not data or data.isspace()
    if is_empty and (holds_conversations(file.name) or "session_state" in file.name):
        raise Unreadable("damaged", "it is empty; download or export it again")
    if holds_conversations(file.name) and not has_marker(data):
        raise Unreadable("damaged", "it is not JSON; download or export it again")
    yield Message(to_text(data), Origin(file.path, file.path), is_alone=True)
    if b"\0" in data and has_marker(b"".join(re.findall(rb"([^\0])\0", data))):
        raise Unreadable("not-read-whole", "a part of it is UTF-16, and holds a block; copy that part into a new file")
    if _ends_inside_a_json_line(data):
        raise Unreadable("damaged", "its last line is cut short; save or download it again")
    yield Source(file.path, "text", note=_EMPTY if is_empty and not (file.depth or file.is_incidental) else None)


def _ends_inside_a_json_line(data: bytes) -> bool:
    """Return whether the text has a JSON object on each line, of which the last breaks off."""
    if not re.match(rb"\s*\{.*\}\s*\n\{", data):
        return False
    from cbg_paste.sources.exports.lazy_json import parts

    lines = [line for line in data.splitlines() if line.strip()]
    return all(line.lstrip().startswith(b"{") for line in lines) and parts(lines[-1]) is None
