"""Follows each approval from state to state: where it was last in force or revoked, and which words were approved."""

from collections import defaultdict
from typing import NamedTuple

from cbg_paste.model import Json
from cbg_paste.recovery.garbling import damage_in
from cbg_paste.recovery.lineage import Lineage, Snapshot
from cbg_paste.recovery.sameness import (
    id_and_time,
    is_unrevoked,
    names_the_id,
    pair_up,
    reworded_field,
    scope_of,
    wording,
    words_of,
)


class Entry(NamedTuple):
    """An approval as one state has it."""

    fields: Json
    snapshot: Snapshot


class Approval:
    def __init__(self, first: Entry) -> None:
        self.approved = first  # with the words that the operator last agreed to
        self.last = first
        self.revoked: Entry | None = None


class Difference(NamedTuple):
    """How a state departs from what was approved. `own` is its entry, if it has one."""

    kind: str  # "lost", "revoked" or "rewritten"
    other: Entry
    own: Json | None = None


class Approvals:
    def __init__(self, lineage: Lineage) -> None:
        self.all: list[Approval] = []
        self.of: dict[Snapshot, list[Approval]] = {}  # one for each entry
        self._by_scope: dict[str, list[Approval]] = defaultdict(list)
        self._disputed: set[Approval] = set()  # reworded or back in force, and no decision has said so yet
        for snapshot in lineage.snapshots:
            self._follow(snapshot)

    def differences(self, snapshot: Snapshot) -> list[Difference]:
        own = dict(zip(self.of[snapshot], snapshot.entries, strict=True))
        found = []
        for approval in self.all:
            entry = own.get(approval)
            if entry is None and not approval.revoked:
                found.append(Difference("lost", Entry(approval.approved.fields, approval.last.snapshot)))
            elif entry and is_unrevoked(entry) and approval.revoked:
                found.append(Difference("revoked", approval.revoked, entry))
            elif entry and is_unrevoked(entry) and _is_reworded(approval.approved.fields, entry):
                found.append(Difference("rewritten", approval.approved, entry))
        return found

    def _follow(self, snapshot: Snapshot) -> None:
        """Only the state before can show that an entry with other words is the same: a fork reuses ids and times."""
        parent, entries = snapshot.parent, snapshot.entries
        before, inherited = (parent.entries, self.of[parent]) if parent else ([], [])
        pairs = pair_up(before, entries, snapshot.decision)
        taken = {inherited[index] for index in pairs.values()}
        adds_one = len(pairs) < len(entries)
        is_adopted = any(sighting.opens_chat for sighting in snapshot.sightings)
        self.of[snapshot] = approvals = []
        for index, fields in enumerate(entries):
            old = before[pairs[index]] if index in pairs else None
            approval = inherited[pairs[index]] if old else self._known(Entry(fields, snapshot), taken)
            approvals.append(approval)
            approval.last = Entry(approval.last.fields if old == fields else fields, snapshot)
            if old != fields or approval in self._disputed:
                self._weigh(approval, Entry(fields, snapshot), old, adds_one, is_adopted)

    def _known(self, entry: Entry, taken: set[Approval]) -> Approval:
        """One of another branch, or that was dropped, with the same scope. Else a new one."""
        alike = self._by_scope[scope_of(entry.fields)]
        free = [one for one in alike[-50:] if one not in taken]
        exact = [one for one in free if id_and_time(one.last.fields) == id_and_time(entry.fields)]
        approval = next(iter(exact or free), None)
        if approval is None:
            self.all.append(approval := Approval(entry))
            alike.append(approval)
        taken.add(approval)
        return approval

    def _weigh(self, approval: Approval, entry: Entry, old: Json | None, adds_one: bool, is_adopted: bool) -> None:
        """Takes over what changed in an entry, if the operator agreed to it."""
        fields, approved = entry.fields, approval.approved.fields
        if not is_unrevoked(fields):
            approval.revoked = entry
        is_reworded = _is_reworded(approved, fields)
        if not is_reworded and not (approval.revoked and is_unrevoked(fields)):
            approval.approved = entry if fields.get("target") != approved.get("target") else approval.approved
            self._disputed.discard(approval)
            return
        if approval not in self._by_scope[scope_of(fields)][-50:]:
            self._by_scope[scope_of(fields)].append(approval)
        decision = entry.snapshot.decision
        is_named = bool(decision) and _says_so(decision, approved, fields)
        is_the_only_change = bool(decision and old and _is_reworded(old, fields) and not adds_one)
        if is_named and is_unrevoked(fields):
            approval.revoked = None
        was_garbled = damage_in(approved["scope"] + approved.get("target", ""))
        if is_named or is_the_only_change or is_adopted or was_garbled or not is_unrevoked(fields):
            approval.approved = entry
        self._disputed.add(approval)


def _is_reworded(old: Json, new: Json) -> bool:
    """A target that is only added says where an approval was saved, and changes nothing."""
    return scope_of(old) != scope_of(new) or (
        "target" in old and wording(old["target"]) != wording(new.get("target", ""))
    )


def _says_so(decision: str, approved: Json, new: Json) -> bool:
    """Does a decision name the entry's id, or have its new words? They must be about the same thing as the old."""
    if names_the_id(decision, new) or names_the_id(decision, approved):
        return True
    field = reworded_field(approved, new) if _is_reworded(approved, new) else "scope"
    words, former, said = map(words_of, (new.get(field, ""), approved.get(field, ""), decision))
    if words - former:
        return words - former <= said and len(words & former & said) * 3 >= len(words & former)
    quotes_the_old_words = words != former and wording(approved[field]) in wording(decision)
    return bool(words) and wording(new[field]) in wording(decision) and not quotes_the_old_words
