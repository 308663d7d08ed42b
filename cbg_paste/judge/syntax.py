"""Reads a block as JSON, or says why it has no single reading."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from cbg_paste import limits
from cbg_paste.blocks.finder import Found
from cbg_paste.blocks.strict_json import decode
from cbg_paste.blocks.tree import Node
from cbg_paste.judge.damage import Undone, undo
from cbg_paste.judge.faults import Fault
from cbg_paste.judge.survey import Survey
from cbg_paste.model import UNDECODABLE, Json
from cbg_paste.protocol import DELTA_TYPE
from cbg_paste.wording import json_path, listing, quote

_PLACEHOLDER = r"(?is)[\W_]*|<[^<>]*>|(?!.*[\"”']\s*:).*\b(paste[ds]?|insert|goes here|block here|delta here)\b.*"


class Reading(NamedTuple):
    value: Json | None
    faults: list[Fault]
    text: str  # with damage undone, and every offset as it was
    survey: Survey | None = None


def read(message: str, found: Found) -> Reading:
    text, node = message[found.start : found.end], found.node
    if found.form == "frame only":
        return Reading(None, [Fault("truncated", "a delta is announced here, but no block follows")], text)
    if len(text) > limits.BLOCK_BYTES // 4 and len(text.encode(errors="replace")) > limits.BLOCK_BYTES:
        fault = Fault("too-large", f"it is larger than {limits.BLOCK_BYTES // limits.MIB} MiB")
        return Reading(None, [fault], text, node and Survey(message, node))
    if node and not node.parts and UNDECODABLE not in text:
        return Reading(node.value, [], text)
    if found.framing.banner and (not node or node.has_end) and _is_placeholder(text):
        return Reading(None, [Fault("placeholder", "the banner lines hold a placeholder, not a block")], text)
    if node is None:
        return Reading(None, [Fault("not-json", _instead_of_json(text))], text)

    undone, is_readable = undo(message, node), not node.is_cut and UNDECODABLE not in text
    value = decode(undone.text) if is_readable else ValueError()
    ambiguity = undone.ambiguity or _backslash_ambiguity(undone, value)
    if isinstance(value, dict) and not ambiguity:
        notes = [Fault("cleaned", f"undid {listing(undone.damage)}")] if undone.damage else []
        return Reading(value, notes, undone.text)
    survey = Survey(message, node)
    faults = list(_diagnose(text, node, found.shape == "state", survey))
    if ambiguity and is_readable and (isinstance(value, dict) or not faults):
        faults = [Fault("not-json", f"it has two readings: {ambiguity[1]}", offset=ambiguity[0])]
    return Reading(None, faults or [_first_syntax_error(undone.text, value)], undone.text, survey)


def _instead_of_json(text: str) -> str:
    if re.search(r"(?m)^[ >]*\w+: ", text):
        return "it is YAML, not a JSON object"
    if "CANON" in text and "seq" in text:
        return "it is no longer JSON: its quotes or the starts of its lines were changed on the way"
    return "it is text, not a JSON object"


def _is_placeholder(text: str) -> bool:
    is_empty_frame = re.sub(r"\W", "", text[:300]).upper() == DELTA_TYPE
    return len(text) < 300 and text != "{}" and (is_empty_frame or bool(re.fullmatch(_PLACEHOLDER, text)))


def _backslash_ambiguity(undone: Undone, value: object) -> tuple[int, str] | None:
    other = decode(undone.other_reading) if undone.other_reading and isinstance(value, dict) else None
    if isinstance(other, dict) and other != value:
        return undone.text.index("\\\\"), "it was escaped for Markdown, so \\\\ may stand for one backslash or for two"
    return None


def _diagnose(text: str, node: Node, is_a_state: bool, survey: Survey) -> Iterator[Fault]:
    if survey.too_large:
        yield survey.too_large
        return
    if (offset := text.find(UNDECODABLE)) >= 0:
        yield Fault("undecodable", "it holds bytes that are not valid in the file's encoding", offset=offset)
    if not node.has_start:
        yield Fault("truncated", "its start is missing" if node.has_end else "its start and end are missing", offset=0)
        return
    if not node.has_end:
        yield Fault("truncated", "it ends before its closing brace", offset=len(text))
        return
    if offset >= 0:  # the bytes may have been its quotes
        return
    for offset in survey.wraps[:1]:
        yield Fault("wrapped", "a line break falls inside a string", offset=offset)
    repeated = [path for path in survey.duplicates if not any(path[:n] in survey.duplicates for n in range(len(path)))]
    for path in repeated:
        yield Fault("duplicate-key", f"{json_path(path)} occurs twice", path, survey.duplicates[path])
    elisions, others = {}, dict(survey.faults)
    for path, offset, stand_in in survey.stand_ins:
        if is_a_state or path[:1] == ("current_state",):
            elisions[path] = Fault("elided", f"{quote(stand_in)} stands in for content", path, offset)
        else:
            others.setdefault("a comment" if stand_in[0] in "/#" else f"a bare {quote(stand_in)}", offset)
    yield from elisions.values()
    yield from (Fault("not-json", f"JSON does not allow {fault}", offset=offset) for fault, offset in others.items())


def _first_syntax_error(text: str, error: object) -> Fault:
    if not isinstance(error, json.JSONDecodeError):
        return Fault("not-json", "it is not valid JSON")
    character = text[error.pos : error.pos + 1]
    if error.msg.startswith("Invalid control"):
        if character == "\n":
            return Fault("wrapped", "a line ends inside a string: is a closing quote missing?", offset=error.pos)
        return Fault("not-json", f"a string holds the control character {quote(character)}", offset=error.pos)
    if error.msg == "Extra data":
        return Fault("not-json", "it goes on after its last brace: there is one too many above", offset=error.pos)
    if error.msg.startswith("Invalid \\"):
        return Fault("not-json", "a string holds a backslash that starts no JSON escape", offset=error.pos)
    if error.msg.startswith("Expecting ','"):
        cause = "a comma or bracket is missing here, or a quote inside the string before it is not escaped"
        return Fault("not-json", cause, offset=error.pos)
    return Fault("not-json", f"JSON does not allow {quote(character)} here ({error.msg.lower()})", offset=error.pos)
