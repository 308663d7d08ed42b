"""`cbg-paste watch`: keep each block that I copy. Nothing else from the clipboard is stored or shown."""

import os
import signal
import sys
import time
from argparse import Namespace
from collections import deque
from collections.abc import Sequence

from cbg_paste import Block, check_text
from cbg_paste.api import CLIPBOARD
from cbg_paste.cli import views
from cbg_paste.cli.commands import as_argument, spell
from cbg_paste.cli.terminal import Styled, Terminal, complain
from cbg_paste.clipboard import NO_TEXT, Clipboard, NoClipboard
from cbg_paste.sources.base import Unreadable
from cbg_paste.sources.files import describe
from cbg_paste.store.keep import keep, make_folder
from cbg_paste.store.layout import file_name
from cbg_paste.wording import count, seq_of

_SHORTEST_REST, _LONGEST_REST = 0.25, 3.0  # seconds between two looks
_REST_FOR_WORK = 80  # rest this many times as long as a look takes, to stay under 2% of a core


def run(options: Namespace) -> int:
    try:
        make_folder(options.folder)
    except OSError as error:
        complain(f"cannot keep blocks in {options.folder}: {describe(error)}")
        return 2
    for stop in (signal.SIGINT, signal.SIGTERM):  # also as a background job, or at log-out: say what is unsaved
        signal.signal(stop, signal.default_int_handler)
    watcher = Watcher(Terminal(sys.stdout), options.folder)
    try:
        with Clipboard() as board:
            watcher.watch(board)
    except NoClipboard as error:
        complain(str(error).removesuffix("; name a file instead"))
        return 2
    except KeyboardInterrupt:
        watcher.finish()
    return 0


class Watcher:
    def __init__(self, out: Terminal, folder: str) -> None:
        self.out, self.folder = out, folder
        self.seen = b""
        self.shown: set[str] = set()  # the file names of the blocks whose verdict was printed
        self.accepted: dict[int | None, str] = {}  # the id of a good block for each seq
        self.unsaved: list[Sequence[Block]] = []
        self.troubles: dict[str, str] = {}  # what was last said about reading, and about saving

    def watch(self, board: Clipboard) -> None:
        costs: deque[float] = deque([0.0], maxlen=3)
        has_begun = False
        while True:
            start = time.perf_counter()
            data, trouble = _look(board)
            costs.append(time.perf_counter() - start)
            if not has_begun:
                self.out.line(f"Watching the clipboard. Blocks that you copy are kept in {self.folder}. Ctrl-C stops.")
                has_begun = True
            self._say_once("reading", trouble and f"Nothing to keep: {trouble}. Still watching.")
            if data != self.seen and not trouble:
                self.seen = data
                self._judge(data)
            self._save()
            self.out.stream.flush()
            rest = 0 if trouble and costs[-1] > _LONGEST_REST - 1 else min(costs) * _REST_FOR_WORK
            time.sleep(min(max(rest, _SHORTEST_REST), _LONGEST_REST))

    def finish(self) -> None:
        self._save()
        self.out.gap()
        if self.unsaved:
            self.out.line(Styled("Some blocks were never saved. Copy them again once there is room.", "red"))
        command = spell("preflight", as_argument(self.folder))
        self.out.line("What to start the next chat with:  ", Styled(command, "cyan"))

    def _judge(self, data: bytes) -> None:
        blocks = self._in_copy_order(check_text(data, CLIPBOARD).live)
        clock = Styled(time.strftime("%H:%M:%S  "), "dim")
        known = []
        for name, block in {file_name(block): block for block in blocks}.items():
            if name in self.shown or os.path.exists(os.path.join(self.folder, name)):
                known.append(block)
                continue
            self.shown.add(name)
            self.out.gap()
            self.out.line(clock, f"{seq_of(block)}  ", views.status(block), "  ", views.marks(block), views.gist(block))
            views.show_findings(self.out, block, block.findings)
        if known:
            rejected = sum(not block.accepted for block in known)
            self.out.gap()
            self.out.line(
                clock, f"{count(len(known), 'block')} seen before", f", {rejected} rejected" if rejected else ""
            )
        if blocks and blocks not in self.unsaved:
            self.unsaved.append(blocks)

    def _in_copy_order(self, blocks: list[Block]) -> list[Block]:
        """A rejected delta that is copied after a good one with its seq is a later one whose seq was not raised.

        An older seq shows nothing, as people scroll back.
        """
        accepted = {block.seq: block.id for block in blocks if block.accepted}
        earlier = {seq: good for seq, good in self.accepted.items() if seq not in accepted}
        self.accepted |= accepted
        return [
            block._replace(origin=block.origin._replace(after=earlier[block.seq])) if block.seq in earlier else block
            for block in blocks
        ]

    def _save(self) -> None:
        """What cannot be saved now is tried again after each look."""
        try:
            while self.unsaved:
                for kept in keep(self.unsaved[0], self.folder):
                    if kept.is_new:
                        self.out.line(f"  Kept as {kept.path}")
                del self.unsaved[0]
        except BrokenPipeError:
            raise
        except OSError as error:
            self._say_once("saving", f"NOT SAVED in {self.folder}: {describe(error)}. Will keep trying.")
        else:
            self._say_once("saving", None)

    def _say_once(self, topic: str, trouble: str | None) -> None:
        if trouble and self.troubles.get(topic) != trouble:
            self.out.gap()
            self.out.line(Styled(trouble, "red"))
        self.troubles[topic] = trouble or ""


def _look(board: Clipboard) -> tuple[bytes, str | None]:
    try:
        data = board.paste()
    except NoClipboard:
        raise
    except Unreadable as error:
        return b"", str(error).partition(";")[0]
    return data, None if data else NO_TEXT
