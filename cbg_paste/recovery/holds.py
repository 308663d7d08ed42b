"""The reasons not to go on from the candidate. Each rule yields one message for each case that it finds."""

from collections.abc import Callable, Iterator

from cbg_paste.model import Block, Json, projects_of
from cbg_paste.recovery.situation import Situation, seq
from cbg_paste.recovery.states import approval_key, are_equal, changes
from cbg_paste.wording import listing, name, place, quote

MOST_RIVALS = 5  # comparing every pair of thousands would tell no one more

DOUBTS = {
    "tool-text": "was found only in tool text, so it may be scratch work",
    "unknown-layout": "was found only in JSON of a layout that we do not know, so it may be an abandoned reply",
    "unlabelled": "has no label, though an earlier block has one, so it may be only an example",
    "extracted": "was found only in a PDF, whose text may not come out as it went in",
}


def newer_rejected(now: Situation) -> Iterator[str]:
    for block, reason in now.maybe_newer:
        yield f"{name(block)} is L1 recovery text ({listing(block.errors)}), and {reason}"


def moved_on(now: Situation) -> Iterator[str]:
    for sign in now.signs:
        if (sign.seq is None or sign.seq > seq(now.candidate)) and not now.comes_before(sign):
            yield f"at {place(sign.origin)} the chat shows a change, but no block with it"


def conflict(now: Situation) -> Iterator[str]:
    rivals: list[Block] = []
    for block in (*now.accepted, *filter(now.comes_after, now.shown_states)):
        if block.seq == now.candidate.seq and len(rivals) < MOST_RIVALS:
            if not any(are_equal(block.record, known.record) for known in (now.candidate, *rivals)):
                rivals.append(block)
                how = "; ".join(map(str, changes(block.record, now.candidate.record)))
                yield f"from {name(block)} ({block.id}) to {name(now.candidate)} ({now.candidate.id}): {how}"


def entries_lost(now: Situation) -> Iterator[str]:
    held = {approval_key(entry): entry for entry in now.candidate.record["authorized_deltas"]}
    in_force: dict[object, tuple[Json, Block]] = {}
    revoked: dict[object, tuple[Json, Block]] = {}
    for block in now.accepted:
        for entry in block.record["authorized_deltas"]:
            (revoked if entry["status"] == "revoked" else in_force)[approval_key(entry)] = entry, block
    for key, (entry, block) in in_force.items():
        if key not in held and key not in revoked:
            yield f"seq {now.candidate.seq} lacks approval {_approval(entry)}, which {name(block)} has"
    for key, entry in held.items():
        if entry["status"] != "revoked" and key in revoked and revoked[key][1].id != now.candidate.id:
            yield f"seq {now.candidate.seq} holds approval {_approval(entry)}, which {name(revoked[key][1])} revoked"


def _approval(entry: Json) -> str:
    return f"{entry['delta_id']} ({quote(entry['scope'])})"


def out_of_order(now: Situation) -> Iterator[str]:
    lower = [block for block in (*now.accepted, *now.shown_states) if seq(block) < seq(now.candidate)]
    empty = [block for block in lower if not block.record["authorized_deltas"]]
    earlier: dict[int, dict[str, Json]] = {}
    for block in empty:
        if not now.comes_after(block) and now.comes_before(block):
            earlier.setdefault(seq(block), {})[block.id] = block.record
    for block in filter(now.comes_after, empty):
        if not any(are_equal(block.record, state) for state in earlier.get(seq(block), {}).values()):
            yield f"{name(block)} has no approvals and comes after seq {now.candidate.seq}"


def approval_pending(now: Situation) -> Iterator[str]:
    if now.candidate.has("approval-pending"):
        yield f"{name(now.candidate)} says that your approval is still pending"


def not_bootstrapped(now: Situation) -> Iterator[str]:
    if not now.candidate.record["active_l0_sources"]:
        yield f"{name(now.candidate)} has no active_l0_sources, so its first install was never finished"


def several_projects(now: Situation) -> Iterator[str]:
    projects = projects_of(now.accepted)
    if len(projects) > 1:
        yield f"the accepted blocks come from {len(projects)} Projects: {listing(projects)}"


def unsure_origin(now: Situation) -> Iterator[str]:
    if all(copy.origin.doubt for copy in now.copies):
        yield f"{name(now.candidate)} {DOUBTS[str(now.candidate.origin.doubt or now.copies[0].origin.doubt)]}"


# In the order in which to settle them. `unread-source` needs no candidate, and is in verdict.py.
HOLDS: dict[str, Callable[[Situation], Iterator[str]]] = {
    "several-projects": several_projects,
    "newer-rejected": newer_rejected,
    "moved-on": moved_on,
    "conflict": conflict,
    "out-of-order": out_of_order,
    "entries-lost": entries_lost,
    "approval-pending": approval_pending,
    "not-bootstrapped": not_bootstrapped,
    "unsure-origin": unsure_origin,
}
