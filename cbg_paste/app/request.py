"""What a front end asks for, and what it gets back."""

from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from cbg_paste.model import Refused, Report
from cbg_paste.recovery.echoes import without_echoes

if TYPE_CHECKING:
    from cbg_paste.recovery.groups import Group
    from cbg_paste.recovery.timeline import Step
    from cbg_paste.recovery.verdict import Preflight

Command = Literal["check", "preflight", "scan", "history", "show", "watch"]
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
    yes: bool = False  # nothing was decided in the talk since the delta

    def again(self, command: Command) -> "Request":
        """Another command on the same sources, narrowed in the same way."""
        return Request(
            command, self.sources, self.clipboard, self.encoding, self.project, self.conversation, self.since
        )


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


class Result(NamedTuple):
    request: Request
    report: Report
    answer: "Preflight | None" = None
    groups: "tuple[Group, ...]" = ()
    steps: "tuple[Step, ...]" = ()
    message: str | None = None
    deliveries: tuple[Delivery, ...] = ()
    refusals: tuple[tuple[str, Refused], ...] = ()  # why the "message" or the "state" was not made
    saved: Saved | None = None
    rescued: Saved | None = None  # the blocks that were on the clipboard

    @property
    def failed(self) -> Delivery | None:
        return next((delivery for delivery in self.deliveries if delivery.error), None)

    @property
    def outcome(self) -> Outcome:
        if self.failed and self.failed.error and self.failed.error.code == "record-exists":
            return "no"
        is_unread = (
            any(hold.code == "unread-source" for hold in self.answer.holds) if self.answer else self.report.unread
        )
        if is_unread or self.failed or (self.saved and self.saved.error):
            return "trouble"
        accepted = [block.accepted for block in without_echoes(self.report.blocks)]
        if self.request.command in ("preflight", "show") and self.answer:
            is_good = not self.refusals and (self.request.purpose != "paste" or self.answer.verdict == "ready")
        else:
            is_good = any(accepted) and (all(accepted) or self.request.command != "check")
        return "yes" if is_good else "no"
