"""A conversation in no particular layout: turns that form a tree, of which one branch is live."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import dropwhile
from typing import NamedTuple

from cbg_paste.model import Aside, Conversation, Json
from cbg_paste.sources.exports.canvases import CanvasStep
from cbg_paste.sources.exports.lazy_json import Raw


class Text(NamedTuple):
    text: str
    role: str | None
    is_reasoning: bool = False
    may_repeat: bool = False  # it may repeat another text of its turn
    is_call: bool = False  # it is JSON, though it may have broken off


class Upload(NamedTuple):
    name: object
    is_a_long_paste: bool = False  # ChatGPT makes a file of a long text that is pasted


class Turn(NamedTuple):
    time: float | None
    role: str | None
    texts: list[Text]
    attachments: dict[str, Upload]  # by file id
    rest: Json  # what the layout's reader did not take
    canvas_steps: tuple[CanvasStep, ...] = ()


class Chat(NamedTuple):
    conversation: Conversation | None
    turns: dict[str, Raw]
    parents: dict[str, str | None]
    last: str | None  # the end of the live branch, if the export names it
    read_turn: Callable[[Raw], Turn]
    place: Callable[[str], str] | None = None  # of a turn, in a chat that has no title or address to be found by


class Position(NamedTuple):
    key: str
    number: int  # along its branch
    aside: Aside | None = None
    is_linked: bool = True  # to the tree that holds the live branch


def in_reading_order(chat: Chat, wanted: Collection[str]) -> Iterator[Position]:
    """The live branch from its first wanted turn on, then those of the abandoned turns that are wanted."""
    live = live_branch(chat)
    others = [key for key in wanted if key not in live]
    abandoned = _abandoned(chat, live) if others else {}
    yield from (Position(key, 1, is_linked=False) for key in others if key not in abandoned)
    yield from (Position(key, live[key]) for key in dropwhile(lambda key: key not in wanted, live))
    yield from (Position(key, number, "abandoned") for key, number in abandoned.items() if key in wanted)


def live_branch(chat: Chat) -> dict[str, int]:
    """Each turn with its number. If the export does not name the last, it is the newest that has no reply."""
    parents, end = chat.parents, chat.last
    if end not in parents:
        answered = set(parents.values())
        leaves = [key for key in reversed(parents) if key not in answered]
        end = max(leaves, key=lambda key: chat.read_turn(chat.turns[key]).time or 0, default=None)
    backwards: dict[str, None] = {}
    while end is not None and end in parents and end not in backwards:
        backwards[end], end = None, parents[end]
    return {key: number for number, key in enumerate(reversed(backwards))}


def _abandoned(chat: Chat, live: dict[str, int]) -> dict[str, int]:
    """The turns that branch off the live ones, each with its number."""
    children: defaultdict[str | None, list[str]] = defaultdict(list)
    for key, parent in reversed(chat.parents.items()):
        children[parent].append(key)
    abandoned: dict[str, int] = {}
    stack = [(child, live[key] + 1) for key in reversed(live) for child in children[key] if child not in live]
    while stack:
        key, number = stack.pop()
        abandoned[key] = number
        stack += ((child, number + 1) for child in children[key])
    return abandoned
