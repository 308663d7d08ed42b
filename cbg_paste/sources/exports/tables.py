"""CSV: a chat, if its columns name a role and a text. Otherwise each cell is searched."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import chain

from cbg_paste import limits
from cbg_paste.encoding import to_text
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import File, Read, Unreadable, damage_reported
from cbg_paste.sources.exports import turn_lists
from cbg_paste.sources.exports.unknown_json import unwrapped

_HEADER_WITHIN = 10  # rows: a title may stand above it
_PAST_THE_END = "past the end"


def read_table(file: File, data: bytes) -> Read:
    text, path = to_text(data), file.path
    quoted = re.search(r'([,;\t])"', text) or re.search(r"([,;\t])", text)  # what stands before a quoted cell
    rows = _Rows(text, quoted[1] if quoted else ",")
    header: list[str] = []
    turns: dict[int, bytes] = {}
    with damage_reported("table"):
        for number, row in enumerate(rows, 1):
            if not header and number <= _HEADER_WITHIN and _is_a_header(row):
                header = row
            elif header and len(row) <= len(header):
                turns[number] = json.dumps(dict(zip(header, row, strict=False))).encode()
            else:
                origin = Origin(path, path, doubt="unknown-layout", place=f"row {number}")
                yield from (inner for cell in row if has_marker(cell) for inner in unwrapped(Message(cell, origin)))
        yield from turn_lists.messages(path, turns, "row")
    if rows.are_cut_short:
        raise Unreadable("damaged", "the table is cut short in its last row; save or download it again")
    yield Source(path, "csv")


class _Rows:
    """The rows of a table. Once they have been read, `are_cut_short` says whether the last one breaks off."""

    def __init__(self, text: str, delimiter: str) -> None:
        # One more line is added. It comes out as a row of its own, unless a quoted cell is still open.
        self._reader = csv.reader(chain(io.StringIO(text, newline=""), [_PAST_THE_END]), delimiter=delimiter)
        self._ends_its_line = text.endswith(("\n", "\r"))
        self.are_cut_short = False

    def __iter__(self) -> Iterator[list[str]]:
        widths = []
        row = self._next() or []
        while (following := self._next()) is not None:
            yield row
            widths.append(len(row))
            row = following
        if row != [_PAST_THE_END]:
            self.are_cut_short = True
            yield [*row[:-1], row[-1].removesuffix(_PAST_THE_END)]
        elif not self._ends_its_line and len(widths) > 2:
            self.are_cut_short = widths[-1] < min(widths[:-1])

    def _next(self) -> list[str] | None:
        """Return the next row. The limit on a cell's size holds for the whole program, so it is put back at once."""
        limit = csv.field_size_limit(limits.TEXT_BYTES)
        try:
            return next(self._reader, None)
        finally:
            csv.field_size_limit(limit)


def _is_a_header(row: list[str]) -> bool:
    names = set(map(turn_lists.plain, row))
    return not names.isdisjoint(turn_lists.ROLE_KEYS) and not names.isdisjoint(turn_lists.TEXT_KEYS)
