"""Follows one text or conversation from turn to turn: its blocks, which of them may not be backups, and its signs."""

from collections.abc import Iterable, Iterator

from cbg_paste.blocks.layout import Found
from cbg_paste.blocks.rules import find
from cbg_paste.blocks.speakers import turns
from cbg_paste.judge.block import is_a_file_of_its_own, judge
from cbg_paste.model import Block, Doubt, Message, Report, Sign, Source
from cbg_paste.protocol import SAFE_LABEL


def report_on(items: Iterable[Message | Source]) -> Report:
    sources: list[Source] = []
    threads: dict[str, _Thread] = {}
    found: list[Block | Sign] = []
    for item in items:
        if isinstance(item, Source):
            sources.append(item)
        else:
            thread = threads.get(item.origin.thread) or threads.setdefault(item.origin.thread, _Thread())
            found += (one for turn in turns(item) for one in thread.read(turn))
    blocks = tuple(one for one in found if isinstance(one, Block))
    return Report(blocks, tuple(sources), signs=tuple(one for one in found if isinstance(one, Sign)))


class _Thread:
    def __init__(self) -> None:
        self.order, self.has_a_label, self.has_a_dossier = 0, False, False
        self.ids: set[str] = set()

    def read(self, turn: Message) -> Iterator[Block | Sign]:
        text, base = turn.text, turn.origin
        line, line_start, counted = base.line, -base.column, 0
        for found in find(text, base.role):
            if breaks := text.count("\n", counted, found.start):
                line, line_start = line + breaks, text.rfind("\n", counted, found.start)
            self.order, counted = self.order + 1, found.start
            origin = base._replace(order=self.order, line=line, column=found.start - line_start)
            if isinstance(found, Found):
                block = judge(turn, found, origin._replace(doubt=base.doubt or self._doubt(turn, found)))
                if not (turn.spare and block.id in self.ids):
                    self.ids.add(block.id)
                    self.has_a_label = self.has_a_label or (found.framing.label and base.live)
                    self.has_a_dossier = self.has_a_dossier and not block.accepted
                    yield block
            elif found.kind == "dossier":
                self.has_a_dossier = True
            elif base.live and (found.kind != "safe-to-save" or self.has_a_dossier):
                yield Sign(found.kind, found.seq, origin)

    def _doubt(self, turn: Message, found: Found) -> Doubt | None:
        if turn.origin.role == "tool":
            return "tool-text"
        is_bare = set(found.framing.labels) <= {SAFE_LABEL} and not found.framing.banner
        return "unlabelled" if is_bare and self.has_a_label and not is_a_file_of_its_own(turn, found) else None
