"""Reads JSON that has a single reading: no repeated key, no NaN, and no number that would be rounded."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NoReturn

from cbg_paste import limits
from cbg_paste.model import Json

_NUMBER = r"-?(\d+)(?:\.(\d+))?(?:[eE][-+]?(\d+))?"
_PAST_PUNCTUATION = re.compile(r"[\s,:]*").match
_READ_AGAIN = json.JSONDecoder().raw_decode
_FIRST_SPAN = 1 << 12


class _Inexact(float):
    """A number such as 3.0000000000000001, which is no integer though its float is."""

    spelling: str

    def is_integer(self) -> bool:
        return False

    def __repr__(self) -> str:
        return self.spelling


def has_too_many_digits(number: str) -> bool:
    """The exponent counts at its value: 1e400 has 401 digits."""
    parts = re.fullmatch(_NUMBER, number)
    if not parts:
        return False
    whole, fraction, exponent = parts.groups("")
    return len(whole) + len(fraction) + int(exponent.lstrip("0")[:9] or 0) > limits.NUMBER_DIGITS


def _refuse(_: str) -> NoReturn:
    raise ValueError


def _integer(spelling: str) -> int:
    return int(spelling) if len(spelling.lstrip("-")) <= limits.NUMBER_DIGITS else _refuse(spelling)


def _fraction(spelling: str) -> float:
    from fractions import Fraction

    exact, rounded = _refuse(spelling) if has_too_many_digits(spelling) else Fraction(spelling), float(spelling)
    if exact == rounded or not rounded.is_integer():
        return rounded
    if exact.denominator == 1:
        return int(exact)
    inexact = _Inexact(rounded)
    inexact.spelling = spelling
    return inexact


def _object(pairs: list[tuple[str, Any]]) -> Json:
    members = dict(pairs)
    return members if len(members) == len(pairs) else _refuse("")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_fraction, parse_constant=_refuse
)


def decode(text: str) -> Json | Exception:
    try:
        value: Json = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        return error
    return value


def value_at(text: str, start: int) -> tuple[Any, int] | None:
    """The object or array that starts here, and its end. It reads a slice, as an error counts all lines above it."""
    span = _FIRST_SPAN
    while True:
        try:
            value, size = _DECODER.raw_decode(text[start : start + span])
        except json.JSONDecodeError as error:
            ran_out = error.pos > span - 20 or error.msg.startswith("Unterminated")
            if not ran_out or start + span >= len(text):
                return None
            span *= 16
        except (ValueError, RecursionError):
            return None
        else:
            return value, start + size


def members(text: str, start: int) -> Iterator[tuple[str | int, int, int]]:
    """Of an object or array that was read already: each key or index, where that stands, and where its value starts."""

    def after(end: int) -> int:
        return _PAST_PUNCTUATION(text, end).end()  # type: ignore[union-attr]

    end = start + 1
    with suppress(RecursionError):  # the stack may be deeper now than it was then
        for index in count():
            if text[place := after(end)] in "]}":
                return
            step, end = _READ_AGAIN(text, place) if text[start] == "{" else (index, place)
            yield step, place, (begin := after(end))
            _, end = _READ_AGAIN(text, begin)


class Places:
    """Finds paths in a text that was read already. No member is read twice."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._unread: dict[int, Iterator[tuple[str | int, int, int]]] = {}  # by the start of what holds them
        self._read: dict[tuple[int, str | int], tuple[int, int]] = {}

    def of(self, path: Sequence[str | int]) -> int:
        """The offset of its key or list item, or else of the nearest thing that should hold it."""
        place = start = 0
        for step in path:
            if not (found := self._text[start] in "{[" and self._member(start, step)):
                break
            place, start = found
        return place

    def _member(self, start: int, step: str | int) -> tuple[int, int] | None:
        unread = self._unread.setdefault(start, members(self._text, start))
        while (start, step) not in self._read and (member := next(unread, None)):
            self._read[start, member[0]] = member[1:]
        return self._read.get((start, step))
