"""Damage inside a value that cannot be undone for certain. We only ever name it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from cbg_paste.judge.oddities import is_misread
from cbg_paste.model import Block, Json

_ENTITY = r"&(?:amp|lt|gt|quot|apos|nbsp|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});"
_LOST_LETTERS = (
    r"(?:^| )[A-Za-z]*(?:[A-Za-z]\?+[a-z]+|\?+[a-z]{2,})(?![^ ]*[=/*])|(?<![A-Za-z?])\?{3}"  # but no link or pattern
)
_SPACES = "no-break spaces in place of spaces"
_CODE_PAGES = ("cp1252", "latin-1", "cp1251", "cp1250", "cp437", "cp850", "mac-roman")


def garbled_values(block: Block) -> dict[str, str]:
    """Each value of its state that shows damage, with the kind."""
    if block.text.isascii() and not any(sign in block.text for sign in ("&", "\\u", "?")):
        return {}
    values = list(_values(block.record))
    has_a_space = any(" " in value for value in values)
    is_escaped = not block.has_bare_markup
    found = {value: kind for value in values if (kind := damage_in(value, is_escaped, has_a_space))}
    if re.search("\n[> ]*\xa0", block.text):  # its indent shows that a mail or editor rewrote runs of spaces
        found |= {value: _SPACES for value in values if re.search("\xa0[ \xa0]| \xa0", value)}
    return found


def _values(state: Json) -> Iterator[str]:
    entries = (entry for entries in state.values() if isinstance(entries, list) for entry in entries)
    return (value for entry in entries for value in entry.values() if isinstance(value, str))


def damage_in(value: str, is_escaped: bool = True, others_have_a_space: bool = False) -> str | None:
    if is_escaped and "&" in value and re.search(_ENTITY, value):
        return "HTML entities"
    if value.isascii():
        return "question marks in place of letters" if "?" in value and re.search(_LOST_LETTERS, value) else None
    if "\ufffd" in value:
        return "a character that was lost"
    if is_misread(value) or any(_reads_as_utf_8(value, page) for page in _CODE_PAGES):
        return "letters that were misread"
    if " " not in value and len(re.findall(r"\w\xa0(?=\w)", value)) > others_have_a_space:
        return _SPACES
    return None


def _reads_as_utf_8(value: str, code_page: str) -> bool:
    """No real text does so for more than a letter or two."""
    with suppress(UnicodeError):
        return len(value) - len(value.encode(code_page).decode()) > 2
    return False


def skeleton(state: Json) -> str:
    """What no such damage changes. A garbled state and its clean copy have the same."""
    from html import unescape

    text = unescape(unescape(" ".join(_values(state))))
    return re.sub("[^A-Za-z0-9]", "", text)
