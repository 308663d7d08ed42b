"""Lists what differs between two states, entry by entry, for people to read."""

from collections.abc import Iterator
from typing import NamedTuple

from cbg_paste.model import Json
from cbg_paste.recovery.entries import LISTS, EntryList, comparable, id_of, is_spent, paired, without_state_files
from cbg_paste.wording import quote

# For each kind of entry: the field that describes it, and the words for its coming and going.
_WORDS = {
    "approval": ("scope", "added", "lost"),
    "conflict": ("description", "opened", "vanished"),
    "decision": ("question", "raised", "settled"),
    "source": ("status", "added", "removed"),
    "artifact": ("artifact_type", "added", "removed"),
}
_DRIFT = {
    "delta_id": "renumbered",
    "conflict_id": "renumbered",
    "decision_id": "renumbered",
    "authorized_at": "restamped",
}
_WHOLE = 10_000  # characters: cutting a value short might hide the difference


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

    @property
    def is_bookkeeping(self) -> bool:
        """Whether it leaves all that the operator decided as it was."""
        if self.subject in ("source", "artifact") or self.event in ("renumbered", "restamped", "removed"):
            return True
        was_revoked = self.before is not None and self.before.get("status") == "revoked"
        return self.event in ("persisted", "pending_persistence") and not was_revoked


def differences(old_state: Json, new_state: Json) -> Iterator[Change]:
    """Give what changed between two valid states. The order of lists and the spelling of a time make no difference."""
    for entry_list in LISTS:
        for before, after in paired(entry_list, old_state, new_state):
            if without_state_files([before or after or {}]):
                yield from _described(entry_list, before and dict(before), after and dict(after))


def _described(entry_list: EntryList, before: Json | None, after: Json | None) -> Iterator[Change]:
    subject = entry_list.noun
    described_by, came, went = _WORDS[subject]
    if before and after:
        yield from _edits(subject, before, after)
    elif after:
        status = after.get("status")
        detail = after[described_by] + ("" if status in (None, "open", after[described_by]) else f" ({status})")
        yield Change(subject, id_of(after), came, detail, None, after)
    elif before:
        yield Change(
            subject, id_of(before), "removed" if is_spent(before) else went, before[described_by], before, None
        )


def _edits(subject: str, before: Json, after: Json) -> Iterator[Change]:
    described_by = _WORDS[subject][0]
    for field in {**before, **after}:
        if comparable(before, field) == comparable(after, field):
            continue
        if field == "status":
            event = "reopened" if after["status"] == "open" else after["status"]
            detail = f"was {before['status']}" if described_by == "status" else after[described_by]
        else:
            event = _DRIFT.get(field, "changed")
            detail = f"{field} was {quote(before.get(field), _WHOLE)}, is {quote(after.get(field), _WHOLE)}"
        yield Change(subject, id_of(after), event, detail, before, after)
