"""What an object shows by its own members: that it is a delta, a state, or neither. `RULES` lists the ways."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from cbg_paste.blocks.tree import Member, Node, Token, children, leaves
from cbg_paste.limits import BLOCK_DEPTH
from cbg_paste.markers import has_marker
from cbg_paste.model import Json
from cbg_paste.protocol import (
    DELTA_ONLY_KEY,
    DELTA_TYPE,
    PROTOCOL,
    PROTOCOL_FAMILY,
    STATE_KEYS,
    STATE_LISTS,
    STATE_ONLY_KEYS,
    TYPE_FAMILY,
)

_SCHEMA_KEYS = {"$schema", "$ref", "$defs", "properties", "additionalProperties"}
_SCHEMA_TYPES = ("object", "array", "string", "integer")
_OPENING_QUOTES = ('"', "“")
_OPENS_AN_EXPRESSION = r"""(?:[\w\]] ?=|\w\(|\breturn) *[a-z]?['"`]*\Z"""
_LITERALS = ("True", "False", "None")


class Candidate(NamedTuple):
    """An object that may be a block."""

    text: str  # of the whole message
    node: Node
    is_framed: bool = False  # a label or an opening line stands right above it
    key: str = ""  # if it lies inside another object

    @property
    def members(self) -> Json:
        members: Json = self.node.value
        return members

    @property
    def before(self) -> str:
        return self.text[max(0, self.node.start - 40) : self.node.start]


class ObjectToken(NamedTuple):
    """An object, as the grammar sees it."""

    type: Literal["DELTA", "CUT_DELTA", "STATE", "OBJECT"]
    node: Node


def middle_of_a_delta(candidate: Candidate) -> bool:
    """Return whether lines are missing after its opening brace, and those that follow show a part of a state."""
    node = candidate.node
    if node.has_start or candidate.text[node.start] != "{":
        return False
    shown = candidate.text[node.start : node.end]
    return any(f'"{key}":' in shown for key in ("state_seq", *STATE_ONLY_KEYS, *STATE_LISTS.values()))


def quoted_in_a_sentence(candidate: Candidate) -> bool:
    """Return whether it is a key or two amid words, with no closing brace.

    `It begins with {"type": "CANON_STATE_DELTA", and goes on` is. The same at the start of a line is not.
    """
    node, members = candidate.node, candidate.members
    if node.has_end or holds_a_state(candidate):
        return False
    follows_words = bool(re.search(r"\w+ [^\w\n]*\Z", candidate.before))
    if node.has_start:
        may_be_a_quote = follows_words and len(members) < 2 and not candidate.is_framed
        return may_be_a_quote and _runs_into_words(candidate)
    if len(members) < 2 and not any(map(_is_unfinished, members.values())):
        return True
    is_one_line = candidate.text.find("\n", node.start, node.end) < 0
    return (follows_words and is_one_line) or _runs_into_words(candidate)


def _runs_into_words(candidate: Candidate) -> bool:
    """Return whether bare words stand on its first line, in it or right after it."""
    text, node = candidate.text, candidate.node
    line_end = text.find("\n", node.start, node.end)
    words = (leaf for leaf in leaves(node) if leaf.is_bare)
    if line_end >= 0:
        return any(word.start < line_end for word in words)
    return any(words) or bool(re.match(r"[^\w\n]*\w+ \w", text[node.end : node.end + 40]))


def _is_unfinished(value: object) -> bool:
    return isinstance(value, dict) or str(value).startswith(_OPENING_QUOTES)


def program_code(candidate: Candidate) -> bool:
    """Return whether a program builds or mentions it: it is part of an expression, with a key or two or a variable.

    `delta = {"type": "CANON_STATE_DELTA", "seq": seq, "basis": basis}` is. One that spells out its state is not.
    """
    node = candidate.node
    if len(node.value) > 2 and not node.parts:
        return False
    if candidate.is_framed or holds_a_state(candidate) or not re.search(_OPENS_AN_EXPRESSION, candidate.before):
        return False
    return len(node.value) <= 2 or any(map(_holds_a_variable, node.parts))


def _holds_a_variable(part: Token | Member | Node) -> bool:
    if not isinstance(part, Member) or not isinstance(part.content, Token):
        return False
    return part.content.is_bare and part.content.text.isidentifier() and part.content.text not in _LITERALS


def typed_as_a_delta(candidate: Candidate) -> bool:
    """Return whether its type is CANON_STATE_DELTA, and that is not all: it has another key, a frame, or no end."""
    members = candidate.members
    has_more = len(members) > 1 or candidate.node.is_cut or candidate.is_framed
    return has_more and _says(str(members.get("type")).upper(), DELTA_TYPE, least=TYPE_FAMILY)


def _says(value: object, whole: str, least: str) -> bool:
    """Return whether a value is `whole`, or a string that was cut off and shows at least `least` of it."""
    if not isinstance(value, str) or not value.startswith(_OPENING_QUOTES):
        return value == whole
    shown = value[1:].rstrip()
    return shown.startswith(least) and (whole.startswith(shown) or shown.split()[0] == whole)


def a_schema(candidate: Candidate) -> bool:
    """Return whether it only describes a delta or a state."""
    members = candidate.members
    has_a_real_seq = not isinstance(members.get("seq", {}), dict)
    if has_a_real_seq or members.get("protocol") == PROTOCOL:
        return False
    if _SCHEMA_KEYS & members.keys() or members.get("type") == "object":
        return True
    return not candidate.node.has_start and any(map(_describes_a_value, members.values()))


def _describes_a_value(value: object) -> bool:
    return isinstance(value, dict) and ("$ref" in value or value.get("type") in _SCHEMA_TYPES)


def under_the_name(candidate: Candidate) -> bool:
    """Return whether it is the value of a key CANON_STATE_DELTA."""
    return candidate.key.upper() == DELTA_TYPE


def holds_a_state(candidate: Candidate) -> bool:
    """Return whether its current_state names CBG's protocol. Beside a seq, any of its members may."""
    members = candidate.members
    values = members.values() if "seq" in members else [members.get("current_state")]
    return any(isinstance(value, dict) and value.get("protocol") == PROTOCOL for value in values)


def part_of_a_delta(candidate: Candidate) -> bool:
    """Return whether it is cut off, and shows a key that only a delta has."""
    members = candidate.members
    if not candidate.node.is_cut:
        return False
    state = members.get("current_state")
    if DELTA_ONLY_KEY in members or state == "" or isinstance(state, dict):
        return True
    return state is not None and "seq" in members


def names_the_protocol(candidate: Candidate) -> bool:
    """Return whether its protocol is CBG's, and that is not all."""
    members = candidate.members
    has_more = len(members) > 1 or candidate.node.is_cut
    return has_more and _says(members.get("protocol"), PROTOCOL, least=PROTOCOL_FAMILY)


def another_protocol(candidate: Candidate) -> bool:
    """Return whether it names some protocol, and has none of a state's keys."""
    return "protocol" in candidate.members and not has_the_keys_of_a_state(candidate)


def has_the_keys_of_a_state(candidate: Candidate) -> bool:
    """Return whether it has three of a state's keys, or fewer if it is cut off."""
    keys = STATE_KEYS & candidate.members.keys()
    is_cut = candidate.node.is_cut
    if keys & STATE_ONLY_KEYS:
        return is_cut or len(keys) > 2
    return "state_seq" in keys and len(keys) > (1 if is_cut else 2)


# The first rule that applies decides. An object that is talk is no block, not even under the delta label.
RULES: tuple[tuple[Callable[[Candidate], bool], Literal["delta", "state", "talk"]], ...] = (
    (middle_of_a_delta, "delta"),
    (quoted_in_a_sentence, "talk"),
    (program_code, "talk"),
    (typed_as_a_delta, "delta"),
    (a_schema, "talk"),
    (under_the_name, "delta"),
    (holds_a_state, "delta"),
    (part_of_a_delta, "delta"),
    (names_the_protocol, "state"),
    (another_protocol, "talk"),
    (has_the_keys_of_a_state, "state"),
)


def object_tokens(candidate: Candidate, depth: int = 0) -> list[ObjectToken]:
    """Return the token for an object, or those for the blocks that it wraps. An object that is only talk has none."""
    node = candidate.node
    verdict = _verdict(candidate)
    if verdict == "delta":
        return [ObjectToken("DELTA" if node.has_end else "CUT_DELTA", node)]
    if verdict == "state":
        return [ObjectToken("STATE", node)]
    wrapped = list(_wrapped_blocks(candidate, depth))
    if wrapped or verdict == "talk" or not candidate.is_framed:
        return wrapped
    return [ObjectToken("OBJECT", node)]


def _verdict(candidate: Candidate) -> str | None:
    if isinstance(candidate.node.value, dict):
        for applies, verdict in RULES:
            if applies(candidate):
                return verdict
    return None


def _wrapped_blocks(candidate: Candidate, depth: int) -> Iterator[ObjectToken]:
    text, node = candidate.text, candidate.node
    has_inner_objects = text.find("{", node.start + 1, node.end) >= 0
    if has_inner_objects and depth < BLOCK_DEPTH and has_marker(text[node.start : node.end]):
        for key, child in children(text, node):
            if key != "properties":  # of a schema
                yield from object_tokens(Candidate(text, child, key=key), depth + 1)
