"""Small pieces of English, and the rule that keeps chat text inert wherever we write it."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import lru_cache
from hashlib import sha256

from cbg_paste.model import Block, Origin
from cbg_paste.times import instant

CLIPBOARD = "clipboard"  # its name as a source

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_CONTROLS = "\x00-\x1f\x7f-\x9f\u2028\u2029"
_CHANGING_DIRECTION = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_INVISIBLE = "\u200b\u2060\ufeff\U000e0000-\U000e007f"  # the last are Unicode's tag characters
_HALVES_OF_A_PAIR = "\ud800-\udfff"
_ACTIVE = f"[{_CONTROLS}{_CHANGING_DIRECTION}{_INVISIBLE}{_HALVES_OF_A_PAIR}]"


def inert(text: str) -> str:
    """Spell out each character that a terminal would act on or hide."""
    if text.isprintable():
        return text
    return re.sub(_ACTIVE, lambda found: found[0].encode("unicode_escape").decode(), text)


def inert_json(value: object) -> str:
    """Return readable JSON that reads back as the same value, and has no such character."""
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return re.sub(f"(?!\n){_ACTIVE}|\xa0", lambda found: _json_escape(found[0]), text)


def _json_escape(character: str) -> str:
    return json.dumps(character)[1:-1] if ord(character) > 0xFFFF else f"\\u{ord(character):04x}"


def short_hash(text: str) -> str:
    """Return eight hex digits that stand for a text. Kept folders hold them as ids, so this must not change."""
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]


def shorten(text: str, width: int = 70) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def ending(text: str, ellipsis: str = "...", width: int = 200) -> str:
    """Return the last words of a text, on one line."""
    words = " ".join(text[-4 * width :].split())
    return words if len(words) <= width else f"{ellipsis}{words[-width:]}"


def quote(value: object, width: int = 70) -> str:
    """Return a JSON value as it is named in a sentence."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, str):
        return json.dumps(shorten(value, width), ensure_ascii=False)
    return repr(value) if isinstance(value, float) else json.dumps(value)


def describe(error: OSError) -> str:
    """Return the system's words for an error, to stand in mid-sentence."""
    return (error.strerror or str(error)).lower()


def count(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 block" or "2,000 blocks"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[str], most: int = 10) -> str:
    """Return the items as "a, b and c". Those past `most` are only counted."""
    words = list(items)
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    all_but_the_last = ", ".join(words[:-1])
    return f"{all_but_the_last} and {words[-1]}" if all_but_the_last else "".join(words)


def json_path(steps: Sequence[str | int]) -> str:
    """Return keys and indexes as a path, such as `open_conflicts[0].status`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).removeprefix(".")


def place(origin: Origin, line: int | None = None) -> str:
    """Return where a person finds something: `chat.txt:12`, `"A title" message 4:12` or `chat.pdf, page 3`."""
    if origin.place:
        return f"{origin.path}, {origin.place}"
    where = origin.path
    if origin.conversation and origin.message:
        title = origin.conversation.title or origin.conversation.id or "Untitled"
        where = f"{quote(title, 40)} message {origin.message}"
    return f"{where}:{line or origin.line}"


def seq_of(block: Block) -> str:
    """Return a block's number as "seq 4". If a delta counts only within its chat, it is the record's own number."""
    seq = block.highest_seq if block.accepted else block.seq
    return f"seq {'?' if seq is None else seq}"


def backup_name(seq: int | None) -> str:
    """Return what users are to call a backup, in mid-sentence."""
    return "a backup with no number" if seq is None else f"backup number {seq}"


def chat_name(origin: Origin) -> str:
    """Return what users know a chat by: its title, or else the file or clipboard that it came from."""
    if origin.conversation and origin.conversation.title:
        return f"“{shorten(origin.conversation.title, 60)}”"
    if origin.save and origin.save.source == CLIPBOARD:
        return f"the chat that you copied on {day(date.fromtimestamp(origin.save.time))}"
    source = origin.save.source if origin.save and origin.save.source else origin.path
    return {CLIPBOARD: "the chat that you copied", "<stdin>": "the text that you gave"}.get(source, source)


def file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def day(when: date) -> str:
    return f"{when.day} {_MONTHS[when.month - 1]} {when.year}"


def date_of(block: Block) -> date | None:
    """Return the day of a block: by an export's clock if a chat printed it there, or else as the model wrote it."""
    if block.origin.time and block.origin.role != "user":
        return date.fromtimestamp(block.origin.time)
    return _written_date(block.time or "")


def written_day(time: str) -> str:
    """Return the day of a time that a model wrote, or its own words if they are no time."""
    when = _written_date(time)
    return day(when) if when else time


def _written_date(time: str) -> date | None:
    return None if instant(time) is None else datetime.fromisoformat(time.upper()).date()


def sentence(words: str) -> str:
    """Return our own words with a capital and a full stop."""
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?", ":")) else ".")


def seq_range(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"


def fenced(text: str, language: str) -> str:
    """Return a Markdown code block that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


@lru_cache(maxsize=256)  # a model that gets a word wrong does so in every block
def nearest(word: str, *options: str) -> str:
    """Return " (did you mean ...?)" with the option that a word is close to, or "" if there is none."""
    from difflib import get_close_matches

    by_lower_case = {option.lower(): option for option in options}
    close = get_close_matches(word[:100].lower(), by_lower_case, n=1, cutoff=0.7)
    return f" (did you mean {quote(by_lower_case[close[0]])}?)" if close else ""
