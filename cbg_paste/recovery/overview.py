"""Lists all the records in a report, each with its chats and its own pre-flight."""

from collections import defaultdict
from typing import NamedTuple

from cbg_paste.model import Block, Report
from cbg_paste.recovery import order
from cbg_paste.recovery.records import Record, records_in
from cbg_paste.recovery.verdict import Preflight, Replies, preflight_among


class Group(NamedTuple):
    """A record with its blocks chat by chat, the most recent chat first. Blocks that fit no record have a group too."""

    record: Record | None
    chats: list[list[Block]]
    preflight: Preflight

    @property
    def project(self) -> str | None:
        return next(iter(self.record.projects), None) if self.record else None


def last_active(chat: list[Block]) -> float | None:
    conversation = chat[0].origin.conversation
    times = [block.origin.time for block in chat if block.origin.time]
    return max(times, default=conversation and conversation.updated)


def by_record(report: Report) -> tuple[Group, ...]:
    """Return the groups, the most recent first. Each verdict is that of a pre-flight on its record alone."""
    records = records_in(report)
    with_blocks = [record for record in records if record.blocks]
    record_of = {id(block): record for record in with_blocks for block in record.blocks}
    otherwise = with_blocks[0] if len(with_blocks) == 1 else None
    chats: dict[Record | None, dict[str, list[Block]]] = defaultdict(lambda: defaultdict(list))
    for event in report.events:
        if isinstance(event, Block):
            chats[record_of.get(id(event), otherwise)][event.origin.thread].append(event)
    groups = []
    for record, own in chats.items():
        blocks = tuple(block for chat in own.values() for block in chat)
        preflight = preflight_among(report._replace(blocks=blocks), records, [record] if record else [], Replies())
        groups.append(Group(record, sorted(own.values(), key=lambda chat: -(last_active(chat) or 0)), preflight))
    return tuple(sorted(groups, key=_recency, reverse=True))


def _recency(group: Group) -> float:
    head = group.record.head if group.record else None
    return last_active(group.chats[0]) or (order.recency(head) if head else 0)
