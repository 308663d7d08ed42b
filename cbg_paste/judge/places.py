"""Where a path stands in a text that is valid JSON. The JSON library skips each value on the way."""

import json
import re

from cbg_paste.judge.faults import Path

_PAST_A_MARK = re.compile(r"\s*[{\[,:]?\s*").match
_READ = json.JSONDecoder().raw_decode


class Places:
    def __init__(self, text: str) -> None:
        self._text = text
        self._members: dict[int, dict[str | int, tuple[int, int]]] = {}

    def of(self, path: Path) -> int:
        """The offset of its key or list item, or else of the nearest thing that should hold it."""
        place = value = 0
        for step in path:
            if value not in self._members:
                self._members[value] = self._members_at(value)
            if step not in self._members[value]:
                break
            place, value = self._members[value][step]
        return place

    def _members_at(self, at: int) -> dict[str | int, tuple[int, int]]:
        text, opening = self._text, self._text[at]
        members: dict[str | int, tuple[int, int]] = {}
        while opening in "{[" and text[at := self._past_a_mark(at)] not in "}]":
            place, step = at, len(members)
            if opening == "{":
                step, at = _READ(text, at)
                at = self._past_a_mark(at)
            members[step] = place, at
            at = _READ(text, at)[1]
        return members

    def _past_a_mark(self, at: int) -> int:
        return _PAST_A_MARK(self._text, at).end()  # type: ignore[union-attr]
