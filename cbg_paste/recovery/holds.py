"""The reasons not to go on from the candidate. Each rule yields one case for each thing that it finds."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cbg_paste.model import Block, Json, Report, Sign, projects_of
from cbg_paste.recovery.approvals import Difference
from cbg_paste.recovery.garbling import damage_in, garbled_values
from cbg_paste.recovery.lineage import MOST_RIVALS, Lineage, Snapshot, is_later
from cbg_paste.recovery.sameness import all_content, content, reworded_field, scope_of
from cbg_paste.recovery.situation import Situation
from cbg_paste.recovery.states import changes
from cbg_paste.wording import listing, name, place, quote


class Case(NamedTuple):
    key: str  # the same whenever this very case is found again, so that a pick can settle it
    message: str
    about: Block | Sign | Difference | None = None
    brief: str = ""  # the message without what the hold's headline says already


DOUBTS = {
    "tool-text": "was found only in tool text, so it may be scratch work",
    "unknown-layout": "was found only in JSON of a layout that we do not know, so it may be an abandoned reply",
    "unlabelled": "has no label, though an earlier block has one, so it may be only an example",
    "extracted": "was found only in a PDF, whose text may not come out as it went in",
}
_SIGNS = {
    "number": "names state_seq {}",
    "name": "names a delta with seq {}",
    "label": "has the delta's label",
    "safe": "marks a decision as safe to save",
}
_RECORDED = ("authorized_deltas", "open_conflicts", "pending_decisions")


def left_out(now: Situation) -> Iterator[Case]:
    """What narrowing left out of this record is put back, to see whether it would have changed the answer."""
    blocks, signs = _left_out_of_this_record(now)
    if not blocks and not signs:
        return
    wider = Report((*now.report.live, *blocks), (), signs=tuple(signs))
    lineage, hidden = Lineage(wider.blocks), {block.id for block in blocks}
    whole = Situation(wider, lineage, own := lineage.at(now.candidate.block.id) or now.candidate)
    newer = [one.block for one in lineage.snapshots if one.rank >= own.rank and one is not own]
    for block in (*newer[::-1], *(block for block, _ in whole.maybe_newer)):
        if block.id in hidden:
            yield Case(block.id, f"narrowing left out {name(block)}, which may be newer", block)
    for sign, seen in whole.signs:
        yield Case(seen.spot, f"narrowing left out a sign of a change, at {place(sign.origin)}", sign)


def _left_out_of_this_record(now: Situation) -> tuple[list[Block], list[Sign]]:
    """What lies in the candidate's Project, or in a chat that shares an approval with it."""
    scopes, project = set(_scopes(now.candidate.state)), now.candidate.block.origin.project
    live = [block for block in now.report.left_out if block.origin.live]
    threads = {block.origin.thread for block in live if block.accepted and scopes.intersection(_scopes(block.record))}

    def belongs(item: Block | Sign) -> bool:
        return item.origin.thread in threads or bool(project and item.origin.project == project)

    return list(filter(belongs, live)), list(filter(belongs, now.report.left_out_signs))


def several_projects(now: Situation) -> Iterator[Case]:
    projects = projects_of(block for block in now.report.live if block.accepted)
    if len(projects) > 1:
        yield Case(" ".join(projects), f"the accepted blocks come from {len(projects)} Projects: {listing(projects)}")


def newer_rejected(now: Situation) -> Iterator[Case]:
    for block, reason in now.maybe_newer:
        key = f"{block.id} {block.seq is None and sorted(str(one.after) for one in block.sightings)}"
        message = f"{name(block)} is L1 recovery text ({listing(block.errors)}), and {reason}"
        yield Case(key, message, block, f"{name(block)} {reason}")


def moved_on(now: Situation) -> Iterator[Case]:
    for sign, seen in now.signs:
        message = f"at {place(sign.origin)} the chat {_SIGNS[sign.kind].format(sign.seq)}, but no block has that change"
        yield Case(f"{sign.id} {seen.after} {seen.spot} {seen.occurrence}", message, sign)


def conflict(now: Situation) -> Iterator[Case]:
    own = now.candidate
    peers = [one for one in now.lineage.snapshots if one.rank == own.rank and one is not own]
    rivals = [one.block for one in peers if not _is_corrected(now, one)]
    rivals += {block.id: block for block in now.shown_later if block.seq == own.seq}.values()
    for rival in rivals[-MOST_RIVALS:]:
        how = "; ".join(map(str, changes(rival.record, own.state)))
        message = f"{name(own.block)} ({own.block.id}) differs from {name(rival)} ({rival.id}): {how}"
        yield Case(rival.id, message, rival)


def _is_corrected(now: Situation, rival: Snapshot) -> bool:
    """Did the chat print it again, only with approvals or their words put back?"""
    lacks = now.approvals.differences(rival) if is_later(now.candidate, rival) and not now.differences else []
    return bool(lacks) and all(content(rival.state, key) == content(now.candidate.state, key) for key in _RECORDED[1:])


def out_of_order(now: Situation) -> Iterator[Case]:
    own = now.candidate
    lower = [one for one in now.lineage.snapshots if one.run == own.run and one.seq < own.seq]
    later = [one for one in lower if one.position > own.position and (one in now.since or one.stamp > own.stamp > 0)]
    printed = [(one.block, one in now.since) for one in later]
    shown = [(block, True) for block in now.shown_later if (block.seq or 0) < own.seq]
    for block, is_surely_later in (*printed, *shown):
        if not block.record["authorized_deltas"]:
            if is_surely_later and not _was_shown_before(now, block):
                yield Case(block.id, f"{name(block)} has no approvals and comes after seq {own.seq}", block)
        elif _scopes(block.record) == _scopes(own.state) and all_content(block.record) != all_content(own.state):
            yield Case(block.id, f"{name(block)} comes after seq {own.seq}, and differs from it", block)


def _scopes(state: Json) -> list[str]:
    return sorted(map(scope_of, state["authorized_deltas"]))


def _was_shown_before(now: Situation, block: Block) -> bool:
    sightings = (one for copy in now.report.live if copy.id == block.id for one in copy.sightings)
    return not block.accepted and any(one.before and not now.comes_after(one) for one in sightings)


def entries_lost(now: Situation) -> Iterator[Case]:
    seq = now.candidate.seq
    for difference in now.differences:
        entry, where = difference.other.fields, name(difference.other.snapshot.block)
        approval = f"approval {entry['delta_id']} ({quote(entry['scope'])})"
        if difference.kind == "lost":
            yield Case(scope_of(entry), f"seq {seq} lacks {approval}, which {where} has", difference)
        elif difference.kind == "revoked":
            yield Case(f"revoked {scope_of(entry)}", f"seq {seq} holds {approval}, which {where} revoked", difference)


def entries_rewritten(now: Situation) -> Iterator[Case]:
    for difference in now.differences:
        old, new = difference.other.fields, difference.own
        if difference.kind == "rewritten" and new and not (damage_in(new["scope"]) and any(garbled(now))):
            field = reworded_field(old, new)
            was = f"was {quote(old.get(field), 200)} in {name(difference.other.snapshot.block)}"
            message = f"the {field} of approval {new['delta_id']} {was}, and is {quote(new.get(field), 200)}"
            yield Case(f"{scope_of(new)} {new.get('target')}", f"{message}; no decision says so", difference)


def not_recorded(now: Situation) -> Iterator[Case]:
    snapshot, decided = now.candidate, now.candidate.decided
    while decided.mode == "C" and (before := snapshot.parent) and before.seq >= snapshot.seq - 1:
        if any(content(before.state, key) != content(snapshot.state, key) for key in _RECORDED):
            return
        if before.decided.summary != decided.summary:  # else it only repeats the decision of the state before
            decides = f"{name(decided)} decides {quote(decided.summary, 200)}"
            yield Case(decided.id, f"{decides}, but its record is that of seq {before.seq}", decided)
            return
        snapshot = before


def garbled(now: Situation) -> Iterator[Case]:
    damaged = garbled_values(block := now.candidate.block)
    adopted: set[str] = set()  # the operator started a later chat with these
    for snapshot in now.lineage.snapshots if damaged else ():
        if any(one.opens_chat for one in snapshot.sightings) and not all(one.pasted for one in snapshot.sightings):
            adopted.update(garbled_values(snapshot.block))
    for value, kind in damaged.items():
        if value not in adopted:
            yield Case(value, f"{name(block)} has {kind}: {quote(value, 200)}", block)


def approval_pending(now: Situation) -> Iterator[Case]:
    if (block := now.candidate.block).has("approval-pending"):
        yield Case(block.id, f"{name(block)} says that your approval is still pending", block)


def not_bootstrapped(now: Situation) -> Iterator[Case]:
    if not (block := now.candidate.block).record["active_l0_sources"]:
        yield Case(block.id, f"{name(block)} has no active_l0_sources, so its first install was never finished", block)


def unsure_origin(now: Situation) -> Iterator[Case]:
    doubts, block = [one.doubt for one in now.candidate.sightings], now.candidate.block
    if all(doubts):
        yield Case(block.id, f"{name(block)} {DOUBTS[str(block.origin.doubt or doubts[0])]}", block)


# In the order in which to settle them. `unread-source` needs no candidate, so it is in verdict.py, and comes first.
HOLDS: dict[str, Callable[[Situation], Iterator[Case]]] = {
    "left-out": left_out,
    "several-projects": several_projects,
    "newer-rejected": newer_rejected,
    "moved-on": moved_on,
    "conflict": conflict,
    "out-of-order": out_of_order,
    "entries-lost": entries_lost,
    "entries-rewritten": entries_rewritten,
    "not-recorded": not_recorded,
    "garbled": garbled,
    "approval-pending": approval_pending,
    "not-bootstrapped": not_bootstrapped,
    "unsure-origin": unsure_origin,
}
