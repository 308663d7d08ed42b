"""Reads CSV. It is a chat if its columns name a role and a text. Otherwise each cell is searched."""

import io
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec, module_from_spec
from itertools import chain

from cbg_paste import limits
from cbg_paste.encoding import to_text
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import ReaderOutput, Unreadable, damage_reported
from cbg_paste.sources.exports import turn_lists
from cbg_paste.sources.exports.unknown_json import unwrapped

_HEADER_WITHIN = 10  # rows: a title may stand above it
_PAST_THE_END = "past the end"


def read_table(path: str, data: bytes) -> ReaderOutput:
    rows = _Rows(to_text(data))
    header: list[str] = []
    turns: dict[int, bytes] = {}
    with damage_reported("table"):
        for number, row in enumerate(rows, 1):
            may_be_the_header = not header and number <= _HEADER_WITHIN
            if may_be_the_header and turn_lists.is_a_header(row):
                header = row
            elif header and len(row) <= len(header):
                turns[number] = json.dumps(dict(zip(header, row, strict=False))).encode()
            else:
                origin = Origin(path, path, doubt="unknown-layout", place=f"row {number}")
                for cell in filter(has_marker, row):
                    yield from unwrapped(Message(cell, origin))
        yield from turn_lists.read_loose_turns(path, turns, "row")
    if rows.are_cut_short:
        raise Unreadable("damaged", "the table is cut short in its last row; save or download it again")
    yield Source(path, "csv")


class _Rows:
    """The rows of a table. Once they have been read, `are_cut_short` says whether the last one breaks off."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.are_cut_short = False

    def __iter__(self) -> Iterator[list[str]]:
        # One more line is added. It comes out as a row of its own, unless a quoted cell is still open.
        lines = chain(io.StringIO(self._text, newline=""), [_PAST_THE_END])
        rows = _csv_reader()(lines, delimiter=_delimiter_of(self._text))
        widths = []
        row = next(rows)
        for following in rows:
            yield row
            widths.append(len(row))
            row = following

        if row != [_PAST_THE_END]:
            self.are_cut_short = True
            yield [*row[:-1], row[-1].removesuffix(_PAST_THE_END)]
        elif not self._text.endswith(("\n", "\r")) and len(widths) > 2:
            self.are_cut_short = widths[-1] < min(widths[:-1])


def _delimiter_of(text: str) -> str:
    """Return the delimiter that stands before the first quoted cell, or else the first of any."""
    found = re.search(r'([,;\t])"', text) or re.search(r"([,;\t])", text)
    return found[1] if found else ","


@cache
def _csv_reader() -> Callable[..., Iterator[list[str]]]:
    """Return a `csv.reader` that takes cells of any size.

    The usual limit is 128 KiB, which a reply can pass, and raising it would hold for the whole program that uses us.
    The limit belongs to an instance of the module `_csv`, so we make an instance of our own.
    """
    spec = find_spec("_csv")
    assert spec and spec.loader
    own_csv = module_from_spec(spec)
    spec.loader.exec_module(own_csv)
    own_csv.field_size_limit(limits.TEXT_BYTES)
    reader: Callable[..., Iterator[list[str]]] = own_csv.reader
    return reader
