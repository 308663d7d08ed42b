"""Says when two entries of a record are the same, and pairs the entries of two states."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from cbg_paste.model import Json
from cbg_paste.protocol import STATE_LISTS
from cbg_paste.times import instant


class EntryList(NamedTuple):
    """One of the lists in a state."""

    key: str
    noun: str  # what one of its entries is called
    words_field: str
    id_field: str


def _entry_list(key: str, noun: str, words_field: str) -> EntryList:
    return EntryList(key, noun, words_field, STATE_LISTS[key])


APPROVALS = _entry_list("authorized_deltas", "approval", "scope")
CONFLICTS = _entry_list("open_conflicts", "conflict", "description")
PENDING_QUESTIONS = _entry_list("pending_decisions", "decision", "question")
SOURCES = _entry_list("active_l0_sources", "source", "source_id")
ARTIFACTS = _entry_list("last_persistent_artifacts", "artifact", "artifact_id")

LISTS = (APPROVALS, CONFLICTS, PENDING_QUESTIONS, SOURCES, ARTIFACTS)
OPERATORS_LISTS = (APPROVALS, CONFLICTS, PENDING_QUESTIONS)  # what the operator decided; the other two are bookkeeping
NO_ENTRIES: Json = {entry_list.key: [] for entry_list in LISTS}

Pair = tuple[Json | None, Json | None]  # an entry before and after a step

_PLAIN_QUOTES = dict.fromkeys("\"'‘’‚‛“”„‟«»‹›「」`", "'")
_PLAIN_DASHES = dict.fromkeys("‐‑‒–—―−", "-")
_PLAIN_PUNCTUATION = str.maketrans(_PLAIN_QUOTES | _PLAIN_DASHES)
_SPACELESS_SCRIPTS = r"\u2e80-\u9fff\u0e00-\u0eff"
_TOKEN = rf"[{_SPACELESS_SCRIPTS}]|[^\W{_SPACELESS_SCRIPTS}]+"


@lru_cache(maxsize=1 << 16)  # each backup repeats the entries of the one before
def plain(text: str) -> str:
    """Return a text without its letter case, runs of spaces, style of quotes and dashes, and final full stop."""
    text = normalize("NFC", text).casefold().translate(_PLAIN_PUNCTUATION).replace("--", "-")
    return " ".join(text.split()).rstrip(".。 ")


def tokens(text: str) -> list[str]:
    """Return a text's words. In a script without spaces, each character counts as one."""
    return re.findall(_TOKEN, plain(text))


def shared_words(one: str, other: str) -> float:
    """Return how alike two texts are, from 0 to 1."""
    from difflib import SequenceMatcher

    return SequenceMatcher(None, tokens(one[:4000]), tokens(other[:4000]), autojunk=False).ratio()


def list_of(entry: Json) -> EntryList:
    """Return the list to which a valid entry belongs."""
    for entry_list in LISTS:
        if entry_list.id_field in entry:
            return entry_list
    raise KeyError(entry)


def id_of(entry: Json) -> str:
    return str(entry[list_of(entry).id_field])


def text_of(entry: Json) -> str:
    """Return what an entry says, as it is written."""
    return str(entry[list_of(entry).words_field])


def words_of(entry: Json) -> str:
    """Return what an entry says, in the form in which it is compared."""
    return plain(entry[list_of(entry).words_field])


def is_revoked(entry: Json) -> bool:
    return entry.get("status") == "revoked"


def is_standing(entry: Json) -> bool:
    """Return whether an entry must not vanish: an approval in force, an open conflict, or a blocking decision."""
    if "delta_id" in entry:
        return not is_revoked(entry)
    return entry.get("status") == "open" or entry.get("blocking") is True


def meaning(entry: Json) -> str:
    """Return what an entry means, whatever its id, time and target. Two entries with one meaning are the same."""
    entry_list = list_of(entry)
    return f"{entry_list.noun} {is_standing(entry)} {plain(entry[entry_list.words_field])}"


def is_retargeted(before: Json, after: Json) -> bool:
    """Return whether an approval's target changed. One that is only added says where it was saved, and is no change."""
    return "target" in before and plain(before["target"]) != plain(after.get("target", ""))


def says_the_same(before: Json, after: Json) -> bool:
    return meaning(before) == meaning(after) and not is_retargeted(before, after)


def names_id(decision: str, entry: Json, even_a_number: bool = False) -> bool:
    """Return whether a decision names an entry's id. "Amend AD-2" names AD-2, but not AD-21, and "2" names nothing."""
    name = id_of(entry).casefold()
    if name not in decision.casefold():
        return False
    if not name.strip(" 0123456789") and not even_a_number:
        return False
    return bool(re.search(rf"(?<![a-z0-9_-]){re.escape(name)}(?![a-z0-9_]|[-.][0-9])", decision.casefold()))


def paired(entry_list: EntryList, old_state: Json, new_state: Json) -> list[Pair]:
    """Return each entry that differs between two states, with its counterpart if it has one.

    Entries are paired by their words, and those that are left by their id.
    """
    old: list[Json] = old_state[entry_list.key]
    new: list[Json] = new_state[entry_list.key]
    if old == new[: len(old)]:  # most often a list has only grown
        return [(None, entry) for entry in new[len(old) :]]
    unpaired = dict(enumerate(old))
    partners: dict[int, Json] = {}
    for likeness in _likenesses(entry_list):
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for old_index in reversed(unpaired):
            waiting[likeness(old[old_index])].append(old_index)
        for new_index, entry in enumerate(new):
            if not unpaired:
                break
            alike = None if new_index in partners else waiting.get(likeness(entry))
            if alike:
                partners[new_index] = unpaired.pop(alike.pop())
    pairs: list[Pair] = [(partners.get(at), entry) for at, entry in enumerate(new) if partners.get(at) != entry]
    return pairs + [(entry, None) for entry in unpaired.values()]


def _likenesses(entry_list: EntryList) -> Iterator[Callable[[Json], Hashable]]:
    """Give the keys to pair by, the surest first. The first two only choose among entries with the same words."""
    words, name = entry_list.words_field, entry_list.id_field
    yield lambda entry: (plain(entry[words]), entry[name], entry.get("target"))
    yield lambda entry: (plain(entry[words]), entry.get("target"), is_revoked(entry))
    yield lambda entry: plain(entry[words])
    yield lambda entry: entry[name]


def content(state: Json, lists: tuple[EntryList, ...] = LISTS) -> Hashable:
    """Return what equal states share. It leaves out the order of lists, and the ids and times of approvals."""
    return tuple(tuple(sorted(map(_content_of, without_state_files(state[one.key])))) for one in lists)


def without_state_files(entries: list[Json]) -> list[Json]:
    """Return a list without the artifacts that only say that the state itself was downloaded."""
    return [entry for entry in entries if entry.get("artifact_type") != "state_file"]


def _content_of(entry: Json) -> str:
    if "delta_id" in entry:
        return f"{words_of(entry)} {entry['status']} {entry.get('target')}"
    return repr([(field, comparable(entry, field)) for field in sorted(entry)])


def comparable(entry: Json, field: str) -> object:
    """Return a field's value in the form in which it is compared: a time whatever its spelling, and a scope plain."""
    value = entry.get(field)
    if field in ("authorized_at", "created_at"):
        return instant(entry[field]) or value
    return plain(entry[field]) if field == "scope" else value


def unused_id(model: str, taken: set[str]) -> str:
    """Return an id in the style of `model` that is not taken: after AD-007 and AD-009 comes AD-010."""
    prefix = model.rstrip("0123456789")
    digits = len(model) - len(prefix)
    if not digits:
        prefix += "-"
    endings = [name.removeprefix(prefix) for name in taken if name.startswith(prefix)]
    numbers = [int(ending) for ending in endings if re.fullmatch("[0-9]{1,18}", ending)]
    return f"{prefix}{max(numbers, default=0) + 1:0{digits}}"


def is_spent(entry: Json) -> bool:
    """Return whether an entry only says that something is over. A record that lacks it altogether lacks nothing."""
    return entry.get("status") in ("revoked", "resolved")
