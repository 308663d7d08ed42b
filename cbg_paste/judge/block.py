"""Gives one block its kind, its seq and its findings."""

import json
import re
from collections.abc import Iterator
from operator import attrgetter, itemgetter

from cbg_paste.blocks.finder import Found
from cbg_paste.blocks.strict_json import Offsets
from cbg_paste.codes import finding
from cbg_paste.cursor import Cursor
from cbg_paste.judge.content import content_faults, whole_number
from cbg_paste.judge.faults import Fault
from cbg_paste.judge.inspection import SEQ_PATHS, TOO_DEEP, Inspection, is_too_deep
from cbg_paste.judge.notes import notes
from cbg_paste.judge.syntax import Reading, read
from cbg_paste.limits import BLOCK_DEPTH
from cbg_paste.model import Block, Finding, Json, Kind, Message, Origin
from cbg_paste.protocol import REJECTING_LABELS
from cbg_paste.wording import json_path, short_hash

_CODES_OF_A_DIFFERENTIAL = {"no-current-state", "partial-state", "elided"}
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)
_ONLY_A_FENCE = r"[\s\ufeff\u200b>\\]*+(?:(?:```|~~~)[^\n{]*+[\s>\\]*+)?"
_SEQ_IN_YAML = r"(?m)^seq: *([0-9]{1,100}) *$"

# A block's own seq, or None if that is not certain; and every seq that shows in it.
Seqs = tuple[int | None, set[int | None]]


def judge(message: Message, found: Found, origin: Origin) -> Block:
    """Return a block that was found in a message, with its verdict."""
    is_delta = found.shape == "delta"
    text = message.text[found.start : found.end]
    reading = read(message.text, found)
    seq, all_seqs = _seqs(reading, is_delta)
    reading = _with_content_checked(reading, is_delta)
    faults = [*_frame_faults(message, found, reading), *reading.faults]
    return Block(
        id=short_hash(text if reading.value is None else _CANONICAL.encode(reading.value)),
        kind=_kind(reading, is_delta),
        is_delta=is_delta,
        form=found.form,
        seq=seq,
        highest_seq=max((number for number in all_seqs if number is not None), default=None),
        framing=found.framing,
        origin=origin,
        findings=_findings(faults, reading.text, origin),
        text=text,
        data=reading.value,
    )


def _with_content_checked(reading: Reading, is_delta: bool) -> Reading:
    value, text = reading.value, reading.text
    if value is None:
        return reading
    may_be_too_deep = text.count("[") + text.count("{") > BLOCK_DEPTH
    if may_be_too_deep and is_too_deep(value):
        return Reading(None, [TOO_DEEP], text)
    faults = [*content_faults(value, is_delta), *reading.faults, *notes(value, text, is_delta)]
    return Reading(value, faults, text)


def is_a_file_of_its_own(message: Message, found: Found) -> bool:
    """Return whether a block is a state with nothing else in its file, apart from a fence."""
    if not message.is_alone or found.shape != "state":
        return False
    only_a_fence = re.compile(_ONLY_A_FENCE).fullmatch
    return bool(only_a_fence(message.text, 0, found.start) and only_a_fence(message.text, found.end))


def _frame_faults(message: Message, found: Found, reading: Reading) -> Iterator[Fault]:
    """Yield the faults that lie in what stands around a block."""
    for label in found.framing.labels:
        if label in REJECTING_LABELS:
            yield Fault("wrong-label", f"it is labelled {label}")
    is_a_readable_state = found.shape == "state" and reading.value is not None
    if is_a_readable_state and not is_a_file_of_its_own(message, found):
        yield Fault("state-in-chat", "this SESSION_STATE was shown in a chat, not exported as a file")


def _kind(reading: Reading, is_delta: bool) -> Kind:
    codes = {fault.code for fault in reading.faults}
    if reading.value is None and "elided" not in codes:
        return "unreadable"
    if not is_delta:
        return "session-state"
    return "differential-only" if codes & _CODES_OF_A_DIFFERENTIAL else "full-snapshot"


def _seqs(reading: Reading, is_delta: bool) -> Seqs:
    if reading.value is not None:
        return _seqs_of_a_value(reading.value, is_delta)
    if reading.inspection is not None:
        return _seqs_of_broken_json(reading.inspection)
    seqs: set[int | None] = {int(number) for number in re.findall(_SEQ_IN_YAML, reading.text)}
    return _the_only_one(seqs), seqs


def _seqs_of_a_value(value: Json, is_delta: bool) -> Seqs:
    own = whole_number(value.get("seq" if is_delta else "state_seq"))
    seqs = {own, whole_number(value.get("state_seq"))}
    state = value.get("current_state")
    if isinstance(state, dict):
        seqs.add(whole_number(state.get("state_seq")))
    return own, seqs


def _seqs_of_broken_json(inspection: Inspection) -> Seqs:
    by_path = [inspection.seqs[path] for path in SEQ_PATHS if path in inspection.seqs]
    if not by_path:
        return None, set()
    return _the_only_one(by_path[0]), set().union(*by_path)


def _the_only_one(seqs: set[int | None]) -> int | None:
    return next(iter(seqs)) if len(seqs) == 1 else None


def _findings(faults: list[Fault], text: str, origin: Origin) -> tuple[Finding, ...]:
    """Return the faults with their lines and columns: errors and then notes, each in reading order."""
    if not faults:
        return ()
    offsets = Offsets(text)
    located = [(offsets.of(fault.path) if fault.offset is None else fault.offset, fault) for fault in faults]
    cursor = Cursor(text, origin.line, origin.column)
    findings = []
    for offset, fault in sorted(located, key=itemgetter(0)):
        line, column = cursor.move_to(offset)
        findings.append(finding(fault.code, fault.message, json_path(fault.path) or None, line, column))
    return tuple(sorted(findings, key=attrgetter("severity")))
