"""A chat and a turn of an export, whatever its layout.

A chat's turns form a tree, since a reply can be regenerated and a message edited. One branch is live: it is what the
chat shows today. The others were abandoned.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import dropwhile
from typing import NamedTuple

from cbg_paste.model import Json, Message, Origin
from cbg_paste.sources.exports.canvases import CanvasStep
from cbg_paste.sources.exports.lazy_json import Raw

ROOT = ""  # the key of the empty turn that we put before those of a list


class Upload(NamedTuple):
    """What a turn says of a file that was sent with it."""

    file_id: str
    name: object = None
    is_a_long_paste: bool = False  # ChatGPT makes a file of a long text that is pasted


class Turn(NamedTuple):
    """A decoded turn. Its texts leave the package as messages: most have one, but reasoning or a canvas is another."""

    origin: Origin  # with its role and time
    messages: list[Message]
    unknown_fields: Json  # all of the turn but the texts that its layout's reader took out
    uploads: tuple[Upload, ...] = ()
    canvas_steps: tuple[CanvasStep, ...] = ()
    has_a_broken_call: bool = False  # its text is JSON for a tool, which broke off


class Chat(NamedTuple):
    """A tree of turns, which are decoded only when asked for. Each is known by a key."""

    origin: Origin
    turns: dict[str, Raw]
    parents: dict[str, str | None]
    decode: Callable[[Raw, Origin], Turn]
    last: str | None = None  # the end of the live branch, if the export names it
    unit: str | None = None  # such as "row", if a turn is found by its number in the file, and not by its chat's title

    def turn(self, key: str, origin: Origin | None = None) -> Turn:
        origin = origin or self.origin
        if self.unit:
            origin = origin._replace(place=f"{self.unit} {key}")
        return self.decode(self.turns[key], origin)

    def time_of(self, key: str) -> float:
        """Return the time of a turn, or 0 if it has none."""
        return self.turn(key).origin.time or 0


def rooted(turns: dict[str, Raw], parents: dict[str, str]) -> tuple[dict[str, Raw], dict[str, str | None]]:
    """Return a list's turns and their parents as one tree. It has two first turns if the first message was edited.

    The parent of a turn that names none must be given as ROOT. If no turn names one, each follows the one before it.
    """
    if all(parent == ROOT for parent in parents.values()):
        parents = dict(zip(turns, [ROOT, *turns], strict=False))
    return {ROOT: b"{}", **turns}, {ROOT: None, **parents}


def as_reasoning(origin: Origin) -> Origin:
    """Return the origin of reasoning in a turn. On an abandoned branch, it counts as abandoned."""
    return origin._replace(aside=origin.aside or "reasoning")


def in_reading_order(chat: Chat, wanted: Collection[str]) -> Iterator[tuple[str, Origin]]:
    """Yield the key and the origin of each wanted turn, and of each live turn after the first of those.

    First come the turns that have no link to the tree. They may be anything, so they carry a doubt. Then comes the live
    branch, and then the abandoned ones.
    """
    live = live_branch(chat)
    others = [key for key in wanted if key not in live]
    abandoned = _abandoned_turns(chat, live) if others else {}
    for key in others:
        if key not in abandoned:
            yield key, chat.origin._replace(message=1, doubt="unknown-layout")
    for key in dropwhile(lambda key: key not in wanted, live):
        yield key, chat.origin._replace(message=max(live[key], 1))
    for key, number in abandoned.items():
        if key in wanted:
            yield key, chat.origin._replace(message=number, aside="abandoned")


def live_branch(chat: Chat) -> dict[str, int]:
    """Return the key of each live turn, in order, with its number. The root, which is seldom a message, has 0."""
    parents = chat.parents
    key = chat.last if chat.last in parents else _newest_leaf(chat)
    backwards: dict[str, None] = {}
    while key in parents and key not in backwards:  # a corrupt export may have a circle
        backwards[key] = None
        key = parents[key]
    return {key: number for number, key in enumerate(reversed(backwards))}


def _newest_leaf(chat: Chat) -> str | None:
    """Return the newest turn that has no reply. Of several with one time, it is the last in the export."""
    answered = set(chat.parents.values())
    leaves = [key for key in reversed(chat.parents) if key not in answered]
    return max(leaves, key=chat.time_of, default=None)


def _abandoned_turns(chat: Chat, live: dict[str, int]) -> dict[str, int]:
    """Return the key of each turn that branches off the live ones, with its number along its own branch."""
    children: defaultdict[str | None, list[str]] = defaultdict(list)
    for key, parent in reversed(chat.parents.items()):
        children[parent].append(key)
    abandoned: dict[str, int] = {}
    waiting = [(child, live[key] + 1) for key in reversed(live) for child in children[key] if child not in live]
    while waiting:
        key, number = waiting.pop()
        abandoned[key] = number
        waiting += [(child, number + 1) for child in children[key]]
    return abandoned
