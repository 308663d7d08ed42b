"""Watches the clipboard, and keeps each block that is copied. Nothing else from it is stored or passed on."""

import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from cbg_paste import Block, check_text
from cbg_paste.clipboard import NO_TEXT, Clipboard, NoClipboard
from cbg_paste.sources.base import Unreadable
from cbg_paste.store.file_texts import file_name
from cbg_paste.store.keep import keep, make_folder
from cbg_paste.wording import describe

_SHORTEST_REST, _LONGEST_REST = 0.25, 3.0  # seconds between two looks
_REST_FOR_WORK = 80  # rest this many times as long as a look takes, to stay under 2% of a core


class Event(NamedTuple):
    kind: Literal["begun", "copied", "kept", "cannot-read", "cannot-save", "ended"]
    detail: str = ""
    new: Sequence[Block] = ()
    known: Sequence[Block] = ()


class Watcher:
    def __init__(self, folder: str, tell: Callable[[Event], None]) -> None:
        """Raises OSError if the folder cannot be made."""
        make_folder(folder)
        self.folder, self.tell = folder, tell
        self.seen = b""
        self.shown: set[str] = set()  # the file names of the blocks that were told of
        self.accepted: dict[int | None, str] = {}  # the id of a good block for each seq
        self.unsaved: list[Sequence[Block]] = []
        self.troubles: dict[str, str] = {}  # what was last told about reading, and about saving

    def watch(self) -> None:
        """Until KeyboardInterrupt. Raises NoClipboard."""
        costs: deque[float] = deque([0.0], maxlen=3)
        try:
            with Clipboard() as board:
                while True:
                    start = time.perf_counter()
                    data, trouble = _look(board)
                    costs.append(time.perf_counter() - start)
                    self._tell_once("begun", self.folder)
                    self._tell_once("cannot-read", trouble)
                    if data != self.seen and not trouble:
                        self.seen = data
                        self._judge(data)
                    self._save()
                    rest = 0 if trouble and costs[-1] > _LONGEST_REST - 1 else min(costs) * _REST_FOR_WORK
                    time.sleep(min(max(rest, _SHORTEST_REST), _LONGEST_REST))
        except KeyboardInterrupt:
            self._save()
            self.tell(Event("ended", new=[block for blocks in self.unsaved for block in blocks]))

    def _judge(self, data: bytes) -> None:
        blocks = self._in_copy_order(check_text(data, "clipboard").live)
        new: list[Block] = []
        known: list[Block] = []
        for name, block in {file_name(block): block for block in blocks}.items():
            (known if name in self.shown or os.path.exists(os.path.join(self.folder, name)) else new).append(block)
            self.shown.add(name)
        if blocks:
            self.tell(Event("copied", new=new, known=known))
            self.unsaved += [blocks] * (blocks not in self.unsaved)

    def _in_copy_order(self, blocks: Sequence[Block]) -> list[Block]:
        """A rejected delta that is copied after a good one with its seq is a later one whose seq was not raised."""
        accepted = {block.seq: block.id for block in blocks if block.accepted}
        earlier = {seq: good for seq, good in self.accepted.items() if seq not in accepted}
        self.accepted |= accepted
        return [
            block._replace(origin=block.origin._replace(after=earlier[block.seq])) if block.seq in earlier else block
            for block in blocks
        ]

    def _save(self) -> None:
        """What cannot be saved now is tried again after each look."""
        while self.unsaved:
            try:
                kept = keep(self.unsaved[0], self.folder)
            except OSError as error:
                return self._tell_once("cannot-save", f"{self.folder}: {describe(error)}")
            del self.unsaved[0]
            for path in (one.path for one in kept if one.is_new):
                self.tell(Event("kept", path))
        return self._tell_once("cannot-save", "")

    def _tell_once(self, kind: Literal["begun", "cannot-read", "cannot-save"], detail: str) -> None:
        if detail and self.troubles.get(kind) != detail:
            self.tell(Event(kind, detail))
        self.troubles[kind] = detail


def _look(board: Clipboard) -> tuple[bytes, str]:
    try:
        data = board.paste()
    except NoClipboard:
        raise
    except Unreadable as error:
        return b"", str(error).partition(";")[0]
    return data, "" if data else NO_TEXT
