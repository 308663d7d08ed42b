"""Gives one block its kind, its seq and its findings."""

import json
import re
from collections.abc import Iterator

from cbg_paste.blocks.cursor import Cursor
from cbg_paste.blocks.finder import Found
from cbg_paste.blocks.strict_json import Places
from cbg_paste.codes import finding
from cbg_paste.judge.content import content_faults, whole_number
from cbg_paste.judge.faults import Fault
from cbg_paste.judge.oddities import oddities
from cbg_paste.judge.schema import DELTA, STATE, schema_faults
from cbg_paste.judge.survey import SEQ_PATHS, TOO_DEEP, is_too_deep
from cbg_paste.judge.syntax import Reading, read
from cbg_paste.limits import BLOCK_DEPTH
from cbg_paste.model import Block, Finding, Json, Kind, Message, Origin
from cbg_paste.protocol import REJECTING_LABELS
from cbg_paste.wording import json_path, short_hash

_DIFFERENTIAL = {"no-current-state", "partial-state", "elided"}
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)
_ONLY_A_FENCE = r"[\s\ufeff\u200b>\\]*+(?:(?:```|~~~)[^\n{]*+[\s>\\]*+)?"


def judge(message: Message, found: Found, origin: Origin) -> Block:
    is_delta, text = found.shape == "delta", message.text[found.start : found.end]
    reading = read(message.text, found)
    seq, *others = _seqs(found, reading)
    if reading.value is not None:
        reading = _with_content_checked(reading, reading.value, is_delta)
    faults = [*_frame_faults(message, found, reading), *reading.faults]
    return Block(
        id=short_hash(text if reading.value is None else _CANONICAL.encode(reading.value)),
        kind=_kind(is_delta, reading),
        is_delta=is_delta,
        form=found.form,
        seq=seq,
        highest_seq=max((number for number in (seq, *others) if number is not None), default=None),
        framing=found.framing,
        origin=origin,
        findings=_placed(faults, reading, origin) if faults else (),
        text=text,
        data=reading.value,
    )


def _with_content_checked(reading: Reading, value: Json, is_delta: bool) -> Reading:
    text = reading.text
    if text.count("[") + text.count("{") > BLOCK_DEPTH and is_too_deep(value):
        return Reading(None, [TOO_DEEP], text)
    faults = content_faults(value, is_delta, list(schema_faults(value, DELTA if is_delta else STATE)))
    return Reading(value, [*faults, *reading.faults, *oddities(value, text, is_delta)], text)


def is_a_file_of_its_own(message: Message, found: Found) -> bool:
    """Is it a state with nothing but a fence beside it?"""
    if not message.is_alone or found.shape != "state":
        return False
    only_a_fence = re.compile(_ONLY_A_FENCE).fullmatch
    return bool(only_a_fence(message.text, 0, found.start) and only_a_fence(message.text, found.end))


def _frame_faults(message: Message, found: Found, reading: Reading) -> Iterator[Fault]:
    for label in found.framing.labels:
        if label in REJECTING_LABELS:
            yield Fault("wrong-label", f"it is labelled {label}")
    if found.shape == "state" and reading.value is not None and not is_a_file_of_its_own(message, found):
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
        lines = {int(number) for number in re.findall(r"(?m)^seq: *([0-9]{1,100}) *$", reading.text)}
        return [min(lines) if len(lines) == 1 else None, *lines]
    seqs = reading.survey.seqs
    own = next((seqs[path] for path in SEQ_PATHS if path in seqs), {None})
    return [next(iter(own)) if len(own) == 1 else None, *(number for group in seqs.values() for number in group)]


def _placed(faults: list[Fault], reading: Reading, origin: Origin) -> tuple[Finding, ...]:
    """Findings with their lines: errors first, each in reading order."""
    places, cursor = Places(reading.text), Cursor(reading.text, origin.line, origin.column)
    located = [(places.of(fault.path) if fault.offset is None else fault.offset, fault) for fault in faults]
    placed = [
        finding(fault.code, fault.message, json_path(fault.path) or None, *cursor.move_to(offset))
        for offset, fault in sorted(located, key=lambda pair: pair[0])
    ]
    return tuple(sorted(placed, key=lambda found: found.severity))
