"""Compares two states, entry by entry. Pre-flight and history both explain themselves with this."""

from collections.abc import Iterator
from typing import NamedTuple

from cbg_paste.judge.schema import state_lists
from cbg_paste.model import Json
from cbg_paste.times import instant
from cbg_paste.wording import quote

_TIMES = ("authorized_at", "created_at")

# For each list: what an entry is called, the field that describes it, and the words for coming and going.
_LISTS = {
    "authorized_deltas": ("approval", "scope", "added", "lost"),
    "open_conflicts": ("conflict", "description", "opened", "vanished"),
    "pending_decisions": ("decision", "question", "raised", "settled"),
    "active_l0_sources": ("source", "status", "added", "removed"),
    "last_persistent_artifacts": ("artifact", "artifact_type", "added", "removed"),
}


class Change(NamedTuple):
    """`before` and `after` are the entry in each state, or None."""

    subject: str
    id: str
    event: str
    detail: str
    before: Json | None
    after: Json | None

    def __str__(self) -> str:
        return f"{self.subject} {self.id} {self.event}: {self.detail}"


def moment(spelling: str) -> float | str:
    """A time, whatever its spelling."""
    seconds = instant(spelling)
    return spelling if seconds is None else seconds


def approval_key(entry: Json) -> tuple[str, float | str]:
    return entry["delta_id"], moment(entry["authorized_at"])


def are_equal(one: Json, other: Json) -> bool:
    return bool(one["state_seq"] == other["state_seq"]) and (one == other or not any(changes(one, other)))


def changes(old: Json, new: Json) -> Iterator[Change]:
    """For valid states. The order of lists, the spelling of a time and `state_file` artifacts make no difference."""
    for key, words in _LISTS.items():
        before, after = old[key], new[key]
        same = len(before) if before == after[: len(before)] else 0  # most often a list has only grown
        yield from _list_changes([*map(dict, before[same:])], [*map(dict, after[same:])], state_lists()[key], words)


def _list_changes(old: list[Json], new: list[Json], id_key: str, words: tuple[str, str, str, str]) -> Iterator[Change]:
    subject, described_by, came, went = words
    before, after = _by_identity(old, id_key), _by_identity(new, id_key)
    for identity, entry in after.items():
        earlier = before.get(identity)
        if earlier is None:
            status = entry.get("status")
            detail = entry[described_by] + ("" if status in (None, "open", entry[described_by]) else f" ({status})")
            yield Change(subject, entry[id_key], came, detail, None, entry)
        elif fields := [field for field in {**earlier, **entry} if _plain(earlier, field) != _plain(entry, field)]:
            if "status" in fields:
                fields.remove("status")
                event = "reopened" if entry["status"] == "open" else entry["status"]
                detail = f"was {earlier['status']}" if described_by == "status" else entry[described_by]
                yield Change(subject, entry[id_key], event, detail, earlier, entry)
            for field in fields:
                detail = f"{field} was {quote(earlier.get(field), 200)}, is {quote(entry.get(field), 200)}"
                yield Change(subject, entry[id_key], "changed", detail, earlier, entry)
    for identity, entry in before.items():
        if identity not in after:
            is_spent = entry.get("status") in ("revoked", "resolved")
            yield Change(subject, entry[id_key], "removed" if is_spent else went, entry[described_by], entry, None)


def _by_identity(entries: list[Json], id_key: str) -> dict[object, Json]:
    """Entries that share an id are numbered in an order that does not depend on the list's."""
    groups: dict[object, list[Json]] = {}
    for entry in entries:
        if entry.get("artifact_type") != "state_file":
            groups.setdefault(approval_key(entry) if id_key == "delta_id" else entry[id_key], []).append(entry)
    return {
        (identity, number): entry
        for identity, group in groups.items()
        for number, entry in enumerate(sorted(group, key=_spelling) if group[1:] else group)
    }


def _spelling(entry: Json) -> str:
    return repr([(field, _plain(entry, field)) for field in sorted(entry)])


def _plain(entry: Json, field: str) -> object:
    return moment(entry[field]) if field in _TIMES else entry.get(field)
