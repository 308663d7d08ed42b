"""The rules for a block's content that a schema cannot state.

A state that is missing, partial or abbreviated also fails the schema, often many times over. The one fault that names
the cause then takes the place of those.
"""

import re
from collections.abc import Iterator

from cbg_paste.judge.faults import Fault, Path
from cbg_paste.judge.schema import schema_faults
from cbg_paste.judge.stand_ins import is_stand_in
from cbg_paste.model import Json
from cbg_paste.protocol import STATE_LISTS
from cbg_paste.wording import json_path, listing, quote

STATE_IN_A_DELTA = ("current_state",)

_KEY_FOR_CHANGES = r"(?i)change|diff|patch|^delta|^add|^remov|^updates?$"


def whole_number(value: object) -> int | None:
    """Return the integer that a JSON value is, if it is one. 3.0 is, and true is not."""
    if type(value) is int:
        return value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return None


def content_faults(value: Json, is_delta: bool) -> list[Fault]:
    """Return the faults of a block that reads as JSON, the schema's included."""
    faults = schema_faults(value, is_delta)
    if not is_delta:
        return _with_elisions(faults, value, ()) + _unfinished_install(value)
    state = value.get("current_state")
    if not isinstance(state, dict):
        return _with_a_missing_state(faults, value)
    faults = _with_elisions(faults, state, STATE_IN_A_DELTA)
    return _with_a_partial_state(faults) + _seq_mismatch(value, state)


def _with_a_missing_state(faults: list[Fault], delta: Json) -> list[Fault]:
    """Return the faults of a delta that has no state. A key that lists changes instead is no fault of its own."""
    keys_for_changes = []
    if "current_state" in delta:
        cause = f"current_state is {quote(delta['current_state'])}, not the whole record"
    else:
        keys_for_changes = list(filter(re.compile(_KEY_FOR_CHANGES).search, delta))
        cause = "it has no current_state"
        if keys_for_changes:
            cause = f"it lists {quote(keys_for_changes[0])}, but has no current_state"
    explained = {STATE_IN_A_DELTA, *((key,) for key in keys_for_changes)}
    others = [fault for fault in faults if fault.path not in explained]
    return [Fault("no-current-state", cause, STATE_IN_A_DELTA), *others]


def _with_a_partial_state(faults: list[Fault]) -> list[Fault]:
    """Return the faults, with one in place of all those for fields that the state lacks."""
    missing_keys, others = [], []
    for fault in faults:
        if fault.code == "missing-field" and fault.path[:-1] == STATE_IN_A_DELTA:
            missing_keys.append(str(fault.path[-1]))
        else:
            others.append(fault)
    if not missing_keys:
        return faults
    return [Fault("partial-state", f"current_state lacks {listing(missing_keys)}", STATE_IN_A_DELTA), *others]


def _with_elisions(faults: list[Fault], state: Json, root: Path) -> list[Fault]:
    """Return the faults, with one for each stand-in, in place of what the schema said of that place."""
    if not faults and not _has_a_stand_in(state):
        return faults
    elisions = list(_elisions(state, root))
    gaps = {elision.path for elision in elisions}
    others = [fault for fault in faults if fault.path not in gaps and fault.path[:-1] not in gaps]
    return others + elisions


def _has_a_stand_in(valid_state: Json) -> bool:
    """Return whether any value is a stand-in. This is much faster than finding out where."""
    values = [value for key in STATE_LISTS for entry in valid_state[key] for value in entry.values()]
    return any(map(is_stand_in, values))


def _elisions(state: Json, root: Path) -> Iterator[Fault]:
    """Yield a fault for each key, list, entry or field in whose place the model wrote a few words."""
    for key, entries in state.items():
        path = (*root, key)
        if is_stand_in(key):
            yield Fault("elided", f"the key {quote(key)} stands in for content", path)
        elif key in STATE_LISTS and isinstance(entries, str):
            yield _elision(entries, path)
        elif key in STATE_LISTS and isinstance(entries, list):
            yield from _elisions_in_a_list(entries, path, id_key=STATE_LISTS[key])


def _elisions_in_a_list(entries: list[object], path: Path, id_key: str) -> Iterator[Fault]:
    for index, entry in enumerate(entries):
        if isinstance(entry, str):
            yield _elision(entry, (*path, index))
        elif isinstance(entry, dict):
            for field, value in entry.items():
                if isinstance(value, str) and is_stand_in(value):
                    # With no id, as in {"...": "..."}, the whole entry is the stand-in.
                    yield _elision(value, (*path, index, field) if id_key in entry else (*path, index))


def _elision(stand_in: str, path: Path) -> Fault:
    return Fault("elided", f"{quote(stand_in)} stands in for {json_path(path)}", path)


def _seq_mismatch(delta: Json, state: Json) -> list[Fault]:
    seq = whole_number(delta.get("seq"))
    state_seq = whole_number(state.get("state_seq"))
    if seq is None or state_seq is None or seq == state_seq:
        return []
    if seq < 1 or state_seq < 0:
        return []  # the schema has said so
    if seq < state_seq:
        # CBG's guide for users counts seq within one chat, so it may trail. Nothing explains a seq that is ahead.
        return [Fault("guide-form", "its seq counts within one chat, so CBG's script would refuse the paste", ("seq",))]
    cause = f"seq is {seq}, but current_state.state_seq is {state_seq}"
    return [Fault("seq-mismatch", cause, (*STATE_IN_A_DELTA, "state_seq"))]


def _unfinished_install(state: Json) -> list[Fault]:
    if state.get("active_l0_sources") != []:
        return []
    cause = "active_l0_sources is empty, so this is not a finished first install"
    return [Fault("not-bootstrapped", cause, ("active_l0_sources",))]
