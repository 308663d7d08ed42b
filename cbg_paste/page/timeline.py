"""The History tab: a record's tree, the newest first. A branch stands beside the backup that it went on from."""

from collections import defaultdict

from cbg_paste.codes import what_is_wrong
from cbg_paste.model import Block, Json
from cbg_paste.page import document
from cbg_paste.page.elements import Child, element, folded, quoted
from cbg_paste.page.phrases import change_list, chat_of, day_of, dotted
from cbg_paste.page.state import Visit
from cbg_paste.recovery.differences import Change
from cbg_paste.recovery.entries import plain, words_of
from cbg_paste.recovery.history import Step, steps_of
from cbg_paste.wording import count, sentence, seq_range


def screen(visit: Visit) -> list[Child]:
    record = visit.preflight.record
    assert record
    events = [placed.event for chat in record.loose_chats for placed in chat]
    steps = steps_of(record, [event for event in events if isinstance(event, Block)])
    subtitle = f"{count(len(record.backups), 'backup')}, the newest first."
    return [document.heading(visit, subtitle), _Tree(steps).drawn()]


class _Tree:
    def __init__(self, steps: list[Step]) -> None:
        self._children: dict[str | None, list[Step]] = defaultdict(list)  # by the parent's id, the oldest first
        self._gaps: dict[str, Step] = {}  # by the id of the backup that follows it
        gap = None
        for step in reversed(steps):
            if step.block is None:
                gap = step
                continue
            if gap:
                self._gaps[step.block.id], gap = gap, None
            self._children[step.parent.id if step.parent else None].append(step)

    def drawn(self) -> Json:
        return element("ol.timeline", self._line_after(None))

    def _line_after(self, parent: Block | None) -> list[Json]:
        """Return the rows of all that came of a backup, the newest first."""
        rows: list[Json] = []
        while True:
            children = self._children[parent.id if parent else None]
            backups = [step for step in children if step.kind == "snapshot"]
            following = max(reversed(backups), key=lambda step: step.is_on_the_way, default=None)
            for step in children:
                if step is not following:
                    rows.append(self._branch(step) if step.kind == "snapshot" else _row(step))
            if following is None:
                return rows[::-1]
            rows += self._rows_of(following)
            parent = following.block

    def _rows_of(self, step: Step) -> list[Json]:
        """Return a backup's row, after that of the gap before it."""
        assert step.block
        gap = self._gaps.get(step.block.id)
        return [_gap_row(gap), _row(step)] if gap else [_row(step)]

    def _branch(self, first: Step) -> Json:
        rows = [*self._line_after(first.block), *reversed(self._rows_of(first))]
        title = f"Another branch, from number {first.parent.highest_seq}" if first.parent else "Another beginning"
        return element("li.branch", element("p.caption", title), element("ol.timeline", rows))


def _gap_row(gap: Step) -> Json:
    numbers = seq_range(gap.seq or 0, gap.last_seq or 0)
    return element("li.step.gap.searchable", element("p.faint", f"No backup was found with the number {numbers}."))


def _row(step: Step) -> Json:
    block = step.block
    assert block
    number = "No number" if step.seq is None else f"Number {step.seq}"
    title = element("p", element("b", number), " ", element("span.faint", dotted(day_of(block), chat_of(block.origin))))
    changes = [change for change in step.changes if not change.is_bookkeeping]
    bookkeeping = [change for change in step.changes if change.is_bookkeeping]
    is_said_below = any(_is_the_decision(change, block) for change in changes)
    return element(
        "li.step.searchable" if block.accepted else "li.step.unusable.searchable",
        title,
        not block.accepted and element("p", element("span.tag.is-bad", sentence(f"it {what_is_wrong(block)}"))),
        step.is_restart and element("p", element("span.tag.is-warn", "The chat started counting again")),
        block.summary and not is_said_below and quoted(block.summary),
        change_list(changes),
        bool(bookkeeping) and folded("Bookkeeping", change_list(bookkeeping)),
    )


def _is_the_decision(change: Change, block: Block) -> bool:
    """Return whether a step's decision only repeats an entry that it adds."""
    return change.before is None and change.after is not None and words_of(change.after) == plain(block.summary or "")
