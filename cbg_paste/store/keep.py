"""Keeps blocks, signs and picks in a folder, one plain text file each."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from cbg_paste.encoding import to_bytes, to_text
from cbg_paste.judge.reporting import report_on
from cbg_paste.model import Block, Origin, Pick, Report, Sighting, Sign, latest
from cbg_paste.sources.text import as_message
from cbg_paste.store.atomic import write_atomically
from cbg_paste.store.file_texts import body, file_stem, footer, pick_file


class Kept(NamedTuple):
    block: Block
    path: str
    is_new: bool


def make_folder(folder: str | os.PathLike[str]) -> None:
    os.makedirs(folder, mode=0o700, exist_ok=True)


def keep(blocks: Iterable[Block] | Report, folder: str | os.PathLike[str]) -> tuple[Kept, ...]:
    """Save each live block that the folder lacks; of a report, its signs too. Raises OSError if it cannot."""
    make_folder(folder)
    items = _worth_keeping(blocks) if isinstance(blocks, Report) else list(blocks)
    by_name: dict[str, list[Block | Sign]] = {}
    for item in items:
        if item.origin.live:
            by_name.setdefault(file_stem(item), []).append(item)
    written: dict[int, tuple[str, bool]] = {}
    # Scraps and signs go first. If the disk fills half-way, the folder then holds rather than offers too little.
    for stem, copies in sorted(by_name.items(), key=lambda named: getattr(named[1][0], "accepted", False)):
        while copies:
            same = [item for item in copies if _is_the_same(item, copies[0])]
            path, is_new = _write(os.path.join(folder, stem), same)
            written |= {id(item): (path, is_new and item is same[0]) for item in same}
            copies = [item for item in copies if id(item) not in written]
    return tuple(Kept(item, *written[id(item)]) for item in items if isinstance(item, Block) and item.origin.live)


def _worth_keeping(report: Report) -> list[Block | Sign]:
    """A seq that shows in what was not read is kept as a sign, or the folder would offer the state before it."""
    seqs = {source.unread_seq: Origin(source.path, source.path) for source in report.unread if source.unread_seq}
    unread = [Sign("number", seq, origin, (Sighting(spot="unread"),)) for seq, origin in seqs.items()]
    return [*report.blocks, *report.signs, *unread]


def _is_the_same(one: Block | Sign, other: Block | Sign) -> bool:
    """An id is short, so two blocks may share one."""
    if isinstance(one, Sign) or isinstance(other, Sign):
        return one.id == other.id
    return one.data == other.data and (one.data is not None or one.text == other.text)


def _write(stem: str, copies: list[Block | Sign]) -> tuple[str, bool]:
    """Adds these sightings to the file's own. A file that no longer holds its block is mended."""
    item = copies[0]
    path, text, held = next(file for file in _files(stem, item) if not file[2] or _is_the_same(file[2], item))
    if held:  # version 1 did not say where in its chat a scrap was, and a new sighting does
        placed = {one.after for copy in copies for one in copy.sightings if one.spot}
        copies = [held._replace(sightings=tuple(s for s in held.sightings if s.spot or s.after not in placed)), *copies]
    project = next((one.origin.project for one in copies if one.origin.project), None)
    start = as_message(text, path).text.rstrip("\r\n") + "\n" if held else body(item)
    new_text = start + footer(item, project, latest(one for copy in copies for one in copy.sightings))
    if new_text != text:
        write_atomically(path, to_bytes(new_text))
    return path, not held


def _files(stem: str, item: Block | Sign) -> Iterator[tuple[str, str, Block | Sign | None]]:
    """Each name that the item could have, with that file's text, and what it holds under the item's id."""
    for number in count(1):
        path, text = f"{stem}.txt" if number == 1 else f"{stem}.{number}.txt", ""
        with suppress(FileNotFoundError), open(path, "rb") as file:
            text = to_text(file.read()).removeprefix("\ufeff")
        report = report_on([as_message(text, path)] if text else [])
        held: list[Block | Sign] = [*report.blocks, *report.signs]
        yield path, text, next((one for one in held if one.id == item.id), None)


def keep_a_pick(pick: Pick, folder: str) -> None:
    name, text = pick_file(pick)
    write_atomically(os.path.join(folder, name), text.encode())
