"""Compares two states, entry by entry. Pre-flight and history both explain themselves with this."""

from collections.abc import Iterator
from typing import NamedTuple

from cbg_paste.model import Json
from cbg_paste.protocol import STATE_LISTS
from cbg_paste.recovery.sameness import moment, pair_up, wording
from cbg_paste.wording import quote

# For each list: what an entry is called, the field that describes it, and the words for coming and going.
LISTS = {
    "authorized_deltas": ("approval", "scope", "added", "lost"),
    "open_conflicts": ("conflict", "description", "opened", "vanished"),
    "pending_decisions": ("decision", "question", "raised", "settled"),
    "active_l0_sources": ("source", "status", "added", "removed"),
    "last_persistent_artifacts": ("artifact", "artifact_type", "added", "removed"),
}
_DRIFT = {"delta_id": "renumbered", "authorized_at": "restamped"}


class Change(NamedTuple):
    """`before` and `after` are copies of the entry in each state, or None."""

    subject: str
    id: str
    event: str
    detail: str
    before: Json | None
    after: Json | None

    def __str__(self) -> str:
        return f"{self.subject} {self.id} {self.event}: {self.detail}"


def changes(old: Json, new: Json, decision: str = "", additions: bool = True) -> Iterator[Change]:
    """For valid states. The order of lists, the spelling of a time and `state_file` artifacts make no difference."""
    for key in LISTS:
        before, after = old[key], new[key]
        shared = len(before) if before == after[: len(before)] else 0  # most often a list has only grown
        if shared < len(before) or (additions and shared < len(after)):
            before, after = (
                [dict(e) for e in entries[shared:] if e.get("artifact_type") != "state_file"]
                for entries in (before, after)
            )
            yield from _list_changes(key, before, after, decision)


def _list_changes(key: str, old: list[Json], new: list[Json], decision: str) -> Iterator[Change]:
    (subject, described_by, came, went), id_key = LISTS[key], STATE_LISTS[key]
    pairs = pair_up(old, new, decision) if key == "authorized_deltas" else _by_id(old, new, id_key)
    for index, entry in enumerate(new):
        if index not in pairs:
            status = entry.get("status")
            detail = entry[described_by] + ("" if status in (None, "open", entry[described_by]) else f" ({status})")
            yield Change(subject, entry[id_key], came, detail, None, entry)
            continue
        earlier = old[pairs[index]]
        for field in (field for field in {**earlier, **entry} if _plain(earlier, field) != _plain(entry, field)):
            event = _DRIFT.get(field, "changed")
            detail = f"{field} was {quote(earlier.get(field), 200)}, is {quote(entry.get(field), 200)}"
            if field == "status":
                event = "reopened" if entry["status"] == "open" else entry["status"]
                detail = f"was {earlier['status']}" if described_by == "status" else entry[described_by]
            yield Change(subject, entry[id_key], event, detail, earlier, entry)
    for entry in (old[index] for index in sorted(set(range(len(old))).difference(pairs.values()))):
        is_spent = entry.get("status") in ("revoked", "resolved")
        yield Change(subject, entry[id_key], "removed" if is_spent else went, entry[described_by], entry, None)


def _by_id(old: list[Json], new: list[Json], id_key: str) -> dict[int, int]:
    """Entries that share an id are paired in an order that does not depend on the list's."""
    waiting: dict[str, list[int]] = {}
    for index in sorted(range(len(old)), key=lambda index: _spelling(old[index]), reverse=True):
        waiting.setdefault(old[index][id_key], []).append(index)
    in_order = sorted(range(len(new)), key=lambda index: _spelling(new[index]))
    return {index: alike.pop() for index in in_order if (alike := waiting.get(new[index][id_key]))}


def _spelling(entry: Json) -> str:
    return repr([(field, _plain(entry, field)) for field in sorted(entry)])


def _plain(entry: Json, field: str) -> object:
    if field in ("authorized_at", "created_at"):
        return moment(entry[field])
    return wording(entry[field]) if field == "scope" else entry.get(field)
