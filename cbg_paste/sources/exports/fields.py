"""Reads the fields of an export. Any of them may be absent, null or of another type than last year."""

import re
from typing import Any

from cbg_paste.model import Json
from cbg_paste.times import instant

_YEAR_3000 = 32503680000
_ROLES = {
    **dict.fromkeys(("user", "human", "you", "me", "prompt"), "user"),
    **dict.fromkeys(("assistant", "chatgpt", "gpt", "model", "ai", "bot", "claude", "response"), "assistant"),
    **dict.fromkeys(("tool", "function", "system", "developer"), "tool"),
}


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def as_role(value: object) -> str | None:
    return _ROLES.get(value.strip().lower()) if isinstance(value, str) else None


def as_time(value: object) -> float | None:
    seconds = instant(value) if isinstance(value, str) else value
    if not isinstance(seconds, int | float) or not 0 < seconds < _YEAR_3000 * 1000:
        return None
    return seconds if seconds < _YEAR_3000 else seconds / 1000  # some are in milliseconds


def address(site: str, chat_id: str | None) -> str | None:
    return site + chat_id if chat_id and re.fullmatch(r"[\w-]+", chat_id, re.ASCII) else None


def texts_at(items: object, key: str) -> list[str]:
    """The string under `key` in each object of a list."""
    return [text for item in as_list(items) if (text := as_text(as_object(item).get(key)))]
