"""Finds the blocks in one text."""

import re
from functools import lru_cache
from typing import NamedTuple

from cbg_paste.extract.frames import framed_blocks
from cbg_paste.extract.markers import windows
from cbg_paste.extract.objects import Shape
from cbg_paste.model import Form, Framing

_ONLY_A_FENCE = r"[\s\ufeff\u200b>\\]*(?:(?:```+|~~~+)[^\n{]*[\s>\\]*)?"


class Found(NamedTuple):
    text: str
    start: int
    line: int
    column: int
    shape: Shape
    form: Form
    has_start: bool
    has_end: bool
    framing: Framing
    is_alone: bool  # a state with nothing but a fence beside it
    in_json: bool = False  # it was somewhere inside other JSON
    in_string: bool = False  # and in one of its strings, where its line and column then count


@lru_cache(maxsize=1)  # a small file is searched once to tell its format, and once to read it
def find_in_text(text: str) -> tuple[Found, ...]:
    """The blocks of a chat, in reading order. Lines end in "\\n"."""
    found: list[Found] = []
    line, line_start, counted = 1, 0, 0
    for offset, window_end in windows(text):
        for extent, form, framing in framed_blocks(text[offset:window_end]):
            start, end = offset + extent.start, offset + extent.end
            line += text.count("\n", counted, start)
            line_start, counted = max(line_start, text.rfind("\n", counted, start) + 1), start
            is_alone = extent.shape == "state" and not found and _is_alone(text, start, end)
            place = (start, line, start - line_start + 1)
            found.append(
                Found(text[start:end], *place, extent.shape, form, extent.has_start, extent.has_end, framing, is_alone)
            )
    return tuple(found)


def _is_alone(text: str, start: int, end: int) -> bool:
    only_a_fence = re.compile(_ONLY_A_FENCE).fullmatch
    return bool(only_a_fence(text, 0, start) and only_a_fence(text, end))


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
