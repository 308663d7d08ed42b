"""Narrows a report to one record, or to a part of its exports."""

import re
from collections.abc import Callable
from datetime import datetime
from unicodedata import combining, normalize

from cbg_paste.model import Origin, Refused, Report
from cbg_paste.recovery.records import Record, records_in, threads_of, unread_sources
from cbg_paste.wording import listing, quote

NO_PROJECT = "none"


def narrow(
    report: Report, project: str | None = None, conversation: str | None = None, since: datetime | None = None
) -> Report:
    """Return the part of a report that is of one record, of some chats, or from some time on.

    `project` is a record's name or id, a Project's id or address, or a part of a chat's title. `conversation` is a
    chat's id or address, or a part of its title. Raises Refused if `project` fits no record, or more than one.
    """
    if project is None and conversation is None and since is None:
        return report
    records = records_in(report)
    chosen = records if project is None else records_named(project, records, report)
    threads = threads_of(chosen)
    # Two Projects are one record if they share an approval. Whoever names one of them does not mean the other.
    named = [one for record in chosen for one in record.projects if project and _names_the_project(project, one)]

    def stays(origin: Origin) -> bool:
        if project is not None and origin.thread not in threads:
            return False
        if named and origin.project and origin.project not in named:
            return False
        if origin.conversation is None or origin.save:
            return True
        if conversation is not None and not _names_the_chat(conversation, origin):
            return False
        time = origin.time or origin.conversation.updated
        return since is None or time is None or time >= since.timestamp()

    return only(report, records, stays)


def only(report: Report, records: list[Record], stays: Callable[[Origin], bool]) -> Report:
    """Return the report with only what stays. It remembers what it left out of the records that stay."""
    staying = [record for record in records if any(stays(origin) for origin in record.origins)]
    threads = threads_of(staying)
    gone = [event for event in report.events if not stays(event.origin)]
    unread = set(unread_sources(report, staying, records)) if staying else set(report.unread)
    sources = (
        one._replace(error=None, code=None, skipped="not readable, but of another record")
        if one.error and one not in unread
        else one
        for one in report.sources
    )
    return report._replace(
        blocks=tuple(block for block in report.blocks if stays(block.origin)),
        sources=tuple(sources),
        signs=tuple(sign for sign in report.signs if stays(sign.origin)),
        events=tuple(event for event in report.events if stays(event.origin)),
        left_out=(*report.left_out, *(block for block in report.blocks if not stays(block.origin))),
        left_out_events=(
            *report.left_out_events,
            *(one for one in gone if not staying or one.origin.thread in threads),
        ),
    )


def to_what_was_given(report: Report) -> Report:
    """Return the report without those kept records that have nothing to do with the other sources."""
    records = records_in(report)
    given = [record for record in records if record.blocks and record.is_given]
    if not given or len(given) == len(records):
        return report
    threads = threads_of(given)
    return only(report, records, lambda origin: origin.thread in threads)._replace(left_out=report.left_out)


def records_named(given: str, records: list[Record], report: Report) -> list[Record]:
    """Return the one record that a name fits. For NO_PROJECT, return those that are in no Project."""
    if given == NO_PROJECT:
        return [record for record in records if not record.projects]
    wanted = folded(given)
    tests: tuple[Callable[[Record], bool], ...] = (
        lambda record: given in record.by_block or any(_names_the_project(given, one) for one in record.projects),
        lambda record: folded(record.name) == wanted,
        lambda record: any(wanted in folded(name) for name in (record.name, *record.titles)),
    )
    fitting: list[Record] = []
    for fits in tests:
        fitting = fitting or [record for record in records if fits(record)]
    if len(fitting) == 1:
        return fitting
    is_one_text = len(records) < 2 and not any(record.projects or record.is_kept for record in records)
    if not fitting and is_one_text and not any(source.conversations for source in report.sources):
        return records  # a copied chat does not say which Project it is from
    known = listing((f"{record.id} ({quote(record.name)})" for record in fitting or records), 30)
    cause = f"{quote(given)} fits more than one record" if fitting else f"no record fits {quote(given)}"
    raise Refused("no-such-project", f"{cause}; there are: {known}" if known else cause)


def folded(text: str) -> str:
    """Return a text without its letter case and accents, for searching."""
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter)).strip()


def _names_the_project(given: str, project: str) -> bool:
    """Return whether this is a Project's id or address. In an address, the id is followed by the Project's name."""
    return given == project or bool(re.search(rf"/g/{re.escape(project)}(?:[-/]|$)|^{re.escape(project)}-", given))


def _names_the_chat(given: str, origin: Origin) -> bool:
    chat = origin.conversation
    assert chat
    address = re.search(r"/(?:c|chat)/([\w-]+)", given)
    return (address[1] if address else given) == chat.id or folded(given) in folded(chat.title or "")
