"""The errors of a block that reads as JSON."""

import re
from collections.abc import Iterator

from cbg_paste.judge.faults import Fault, Path
from cbg_paste.judge.remarks import is_remark
from cbg_paste.model import Json
from cbg_paste.protocol import STATE_LISTS
from cbg_paste.wording import json_path, listing, quote

_LISTS_CHANGES = r"(?i)change|diff|patch|^delta|^add|^remov|^updates?$"


def whole_number(value: object) -> int | None:
    if type(value) is int:
        return value
    return int(value) if isinstance(value, float) and value.is_integer() else None


def content_faults(value: Json, is_delta: bool, faults: list[Fault]) -> list[Fault]:
    """Adds to the schema's `faults`, and drops those that merely follow from a gap in the state."""
    root = ("current_state",) if is_delta else ()
    state = value.get("current_state") if is_delta else value
    if not isinstance(state, dict):
        return _without_a_state(value, faults)
    if elisions := list(_elisions(state, root)) if faults or _has_a_remark(state) else []:
        gaps = {elision.path for elision in elisions}
        faults = [fault for fault in faults if fault.path not in gaps and fault.path[:-1] not in gaps] + elisions
    if is_delta:
        return _with_a_partial_state(faults) + list(_seq_mismatch(value, state))
    if state.get("active_l0_sources") == []:
        cause = "active_l0_sources is empty, so this is not a finished first install"
        return [*faults, Fault("not-bootstrapped", cause, ("active_l0_sources",))]
    return faults


def _without_a_state(delta: Json, faults: list[Fault]) -> list[Fault]:
    changes = [key for key in delta if re.search(_LISTS_CHANGES, key)]
    if "current_state" in delta:
        cause, changes = f"current_state is {quote(delta['current_state'])}, not the whole record", []
    else:
        cause = f"it lists {quote(changes[0])}, but has no current_state" if changes else "it has no current_state"
    explained = {(key,) for key in (*changes, "current_state")}
    others = [fault for fault in faults if fault.path not in explained]
    return [Fault("no-current-state", cause, ("current_state",)), *others]


def _with_a_partial_state(faults: list[Fault]) -> list[Fault]:
    lacking = [fault for fault in faults if fault.code == "missing-field" and fault.path[:-1] == ("current_state",)]
    if not lacking:
        return faults
    cause = f"current_state lacks {listing(str(fault.path[-1]) for fault in lacking)}"
    return [Fault("partial-state", cause, ("current_state",)), *(fault for fault in faults if fault not in lacking)]


def _has_a_remark(state: Json) -> bool:
    """For a valid state: a quick look before the search for where."""
    return any(map(is_remark, [value for key in STATE_LISTS for entry in state[key] for value in entry.values()]))


def _elisions(state: Json, root: Path) -> Iterator[Fault]:
    def elided(stand_in: str, *steps: str | int) -> Fault:
        path = (*root, *steps)
        return Fault("elided", f"{quote(stand_in)} stands in for {json_path(path)}", path)

    for key, entries in state.items():
        if is_remark(key):
            yield Fault("elided", f"the key {quote(key)} stands in for content", (*root, key))
        elif key in STATE_LISTS and isinstance(entries, str):
            yield elided(entries, key)
        elif key in STATE_LISTS and isinstance(entries, list):
            for index, entry in enumerate(entries):
                if isinstance(entry, str):
                    yield elided(entry, key, index)
                elif isinstance(entry, dict):
                    for field, value in entry.items():
                        if isinstance(value, str) and is_remark(value):
                            has_an_id = STATE_LISTS[key] in entry
                            yield elided(value, key, index, field) if has_an_id else elided(value, key, index)


def _seq_mismatch(delta: Json, state: Json) -> Iterator[Fault]:
    seq, state_seq = whole_number(delta.get("seq")), whole_number(state.get("state_seq"))
    if seq is None or state_seq is None or seq < 1 or state_seq < 0:
        return
    if seq > state_seq:
        cause = f"seq is {seq}, but current_state.state_seq is {state_seq}"
        yield Fault("seq-mismatch", cause, ("current_state", "state_seq"))
    elif seq < state_seq:
        yield Fault("guide-form", "its seq counts within one chat, so CBG's script would refuse the paste", ("seq",))
