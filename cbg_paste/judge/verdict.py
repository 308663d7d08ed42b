"""Gives one block its kind, its seq and its findings."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from hashlib import sha256
from itertools import accumulate
from typing import Any

from cbg_paste.codes import CODES
from cbg_paste.extract.find import Found
from cbg_paste.judge.content import content_faults, whole_number
from cbg_paste.judge.faults import Fault
from cbg_paste.judge.notes import notes
from cbg_paste.judge.places import Places
from cbg_paste.judge.schema import DELTA, STATE, is_plainly_valid, schema_faults
from cbg_paste.judge.survey import Survey
from cbg_paste.judge.syntax import Reading, read
from cbg_paste.limits import BLOCK_DEPTH
from cbg_paste.model import Block, Finding, Json, Kind, Origin
from cbg_paste.protocol import REJECTING_LABELS
from cbg_paste.wording import json_path

_DIFFERENTIAL = {"no-current-state", "partial-state", "elided"}
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


def judge(found: Found, origin: Origin, is_whole_source: bool) -> Block:
    is_delta = found.shape == "delta"
    reading = read(found)
    if reading.value is not None:
        reading = _with_content_checked(reading, reading.value, is_delta)
    faults = [*_frame_faults(found, reading, is_whole_source), *reading.faults]
    seq, *others = _seqs(found, reading)
    return Block(
        id=_id(reading.value, found.text),
        kind=_kind(is_delta, reading),
        is_delta=is_delta,
        form=found.form,
        seq=seq,
        highest_seq=max((number for number in (seq, *others) if number is not None), default=None),
        framing=found.framing,
        origin=origin,
        findings=_placed(faults, reading, origin) if faults else (),
        text=found.text,
        value=reading.value,
    )


def _with_content_checked(reading: Reading, value: Json, is_delta: bool) -> Reading:
    text, name = reading.text, DELTA if is_delta else STATE
    faults = []
    if not is_plainly_valid(value, name):  # the schemas allow no deep nesting, so only such a block can have it
        if (
            text.count("{") + text.count("[") > BLOCK_DEPTH
            and _is_too_deep(value)
            and (survey := Survey(text)).too_large
        ):
            return Reading(None, [survey.too_large], text, survey)
        faults = list(schema_faults(value, name))
    faults = [*content_faults(value, is_delta, faults), *reading.faults, *notes(value, text, is_delta)]
    return Reading(value, faults, text)


def _is_too_deep(value: Json) -> bool:
    level: list[Any] = [value]
    for _ in range(BLOCK_DEPTH):
        inner = (one for outer in level for one in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [one for one in inner if isinstance(one, (dict, list))]):
            return False
    return True


def _frame_faults(found: Found, reading: Reading, is_whole_source: bool) -> Iterator[Fault]:
    for label in found.framing.labels:
        if label in REJECTING_LABELS:
            yield Fault("wrong-label", f"it is labelled {label}")
    if found.shape == "state" and reading.value is not None and not (is_whole_source and found.is_alone):
        yield Fault("state-in-chat", "this SESSION_STATE was shown in a chat, not exported as a file")


def _kind(is_delta: bool, reading: Reading) -> Kind:
    codes = {fault.code for fault in reading.faults}
    if reading.value is None and "elided" not in codes:
        return "unreadable"
    if not is_delta:
        return "session-state"
    return "differential-only" if codes & _DIFFERENTIAL else "full-snapshot"


def _seqs(found: Found, reading: Reading) -> list[int | None]:
    """The block's own seq, or None if that is not certain; then every other seq that shows in it."""
    if (value := reading.value) is not None:
        state = value.get("current_state")
        inner = state.get("state_seq") if isinstance(state, dict) else None
        numbers = [value.get("seq"), value.get("state_seq"), inner]
        return [whole_number(number) for number in numbers[found.shape == "state" :]]
    if reading.survey is None:
        lines = {int(number) for number in re.findall(r"(?m)^seq: *([0-9]{1,100}) *$", found.text)}
        return [min(lines) if len(lines) == 1 else None, *lines]
    seqs = reading.survey.seqs
    own = seqs.get(("seq",)) or seqs.get(("state_seq",)) or seqs.get(("current_state", "state_seq")) or {None}
    return [next(iter(own)) if len(own) == 1 else None, *(number for group in seqs.values() for number in group)]


def _id(value: Json | None, text: str) -> str:
    spelling = text if value is None else _CANONICAL.encode(value)
    return sha256(spelling.encode(errors="backslashreplace")).hexdigest()[:8]


def _placed(faults: list[Fault], reading: Reading, origin: Origin) -> tuple[Finding, ...]:
    """Findings with their lines: errors first, each in reading order."""
    places = Places(reading.text)
    line_starts = [0, *accumulate(len(line) + 1 for line in reading.text.split("\n"))]
    placed = []
    for code, message, path, offset in faults:
        offset = offset if offset is not None else places.of(path)
        row = bisect_right(line_starts, offset) - 1
        column = offset - line_starts[row] + (1 if row else origin.column)
        severity, hint = CODES[code]
        placed.append(Finding(code, severity, message, hint, json_path(path) or None, origin.line + row, column))
    return tuple(sorted(placed, key=lambda found: (found.severity, found.line, found.column)))
