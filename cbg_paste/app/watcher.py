"""Watches the clipboard, and keeps each block that is copied. Nothing else from it is stored or passed on."""

import os
import queue
import threading
import time
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import cbg_paste
from cbg_paste import Block, Preflight, Report, Sign
from cbg_paste.api import check_copy
from cbg_paste.app.memory import save
from cbg_paste.recovery.narrowing import to_what_was_given
from cbg_paste.sources.base import Unreadable
from cbg_paste.sources.clipboard.copies import Copy
from cbg_paste.sources.clipboard.system import NO_TEXT, Clipboard, NoClipboard
from cbg_paste.store.reading import Folder
from cbg_paste.store.saving import make_folder
from cbg_paste.wording import CLIPBOARD

_REST, _LONGEST_REST = 0.2, 3.0  # seconds between two looks
_REST_FOR_WORK = 8  # while the clipboard is slow to read, rest this many times as long as a look takes

Trouble = Literal["begun", "cannot-read", "cannot-save"]


class Event(NamedTuple):
    kind: Trouble | Literal["copied", "kept", "ended"]
    details: Sequence[str] = ()
    new: Sequence[Block] = ()
    known: Sequence[Block] = ()
    preflight: Preflight | None = None  # on the kept record that the copy belongs to


class Watcher:
    def __init__(self, folder: str, tell: Callable[[Event], None]) -> None:
        """Make the folder. Raises OSError if it cannot be made."""
        self.is_new_folder = not os.path.lexists(folder)
        make_folder(folder)
        self.folder, self.tell = folder, tell
        self.is_stopping = False  # the front end sets this
        self._looks: queue.SimpleQueue[Copy | Unreadable | None] = queue.SimpleQueue()
        self._unsaved: list[Report] = []
        self._said: dict[Trouble, str] = {}

    def watch(self) -> None:
        """Keep what is copied until `is_stopping` is set. Raises NoClipboard.

        Another thread does the looking, so that no copy is missed while one is saved.
        """
        threading.Thread(target=self._look, daemon=True).start()
        seen = Copy()
        while (look := self._looks.get()) is not None:
            if isinstance(look, NoClipboard):
                raise look
            self._tell_once("begun", os.path.abspath(self.folder) if self.is_new_folder else self.folder)
            self._tell_once("cannot-read", str(look).partition(";")[0] if isinstance(look, Unreadable) else "")
            if isinstance(look, Copy) and look != seen:
                seen = look
                self._judge(look)
            self._save()
        self.tell(Event("ended", new=[block for report in self._unsaved for block in report.blocks]))

    def _look(self) -> None:
        try:
            with Clipboard(is_watched=True) as board:
                earlier_cost = 0.0
                while True:
                    is_the_last, start = self.is_stopping, time.perf_counter()
                    try:
                        copy = board.paste()
                        self._looks.put(Unreadable("clipboard-empty", NO_TEXT) if copy.is_empty else copy)
                    except Unreadable as error:
                        self._looks.put(error)
                    if is_the_last:
                        return
                    cost = time.perf_counter() - start
                    rest = min(cost, earlier_cost) * _REST_FOR_WORK  # one slow look, such as the first, says nothing
                    # A look that long was waiting for a frozen program, which is no work to rest from.
                    time.sleep(rest if _REST < rest < _LONGEST_REST else _REST)
                    earlier_cost = cost
        finally:
            self._looks.put(None)

    def _judge(self, copy: Copy) -> None:
        copied = check_copy(copy, CLIPBOARD)
        if not copied.blocks and not any(isinstance(event, Sign) for event in copied.events):
            return
        earlier = {b.key for report in (Folder(self.folder).report, *self._unsaved) for b in report.blocks}
        blocks = {block.key: block for block in copied.live}
        new = [block for key, block in blocks.items() if key not in earlier]
        known = [block for key, block in blocks.items() if key in earlier]
        self.tell(Event("copied", new=new, known=known))
        self._unsaved.append(copied)

    def _save(self) -> None:
        """Save the copies that wait. What cannot be saved now is tried again after the next look."""
        while self._unsaved:
            folder = Folder(self.folder, self._unsaved[0], only_related=True)
            saved = save(folder, folder.report)
            self._tell_once("cannot-save", saved.error or "")
            if saved.error:
                return
            del self._unsaved[0]
            self.tell(Event("kept", saved.new, preflight=cbg_paste.preflight(to_what_was_given(folder.report))))

    def _tell_once(self, kind: Trouble, detail: str) -> None:
        if detail and self._said.get(kind) != detail:
            self.tell(Event(kind, [detail]))
        self._said[kind] = detail
