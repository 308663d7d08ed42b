"""Each rule of the finder, on both sides of each of its conditions.

The files in `rules/` hold made-up chats, each under a `=====` line that says what it shows. All that must be found
is marked in the text, and is taken out before the text is read:

    ⟦delta label fence¦...⟧    a block: what it is, and what its frame has
    ⟨number 4⟩                 one of CBG's marks, with its seq
    ⟨user⟩                     the start of a turn whose speaker is known
"""

import re

import pytest
from conftest import ROOT
from made_up import BANNER, DO_NOT_SAVE, DRAFT, LABEL, RULE, SAFE

from cbg_paste.blocks.finder import Found, find
from cbg_paste.blocks.speakers import turns
from cbg_paste.model import Message, Origin

LABELS = {LABEL: "label", DRAFT: "draft", DO_NOT_SAVE: "do-not-save", SAFE: "safe"}
SHORTHAND = {
    **{f"@{name.upper()}": label for label, name in LABELS.items()},
    "@BANNER": BANNER,
    "@RULE": RULE,
    "@TABLE": "| field | value |\n|---|---|\n| seq | 2 |\n| basis | 1 |\n| mode | see below |",
    "@DELTA": '{"type": "CANON_STATE_DELTA", "seq": 2}',
    "@TYPE": '"type": "CANON_STATE_DELTA"',
    "@PROTOCOL": '"protocol": "canon-boundary-guard:gpt-project-adapter"',
}
CASES = [
    pytest.param(text.strip("\n"), id=f"{path.stem}: {title}")
    for path in sorted((ROOT / "tests/rules").glob("*.txt"))
    for title, text in re.findall(r"(?ms)^===== ([^\n]*)\n(.*?)(?=^===== |\Z)", path.read_text(encoding="utf-8"))
]


def marks_of(found):
    if not isinstance(found, Found):
        return [(found.start, f"⟨{found.kind}{'' if found.seq is None else f' {found.seq}'}⟩")]
    what = {"object": found.shape, "other content": "other", "frame only": "missing"}[found.form]
    frame = [
        *map(LABELS.get, found.framing.labels),
        *(part for part in ("banner", "fence") if getattr(found.framing, part)),
    ]
    return [(found.start, f"⟦{' '.join([what, *frame])}¦"), (found.end, "⟧")]


def marked(text):
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    marks = []
    for turn in turns(Message(text, Origin("a", "a"))):
        start, role = starts[turn.origin.line - 1] + turn.origin.column - 1, turn.origin.role
        marks += [(start, f"⟨{role}⟩")] if role else []
        marks += [(start + at, mark) for found in find(turn.text, role) for at, mark in marks_of(found)]
    for at, mark in sorted(marks, key=lambda one: one[0])[::-1]:
        text = text[:at] + mark + text[at:]
    return text


@pytest.mark.parametrize("expected", CASES)
def test_just_what_is_marked_is_found(expected):
    expected = re.sub("|".join(SHORTHAND), lambda word: SHORTHAND[word[0]], expected)
    assert marked(re.sub("⟦.*?¦|⟧|⟨.*?⟩", "", expected)) == expected
