"""The one answer: ready, hold or recovery-mode."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from cbg_paste.codes import finding
from cbg_paste.model import Block, Finding, Pick, Refused, Report, Said, Source
from cbg_paste.recovery.echoes import is_the_template
from cbg_paste.recovery.holds import HOLDS, Case
from cbg_paste.recovery.lineage import Lineage, Route, Snapshot, route
from cbg_paste.recovery.notes import NOTES, newer_abandoned
from cbg_paste.recovery.situation import Situation
from cbg_paste.wording import listing, quote, short_hash

Verdict = Literal["ready", "hold", "recovery-mode"]


class Hold(NamedTuple):
    code: str
    case: Case

    @property
    def key(self) -> str:
        return short_hash(f"{self.code} {self.case.key}")


class Preflight(NamedTuple):
    """`block` and `route` are None unless the verdict is ready. `candidate` is set on a hold too."""

    verdict: Verdict
    findings: tuple[Finding, ...]
    candidate: Block | None
    maybe_newer: tuple[Block, ...]  # rejected blocks; with no candidate, all of them
    report: Report
    said_since: tuple[Said, ...] = ()
    holds: tuple[Hold, ...] = ()  # also those that a pick overrules in this very call
    now: Situation | None = None  # what the rules looked at; None with no candidate

    @property
    def block(self) -> Block | None:
        return self.candidate if self.verdict == "ready" else None

    @property
    def notes(self) -> tuple[Finding, ...]:
        """The findings that follow those of the holds."""
        return self.findings[len(self.holds) :]

    @property
    def subjects(self) -> list[tuple[str, object]]:
        """Each hold's code, with the block, sign or difference that it is about."""
        return [(code, case.about) for code, case in self.holds]

    @property
    def route(self) -> Route | None:
        return route(self.block) if self.block else None


def preflight(report: Report, pick: str | None = None) -> Preflight:
    """Takes the whole report as one project. `pick` is the id of an accepted block, and turns holds into notes."""
    picked = None if pick is None else _picked(report, pick)
    now = _situation(report, picked)
    if now is None:
        return _recovery_mode(report)
    keys = {key for earlier in report.picks for key in earlier.settles}
    found = [Hold(code, case) for code, rule in HOLDS.items() for case in rule(now)]
    holds = (*_unread(report, now), *(hold for hold in found if not keys or hold.key not in keys))
    findings = (
        *(finding(code, case.message)._replace(severity="note" if picked else "error") for code, case in holds),
        *(finding("settled", hold.case.message) for hold in found if keys and hold.key in keys),
        *(finding(code, message) for code, rule in NOTES.items() for message in rule(now)),
        *_abandoned(report, now.candidate),
    )
    newer = tuple(case.about for code, case in holds if code == "newer-rejected" and isinstance(case.about, Block))
    verdict: Verdict = "hold" if holds and not picked else "ready"
    return Preflight(verdict, findings, picked or now.candidate.block, newer, report, _said_since(now), holds, now)


def _recovery_mode(report: Report) -> Preflight:
    holds = tuple(_unread(report, None))
    findings = (*(finding(code, case.message) for code, case in holds), *_abandoned(report, None))
    rejected = tuple(block for block in report.live if not block.has("placeholder") and not is_the_template(block))
    return Preflight("recovery-mode", findings, None, rejected, report, holds=holds)


def _unread(report: Report, now: Situation | None) -> Iterator[Hold]:
    for source in report.unread:
        if not (now and _is_earlier(source, now)):
            message = f"{source.path} could not be read, and something newer may be in it"
            yield Hold("unread-source", Case(source.path, message))


def _abandoned(report: Report, candidate: Snapshot | None) -> list[Finding]:
    return [finding("newer-abandoned", message) for message in newer_abandoned(report, candidate)]


def _situation(report: Report, picked: Block | None) -> Situation | None:
    set_aside: set[str] = set()
    for earlier in sorted(report.picks):
        set_aside = (set_aside - {earlier.block}) | set(earlier.over)
    if picked is None:
        lineage = Lineage(report.live, frozenset(set_aside))
        return Situation(report, lineage, lineage.snapshots[-1]) if lineage.snapshots else None
    vouched = picked._replace(sightings=tuple(one._replace(before=None) for one in picked.sightings))
    lineage = Lineage([*report.live, vouched], frozenset(set_aside - {picked.id}))
    if not lineage.at(picked.id):  # another copy of its state was set aside
        lineage = Lineage([*report.live, vouched])
    return Situation(report, lineage, lineage.by_id[picked.id])


def _is_earlier(source: Source, now: Situation) -> bool:
    """An upload that is absent matters only if it was sent after the candidate."""
    return bool(source.code == "missing-part" and source.sent and now.is_earlier_by_the_clock(source.sent.time))


def _said_since(now: Situation) -> tuple[Said, ...]:
    def follows(said: Said) -> bool:
        seen = said.sighting
        return now.lineage.at(seen.after) in now.since or (
            seen.stated == now.candidate.seq and not now.is_earlier_by_the_clock(seen.time)
        )

    return tuple(sorted(filter(follows, now.report.talk), key=lambda said: said.origin.time or 0))


def _picked(report: Report, pick: str) -> Block:
    named = [block for block in report.blocks if block.id == pick.strip().lower()]
    accepted = [block for block in named if block.accepted]
    if not named:
        raise Refused(
            "no-such-block", f"no block has the id {quote(pick)}; if the chat came from the clipboard, copy it again"
        )
    if not accepted:
        why = f"{pick} is L1 recovery text ({listing(named[0].errors)}); only an accepted block can be picked"
        raise Refused("not-accepted", why)
    if any(block.data != accepted[0].data for block in accepted):
        why = f"two different blocks have the id {pick}; name only the source that holds the right one"
        raise Refused("ambiguous-id", why)
    return Snapshot([block for block in accepted if block.origin.live] or accepted).block


def as_a_pick(answer: Preflight) -> Pick | None:
    """What a folder must remember of this answer, which a pick gave. None if it overruled nothing."""
    if not answer.now or not answer.candidate:
        return None
    own, picks = answer.now.candidate, answer.report.picks
    others = [one for one in answer.now.lineage.snapshots if one.rank >= own.rank and one is not own]
    over = tuple(sorted({copy.id for snapshot in others for copy in snapshot.copies}))
    settles = tuple(sorted({hold.key for hold in answer.holds if hold.code != "unread-source"}))
    was_set_aside = any(answer.candidate.id in pick.over for pick in picks) and max(picks).block != answer.candidate.id
    number = max((pick.number for pick in picks), default=0) + 1
    return Pick(number, answer.candidate.id, over, settles) if over or settles or was_set_aside else None
