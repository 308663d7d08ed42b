"""A conversation in no particular layout: turns that form a tree, of which one branch is live."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from cbg_paste.model import Aside, Conversation, Json
from cbg_paste.times import instant

_YEAR_3000 = 32503680000


class Text(NamedTuple):
    text: str
    role: str | None
    is_reasoning: bool = False
    spare: bool = False  # it may repeat another text of its turn
    is_json: bool = False


class Turn(NamedTuple):
    parent: str | None
    time: float | None
    role: str | None
    texts: list[Text]
    attachments: list[str]  # file ids
    raw: object


class Chat(NamedTuple):
    conversation: Conversation
    turns: dict[str, Turn]
    last: str | None  # the end of the live branch, if the export names it
    rest: Json  # everything but the turns and the title


def in_reading_order(chat: Chat) -> Iterator[tuple[Turn, Aside | None, bool]]:
    """The live branch, then the abandoned ones. The flag is true for a turn that is linked to neither."""
    turns = chat.turns
    children: defaultdict[str | None, list[str]] = defaultdict(list)
    for key, turn in turns.items():
        children[turn.parent].append(key)
    end = chat.last
    if end not in turns:
        leaves = [key for key in reversed(turns) if key not in children]
        end = max(leaves, key=lambda key: turns[key].time or 0, default=None)
    live: dict[str, None] = {}
    while end is not None and end in turns and end not in live:
        live[end], end = None, turns[end].parent
    abandoned = []
    stack = [child for key in live for child in reversed(children[key]) if child not in live]
    while stack:
        abandoned.append(stack.pop())
        stack += reversed(children[abandoned[-1]])
    linked = {*live, *abandoned}
    yield from ((turn, None, True) for key, turn in turns.items() if key not in linked)
    yield from ((turns[key], None, False) for key in reversed(live))
    yield from ((turns[key], "abandoned", False) for key in abandoned)


# Any field of an export may be absent, null or of another type than last year.


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def as_time(value: object) -> float | None:
    seconds = instant(value) if isinstance(value, str) else value
    if not isinstance(seconds, int | float) or not 0 < seconds < _YEAR_3000 * 1000:
        return None
    return seconds if seconds < _YEAR_3000 else seconds / 1000  # some are in milliseconds


def texts_at(items: object, key: str) -> list[str]:
    """The string under `key` in each object of a list."""
    return [text for item in as_list(items) if (text := as_text(as_object(item).get(key)))]
