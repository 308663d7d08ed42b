"""The rules for an object. Each says only whether it applies: `rules.py` has their order and what follows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cbg_paste.blocks.layout import Layout
from cbg_paste.blocks.tree import Node, leaves
from cbg_paste.model import Json
from cbg_paste.protocol import DELTA_TYPE, PROTOCOL

_STATE_ONLY_KEYS = {"active_l0_sources", "last_persistent_artifacts"}
_STATE_KEYS = {*_STATE_ONLY_KEYS, "state_seq", "authorized_deltas", "open_conflicts", "pending_decisions"}
_SCHEMA_KEYS = {"$schema", "$ref", "$defs", "properties", "additionalProperties"}
_SCHEMA_TYPES = ("object", "array", "string", "integer")


class Spot(NamedTuple):
    """An object, in the piece with this index. If it lies inside another, `key` is what it stands under."""

    layout: Layout
    piece: int
    node: Node
    members: Json
    key: str | None = None

    @property
    def is_object(self) -> bool:
        return isinstance(self.node.value, dict)  # else it is an array

    @property
    def is_framed(self) -> bool:
        return self.key is None and bool(self.layout.marks(self.piece, "FENCE", "DELTA_LABEL", "BANNER", "HEADING"))


def quoted_in_a_sentence(spot: Spot) -> bool:
    """A key or two with no closing brace, amid words."""
    node, text = spot.node, spot.layout.text
    if node.has_end or holds_a_state(spot) or (node.has_start and (spot.is_framed or len(spot.members) > 1)):
        return False
    line_end = text.find("\n", node.start, node.end)
    words = (leaf for leaf in leaves(node) if leaf.is_bare)
    follows_words = bool(re.search(r"\w+ [^\w\n]*\Z", text[max(0, node.start - 40) : node.start]))
    if line_end < 0:
        runs_into_words = bool(re.match(r"[^\w\n]*\w+ \w", text[node.end : node.end + 40])) or any(words)
    else:
        runs_into_words = any(word.start < line_end for word in words)
    if node.has_start:
        return follows_words and runs_into_words
    is_one_plain_member = len(spot.members) < 2 and not any(map(_is_unfinished, spot.members.values()))
    return runs_into_words or (follows_words and line_end < 0) or is_one_plain_member


def _is_unfinished(value: object) -> bool:
    return isinstance(value, dict) or str(value).startswith(('"', "“"))


def typed_as_a_delta(spot: Spot) -> bool:
    """Its type is CANON_STATE_DELTA, and that is not all: it has another key, a frame, or no end."""
    has_more = len(spot.members) > 1 or spot.node.is_cut or spot.is_framed
    return has_more and _says(str(spot.members.get("type")).upper(), DELTA_TYPE, "CANON_")


def _says(value: object, whole: str, least: str) -> bool:
    """Is this the value `whole`, or a cut-off string that shows at least `least` of it?"""
    if not isinstance(value, str) or not value.startswith(('"', "“")):
        return value == whole
    shown = value[1:].rstrip()
    return shown.startswith(least) and (whole.startswith(shown) or shown.split()[0] == whole)


def a_schema(spot: Spot) -> bool:
    """It describes a delta or a state."""
    members = spot.members
    if "seq" in members and not isinstance(members["seq"], dict):
        return False
    inner = (value for value in members.values() if isinstance(value, dict)) if not spot.node.has_start else ()
    describes = any("$ref" in value or value.get("type") in _SCHEMA_TYPES for value in inner)
    is_one = describes or bool(_SCHEMA_KEYS & members.keys()) or members.get("type") == "object"
    return is_one and members.get("protocol") != PROTOCOL


def under_the_name(spot: Spot) -> bool:
    """It is the value of a key CANON_STATE_DELTA."""
    return (spot.key or "").upper() == DELTA_TYPE


def holds_a_state(spot: Spot) -> bool:
    """Its current_state names CBG's protocol."""
    state = spot.members.get("current_state")
    return isinstance(state, dict) and state.get("protocol") == PROTOCOL


def scrap_of_a_delta(spot: Spot) -> bool:
    """It is cut off, and shows a key that only a delta has."""
    members, state = spot.members, spot.members.get("current_state")
    shows_a_state = state == "" or isinstance(state, dict) or (state is not None and "seq" in members)
    return spot.node.is_cut and (shows_a_state or "operator_action_required" in members)


def names_the_protocol(spot: Spot) -> bool:
    """Its protocol is CBG's, and that is not all."""
    has_more = len(spot.members) > 1 or spot.node.is_cut
    return has_more and _says(spot.members.get("protocol"), PROTOCOL, "canon-boundary-guard:")


def announced(spot: Spot) -> bool:
    """It stands in a delta's frame, or breaks off in a code box a few lines under the label. A wrapper is not meant."""
    layout, index, node = spot.layout, spot.piece, spot.node
    if spot.key is not None or "protocol" in spot.members or any(map(_is_a_delta, _nested(node.value))):
        return False
    following = layout.pieces[index + 1]
    runs_into_talk = not node.has_end and not following.frame and following.start < len(layout.text)
    if runs_into_talk and not spot.members and layout.marks(index, "FENCE"):
        return False  # the brace only starts other content
    is_in_an_open_box = not node.has_end and any(fence.opens for fence in layout.marks(index, "FENCE")[-1:])
    labels = layout.labels_above(index) if is_in_an_open_box else []
    return layout.pieces[index].is_announced or any(label.type == "DELTA_LABEL" for label in labels)


def _nested(value: object) -> Iterator[Json]:
    stack = [value]
    while stack:
        if isinstance(value := stack.pop(), dict):
            yield value
        stack += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _is_a_delta(members: Json) -> bool:
    is_named = any(key.upper() == DELTA_TYPE and isinstance(value, dict) for key, value in members.items())
    return is_named or (members.get("type") == DELTA_TYPE and len(members) > 1)


def has_the_keys_of_a_state(spot: Spot) -> bool:
    """Three of them; or fewer, if it is cut off."""
    keys, is_cut = _STATE_KEYS & spot.members.keys(), spot.node.is_cut
    if keys & _STATE_ONLY_KEYS:
        return is_cut or len(keys) > 2
    return "state_seq" in keys and len(keys) > (1 if is_cut else 2)
