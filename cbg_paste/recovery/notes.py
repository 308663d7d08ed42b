"""What the operator should know before going on. None of it holds."""

from collections.abc import Callable, Iterator

from cbg_paste.model import Report
from cbg_paste.recovery.lineage import Snapshot
from cbg_paste.recovery.sameness import is_unrevoked
from cbg_paste.recovery.situation import Situation
from cbg_paste.recovery.states import Change
from cbg_paste.wording import listing, name, place, quote, seq_range

_RECENT_STEPS = 3


def _way(now: Situation) -> list[tuple[Snapshot, Snapshot]]:
    """Each step up to the candidate."""
    steps, snapshot = [], now.candidate
    while snapshot.parent:
        steps.append((snapshot.parent, snapshot))
        snapshot = snapshot.parent
    return steps[::-1]


def newer_accepted(now: Situation) -> Iterator[str]:
    if (newest := now.lineage.snapshots[-1]).rank > now.candidate.rank:
        yield f"you picked seq {now.candidate.seq}, but {name(newest.block)} is newer"


def counter_restarted(now: Situation) -> Iterator[str]:
    for earlier, later in _way(now) if now.candidate.run else ():
        if later.restarts:
            yield f"the chat started counting again: {name(later.block)} came after seq {earlier.seq}, and adds to it"


def earlier_sign(now: Situation) -> Iterator[str]:
    """A chat that was started from the last backup cannot know what the old chat did after it."""
    recent = {earlier for earlier, _ in _way(now)[-_RECENT_STEPS:]} if now.open_signs else set()
    for sign, seen in now.open_signs:
        if (stood_at := now.lineage.at(seen.after)) in recent and stood_at and (sign, seen) not in now.signs[:50]:
            yield f"an earlier chat may have decided something after seq {stood_at.seq}, at {place(sign.origin)}"


def revoked(now: Situation) -> Iterator[str]:
    in_force = {
        a
        for a, entry in zip(now.approvals.of[now.candidate], now.candidate.entries, strict=True)
        if is_unrevoked(entry)
    }
    for approval in now.approvals.all:
        if approval.revoked and approval not in in_force:
            entry = approval.revoked.fields
            yield f"approval {entry['delta_id']} is revoked: {quote(entry['scope'], 300)}"


def open_conflicts(now: Situation) -> Iterator[str]:
    for entry in now.candidate.state["open_conflicts"]:
        if entry["status"] == "open":
            yield f"conflict {entry['conflict_id']} is open: {quote(entry['description'], 300)}"


def blocking_decisions(now: Situation) -> Iterator[str]:
    for entry in now.candidate.state["pending_decisions"]:
        if entry.get("blocking"):
            yield f"decision {entry['decision_id']} blocks the work: {quote(entry['question'], 300)}"


def entries_changed(now: Situation) -> Iterator[str]:
    for earlier, later in _way(now):
        for change in filter(_is_suspect, later.step(additions=False)):
            shown = change._replace(event="vanished") if change.after is None else change
            yield f"from seq {earlier.seq} to {later.seq}, {shown}"


def _is_suspect(change: Change) -> bool:
    if change.before and change.after is None:
        return bool(change.before.get("status") == "open" or change.before.get("blocking"))
    return change.subject == "approval" and change.event == "changed"


def seq_gap(now: Situation) -> Iterator[str]:
    steps = ((earlier.seq, later.seq) for earlier, later in _way(now) if not later.restarts)
    if gaps := [seq_range(low + 1, high - 1) for low, high in steps if high - low > 1]:
        yield f"there is no accepted snapshot for seq {listing(gaps)}"


def newer_abandoned(report: Report, candidate: Snapshot | None) -> Iterator[str]:
    floor = candidate.seq if candidate else -1
    for block in report.blocks:
        if not block.origin.live and block.highest_seq is not None and block.highest_seq > floor:
            where = "on an abandoned branch" if block.origin.aside == "abandoned" else "in the model's reasoning"
            yield f"{name(block)} ({block.id}) is {where}, so it does not count"


NOTES: dict[str, Callable[[Situation], Iterator[str]]] = {
    "newer-accepted": newer_accepted,
    "counter-restarted": counter_restarted,
    "earlier-sign": earlier_sign,
    "revoked": revoked,
    "open-conflicts": open_conflicts,
    "blocking-decisions": blocking_decisions,
    "entries-changed": entries_changed,
    "seq-gap": seq_gap,
}
