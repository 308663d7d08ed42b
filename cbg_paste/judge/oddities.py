"""Remarks on a block that reads as JSON. None of them rejects it."""

import re
from collections.abc import Iterator
from typing import Any

from cbg_paste.judge.content import whole_number
from cbg_paste.judge.faults import Fault, Path
from cbg_paste.judge.remarks import is_remark
from cbg_paste.model import Json
from cbg_paste.protocol import BOOTSTRAP_SURFACES
from cbg_paste.times import instant
from cbg_paste.wording import json_path, listing, quote

_SURFACE_NAMES = [surface.rpartition("/")[2] for surface in BOOTSTRAP_SURFACES]
_TIMES_IN_LISTS = {"authorized_deltas": "authorized_at", "last_persistent_artifacts": "created_at"}
_CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"  # such a byte of UTF-8, read as Latin-1 or Windows-1252
_MISREAD = f"[ÂÃÅÐÑ]{_CONTINUATION}|[âãïð]{_CONTINUATION}{{2}}|â€"
_IN_QUOTES = r"(?<![^ -~])[“«‘„]([^“”«»‘’„]*)[”»’“]"
_ODD = {
    "a citation marker": r"oaicite|contentReference|cite.?turn\d|[\ue200-\ue206]|【[^】†]{0,40}†",
    "a zero-width space": "[\u200b\u2060\ufeff]",
    "a character that was lost (U+FFFD, or half an emoji)": "[\ufffd\ud800-\udfff]",
}


def is_misread(value: str) -> bool:
    """Is it UTF-8 that was read as a Western code page? Not in “IRMÃ”, where the quote closes one that is intact."""
    return bool(re.search(_MISREAD, value) and re.search(_MISREAD, re.sub(_IN_QUOTES, r" \1 ", value)))


def oddities(value: Json, text: str, is_delta: bool) -> Iterator[Fault]:
    root = ("current_state",) if is_delta else ()
    state = value.get("current_state") if is_delta else value
    state = state if isinstance(state, dict) else {}
    if is_delta:
        yield from _approval_pending(value)
        yield from _odd_basis(value, state)
    yield from _bootstrap_incomplete(state, root)
    yield from _bad_timestamps(value, state, root)
    if not text.isascii() or "\\u" in text or "cite" in text or "contentReference" in text:
        yield from _odd_characters(value, ())


def _approval_pending(delta: Json) -> Iterator[Fault]:
    if delta.get("operator_action_required") is True:
        yield Fault("approval-pending", "your approval is still pending", ("operator_action_required",))


def _odd_basis(delta: Json, state: Json) -> Iterator[Fault]:
    basis = delta.get("basis")
    if isinstance(basis, dict):
        basis = basis.get("previous_seq", basis.get("state_seq"))
    elif isinstance(basis, str) and (named := re.fullmatch(r"(?i)[a-z_ :=#]*([0-9]{1,20})", basis)):
        basis = int(named[1])
    earlier, seq = whole_number(basis), whole_number(delta.get("seq"))
    seq = seq and max(seq, whole_number(state.get("state_seq")) or 0)
    if earlier is not None and seq is not None and earlier >= seq > 0:
        yield Fault("odd-basis", f"its basis is {earlier}, which is not below seq {seq}", ("basis",))


def _bootstrap_incomplete(state: Json, root: Path) -> Iterator[Fault]:
    sources = state.get("active_l0_sources")
    if not isinstance(sources, list) or not (sources or root) or not all(isinstance(one, dict) for one in sources):
        return  # an error says so already
    inspected = [source for source in sources if source.get("status") == "inspected"]
    named = " ".join([f"{source.get('source_id')} {source.get('notes')}" for source in inspected])
    if missing := [name for name in _SURFACE_NAMES if name not in named]:
        cause = f"no inspected source names the bootstrap {'surfaces' if missing[1:] else 'surface'} {listing(missing)}"
        yield Fault("bootstrap-incomplete", cause, (*root, "active_l0_sources"))


def _bad_timestamps(value: Json, state: Json, root: Path) -> Iterator[Fault]:
    def is_bad(time: object) -> bool:
        return isinstance(time, str) and instant(time) is None

    own = [(("timestamp",), value.get("timestamp")), ((*root, "updated_at"), state.get("updated_at"))]
    bad: list[tuple[Path, Any]] = [(path, time) for path, time in own if is_bad(time)]
    for key, field in _TIMES_IN_LISTS.items():
        if isinstance(entries := state.get(key), list):
            for index, entry in enumerate(entries):
                if isinstance(entry, dict) and is_bad(entry.get(field)) and not is_remark(entry[field]):
                    bad.append(((*root, key, index, field), entry[field]))
    for path, time in bad:
        yield Fault("bad-timestamp", f"{json_path(path)} is {quote(time)}, which is not an ISO-8601 time", path)


def _odd_characters(value: Json | list[Any], path: Path) -> Iterator[Fault]:
    for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(inner, str):
            if not inner.isascii() or "cite" in inner or "contentReference" in inner:
                odd = [name for name, pattern in _ODD.items() if re.search(pattern, inner)]
                if odd := odd + ["UTF-8 that was misread"] * is_misread(inner):
                    cause = f"{json_path((*path, step))} holds {listing(odd)}: {quote(inner)}"
                    yield Fault("odd-characters", cause, (*path, step))
        elif isinstance(inner, dict | list):
            yield from _odd_characters(inner, (*path, step))
