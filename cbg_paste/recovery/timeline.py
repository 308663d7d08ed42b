"""A project's decisions in order, with what each one changed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cbg_paste.judge.schema import state_lists
from cbg_paste.model import Block, Json, Report, projects_of
from cbg_paste.recovery.holds import MOST_RIVALS
from cbg_paste.recovery.situation import best, seq
from cbg_paste.recovery.states import Change, are_equal, changes


class Step(NamedTuple):
    """A snapshot, a rejected block, or a gap from `seq` to `last_seq`."""

    kind: Literal["snapshot", "rejected", "gap"]
    seq: int | None
    project: str | None
    block: Block | None = None
    copies: int = 1
    since: Block | None = None  # the snapshot that `changes` are measured from
    changes: tuple[Change, ...] = ()
    is_fork: bool = False  # another state has the same seq
    last_seq: int | None = None


def history(report: Report) -> tuple[Step, ...]:
    """The steps of the live blocks, newest first. If there are several Projects, each has its own run."""
    live = report.live
    projects = projects_of(live)
    runs: dict[str | None, list[Block]] = defaultdict(list)
    for block in live:
        runs[projects[0] if len(projects) == 1 else block.origin.project].append(block)
    return tuple(step for project, blocks in runs.items() for step in reversed(list(_steps(blocks, project))))


def _steps(blocks: list[Block], project: str | None) -> Iterator[Step]:
    previous: list[Block] = []
    expected = None
    for position, group in sorted(_by_position(blocks).items()):
        if expected is not None and expected < position < float("inf"):
            yield Step("gap", expected, project, last_seq=int(position) - 1)
        occurrences = _occurrences(group)
        snapshots = [best(copies) for copies in occurrences if copies[0].accepted]
        for copies in occurrences:
            if not copies[0].accepted:
                yield Step("rejected", copies[0].seq, project, copies[0], len(copies))
                continue
            block = best(copies)
            options = [(before, tuple(changes(before.record, block.record))) for before in previous[:MOST_RIVALS]]
            since, what = min(options, key=lambda option: len(option[1])) if options else (None, _from_nothing(block))
            yield Step("snapshot", block.seq, project, block, len(copies), since, what, is_fork=len(snapshots) > 1)
        previous = snapshots or previous
        expected = int(position) + 1 if position < float("inf") else None


def _by_position(blocks: list[Block]) -> dict[float, list[Block]]:
    """A block with no seq stands after the one before it in its chat. With none there, it may be the newest."""
    groups: dict[float, list[Block]] = defaultdict(list)
    last: dict[str, float] = {}
    for block in blocks:
        thread = block.origin.thread
        last[thread] = last.get(thread, float("inf")) if block.seq is None else seq(block)
        groups[last[thread]].append(block)
    return groups


def _occurrences(blocks: list[Block]) -> list[list[Block]]:
    """Copies of one block, and equal states, make one step."""
    steps: list[list[Block]] = []
    by_id: dict[object, list[Block]] = {}
    states: list[list[Block]] = []
    for block in blocks:
        copies = by_id.get((block.id, block.errors))
        if copies is None and block.accepted:
            copies = next((known for known in states[-MOST_RIVALS:] if are_equal(known[0].record, block.record)), None)
        if copies is None:
            steps.append(copies := [])
            if block.accepted:
                states.append(copies)
        by_id[block.id, block.errors] = copies
        copies.append(block)
    return steps


def _from_nothing(block: Block) -> tuple[Change, ...]:
    nothing: Json = {key: [] for key in state_lists()}
    return tuple(changes(nothing, block.record))
