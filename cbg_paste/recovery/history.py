"""Lists a record's backups in order, with what each one changed. It follows the same tree as the pre-flight."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cbg_paste.model import Block, Report
from cbg_paste.recovery import order
from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.differences import Change, differences
from cbg_paste.recovery.entries import NO_ENTRIES
from cbg_paste.recovery.records import Record, records_in
from cbg_paste.recovery.repeats import is_the_template, without_repeated_states


class Step(NamedTuple):
    """A snapshot, a rejected block, or a gap from `seq` to `last_seq`."""

    kind: Literal["snapshot", "rejected", "gap"]
    seq: int | None
    project: str | None
    record: str | None = None  # its record's name
    block: Block | None = None
    copies: int = 1
    parent: Block | None = None  # a snapshot's parent, or the backup that a rejected block hangs on
    changes: tuple[Change, ...] = ()
    is_fork: bool = False  # its parent has another child
    is_on_the_way: bool = False  # to the head
    last_seq: int | None = None
    is_restart: bool = False  # the counter started again here

    @property
    def since(self) -> Block | None:
        """The snapshot that `changes` are measured from."""
        return self.parent if self.kind == "snapshot" else None


def history(report: Report) -> tuple[Step, ...]:
    """Return the steps of the live blocks, record by record, the newest first."""
    records = records_in(report)
    steps = [step for record in records for step in steps_of(record)]
    in_a_record = {id(block) for record in records for block in record.blocks}
    unattached = [block for block in report.events if isinstance(block, Block) and id(block) not in in_a_record]
    if len(records) == 1:
        return tuple(steps_of(records[0], unattached))
    return (*steps, *reversed(list(_rejected_steps(unattached, Step("rejected", None, None)))))


def steps_of(record: Record, loose_blocks: list[Block] | None = None) -> list[Step]:
    """Return one record's steps, the newest first. `loose_blocks` are unusable blocks from chats with no backup."""
    blank = Step("snapshot", None, next(iter(record.projects), None), record.name)
    on_the_way = set(order.ancestry(record.head)) if record.head else set()
    hanging = _hanging_blocks(record, loose_blocks or [])
    steps = list(_rejected_steps(hanging[None], blank))
    for backup in record.backups:
        parent = backup.parent
        if parent and not order.follows_at_once(backup) and not backup.mends:
            steps += _gap(parent, backup, hanging[parent], blank)
        step = blank._replace(seq=backup.seq, block=backup.original, copies=len(backup.copies))
        step = step._replace(changes=tuple(differences(parent.state if parent else NO_ENTRIES, backup.state)))
        if parent:
            step = step._replace(parent=parent.original, is_fork=len(parent.children) > 1)
        steps.append(step._replace(is_on_the_way=backup in on_the_way, is_restart=order.is_restart(backup)))
        steps += _rejected_steps(hanging[backup], blank._replace(parent=backup.original))
    return steps[::-1]


def _hanging_blocks(record: Record, loose_blocks: list[Block]) -> dict[Backup | None, list[Block]]:
    """Return the unusable blocks by the backup after which they are listed. Those under None come before all."""
    hanging: dict[Backup | None, list[Block]] = defaultdict(list)
    telling = {id(block) for block in without_repeated_states([*record.blocks, *loose_blocks])}
    timeline = order.Timeline(record.backups, record.backups[-1]) if record.backups else None
    unplaced = list(loose_blocks)
    for chat in record.chats:
        for placed in chat:
            if isinstance(placed.event, Block) and placed.backup is None and id(placed.event) in telling:
                is_placed = placed.stood_at is not None or order.chat_went_on(placed)
                (hanging[placed.stood_at] if is_placed else unplaced).append(placed.event)
    for block in unplaced:
        if id(block) in telling:
            hanging[timeline.just_below(block) if timeline else None].append(block)
    return hanging


def _rejected_steps(blocks: list[Block], blank: Step) -> Iterator[Step]:
    copies: dict[object, list[Block]] = defaultdict(list)
    for block in blocks:
        if block.origin.live and not block.accepted and not is_the_template(block):
            copies[block.key].append(block)
    for first, *others in copies.values():
        yield blank._replace(kind="rejected", seq=first.seq, block=first, copies=len(others) + 1)


def _gap(parent: Backup, child: Backup, rejected: list[Block], blank: Step) -> list[Step]:
    """Return the seqs between two backups for which not even a rejected block was found."""
    found = [block.seq for block in rejected if block.seq is not None and parent.seq < block.seq < child.seq]
    first, last = max(found, default=parent.seq) + 1, child.seq - 1
    return [blank._replace(kind="gap", seq=first, last_seq=last)] if first <= last else []
