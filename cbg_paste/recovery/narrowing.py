"""Narrows a report to a part of its exports. Blocks from other sources always stay."""

import re
from collections.abc import Iterable
from datetime import datetime

from cbg_paste.model import Block, Report

NO_PROJECT = "none"


def narrow(
    report: Report, project: str | None = None, conversation: str | None = None, since: datetime | None = None
) -> Report:
    """`conversation` is an id, or part of a title in any case. A block with no known time is not left out."""

    def stays(block: Block) -> bool:
        chat = block.origin.conversation
        if chat is None:
            return True
        if project is not None and not _names(project, chat.project or NO_PROJECT):
            return False
        if chat.project and block.origin.message is None and chat.id is None:  # a kept block knows only its Project
            return True
        if conversation is not None and conversation not in (chat.id, chat.url):
            if conversation.casefold() not in (chat.title or "").casefold():
                return False
        time = block.origin.time or chat.updated
        return since is None or time is None or time >= since.timestamp()

    kept: list[Block] = []
    left_out = list(report.left_out)
    for block in report.blocks:
        (kept if stays(block) else left_out).append(block)
    return report._replace(blocks=tuple(kept), left_out=tuple(left_out))


def left_out_a_higher_seq(left_out: Iterable[Block], block: Block) -> bool:
    """Other Projects have their own seqs, and do not count."""
    project = block.origin.project
    related = (other for other in left_out if not project or other.origin.project in (project, None))
    return any((other.highest_seq or 0) > (block.seq or 0) for other in related)


def _names(given: str, project: str) -> bool:
    """In a Project's address, its id is followed by its name."""
    return given == project or bool(re.search(rf"/g/{re.escape(project)}(?:[-/]|$)", given))
