"""Decides which of the grammar's objects are blocks."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cbg_paste.extract.markers import markers
from cbg_paste.extract.parser import Node
from cbg_paste.protocol import DELTA_TYPE, PROTOCOL
from cbg_paste.tokens import ODD_SPACES, QUOTED, token_pattern, unquote

Shape = Literal["delta", "state"]

SPEAKERS = ("You said:", "ChatGPT said:")  # how a select-all copy starts each turn

_STATE_ONLY_KEYS = {"active_l0_sources", "last_persistent_artifacts"}
_STATE_KEYS = {*_STATE_ONLY_KEYS, "state_seq", "authorized_deltas", "open_conflicts", "pending_decisions"}
_SCHEMA_KEYS = {"$schema", "$ref", "$defs", "properties", "additionalProperties"}
_SCHEMA_TEXT = r'"\$ref"\s*:|"type"\s*:\s*"(?:string|integer|array|object)"'
_USUAL_START = re.compile(rf'\{{\s*"type": ?"{DELTA_TYPE}",\s*"\w+":')


class Extent(NamedTuple):
    start: int
    end: int
    shape: Shape
    has_start: bool = True
    has_end: bool = True


def blocks_in(text: str, top: Node, announced: bool, fenced: bool) -> list[Extent]:
    """The blocks in an outermost object. It is `announced` if it stands directly under the label or the banner."""
    if top.has_end and _USUAL_START.match(top.own):
        return [Extent(top.start, top.end, "delta")]
    if not announced and not markers(text[top.start : top.end]):
        return []
    found = list(_search(text, top, fenced or announced))
    if announced and (not found or found[0].start != top.start) and not _is_schema(text, top, _members(top.own)):
        if not top.has_end:
            found.insert(0, Extent(top.start, top.end, "delta", top.has_start, False))
        elif all(inner.shape == "state" for inner in found):  # else it only wraps a delta
            found = [Extent(top.start, top.end, "delta", top.has_start)]
    elif announced and found and found[0].shape == "state" and "protocol" not in _members(top.own):
        found[0] = found[0]._replace(shape="delta")  # some of a state's lists, sent as a delta
    ends = [*(following.start for following in found[1:]), top.end]
    return [
        extent
        if extent.has_start and extent.has_end
        else extent._replace(end=_trim(text, extent, min(end, extent.end)))
        for extent, end in zip(found, ends, strict=False)
    ]


def _search(text: str, top: Node, framed: bool) -> Iterator[Extent]:
    """A whole block hides what is inside it. A broken one hides only the values of its own keys."""
    stack = [(top, "", False)]
    while stack:
        node, key, in_block = stack.pop()
        is_a_member = in_block and key and _members(node.own).get("type", "").upper() != DELTA_TYPE
        shape = None if is_a_member else _shape(text, node, key, framed and node is top)
        if shape:
            yield Extent(node.start, node.end, shape, node.has_start, node.has_end)
            if node.has_start and node.has_end:
                continue
        for offset, child in reversed(node.children):
            if (key := _key_before(node.own, offset)) != "properties":
                stack.append((child, key, in_block or bool(shape)))


def _shape(text: str, node: Node, key: str, framed: bool) -> Shape | None:
    is_named = key.upper() == DELTA_TYPE
    if not is_named and not markers(node.own):
        return None
    own = _members(node.own)
    is_cut = not (node.has_start and node.has_end)
    if not node.has_end and _is_talk(text, node, own, framed):
        return None
    if _says(own.get("type", "").upper(), DELTA_TYPE, "CANON_"):
        return "delta" if len(own) > 1 or is_cut or framed or is_named else None
    if _is_schema(text, node, own):
        return None
    if is_named or _holds_a_state(node):
        return "delta"
    if is_cut and ("operator_action_required" in own or own.get("current_state") in ("{", "")):
        return "delta"
    if is_cut and "current_state" in own and "seq" in own:
        return "delta"
    if _says(own.get("protocol", ""), PROTOCOL, "canon-boundary-guard:") and (len(own) > 1 or is_cut):
        return "state"
    keys = _STATE_KEYS & own.keys()
    if (keys & _STATE_ONLY_KEYS and (is_cut or len(keys) > 2)) or ("state_seq" in keys and len(keys) > 2 - is_cut):
        return "state"
    return None


def _says(value: str, whole: str, least: str) -> bool:
    """Is this the value `whole`, or a cut-off string that shows at least `least` of it?"""
    if not value.startswith(('"', "“")):
        return value == whole
    shown = value[1:].rstrip()
    return shown.startswith(least) and (whole.startswith(shown) or shown.split()[0] == whole)


def _members(own: str) -> dict[str, str]:
    """Each key, with the first token of its value. The value is empty if it was cut off."""
    members: dict[str, str] = {}
    before, key = None, None
    for token in token_pattern().finditer(own):
        if token.lastgroup == "other":
            continue
        if key is not None:
            members[key], key = members[key] or unquote(token), None
        elif token[0] == ":" and before and before.lastgroup in (*QUOTED, "word"):
            key = unquote(before)
            members.setdefault(key, "")
        before = token
    if before and before.lastgroup in QUOTED and (last := unquote(before)) == "current_state":
        members.setdefault(last, "")
    return members


def _key_before(own: str, offset: int) -> str:
    gap = rf"[\s>{ODD_SPACES}]*"
    found = re.search(rf"""(\w+)["'”]?{gap}:{gap}\Z""", own[max(0, offset - 80) : offset].replace("\\", ""))
    return found[1] if found else ""


def _holds_a_state(node: Node) -> bool:
    return any(
        _key_before(node.own, offset) == "current_state" and _members(child.own).get("protocol") == PROTOCOL
        for offset, child in node.children
    )


def _is_schema(text: str, node: Node, own: dict[str, str]) -> bool:
    if "seq" in own or own.get("protocol") == PROTOCOL:
        return False
    if _SCHEMA_KEYS & own.keys() or own.get("type") == "object":
        return True
    return not node.has_start and bool(re.search(_SCHEMA_TEXT, text[node.start : node.end]))


def _is_talk(text: str, node: Node, own: dict[str, str], framed: bool) -> bool:
    """Is something with no end only a key or two that a sentence quotes?"""
    if node.has_start and (framed or len(own) > 1 or node.children):
        return False
    line_end = text.find("\n", node.start, node.end)
    runs_into_words = _start_of_talk(text, node.start, node.end if line_end < 0 else line_end, True) is not None
    follows_words = bool(re.search(r"\w+ \W*\Z", text[max(0, node.start - 40) : node.start].rpartition("\n")[2]))
    if node.has_start:
        return runs_into_words and follows_words
    if runs_into_words or (follows_words and line_end < 0 and not node.children):
        return not _holds_a_state(node)
    return len(own) < 2 and not node.children and node.own.count('"') % 2 == 0


def _trim(text: str, extent: Extent, end: int) -> int:
    """Where a broken block's JSON stops: the grammar reads on to the end of a line, and chat may share that line."""
    while True:
        while end > extent.start + 1 and text[end - 1] in " \t\n\xa0>\\":
            end -= 1
        line = max(extent.start, text.rfind("\n", extent.start, end) + 1)
        talk = _start_of_talk(text, line, end, is_closed=extent.has_end)
        if talk is None:
            return end
        if line == extent.start or re.match(r"""[ \t>]*(?:[}\]]|["'“]\S+ ?:)""", text[line:talk]):
            return extent.start + max(1, len(text[extent.start : talk].rstrip()))
        end = line


def _start_of_talk(text: str, start: int, end: int, is_closed: bool) -> int | None:
    if re.match(r"(?://|\.\.+|…) *\w", text[start:end][:20]):
        return start
    word = None
    for token in token_pattern().finditer(text, start, end):
        kind = token.lastgroup
        if kind == "word" and word is not None:
            return word
        word = token.start() if kind == "word" and token[0] not in ("true", "false", "null") else None
        if word is not None and token[0].isdigit():
            word = None
        if kind in ("open", "string") and (speaker := re.search("|".join(SPEAKERS), token[0])):
            if not is_closed and not re.match(r"\s*[,}\]]", text[token.end() : token.end() + 9]):
                return token.start() + speaker.start()
    return None
