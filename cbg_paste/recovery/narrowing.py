"""Narrows a report to a part of its exports. What comes from other sources always stays."""

import re
from collections.abc import Callable
from datetime import datetime

from cbg_paste.model import Origin, Refused, Report
from cbg_paste.wording import listing, quote

NO_PROJECT = "none"


def narrow(
    report: Report, project: str | None = None, conversation: str | None = None, since: datetime | None = None
) -> Report:
    """`project` and `conversation` are each an id, an address, or part of a chat's title in any case.

    Raises Refused if `project` names no Project, or more than one.
    """
    if project is None and conversation is None and since is None:
        return report
    chosen = project and _project(report, project)

    def stays(origin: Origin) -> bool:
        chat = origin.conversation
        if chat is None:
            return True
        if chosen and chosen != (chat.project or NO_PROJECT):
            return False
        if chat.project and origin.message is None and chat.id is None:  # a kept block knows only its Project
            return True
        if conversation is not None and not _names_the_chat(conversation, origin):
            return False
        time = origin.time or chat.updated
        return since is None or time is None or time >= since.timestamp()

    return only(report, stays)


def only(report: Report, stays: Callable[[Origin], bool]) -> Report:
    """A file that could not be read is passed over only if it belongs to a Project of which nothing stays."""
    blocks = tuple(block for block in report.blocks if stays(block.origin))
    projects = {block.origin.project for block in blocks}
    sources = (
        source._replace(error=None, code=None, skipped="not readable, but of another Project")
        if source.error and source.sent and not stays(source.sent) and source.sent.project not in projects
        else source
        for source in report.sources
    )
    return report._replace(
        blocks=blocks,
        sources=tuple(sources),
        left_out=(*report.left_out, *(block for block in report.blocks if not stays(block.origin))),
        signs=tuple(sign for sign in report.signs if stays(sign.origin)),
        left_out_signs=(*report.left_out_signs, *(sign for sign in report.signs if not stays(sign.origin))),
        talk=tuple(said for said in report.talk if stays(said.origin)),
    )


def titles_by_project(report: Report) -> dict[str, list[str]]:
    """Of the chats that hold a block or a sign."""
    titles: dict[str, dict[str, None]] = {}
    for origin in (*(block.origin for block in report.blocks), *(sign.origin for sign in report.signs)):
        if chat := origin.conversation:
            titles.setdefault(chat.project or NO_PROJECT, {}).update({chat.title: None} if chat.title else {})
    return {project: list(own) for project, own in titles.items()}


def _project(report: Report, given: str) -> str:
    """In a Project's address, its id is followed by its name."""
    titles = titles_by_project(report)
    named = [one for one in titles if given == one or re.search(rf"(?:^|/g/){re.escape(one)}(?:[-/]|$)", given)]
    by_title = [one for one, own in titles.items() if any(given.casefold() in title.casefold() for title in own)]
    has_no_export = not titles and not any(source.conversations for source in report.sources)
    if named or len(by_title) == 1 or given == NO_PROJECT or has_no_export:
        return max(named or by_title or [given], key=len)
    known = [f"{one} ({listing(map(quote, titles[one]), 3)})" if titles[one] else one for one in by_title or titles]
    cause = f"{quote(given)} fits more than one Project" if by_title else f"no Project with blocks fits {quote(given)}"
    raise Refused("no-such-project", f"{cause}; there are: {listing(known, 30)}" if known else cause)


def _names_the_chat(given: str, origin: Origin) -> bool:
    chat = origin.conversation
    address = re.search(r"/(?:c|chat)/([\w-]+)", given)
    return chat is not None and (
        (address[1] if address else given) == chat.id or given.casefold() in (chat.title or "").casefold()
    )
