"""An export's blocks by Project and by chat, each Project with its own pre-flight."""

from collections import defaultdict
from typing import NamedTuple

from cbg_paste.model import Block, Report
from cbg_paste.recovery.verdict import Preflight, preflight


class Group(NamedTuple):
    project: str | None
    chats: list[list[Block]]  # newest first
    answer: Preflight


def last_active(chat: list[Block]) -> float | None:
    conversation = chat[0].origin.conversation
    times = [block.origin.time for block in chat if block.origin.time]
    return max(times, default=conversation and conversation.updated)


def by_project(report: Report) -> tuple[Group, ...]:
    """Newest first. A group's verdict is that of `--project`, so it heeds blocks from outside the export too."""
    members: dict[str | None, list[Block]] = defaultdict(list)
    for block in report.blocks:
        members[block.origin.project].append(block)
    outside = [block for block in members.get(None, ()) if block.origin.conversation is None]
    groups = []
    for project, blocks in members.items():
        chats: dict[str, list[Block]] = defaultdict(list)
        for block in blocks:
            chats[block.origin.thread].append(block)
        answer = preflight(Report((*blocks, *(outside if project else ())), report.unread))
        groups.append(Group(project, sorted(chats.values(), key=_age), answer))
    return tuple(sorted(groups, key=lambda group: _age(group.chats[0])))


def _age(chat: list[Block]) -> float:
    return -(last_active(chat) or 0)
