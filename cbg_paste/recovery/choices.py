"""The states that the operator could go on from despite a hold, and what each would lose."""

from typing import NamedTuple

from cbg_paste.model import Block, Sign
from cbg_paste.recovery.approvals import Difference
from cbg_paste.recovery.lineage import MOST_RIVALS, Snapshot
from cbg_paste.recovery.situation import Situation
from cbg_paste.recovery.states import changes
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import listing, quote, seq_of

_OF_THE_CANDIDATE = ("unsure-origin", "approval-pending", "garbled")


class Choice(NamedTuple):
    block: Block
    losses: list[str]


def choices(answer: Preflight) -> list[Choice]:
    """The one that loses least comes first."""
    now = answer.now
    if now is None:
        return []
    options: list[Snapshot | None] = [now.candidate]
    for code, about in answer.subjects:
        if isinstance(about, Difference):
            options.append(about.other.snapshot if about.kind != "rewritten" else _last_with_those_words(now, about))
        elif isinstance(about, Block):
            options.append(now.candidate.parent if code in _OF_THE_CANDIDATE else now.lineage.at(about.id))
    newest = sorted({one for one in options if one}, key=lambda one: (one.rank, one.position), reverse=True)
    found = [Choice(one.block, _losses(answer, now, one)) for one in newest[:MOST_RIVALS]]
    return sorted(found, key=lambda choice: len(choice.losses))


def _last_with_those_words(now: Situation, difference: Difference) -> Snapshot:
    words = difference.other.fields["scope"], difference.other.fields.get("target")
    having = (
        one
        for one in reversed(now.lineage.snapshots)
        if any((e["scope"], e.get("target")) == words for e in one.entries)
    )
    return next(having, difference.other.snapshot)


def _losses(answer: Preflight, now: Situation, snapshot: Snapshot) -> list[str]:
    what = {"lost": "", "revoked": "the revocation of ", "rewritten": "the approved words of "}
    losses = [
        f"{what[kind]}{quote(other.fields['scope'], 50)}" for kind, other, _ in now.approvals.differences(snapshot)
    ]
    for code, about in answer.subjects:
        if code in ("conflict", "out-of-order") and isinstance(about, Block):
            other = now.candidate.block if now.lineage.at(about.id) is snapshot else about
            theirs = (one for one in changes(snapshot.state, other.record) if one.subject != "approval" and one.after)
            losses += [listing(f"{one.subject} {one.id} as {other.id} has it" for one in theirs)]
        elif code == "not-recorded" and isinstance(about, Block):
            losses.append(f"the decision {quote(about.summary, 50)}")
        elif code in ("newer-rejected", "left-out") and isinstance(about, Block):
            losses.append(f"whatever is in {'the unusable block' if about.seq is None else seq_of(about)}")
        elif isinstance(about, Sign):
            losses.append("whatever changed after the last backup")
        elif code == "unread-source":
            losses.append("whatever is in the source that was not read")
        elif code == "garbled" and snapshot is now.candidate:
            losses.append("the true spelling of what is garbled")
    return list(filter(None, dict.fromkeys(losses)))
