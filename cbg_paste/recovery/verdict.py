"""The one answer: ready, hold or recovery-mode."""

from typing import Literal, NamedTuple

from cbg_paste.codes import finding
from cbg_paste.model import Block, Finding, Refused, Report
from cbg_paste.recovery.holds import HOLDS
from cbg_paste.recovery.notes import NOTES, newer_abandoned
from cbg_paste.recovery.situation import Route, Situation, best, route
from cbg_paste.wording import listing, quote


class Preflight(NamedTuple):
    """`block` and `route` are None unless the verdict is ready. `candidate` is set on a hold too."""

    verdict: Literal["ready", "hold", "recovery-mode"]
    findings: tuple[Finding, ...]
    candidate: Block | None
    maybe_newer: tuple[Block, ...]  # rejected blocks; with no candidate, all of them
    report: Report

    @property
    def block(self) -> Block | None:
        return self.candidate if self.verdict == "ready" else None

    @property
    def route(self) -> Route | None:
        return route(self.block) if self.block else None


def preflight(report: Report, pick: str | None = None) -> Preflight:
    """Takes the whole report as one project. `pick` is the id of an accepted block, and turns holds into notes."""
    holds = [
        finding("unread-source", f"{source.path} could not be read, and something newer may be in it")
        for source in report.unread
    ]
    accepted = [block for block in report.live if block.accepted]
    candidate = _picked(report, pick) if pick is not None else best(accepted) if accepted else None
    abandoned = [finding("newer-abandoned", message) for message in newer_abandoned(report, candidate)]
    if candidate is None:
        rejected = (block for block in report.live if not block.has("placeholder"))
        return Preflight("recovery-mode", (*holds, *abandoned), None, tuple(rejected), report)
    now = Situation(report, candidate)
    holds += (finding(code, message) for code, rule in HOLDS.items() for message in rule(now))
    holds = [hold._replace(severity="error" if pick is None else "note") for hold in holds]
    notes = [finding(code, message) for code, rule in NOTES.items() for message in rule(now)]
    verdict: Literal["ready", "hold"] = "hold" if holds and pick is None else "ready"
    maybe_newer = tuple(block for block, _ in now.maybe_newer)
    return Preflight(verdict, (*holds, *notes, *abandoned), candidate, maybe_newer, report)


def _picked(report: Report, pick: str) -> Block:
    named = [block for block in report.blocks if block.id == pick.strip().lower()]
    accepted = [block for block in named if block.accepted]
    if not named:
        raise Refused(
            "no-such-block", f"no block has the id {quote(pick)}; if the chat came from the clipboard, copy it again"
        )
    if not accepted:
        raise Refused(
            "not-accepted",
            f"{pick} is L1 recovery text ({listing(named[0].errors)}); only an accepted block can be picked",
        )
    if any(block.data != accepted[0].data for block in accepted):
        raise Refused(
            "ambiguous-id", f"two different blocks have the id {pick}; name only the source that holds the right one"
        )
    return best([block for block in accepted if block.origin.live] or accepted)
