"""Reads the names and last lines of a kept folder's files. Users store these: every version must stay readable."""

import re
from typing import Any, get_args

from cbg_paste.model import Conversation, Doubt, Footer, Message, Origin, Pick, Sighting, Sign, SignKind

FOOTER = "Kept by cbg-paste:"
VERSION = 2

_BLOCK = r"seq-(?P<seq>[0-9]{4,}|unknown)-(?P<id>[0-9a-f]{8})(?P<errors>-[a-z-]+)?"
_NAME = re.compile(rf"(?:{_BLOCK}|(?P<other>sign-[a-z0-9-]+|pick-[0-9]+-[0-9a-f]{{8}}))(?:\.[0-9]+)?\.txt")
_NUMBER = "[0-9]{1,18}"


def kept_message(text: str, path: str) -> Message | None:
    """A kept file's text, with what its name and its last lines say. None for any other file."""
    body, lines = _split(text)
    name = _NAME.fullmatch(path.replace("\\", "/").rpartition("/")[2])
    if FOOTER in body or not (lines or name):  # several such files that were joined are only a text
        return None
    facts = [{key: value for key, _, value in (word.partition("=") for word in line.split())} for line in lines] or [{}]
    sightings = tuple(map(_sighting, facts))
    if "v" not in facts[0] and name and name["errors"] and name["seq"] != "unknown" and not sightings[0].after:
        sightings = (sightings[0]._replace(before="unknown"),)  # version 1 said so if it came after one with its seq
    first, doubts = facts[0], [one.doubt for one in sightings]
    origin = Origin(
        path,
        path,
        conversation=Conversation(project=first["project"]) if first.get("project") else None,
        role="tool" if set(doubts) == {"tool-text"} else None,
        time=min((one.time for one in sightings if one.time), default=None),
        doubt=doubts[0] if all(doubts) else None,
    )
    named, is_named_accepted = name and (name["id"] or name["other"]), bool(name and name["id"] and not name["errors"])
    footer = Footer(sightings, named, is_named_accepted, _other(first, origin, sightings))
    return Message(body, origin, is_alone=not lines or "a-file" in first, footer=footer)


def _split(text: str) -> tuple[str, list[str]]:
    """The text above the last lines, and their words."""
    end = len(text) if FOOTER in text[-2000:] or FOOTER in text[text.rfind("\n", 0, -3) + 1 :][:40] else 0
    lines: list[str] = []
    while end:
        start = max(text.rfind("\n", 0, end - 1), text.rfind("\r", 0, end - 1)) + 1
        line = text[start:end].strip()
        if line and not line.startswith(FOOTER):
            break
        lines += [line.removeprefix(FOOTER)] if line else []
        end = start
    return (text[:end], lines[::-1]) if lines else (text, [])


def _numbers(words: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(_NUMBER, words)))


def _sighting(facts: dict[str, str]) -> Sighting:
    flags: dict[str, Any] = {
        name: name.replace("_", "-") in facts for name in ("pasted", "opens_chat", "in_code", "bare_markup")
    }
    return Sighting(
        after=facts.get("after"),
        before=facts.get("before"),
        time=float(facts["at"]) if re.fullmatch(r"[0-9]{1,11}(\.[0-9]*)?", facts.get("at", "")) else None,
        doubt=next((known for known in get_args(Doubt) if known == facts.get("doubt")), None),
        stated=next(iter(_numbers(facts.get("stated", ""))), None),
        restated=_numbers(facts.get("restated", "")),
        spot=facts.get("spot", ""),
        version=sum(_numbers(facts.get("version", ""))),
        **flags,
    )


def _other(facts: dict[str, str], origin: Origin, sightings: tuple[Sighting, ...]) -> Sign | Pick | None:
    for kind in get_args(SignKind):
        if facts.get("sign") == kind:
            return Sign(kind, next(iter(_numbers(facts.get("seq", ""))), None), origin, sightings)
    if "picked" in facts:
        over, settles = (tuple(filter(None, facts.get(key, "").split(","))) for key in ("over", "settles"))
        return Pick(sum(_numbers(facts.get("pick", ""))), facts["picked"], over, settles)
    return None
