"""Reads plain text. CSV starts as any text may, so it is told apart only here, when all of the file is in hand."""

import re

from cbg_paste.encoding import to_text
from cbg_paste.markers import has_marker
from cbg_paste.material import has_a_block_in_a_cell, has_a_block_in_a_string, has_a_block_in_the_open
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import FIRST_CHUNK, File, OpenFile, ReaderOutput, Unreadable
from cbg_paste.sources.exports.contents import holds_conversations

_EMPTY = "it is empty, so if it should hold a chat, save that again"


def read(opened: OpenFile) -> ReaderOutput:
    data = opened.read(opened.encoding)
    if _is_a_table(opened.name, data):
        from cbg_paste.sources.exports.tables import read_table

        return read_table(opened.path, data)
    return read_plain(opened.file, data)


def _is_a_table(name: str, data: bytes) -> bool:
    """Return whether it is CSV, which doubles every quote of a block. A chat that only shows some CSV is not."""
    may_be_one = name.endswith((".csv", ".tsv")) or has_a_block_in_a_cell(data)
    return may_be_one and not has_a_block_in_the_open(data)


def read_plain(file: File, data: bytes) -> ReaderOutput:
    """Yield all of a file as one message, and then check that it does not show itself to be damaged."""
    is_empty = not data or data.isspace()
    is_an_export = holds_conversations(file.name)
    if is_empty and (is_an_export or "session_state" in file.name):
        raise Unreadable("damaged", "it is empty; download or export it again")
    if is_an_export and not has_marker(data):
        raise Unreadable("damaged", "it is not JSON; download or export it again")

    yield Message(to_text(data), Origin(file.path, file.path), is_alone=True)

    if _has_a_marker_in_utf16(data):
        raise Unreadable("not-read-whole", "a part of it is UTF-16, and holds a block; copy that part into a new file")
    if _is_an_export_under_other_text(data):
        raise Unreadable("not-read-whole", "it is an export with other text around it; give the export's own file")
    if _ends_inside_a_json_line(data):
        raise Unreadable("damaged", "its last line is cut short; save or download it again")
    is_inside_another = file.depth > 0 or file.is_incidental
    yield Source(file.path, "text", note=_EMPTY if is_empty and not is_inside_another else None)


def _has_a_marker_in_utf16(data: bytes) -> bool:
    """Return whether the letters that are followed by a NUL spell a marker, as after PowerShell's `>>`."""
    if b"\0" not in data:
        return False
    return has_marker(b"".join(re.findall(rb"([^\0])\0", data)))


def _is_an_export_under_other_text(data: bytes) -> bool:
    """Return whether a comment or a code fence kept an export from being read as one, which hides all of its blocks."""
    head = data[:FIRST_CHUNK]
    if b'"mapping"' not in head and b'"chat_messages"' not in head:
        return False
    return has_a_block_in_a_string(data) and not has_a_block_in_the_open(data)


def _ends_inside_a_json_line(data: bytes) -> bool:
    """Return whether the text has a JSON object on each line, of which the last breaks off."""
    if not re.match(rb"\s*\{.*\}\s*\n\{", data):
        return False
    from cbg_paste.sources.exports.lazy_json import parts

    lines = [line for line in data.splitlines() if line.strip()]
    return all(line.lstrip().startswith(b"{") for line in lines) and parts(lines[-1]) is None
