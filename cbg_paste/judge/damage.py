"""Undoes what mail, word processors and Markdown do to JSON. Every character that stays keeps its line."""

import re
from typing import NamedTuple

from cbg_paste.tokens import ODD_SPACES, token_pattern

_QUOTING = r"(?m)^[ \t\xa0]*>[> \t\xa0]*"
_ESCAPE = r"\\(.)"
_PUNCTUATION = "!#$%&'()*+,-.:;<=>?@[]^_`{|}~"  # what Markdown escapes and JSON does not
_USUAL_ESCAPES = r"\\[_\[\]*]"

MARKDOWN = "Markdown escapes"


class Undone(NamedTuple):
    text: str
    damage: tuple[str, ...]
    ambiguity: tuple[int, str] | None  # where there are two readings, and why


def undo(text: str) -> Undone:
    damage: dict[str, None] = {}
    doubts: list[tuple[int, str]] = []
    stray_escapes: list[int] = []
    is_markdown = False
    text, quoted = re.subn(_QUOTING, lambda quoting: " " * len(quoting[0]), text)
    if quoted:
        damage["> quoting"] = None

    def clean(token: re.Match[str]) -> str:
        nonlocal is_markdown
        piece, kind = token[0], token.lastgroup
        if kind == "other":
            name = _damage_between_tokens(piece, text[token.end() : token.end() + 9])
            if name:
                damage[name] = None
                is_markdown = is_markdown or name == MARKDOWN
            return " " if name else piece
        if kind == "curly":
            damage["curly quotes"] = None
            if why := _curly_ambiguity(piece[1:-1]):
                doubts.append((token.start(), why))
            piece = f'"{piece[1:-1]}"'
        if kind in ("string", "curly") and "\\" in piece and (plain := _unescape(piece, _PUNCTUATION)) != piece:
            damage[MARKDOWN] = None
            is_markdown = is_markdown or text[token.end() : token.end() + 9].lstrip().startswith(":")
            if ":\\" in piece or _unescape(rest := re.sub(_USUAL_ESCAPES, "", piece), _PUNCTUATION) != rest:
                stray_escapes.append(token.start())
            piece = plain.ljust(len(piece))
        return piece

    cleaned = token_pattern().sub(clean, text)
    if stray_escapes and not is_markdown:
        doubts.append((stray_escapes[0], "a backslash may be a Markdown escape, or part of the value"))
    return Undone(cleaned, tuple(damage), min(doubts, default=None))


def with_backslashes_halved(text: str) -> str:
    """The other reading of a Markdown-escaped text: whatever escaped it may have doubled each backslash too."""
    return _unescape(text, "\\")


def _damage_between_tokens(character: str, following: str) -> str | None:
    if character == "\\":
        if following.lstrip(" ").startswith("\n"):
            return "backslashes at line ends"
        return MARKDOWN if following[:1] in tuple("[]{},:") else None
    is_odd_space = (character.isspace() and not character.isascii()) or re.match(f"[{ODD_SPACES}]", character)
    return "odd spaces" if is_odd_space else None


def _curly_ambiguity(content: str) -> str | None:
    if re.search(r"\\[“”„]", content.replace("\\\\", "")):
        return "an escaped quote inside a value was made curly too"
    if re.search("[“”„]", re.sub("“[^“”„]*”|„[^“”„]*[“”]", "", content)):
        return "a curly quote may end the value, or be part of it"
    return None


def _unescape(text: str, characters: str) -> str:
    return re.sub(_ESCAPE, lambda escape: escape[1] if escape[1] in characters else escape[0], text)
