"""What the operator should know before going on. None of it holds."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from cbg_paste.model import Block, Report
from cbg_paste.recovery.situation import Situation, seq
from cbg_paste.recovery.states import Change, changes
from cbg_paste.wording import listing, name, quote, seq_range


def _way(now: Situation) -> list[Block]:
    """One accepted block for each seq, up to the candidate."""
    by_seq = {seq(block): block for block in now.accepted if seq(block) < seq(now.candidate)}
    return [*(by_seq[number] for number in sorted(by_seq)), now.candidate]


def seq_gap(now: Situation) -> Iterator[str]:
    steps = pairwise(map(seq, _way(now)))
    if gaps := [seq_range(low + 1, high - 1) for low, high in steps if high - low > 1]:
        yield f"there is no accepted snapshot for seq {listing(gaps)}"


def open_conflicts(now: Situation) -> Iterator[str]:
    for entry in now.candidate.record["open_conflicts"]:
        if entry["status"] == "open":
            yield f"conflict {entry['conflict_id']} is open: {quote(entry['description'], 300)}"


def blocking_decisions(now: Situation) -> Iterator[str]:
    for entry in now.candidate.record["pending_decisions"]:
        if entry.get("blocking"):
            yield f"decision {entry['decision_id']} blocks the work: {quote(entry['question'], 300)}"


def entries_changed(now: Situation) -> Iterator[str]:
    for earlier, later in pairwise(_way(now)):
        for change in filter(_is_suspect, changes(earlier.record, later.record)):
            shown = change._replace(event="vanished") if change.after is None else change
            yield f"from seq {earlier.seq} to {later.seq}, {shown}"


def _is_suspect(change: Change) -> bool:
    if change.before is None:
        return False
    if change.after is None:
        return bool(change.before.get("status") == "open" or change.before.get("blocking"))
    return change.subject == "approval" and change.event == "changed"


def newer_accepted(now: Situation) -> Iterator[str]:
    newest = max(now.accepted, key=seq, default=now.candidate)
    if seq(newest) > seq(now.candidate):
        yield f"you picked seq {now.candidate.seq}, but {name(newest)} is newer"


def newer_abandoned(report: Report, candidate: Block | None) -> Iterator[str]:
    floor = seq(candidate) if candidate else -1
    for block in report.blocks:
        if not block.origin.live and block.highest_seq is not None and block.highest_seq > floor:
            where = "on an abandoned branch" if block.origin.aside == "abandoned" else "in the model's reasoning"
            yield f"{name(block)} ({block.id}) is {where}, so it does not count"


NOTES: dict[str, Callable[[Situation], Iterator[str]]] = {
    "newer-accepted": newer_accepted,
    "open-conflicts": open_conflicts,
    "blocking-decisions": blocking_decisions,
    "entries-changed": entries_changed,
    "seq-gap": seq_gap,
}
