"""When two entries are the same approval, and two states the same state, whatever a model's drift."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from unicodedata import normalize

from cbg_paste.model import Json
from cbg_paste.times import instant

_WORD = r"[\u2e80-\u9fff\u0e00-\u0eff]|[^\W\u2e80-\u9fff\u0e00-\u0eff]+"  # a character, where words have no spaces
_PLAIN = str.maketrans(dict.fromkeys("\"'‘’‚‛“”„‟«»‹›「」`", "'") | dict.fromkeys("‐‑‒–—―−", "-"))


@lru_cache(maxsize=1 << 16)  # each snapshot repeats the entries of the one before
def wording(text: str) -> str:
    """What a text says: letter case, spacing, the style of quotes and dashes, and a final full stop aside."""
    return "".join(normalize("NFC", text).casefold().translate(_PLAIN).split()).rstrip(".。").replace("--", "-")


def moment(spelling: str) -> float | str:
    """A time, whatever its spelling."""
    seconds = instant(spelling)
    return spelling if seconds is None else seconds


def scope_of(entry: Json) -> str:
    return wording(entry["scope"])


def reworded_field(old: Json, new: Json) -> str:
    """Of an approval whose scope or target changed."""
    return "target" if scope_of(old) == scope_of(new) else "scope"


def id_and_time(entry: Json) -> Hashable:
    return entry["delta_id"], moment(entry["authorized_at"])


def is_unrevoked(entry: Json) -> bool:
    return bool(entry["status"] != "revoked")


# From the surest likeness to the least. The middle ones only choose among entries with one scope.
_LIKENESSES: tuple[Callable[[Json], Hashable], ...] = (
    lambda entry: (scope_of(entry), id_and_time(entry)),
    lambda entry: (scope_of(entry), moment(entry["authorized_at"])),
    lambda entry: (scope_of(entry), entry.get("target"), is_unrevoked(entry)),
    scope_of,
    id_and_time,
)


def pair_up(old: Sequence[Json], new: Sequence[Json], decision: str = "") -> dict[int, int]:
    """For each approval of `new` that `old` has too, its index there. Two entries of one state are never the same."""
    shared = len(old) if old == new[: len(old)] else 0  # most often a list has only grown
    pairs = {index: index for index in range(shared)}
    unpaired = range(shared, len(old))
    for likeness in _LIKENESSES if unpaired else ():
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for index in sorted(set(unpaired).difference(pairs.values()), reverse=True):
            waiting[likeness(old[index])].append(index)
        for index, entry in enumerate(new if waiting else ()):
            if index not in pairs and (alike := waiting.get(likeness(entry))):
                pairs[index] = alike.pop()
    if decision and len(pairs) < min(len(old), len(new)):
        left = {old[index]["delta_id"]: index for index in set(unpaired).difference(pairs.values())}
        for index, entry in enumerate(new):
            earlier = left.get(entry["delta_id"])
            if index not in pairs and earlier is not None and _is_amended(old[earlier], entry, decision):
                pairs[index] = left.pop(entry["delta_id"])
    return pairs


def _is_amended(old: Json, new: Json, decision: str) -> bool:
    """It may have been given a new time, if the decision names its id and most of its words stay."""
    former = words_of(old["scope"])
    return names_the_id(decision, new) and len(former & words_of(new["scope"])) * 2 > len(former)


def names_the_id(decision: str, entry: Json) -> bool:
    """A bare number is no name."""
    name = entry["delta_id"]
    pattern = rf"(?<![A-Za-z0-9_-]){re.escape(name)}(?![A-Za-z0-9_]|-[0-9])"
    return bool(name.strip(" 0123456789") and name in decision and re.search(pattern, decision))


def words_of(text: str) -> set[str]:
    return set(re.findall(_WORD, text.casefold()))


def content(state: Json, key: str) -> list[str]:
    """One list of a valid state, without its order, how times are spelt, approvals' ids and `state_file` artifacts."""
    if key == "authorized_deltas":
        return sorted(f"{scope_of(entry)} {entry['status']} {entry.get('target')}" for entry in state[key])
    entries = (entry for entry in state[key] if entry.get("artifact_type") != "state_file")
    return sorted(
        repr(sorted((k, moment(v) if k == "created_at" else v) for k, v in entry.items())) for entry in entries
    )


def all_content(state: Json) -> Hashable:
    return tuple(tuple(content(state, key)) for key in sorted(state) if isinstance(state[key], list))


def extends(new: Json, old: Json) -> bool:
    """Has one state every approval in force of the other, and one more?"""
    entries = old["authorized_deltas"]
    paired = set(pair_up(entries, new["authorized_deltas"]).values())
    adds_one = len(paired) < len(new["authorized_deltas"])
    return adds_one and all(index in paired for index, entry in enumerate(entries) if is_unrevoked(entry))
