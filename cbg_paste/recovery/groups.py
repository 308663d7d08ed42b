"""An export's blocks by Project and by chat, each Project with its own pre-flight."""

from collections import defaultdict
from typing import NamedTuple

from cbg_paste.model import Block, Report
from cbg_paste.recovery.narrowing import NO_PROJECT, narrow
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
    """Newest first. Each verdict is that of a pre-flight on the Project, or on everything if there is only one."""
    chats: dict[str | None, dict[str, list[Block]]] = defaultdict(lambda: defaultdict(list))
    for block in report.blocks:
        chats[block.origin.project][block.origin.thread].append(block)
    groups = (
        Group(
            project,
            sorted(own.values(), key=_age),
            preflight(narrow(report, project or NO_PROJECT) if len(chats) > 1 else report),
        )
        for project, own in chats.items()
    )
    return tuple(sorted(groups, key=lambda group: _age(group.chats[0])))


def _age(chat: list[Block]) -> float:
    return -(last_active(chat) or 0)
