"""Marks the words in which two texts differ. Nothing is cut short, for that might hide the difference."""

import re
from difflib import SequenceMatcher

from cbg_paste.present.view import Part, Styled

_WORD = r"\s+|[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+"
_MOST_WORDS = 3000  # past this, comparing takes too long, and all is marked


def marked(old: str, new: str) -> list[Part]:
    """Return one text that has both: the words that went are "removed", and those that came are "added"."""
    before, after = re.findall(_WORD, old), re.findall(_WORD, new)
    steps = [("replace", 0, len(before), 0, len(after))]
    if len(before) + len(after) <= _MOST_WORDS:
        matcher = SequenceMatcher(str.isspace, before, after, autojunk=False)
        steps = [(str(step), *spans) for step, *spans in matcher.get_opcodes()]  # type: ignore[misc]
    parts: list[Part] = []
    for step, start, end, new_start, new_end in steps:
        gone, come = "".join(before[start:end]), "".join(after[new_start:new_end])
        if step == "equal":
            parts.append(gone)
        else:
            parts += _marked_words(gone, come)
    return [part for part in parts if part]


def _marked_words(gone: str, come: str) -> list[Part]:
    """Return a difference with the spaces at its ends outside the marks, unless they are all that differs."""
    if not gone.strip() and not come.strip():
        return [*([Styled(gone, "removed")] if gone else []), *([Styled(come, "added")] if come else [])]
    whole = come if come.strip() else gone
    marks: list[Part] = [Styled(gone.strip(), "removed")] if gone.strip() else []
    marks += [" "] if gone.strip() and come.strip() else []
    marks += [Styled(come.strip(), "added")] if come.strip() else []
    return [whole[: len(whole) - len(whole.lstrip())], *marks, whole[len(whole.rstrip()) :]]
