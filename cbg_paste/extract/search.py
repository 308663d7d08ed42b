"""The general search: blocks in a message, even where JSON of any layout wraps them."""

import json
import re
from collections.abc import Iterator
from heapq import merge

from cbg_paste.extract.find import Found, find_in_text, with_plain_line_ends
from cbg_paste.extract.markers import markers
from cbg_paste.protocol import DELTA_TYPE, PROTOCOL

HEAD = 1 << 16  # enough of a text to tell what it is

_LEADS_TO_A_BLOCK = rf'(?i)\s*(?:\{{\s*"{DELTA_TYPE}"\s*:\s*)?'
_NAMES_AN_OBJECT = (DELTA_TYPE.lower(), PROTOCOL, "active_l0_sources", "last_persistent_artifacts")
_STRINGS = json.JSONDecoder(strict=False)
SKIMMER = json.JSONDecoder(parse_int=len, parse_float=len)  # checks syntax, whatever the size of a number


def search(text: str, is_json: bool = False) -> Iterator[Found]:
    text = with_plain_line_ends(text)
    if is_json or _is_other_json(text):
        return _search_json(text)
    return iter(find_in_text(text))


def looks_like_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)*(?:\{\s*["}]|\[\s*(?:["\]]|null))|"[^"\n]*\\[n"]', text[:HEAD]))


def starts_with_a_block(text: str) -> bool:
    first = find_in_text(text[:HEAD])[:1]
    return any(found.form == "object" and re.fullmatch(_LEADS_TO_A_BLOCK, text[: found.start]) for found in first)


def _is_other_json(text: str) -> bool:
    return looks_like_json(text) and not starts_with_a_block(text) and _parses(text)


def _parses(text: str) -> bool:
    try:
        SKIMMER.decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def _search_json(text: str) -> Iterator[Found]:
    """Objects are taken from the JSON's own text, so that nothing in them changes. The JSON may be broken."""
    strings = dict(_marked_strings(text))
    has_objects = any(string.lower() in _NAMES_AN_OBJECT for string in strings.values())
    objects = [found for found in find_in_text(text) if found.form == "object"] if has_objects else []
    seen = set()  # chat tools often store a message twice
    block_end = 0
    in_order: Iterator[tuple[int, Found | str]] = merge(
        ((found.start, found) for found in objects if '\\"' not in found.text[:40]),
        strings.items(),
        key=lambda item: item[0],
    )
    for start, item in in_order:
        if isinstance(item, Found):
            block_end = start + len(item.text)
            yield item._replace(in_json=True, is_alone=False)
        elif start >= block_end and item not in seen:
            seen.add(item)
            yield from (found._replace(in_json=True, in_string=True, is_alone=False) for found in search(item))


def _marked_strings(text: str) -> Iterator[tuple[int, str]]:
    """In JSON a marker can only be in a string, which starts at the last unescaped quote before it."""
    end = 0
    for marker in markers(text):
        start = text.rfind('"', end, marker + 1) if marker >= end else -1
        while start > 0 and _is_escaped(text, start):
            start = text.rfind('"', end, start)
        if start >= 0:
            end = text.find('"', start + 1)
            while end >= 0 and _is_escaped(text, end):
                end = text.find('"', end + 1)
            end = len(text) if end < 0 else end
            yield start, _unescape(text[start + 1 : end])
            end += 1
        else:
            end = max(end, marker)


def _is_escaped(text: str, quote: int) -> bool:
    run = quote
    while run > 0 and text[run - 1] == "\\":
        run -= 1
    return (quote - run) % 2 == 1


def _unescape(string: str) -> str:
    """A string that is cut off or corrupt is read up to its last good escape."""
    for candidate in (string, string[: string.rfind("\\")]):
        try:
            return str(_STRINGS.decode(f'"{candidate}"'))
        except ValueError:
            continue
    return string.replace('\\"', '"').replace("\\n", "\n")
