"""Detects damage inside a value. It cannot be undone for certain, so we only ever name it.

There are two questions. `odd_characters` asks what a value holds that nobody meant to write, which is worth a note.
`damage_in` asks whether its wording was changed on the way, so that `recovery/` must not hand it over unasked.
"""

import re
from collections.abc import Iterator

from cbg_paste.model import Block, Json

# ---- UTF-8 that was read in another encoding

_CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"  # such a byte of UTF-8, read as Latin-1 or Windows-1252
_MISREAD = f"[ÂÃÅÐÑ]{_CONTINUATION}|[âãïð]{_CONTINUATION}{{2}}|â€"
_IN_QUOTES = r"(?<![^ -~])[“«‘„]([^“”«»‘’„]*)[”»’“]"
_CODE_PAGES = ("cp1252", "latin-1", "cp1251", "cp1250", "cp437", "cp850", "mac-roman")


def _is_misread(value: str) -> bool:
    """Return whether a value has UTF-8 that was read as a Western code page.

    "cafÃ©" has. “IRMÃ” has not, as its last quote closes the first.
    """
    if not re.search(_MISREAD, value):
        return False
    without_quotes = re.sub(_IN_QUOTES, r" \1 ", value)
    return bool(re.search(_MISREAD, without_quotes))


def _reads_as_utf_8(value: str, code_page: str) -> bool:
    """Return whether a value's bytes in a code page are UTF-8. No real text does so for more than a letter or two."""
    try:
        decoded = value.encode(code_page).decode()
    except UnicodeError:
        return False
    return len(value) - len(decoded) > 2


# ---- Characters that nobody meant to write

_ODD_CHARACTERS = {
    "a citation marker": r"oaicite|contentReference|cite.?turn\d|[\ue200-\ue206]|【[^】†]{0,40}†",
    "a zero-width space": "[\u200b\u2060\ufeff]",
    "a character that was lost (U+FFFD, or half an emoji)": "[\ufffd\ud800-\udfff]",
}


def may_have_odd_characters(text: str) -> bool:
    """Return whether a value, or the JSON that holds it, is worth a closer look."""
    if not text.isascii() or "\\u" in text:
        return True
    return "cite" in text or "contentReference" in text


def odd_characters(value: str) -> list[str]:
    """Return the name of each kind of odd character that a value holds."""
    if not may_have_odd_characters(value):
        return []
    kinds = [kind for kind, pattern in _ODD_CHARACTERS.items() if re.search(pattern, value)]
    if _is_misread(value):
        kinds.append("UTF-8 that was misread")
    return kinds


# ---- Wording that was changed on the way

_ENTITY = r"&(?:amp|lt|gt|quot|apos|nbsp|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});"
# "Stra?e" or "???", but not a link or a pattern with a question mark in it.
_LOST_LETTERS = r"(?:^| )[A-Za-z]*(?:[A-Za-z]\?+[a-z]+|\?+[a-z]{2,})(?![^ ]*[=/*])|(?<![A-Za-z?])\?{3}"
_NO_BREAK_INDENT = "\n[> ]*\xa0"
_NO_BREAK_RUN = "\xa0[ \xa0]| \xa0"
_NO_BREAK_SPACES = "no-break spaces in place of spaces"


def garbled_values(block: Block) -> dict[str, str]:
    """Return each value of a block's state that shows damage, with the kind of damage."""
    if block.text.isascii() and not any(sign in block.text for sign in ("&", "\\u", "?")):
        return {}
    values = list(_values(block.raw_state))
    has_a_space = any(" " in value for value in values)
    garbled = {}
    for value in values:
        kind = garbling_in(value, is_escaped=not block.has_bare_markup, others_have_a_space=has_a_space)
        if kind:
            garbled[value] = kind
    if re.search(_NO_BREAK_INDENT, block.text):  # so a mail or an editor has rewritten runs of spaces
        garbled |= {value: _NO_BREAK_SPACES for value in values if re.search(_NO_BREAK_RUN, value)}
    return garbled


def garbling_in(value: str, is_escaped: bool = True, others_have_a_space: bool = False) -> str | None:
    """Return the kind of damage that a value shows, if any. `is_escaped` says that it may have passed through HTML."""
    if is_escaped and "&" in value and re.search(_ENTITY, value):
        return "HTML entities"
    if value.isascii():
        has_lost_letters = "?" in value and re.search(_LOST_LETTERS, value)
        return "question marks in place of letters" if has_lost_letters else None
    if "\ufffd" in value:
        return "a character that was lost"
    if _is_misread(value) or any(_reads_as_utf_8(value, code_page) for code_page in _CODE_PAGES):
        return "letters that were misread"
    # Where other values have kept their spaces, a single no-break space was probably meant.
    most_meant = 1 if others_have_a_space else 0
    if " " not in value and len(re.findall(r"\w\xa0(?=\w)", value)) > most_meant:
        return _NO_BREAK_SPACES
    return None


def skeleton(state: Json) -> str:
    """Return the part of a state that no such damage changes. A garbled state and its clean copy have the same."""
    from html import unescape

    text = unescape(unescape(" ".join(_values(state))))
    return re.sub("[^A-Za-z0-9]", "", text)


def _values(state: Json) -> Iterator[str]:
    """Yield each string in the entries of a state."""
    entries = (entry for entries in state.values() if isinstance(entries, list) for entry in entries)
    return (value for entry in entries for value in entry.values() if isinstance(value, str))
