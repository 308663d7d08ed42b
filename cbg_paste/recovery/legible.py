"""Reads what it can of a block that is not usable: its decision, and those of its entries that are whole."""

import json
import re
from typing import NamedTuple

from cbg_paste.blocks.strict_json import value_at
from cbg_paste.judge.stand_ins import is_stand_in
from cbg_paste.model import UNDECODABLE, Block, Json
from cbg_paste.recovery.backups import Backup, decision_of
from cbg_paste.recovery.entries import OPERATORS_LISTS, meaning, plain

_ENTRY_KEYS = "delta_id|authorized_at|scope|status|target|conflict_id|description|decision_id|question|blocking"
_ENTRY_START = re.compile(rf'\{{\s*"(?:{_ENTRY_KEYS})"')
_DECISION_FIELD = re.compile(r'"(?:decision|summary|authorized_delta)"\s*:\s*("(?:[^"\\\n]|\\.)*+")')
_APPROVAL_STATUSES = ("pending_persistence", "persisted", "revoked")
_CONFLICT_STATUSES = ("open", "resolved", "deferred")


class Legible(NamedTuple):
    decision: list[str]  # its summary and its authorized_delta, as far as they can be read
    entries: list[Json]  # each made valid

    @property
    def decision_words(self) -> str:
        """The fuller of the decision's texts. The other is often no more than an id."""
        return max(self.decision, key=len, default="")

    @property
    def is_empty(self) -> bool:
        return not self.decision and not self.entries

    def is_held_by(self, backup: Backup) -> bool:
        """Return whether a backup has all of this, times aside."""
        if self.is_empty:
            return False
        if self.decision and plain(self.decision_words) not in backup.words:
            decisions = {plain(line) for copy in backup.copies for line in decision_of(copy).split("\n")}
            if not decisions.issuperset(map(plain, self.decision)):
                return False
        held = {meaning(entry) for one in OPERATORS_LISTS for entry in backup.state[one.key]}
        return held.issuperset(map(meaning, self.entries))


def legible(block: Block) -> Legible:
    text = block.text if block.data is None else json.dumps(block.data)
    decision = [_decoded(field[1]) for field in _DECISION_FIELD.finditer(text)]
    entries = []
    for start in _ENTRY_START.finditer(text):
        read = value_at(text, start.start())
        entry = _as_valid_entry(read[0], block) if read else None
        if entry:
            entries.append(entry)
    return Legible([words for words in decision if _is_content(words)], entries)


def _decoded(string: str) -> str:
    try:
        return str(json.loads(string))
    except ValueError:
        return ""


def _is_content(value: object) -> bool:
    """Return whether a value is real words, and not a stand-in such as "(unchanged)" or undecodable bytes."""
    if not isinstance(value, str) or not value.strip():
        return False
    return not is_stand_in(value) and UNDECODABLE not in value


def _as_valid_entry(found: Json, block: Block) -> Json | None:
    """Return an entry with the fields that CBG allows. Its words are never touched."""

    def text(field: str, otherwise: str) -> str:
        return found[field] if _is_content(found.get(field)) else otherwise

    status = found.get("status")
    if _is_content(found.get("scope")):
        approval = {
            "delta_id": text("delta_id", "AD-1"),
            "authorized_at": text("authorized_at", block.time or ""),
            "scope": found["scope"],
            "status": status if status in _APPROVAL_STATUSES else "pending_persistence",
        }
        return approval | {"target": found["target"]} if _is_content(found.get("target")) else approval
    if "conflict_id" in found and _is_content(found.get("description")):
        status = status if status in _CONFLICT_STATUSES else "open"
        return {"conflict_id": text("conflict_id", "C-1"), "description": found["description"], "status": status}
    if "decision_id" in found and _is_content(found.get("question")):
        decision = {"decision_id": text("decision_id", "Q-1"), "question": found["question"]}
        return decision | {"blocking": True} if found.get("blocking") is True else decision
    return None
