"""Reads the fields of an export. Any of them may be absent, null or of another type than last year.

So each `as_` function takes any value, and returns None or something empty if that is not of the expected kind.
"""

import re
from typing import Any

from cbg_paste.model import Json
from cbg_paste.times import instant

_YEAR_3000 = 32_503_680_000  # in seconds since 1970
_ROLES = {
    **dict.fromkeys(("user", "human", "you", "me", "prompt"), "user"),
    **dict.fromkeys(("assistant", "chatgpt", "gpt", "model", "ai", "bot", "claude", "response"), "assistant"),
    **dict.fromkeys(("tool", "function", "system", "developer"), "tool"),
}


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_objects(value: object) -> list[Json]:
    return [as_object(item) for item in as_list(value)]


def as_text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def as_role(value: object) -> str | None:
    """Return "user", "assistant" or "tool" for any name that exports have for them."""
    return _ROLES.get(value.strip().lower()) if isinstance(value, str) else None


def as_project(value: object) -> str | None:
    """Return the id of a ChatGPT Project. The same field may hold the id of a custom GPT, which is none."""
    return value if isinstance(value, str) and value.startswith("g-p-") else None


def as_time(value: object) -> float | None:
    """Return the seconds since 1970 of a time that is given in words, seconds or milliseconds."""
    number = instant(value) if isinstance(value, str) else value
    if not isinstance(number, int | float):
        return None
    if 0 < number < _YEAR_3000:
        return number
    if 0 < number < _YEAR_3000 * 1000:
        return number / 1000
    return None


def texts_at(items: object, key: str) -> list[str]:
    """Return the string under `key` in each object of a list."""
    texts = [as_text(item.get(key)) for item in as_objects(items)]
    return [text for text in texts if text]


def address(site: str, chat_id: str | None) -> str | None:
    """Return a chat's address on the web, unless its id has characters that could make that lead elsewhere."""
    if chat_id and re.fullmatch(r"[\w-]+", chat_id, re.ASCII):
        return site + chat_id
    return None
