"""A project's decisions in order, with what each one changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from cbg_paste.model import Block, Report, projects_of
from cbg_paste.recovery.echoes import is_the_template, without_echoes
from cbg_paste.recovery.lineage import Lineage, Snapshot
from cbg_paste.recovery.states import Change

_UNKNOWN = 10**101  # past any seq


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
    is_restart: bool = False  # the counter started again here


def history(report: Report) -> tuple[Step, ...]:
    """The steps of the live blocks, newest first. If there are several Projects, each has its own run."""
    live = report.live
    projects = projects_of(live)
    runs: dict[str | None, list[Block]] = defaultdict(list)
    for block in live:
        runs[projects[0] if len(projects) == 1 else block.origin.project].append(block)
    return tuple(step for project, blocks in runs.items() for step in reversed(list(_steps(blocks, project))))


def _steps(blocks: Sequence[Block], project: str | None) -> Iterator[Step]:
    lineage = Lineage(blocks)
    snapshots: dict[tuple[int, int], list[Snapshot]] = defaultdict(list)
    for snapshot in lineage.snapshots:
        snapshots[snapshot.rank].append(snapshot)
    rejected = _rejected_by_rank(blocks, lineage)
    last = None
    for rank in sorted({*snapshots, *rejected}):
        if last and last[0] == rank[0] and last[1] + 1 < rank[1] < _UNKNOWN:
            yield Step("gap", last[1] + 1, project, last_seq=rank[1] - 1)
        scraps = [
            Step("rejected", copies[0].seq, project, copies[0], len(copies)) for copies in rejected[rank].values()
        ]
        ids = {copy.id for snapshot in snapshots[rank] for copy in snapshot.copies}
        follows = [bool(step.block and any(one.after in ids for one in step.block.sightings)) for step in scraps]
        yield from (step for step, is_after in zip(scraps, follows, strict=True) if not is_after)
        yield from (_step(snapshot, project, is_fork=len(snapshots[rank]) > 1) for snapshot in snapshots[rank])
        yield from (step for step, is_after in zip(scraps, follows, strict=True) if is_after)
        last = rank


def _step(snapshot: Snapshot, project: str | None, is_fork: bool) -> Step:
    since = snapshot.parent.block if snapshot.parent else None
    step = Step("snapshot", snapshot.seq, project, snapshot.block, len(snapshot.copies), since)
    return step._replace(changes=tuple(snapshot.step()), is_fork=is_fork, is_restart=snapshot.restarts)


def _rejected_by_rank(blocks: Sequence[Block], lineage: Lineage) -> dict[tuple[int, int], dict[object, list[Block]]]:
    """A block with no seq stands after the one before it in its chat. With none there, it may be the newest."""
    last_run = max((snapshot.run for snapshot in lineage.snapshots), default=0)
    groups: dict[tuple[int, int], dict[object, list[Block]]] = defaultdict(dict)
    for block in (one for one in without_echoes(blocks) if not one.accepted and not is_the_template(one)):
        seen = block.sightings[0]
        stood_at = lineage.at(seen.after)
        near = stood_at or lineage.at(seen.before)
        seq = (stood_at.seq if stood_at else _UNKNOWN) if block.seq is None else block.highest_seq or 0
        groups[near.run if near else last_run, seq].setdefault(block.key, []).append(block)
    return groups
