"""Defines what a front end asks for, and what it gets back."""

from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from cbg_paste.model import Refused, Report
from cbg_paste.recovery.repeats import without_repeated_states

if TYPE_CHECKING:
    from cbg_paste.recovery.history import Step
    from cbg_paste.recovery.overview import Group
    from cbg_paste.recovery.search import Match
    from cbg_paste.recovery.verdict import Preflight

Command = Literal["check", "preflight", "scan", "history", "show", "watch", "next", "records", "forget"]
Purpose = Literal["paste", "ask-again", "authorize-l1a", "fresh-install"]
Outcome = Literal["yes", "no", "trouble"]

FRONT_END = "-"  # as a source or a destination: the front end's own input or output


class Request(NamedTuple):
    command: Command
    sources: tuple[str, ...] = ()
    clipboard: bool = False
    encoding: str | None = None
    project: str | None = None
    conversation: str | None = None
    since: datetime | None = None
    save: str | None = None  # a folder
    pick: str | None = None
    purpose: Purpose = "paste"  # of the message
    scope: str | None = None  # of an L1A authorisation
    copy: bool = False
    message: str | None = None  # a file
    state: str | None = None  # a file
    force: bool = False
    yes: bool = False  # nothing was decided in the talk since the backup; or, forget without asking
    decided: bool = False  # something was
    accept: tuple[str, ...] = ()
    restore: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    as_one: bool = False  # the records are one
    name: str | None = None  # for the record
    find: str | None = None
    same_as: str | None = None  # another kept record
    only: str | None = None  # the id of a save

    @property
    def is_a_preflight(self) -> bool:
        return self.command in ("preflight", "next")

    def again(self, command: Command) -> "Request":
        """Return another command on the same sources, narrowed in the same way."""
        narrowing = (self.project, self.conversation, self.since)
        return Request(command, self.sources, self.clipboard, self.encoding, *narrowing, as_one=self.as_one)

    def with_its_answers(self) -> "Request":
        """Return this pre-flight with the same sources, folder and answers, and nothing to hand over."""
        return self._replace(purpose="paste", scope=None, copy=False, message=None, state=None, force=False)


class Delivery(NamedTuple):
    what: Literal["message", "state"]
    to: str | None  # a path, FRONT_END, or None for the clipboard
    text: str
    error: Refused | None = None


class Saved(NamedTuple):
    folder: str
    error: str | None = None
    new: tuple[str, ...] = ()
    present: tuple[str, ...] = ()
    is_new_folder: bool = False
    new_records: tuple[str, ...] = ()  # the names of those that the folder did not have
    had_records: bool = False  # before this save


class Result(NamedTuple):
    request: Request
    report: Report
    preflight: "Preflight | None" = None
    groups: "tuple[Group, ...]" = ()
    steps: "tuple[Step, ...]" = ()
    message: str | None = None
    deliveries: tuple[Delivery, ...] = ()
    refusals: tuple[tuple[str, Refused], ...] = ()  # why the "message" or the "state" was not made
    saved: Saved | None = None
    rescued: Saved | None = None  # the blocks that were on the clipboard
    matches: "tuple[Match, ...]" = ()
    is_idle: bool = False  # `next` found nothing on the clipboard, so it only lists the kept records

    @property
    def failed(self) -> Delivery | None:
        return next((delivery for delivery in self.deliveries if delivery.error), None)

    @property
    def is_saved(self) -> bool:
        return self.saved is not None and not self.saved.error

    @property
    def outcome(self) -> Outcome:
        if self.failed and self.failed.error and self.failed.error.code == "record-exists":
            return "no"
        is_unread = bool(self.report.unread)
        if self.preflight:
            is_unread = any(found.code == "unread-source" for found in self.preflight.findings)
        is_unsaved = self.saved is not None and not self.is_saved
        if is_unread or is_unsaved or self.failed:
            return "trouble"
        return "yes" if self._is_good else "no"

    @property
    def _is_good(self) -> bool:
        request = self.request
        if self.refusals or self.is_idle:
            return False
        if request.command == "records":
            return bool(self.groups)
        if request.find:
            return bool(self.matches)
        if self.preflight and (request.is_a_preflight or request.command == "show"):
            return request.purpose != "paste" or self.preflight.verdict == "ready"
        accepted = [block.accepted for block in without_repeated_states(self.report.blocks)]
        return any(accepted) and (all(accepted) or request.command != "check")
