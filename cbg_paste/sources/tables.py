"""CSV: a chat, if its columns name a role and a text. Otherwise each cell is searched."""

import csv
import io
import json
import re

from cbg_paste import limits
from cbg_paste.encoding import to_text
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources import turn_lists
from cbg_paste.sources.base import File, Read, damage_reported
from cbg_paste.sources.strangers import unwrapped

_HEADER_WITHIN = 10  # rows: a title may stand above it


def read_table(file: File, data: bytes) -> Read:
    text, path = to_text(data), file.path
    quoted = re.search(r'([,;\t])"', text) or re.search(r"([,;\t])", text)  # what stands before a quoted cell
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_BYTES))
    header: list[str] = []
    turns: dict[int, bytes] = {}
    with damage_reported("table"):
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=quoted[1] if quoted else ",")
        for number, row in enumerate(rows, 1):
            if not header and number <= _HEADER_WITHIN and _is_a_header(row):
                header = row
            elif header and len(row) <= len(header):
                turns[number] = json.dumps(dict(zip(header, row, strict=False))).encode()
            else:
                origin = Origin(path, path, doubt="unknown-layout", place=f"row {number}")
                yield from (inner for cell in row if has_marker(cell) for inner in unwrapped(Message(cell, origin)))
        yield from turn_lists.messages(path, turns, "row")
    yield Source(path, "csv")


def _is_a_header(row: list[str]) -> bool:
    names = set(map(turn_lists.plain, row))
    return not names.isdisjoint(turn_lists.ROLE_KEYS) and not names.isdisjoint(turn_lists.TEXT_KEYS)
