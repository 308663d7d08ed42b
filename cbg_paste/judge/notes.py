"""What the user should know of a block that reads as JSON. No note rejects a block."""

import re
from collections.abc import Iterator
from typing import Any

from cbg_paste.judge.content import STATE_IN_A_DELTA, whole_number
from cbg_paste.judge.faults import Fault, Path
from cbg_paste.judge.garbling import may_have_odd_characters, odd_characters
from cbg_paste.judge.stand_ins import is_stand_in
from cbg_paste.model import Json
from cbg_paste.protocol import BOOTSTRAP_SURFACES
from cbg_paste.times import instant
from cbg_paste.wording import json_path, listing, quote

_SURFACE_NAMES = [surface.rpartition("/")[2] for surface in BOOTSTRAP_SURFACES]
_TIMES_IN_LISTS = {"authorized_deltas": "authorized_at", "last_persistent_artifacts": "created_at"}
_BASIS_IN_WORDS = r"(?i)[a-z_ :=#]*([0-9]{1,20})"  # "state_seq 3"


def notes(value: Json, text: str, is_delta: bool) -> Iterator[Fault]:
    """Yield the notes on a block. It need not be valid."""
    root = STATE_IN_A_DELTA if is_delta else ()
    state = value.get("current_state") if is_delta else value
    if not isinstance(state, dict):
        state = {}
    if is_delta:
        yield from _approval_pending(value)
        yield from _odd_basis(value, state)
    yield from _bootstrap_incomplete(state, root)
    yield from _bad_timestamps(value, state, root)
    if may_have_odd_characters(text):
        yield from _odd_characters(value, ())


def _approval_pending(delta: Json) -> Iterator[Fault]:
    if delta.get("operator_action_required") is True:
        yield Fault("approval-pending", "your approval is still pending", ("operator_action_required",))


def _odd_basis(delta: Json, state: Json) -> Iterator[Fault]:
    """Yield a note if a delta says that it builds on a seq that is not below its own."""
    basis = _seq_of_a_basis(delta.get("basis"))
    seq = whole_number(delta.get("seq"))
    if basis is None or not seq:
        return
    seq = max(seq, whole_number(state.get("state_seq")) or 0)
    if basis >= seq > 0:
        yield Fault("odd-basis", f"its basis is {basis}, which is not below seq {seq}", ("basis",))


def _seq_of_a_basis(basis: object) -> int | None:
    if isinstance(basis, dict):
        return whole_number(basis.get("previous_seq", basis.get("state_seq")))
    if isinstance(basis, str):
        named = re.fullmatch(_BASIS_IN_WORDS, basis)
        return int(named[1]) if named else None
    return whole_number(basis)


def _bootstrap_incomplete(state: Json, root: Path) -> Iterator[Fault]:
    """Yield a note if a state does not say that the model has read each of CBG's own files."""
    sources = state.get("active_l0_sources")
    if not isinstance(sources, list) or not all(isinstance(source, dict) for source in sources):
        return  # the schema has said so
    if not sources and root != STATE_IN_A_DELTA:
        return  # in a state file, that is an error
    inspected = [source for source in sources if source.get("status") == "inspected"]
    named = " ".join([f"{source.get('source_id')} {source.get('notes')}" for source in inspected])
    missing = [name for name in _SURFACE_NAMES if name not in named]
    if missing:
        noun = "surface" if len(missing) == 1 else "surfaces"
        cause = f"no inspected source names the bootstrap {noun} {listing(missing)}"
        yield Fault("bootstrap-incomplete", cause, (*root, "active_l0_sources"))


def _bad_timestamps(value: Json, state: Json, root: Path) -> Iterator[Fault]:
    if _is_a_bad_time(value.get("timestamp")):
        yield _bad_timestamp(value["timestamp"], ("timestamp",))
    if _is_a_bad_time(state.get("updated_at")):
        yield _bad_timestamp(state["updated_at"], (*root, "updated_at"))
    for key, field in _TIMES_IN_LISTS.items():
        entries = state.get(key)
        if not isinstance(entries, list):
            continue
        for index, entry in enumerate(entries):
            if isinstance(entry, dict) and _is_a_bad_time(entry.get(field)):
                if not is_stand_in(entry[field]):  # which is an error already
                    yield _bad_timestamp(entry[field], (*root, key, index, field))


def _is_a_bad_time(value: object) -> bool:
    return isinstance(value, str) and instant(value) is None


def _bad_timestamp(time: str, path: Path) -> Fault:
    return Fault("bad-timestamp", f"{json_path(path)} is {quote(time)}, which is not an ISO-8601 time", path)


def _odd_characters(container: Json | list[Any], path: Path) -> Iterator[Fault]:
    members = container.items() if isinstance(container, dict) else enumerate(container)
    for step, value in members:
        if isinstance(value, str):
            if kinds := odd_characters(value):
                cause = f"{json_path((*path, step))} holds {listing(kinds)}: {quote(value)}"
                yield Fault("odd-characters", cause, (*path, step))
        elif isinstance(value, dict | list):
            yield from _odd_characters(value, (*path, step))
