"""Keeps blocks in a folder, one plain text file each."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from cbg_paste.encoding import to_bytes, to_text
from cbg_paste.model import Block, Origin
from cbg_paste.recovery.order import is_after
from cbg_paste.sources.kept import as_message
from cbg_paste.store.atomic import write_atomically
from cbg_paste.store.file_texts import file_name, file_text


class Kept(NamedTuple):
    block: Block
    path: str
    is_new: bool


def make_folder(folder: str) -> None:
    os.makedirs(folder, mode=0o700, exist_ok=True)


def keep(blocks: Sequence[Block], folder: str | os.PathLike[str]) -> list[Kept]:
    """Save each live block that the folder lacks. Raises OSError if one cannot be written."""
    make_folder(os.fspath(folder))
    kept = []
    for block, origin in _with_order([block for block in blocks if block.origin.live]):
        path = os.path.join(folder, file_name(block))
        earlier = None
        with suppress(FileNotFoundError), open(path, "rb") as file:
            earlier = as_message(to_text(file.read()), path).origin
        origin = _merged(origin, earlier, block.accepted) if earlier else origin
        text = file_text(block, origin)
        if not earlier or text != file_text(block, earlier):
            write_atomically(path, to_bytes(text))
        kept.append(Kept(block, path, is_new=not earlier))
    return kept


def _merged(origin: Origin, earlier: Origin, is_accepted: bool) -> Origin:
    """A second sighting can settle a doubt. A state counts from its first time, a rejected block from its last."""
    times = [time for time in (origin.time, earlier.time) if time]
    return origin._replace(
        doubt=origin.doubt and earlier.doubt,
        after=origin.after or earlier.after,
        conversation=earlier.conversation or origin.conversation,
        time=min(times, default=None) if is_accepted else max(times) if len(times) == 2 else None,
    )


def _with_order(blocks: Sequence[Block]) -> Iterator[tuple[Block, Origin]]:
    """Files have no order, so a block that followed a state with as high a seq says so itself."""
    best: dict[str, Block] = {}  # the highest accepted block so far, in each text or conversation
    seen = set()
    for block in blocks:
        top, origin = best.get(block.origin.thread), block.origin
        is_first = (block.id, block.errors) not in seen or not block.accepted
        if top and is_first and is_after(block, top) and (block.seq or 0) + block.accepted <= (top.seq or 0):
            origin = origin._replace(after=top.id)
        elif block.accepted and (not top or (block.seq or 0) > (top.seq or 0)):
            best[origin.thread] = block
        seen.add((block.id, block.errors))
        yield block, origin
