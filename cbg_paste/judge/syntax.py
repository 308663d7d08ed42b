"""Reads a block as JSON, or says why it has no single reading."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from cbg_paste import limits
from cbg_paste.blocks.finder import Found
from cbg_paste.blocks.strict_json import decode
from cbg_paste.blocks.tree import Node
from cbg_paste.judge.content import STATE_IN_A_DELTA
from cbg_paste.judge.damage import Ambiguity, Cleaned, clean
from cbg_paste.judge.faults import Fault
from cbg_paste.judge.inspection import Inspection
from cbg_paste.model import UNDECODABLE, Json
from cbg_paste.protocol import DELTA_TYPE
from cbg_paste.wording import json_path, listing, quote

# No words at all, "<the delta>", or words such as "paste the block here" with no key among them.
_PLACEHOLDER = r"(?is)[\W_]*|<[^<>]*>|(?!.*[\"”']\s*:).*\b(paste[ds]?|insert|goes here|block here|delta here)\b.*"
_PLACEHOLDER_SIZE = 300

# How `json` starts its message, and what we say instead. It has no codes for its errors.
_SYNTAX_ERRORS = {
    "Extra data": "it goes on after its last brace: there is one too many above",
    "Invalid \\": "a string holds a backslash that starts no JSON escape",
    "Expecting ','": "a comma or bracket is missing here, or a quote inside the string before it is not escaped",
}


class Reading(NamedTuple):
    """What a block says. If it has no single reading, `value` is None and `faults` says why."""

    value: Json | None
    faults: list[Fault]
    text: str  # with damage undone, and every offset as it was
    inspection: Inspection | None = None  # of an object that is broken


def read(message: str, found: Found) -> Reading:
    """Return the reading of a block that was found in a message."""
    text = message[found.start : found.end]
    node = found.node
    if found.form == "frame only":
        return Reading(None, [Fault("truncated", "a delta is announced here, but no block follows")], text)
    if _is_too_large(text):
        fault = Fault("too-large", f"it is larger than {limits.BLOCK_BYTES // limits.MIB} MiB")
        return Reading(None, [fault], text, Inspection(message, node) if node else None)
    if node and not node.parts and UNDECODABLE not in text:
        return Reading(node.value, [], text)
    if _is_a_placeholder(text, found):
        return Reading(None, [Fault("placeholder", "the banner lines hold a placeholder, not a block")], text)
    if node is None:
        return Reading(None, [Fault("not-json", _what_it_is_instead(text))], text)
    return _read_broken_json(message, node, is_a_state=found.shape == "state")


def _is_too_large(text: str) -> bool:
    may_be = len(text) > limits.BLOCK_BYTES // 4  # no character takes more than four bytes
    return may_be and len(text.encode(errors="replace")) > limits.BLOCK_BYTES


def _is_a_placeholder(text: str, found: Found) -> bool:
    """Return whether the banner lines hold only what a guide would put there. A block that is cut off is more."""
    if not found.framing.banner or len(text) >= _PLACEHOLDER_SIZE or text == "{}":
        return False
    if found.node and not found.node.has_end:
        return False
    is_an_empty_frame = re.sub(r"\W", "", text).upper() == DELTA_TYPE
    return is_an_empty_frame or bool(re.fullmatch(_PLACEHOLDER, text))


def _what_it_is_instead(text: str) -> str:
    if re.search(r"(?m)^[ >]*\w+: ", text):
        return "it is YAML, not a JSON object"
    if "CANON" in text and "seq" in text:
        return "it is no longer JSON: its quotes or the starts of its lines were changed on the way"
    return "it is text, not a JSON object"


def _read_broken_json(message: str, node: Node, is_a_state: bool) -> Reading:
    """Return the reading of an object that `json` refuses as it stands."""
    text = message[node.start : node.end]
    cleaned = clean(message, node)
    is_whole = not node.is_cut and UNDECODABLE not in text
    decoded = decode(cleaned.text) if is_whole else None
    value = decoded if isinstance(decoded, dict) else None
    ambiguity = cleaned.ambiguity or _backslash_ambiguity(cleaned, value)
    if value is not None and not ambiguity:
        notes = [Fault("cleaned", f"undid {listing(cleaned.damage)}")] if cleaned.damage else []
        return Reading(value, notes, cleaned.text)

    inspection = Inspection(message, node)
    faults = _diagnose(text, node, is_a_state, inspection)
    has_no_other_fault = value is not None or not faults
    if ambiguity and is_whole and has_no_other_fault:
        faults = [Fault("not-json", f"it has two readings: {ambiguity.reason}", offset=ambiguity.offset)]
    elif not faults:
        faults = [_syntax_error(cleaned.text, decoded)]
    return Reading(None, faults, cleaned.text, inspection)


def _backslash_ambiguity(cleaned: Cleaned, value: Json | None) -> Ambiguity | None:
    if value is None or not cleaned.other_reading:
        return None
    other_value = decode(cleaned.other_reading)
    if not isinstance(other_value, dict) or other_value == value:
        return None
    reason = "it was escaped for Markdown, so \\\\ may stand for one backslash or for two"
    return Ambiguity(cleaned.text.index("\\\\"), reason)


def _diagnose(text: str, node: Node, is_a_state: bool, inspection: Inspection) -> list[Fault]:
    """Return the causes that the tree shows. If a part of the block is lost, whatever else is wrong may follow."""
    if inspection.too_large:
        return [inspection.too_large]
    losses = list(_losses(text, node))
    return losses or list(_breaches_of_json(inspection, is_a_state))


def _losses(text: str, node: Node) -> Iterator[Fault]:
    if UNDECODABLE in text:
        cause = "it holds bytes that are not valid in the file's encoding"
        yield Fault("undecodable", cause, offset=text.index(UNDECODABLE))
    if not node.has_start:
        yield Fault("truncated", "its start is missing" if node.has_end else "its start and end are missing", offset=0)
    elif not node.has_end:
        yield Fault("truncated", "it ends before its closing brace", offset=len(text))


def _breaches_of_json(inspection: Inspection, is_a_state: bool) -> Iterator[Fault]:
    if inspection.first_wrap is not None:
        yield Fault("wrapped", "a line break falls inside a string", offset=inspection.first_wrap)

    for path, offset in inspection.duplicate_keys.items():
        is_inside_another = any(path[:length] in inspection.duplicate_keys for length in range(len(path)))
        if not is_inside_another:
            yield Fault("duplicate-key", f"{json_path(path)} occurs twice", path, offset)

    # Inside the state, a stand-in means that entries are left out. Anywhere else it is merely not JSON.
    elisions = {}
    not_allowed = dict(inspection.not_allowed)
    for path, offset, text in inspection.stand_ins:
        if is_a_state or path[:1] == STATE_IN_A_DELTA:
            elisions[path] = Fault("elided", f"{quote(text)} stands in for content", path, offset)
        else:
            not_allowed.setdefault("a comment" if text[0] in "/#" else f"a bare {quote(text)}", offset)
    yield from elisions.values()
    for what, offset in not_allowed.items():
        yield Fault("not-json", f"JSON does not allow {what}", offset=offset)


def _syntax_error(text: str, error: object) -> Fault:
    """Return the place where `json` stopped, for a block whose tree shows no cause."""
    if not isinstance(error, json.JSONDecodeError):
        return Fault("not-json", "it is not valid JSON")
    character = text[error.pos : error.pos + 1]
    if error.msg.startswith("Invalid control"):
        if character == "\n":
            return Fault("wrapped", "a line ends inside a string: is a closing quote missing?", offset=error.pos)
        return Fault("not-json", f"a string holds the control character {quote(character)}", offset=error.pos)
    for start, cause in _SYNTAX_ERRORS.items():
        if error.msg.startswith(start):
            return Fault("not-json", cause, offset=error.pos)
    return Fault("not-json", f"JSON does not allow {quote(character)} here ({error.msg.lower()})", offset=error.pos)
