"""Reads JSON that has a single reading: no repeated key, no NaN, and no number that would be rounded.

Python's `json` does the reading. It does not say where a member stands, so `members` and `Offsets` find that out.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NoReturn

from cbg_paste import limits
from cbg_paste.model import Json

# ---- Reading

_NUMBER = r"-?(\d+)(?:\.(\d+))?(?:[eE][-+]?(\d+))?"
_FIRST_SLICE = 4096
_LONGEST_LITERAL = 20  # an error this near to the end of a slice may come from the cut


class _Inexact(float):
    """A number such as 3.0000000000000001, which is no integer though its float is."""

    spelling: str

    def is_integer(self) -> bool:
        return False

    def __repr__(self) -> str:
        return self.spelling


def has_too_many_digits(number: str) -> bool:
    """Return whether a number is past the limit. Its exponent counts at its value, so 1e400 has 401 digits."""
    parts = re.fullmatch(_NUMBER, number)
    if not parts:
        return False
    whole, fraction, exponent = parts.groups("")
    zeros = int(exponent.lstrip("0")[:9] or 0)
    return len(whole) + len(fraction) + zeros > limits.NUMBER_DIGITS


def _constant(spelling: str) -> NoReturn:
    raise ValueError(f"{spelling} is not JSON")


def _integer(spelling: str) -> int:
    if len(spelling.lstrip("-")) > limits.NUMBER_DIGITS:
        raise ValueError("a number is too long")
    return int(spelling)


def _fraction(spelling: str) -> float:
    """Return a number that has a point or an exponent. Rounding may not make it an integer, or another integer."""
    from fractions import Fraction

    if has_too_many_digits(spelling):
        raise ValueError("a number is too long")
    exact, rounded = Fraction(spelling), float(spelling)
    if exact == rounded or not rounded.is_integer():
        return rounded
    if exact.denominator == 1:
        return int(exact)
    inexact = _Inexact(rounded)
    inexact.spelling = spelling
    return inexact


def _object(pairs: list[tuple[str, Any]]) -> Json:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("a key is repeated")
    return members


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_fraction, parse_constant=_constant
)


def decode(text: str) -> Json | Exception:
    """Return the value of a text, or else the error that `json` gave."""
    try:
        value: Json = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        return error
    return value


def value_at(text: str, start: int) -> tuple[Any, int] | None:
    """Return the object or array that starts here and its end, if it has a single reading.

    To word an error, `json` counts all the lines above it. So it gets only a slice, which grows if it was too short.
    """
    size = _FIRST_SLICE
    while True:
        try:
            value, length = _DECODER.raw_decode(text[start : start + size])
        except json.JSONDecodeError as error:
            ran_out = error.pos > size - _LONGEST_LITERAL or error.msg.startswith("Unterminated")
            if not ran_out or start + size >= len(text):
                return None
            size *= 16
        except (ValueError, RecursionError):
            return None
        else:
            return value, start + length


# ---- Places in a text that was read already

Step = str | int  # a key, or an index

_NEXT_KEY = re.compile(r'[\s,]*+("((?:[^"\\]++|\\.)*+)"\s*+:\s*+)')
_NEXT_ITEM = re.compile(r"[\s,]*+()(?!\])")
_PLAIN_DECODER = json.JSONDecoder()


def members(text: str, start: int) -> Iterator[tuple[Step, int, int]]:
    """Yield each key or index of the object or array that starts here, with its own offset and that of its value."""
    is_object = text[start] == "{"
    up_to_a_value = _NEXT_KEY if is_object else _NEXT_ITEM
    end = start + 1
    with suppress(RecursionError):  # the stack may be deeper now than at the first reading
        for index in count():
            member = up_to_a_value.match(text, end)
            if not member:
                return
            yield _key(member[2]) if is_object else index, member.start(1), member.end()
            _, end = _PLAIN_DECODER.raw_decode(text, member.end())


def _key(spelling: str) -> str:
    return str(json.loads(f'"{spelling}"')) if "\\" in spelling else spelling


class Offsets:
    """Finds where paths lead in one text. No member is read twice."""

    def __init__(self, text: str) -> None:
        self._text = text
        # Both are by the offset of an object or array.
        self._unread: dict[int, Iterator[tuple[Step, int, int]]] = {}
        self._read: dict[int, dict[Step, tuple[int, int]]] = {}

    def of(self, path: Sequence[Step]) -> int:
        """Return the offset of a path's key or item. If that is missing, it is the offset of what should hold it."""
        offset = value_start = 0
        for step in path:
            member = self._member(value_start, step)
            if member is None:
                break
            offset, value_start = member
        return offset

    def _member(self, start: int, step: Step) -> tuple[int, int] | None:
        if self._text[start] not in "{[":
            return None
        if start not in self._read:
            self._read[start] = {}
            self._unread[start] = members(self._text, start)
        read = self._read[start]
        if step not in read:
            for name, offset, value_start in self._unread[start]:
                read[name] = offset, value_start
                if name == step:
                    break
        return read.get(step)
