"""The grammar, on its parse trees."""

import random
import re
from itertools import pairwise

import pytest
from lark import Tree
from made_up import BANNER, DO_NOT_SAVE, DRAFT, LABEL, RULE, SAFE, delta, pretty

from cbg_paste.blocks import lexer
from cbg_paste.blocks.parser import grammar

PARSER = grammar()
PUNCTUATION = ("OPEN", "CLOSE", "OPEN_ARRAY", "CLOSE_ARRAY", "COLON", "COMMA", "NO_MORE")


def shape(tree):
    """`rule(...)`, with each token by its name, and no punctuation."""
    if not isinstance(tree, Tree):
        return "" if tree.type in PUNCTUATION else tree.type
    inner = " ".join(filter(None, map(shape, tree.children)))
    return inner if tree.data in ("message", "end") else f"{tree.data}({inner})"


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("", ""),
        ('Hi {"name": "bob"}', "talk(TALK)"),
        ('Hi {"state_seq": 1}', "talk(TALK) json(WHOLE)"),
        (f"{LABEL}\n```json\n{pretty(delta(1))}\n```", "block(delta_frame(DELTA_LABEL FENCE) WHOLE) frame(FENCE)"),
        (f"{BANNER}\n{{}}\n{RULE}\nThanks", "block(delta_frame(BANNER) WHOLE) talk(frame(RULE) TALK)"),
        ("## CANON_STATE_DELTA\n{}", "block(delta_frame(HEADING) WHOLE)"),
        ("Not a CANON_STATE_DELTA\n{}", "talk(TALK)"),
        (f"> **{LABEL}**\njson\nKopieren\nBearbeiten\n{{}}", "block(delta_frame(DELTA_LABEL) WHOLE)"),
        (f"{DRAFT}\n{pretty(delta(1))}", "json(frame(DRAFT_LABEL) WHOLE)"),
        (f"{SAFE} {DO_NOT_SAVE} so", "talk(frame(SAFE_LABEL DO_NOT_SAVE_LABEL) TALK)"),
        (f"Done.\n{LABEL[:9]}", "talk(TALK) delta_frame(DELTA_LABEL)"),
        ("[DRAFT](a.md) {name} - x", "talk(TALK)"),
    ],
)
def test_frames_and_talk(text, tree):
    assert shape(PARSER.parse(text)) == tree


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ('{"a": 1,}', "json(object(member(STRING WORD)))"),
        ('{"a": [1], "b": [2, ...]}', "json(object(member(STRING WHOLE) member(STRING array(WORD DOTS))))"),
        ("{“a”: 'b', c: 1 // d\n}", "json(object(member(LOOSE_STRING SINGLE_QUOTED) member(WORD WORD) COMMENT))"),
        ('{"a": "b\nc"}', "json(object(member(STRING WRAPPED_STRING)))"),
        ('{"a": "b "c" d"}', "json(object(member(STRING LOOSE_STRING)))"),
        ('{"a":', "json(cut_object(member(STRING)))"),
        ('{"a": [{"b": "c', "json(cut_object(member(STRING cut_array(cut_object(member(STRING CUT_STRING))))))"),
        ('{"a": [1}', "json(object(member(STRING cut_array(WORD))))"),
        ('{"a": 1,\nSorry, I broke off.', "json(cut_object(member(STRING WORD))) talk(TALK)"),
        ('{"a": 1, ```', "json(cut_object(member(STRING WORD))) frame(FENCE)"),
        ('{"a": {"type": "CANON_STATE_DELTA"}', "json(cut_object(member(STRING))) json(WHOLE)"),
        ('"a": 1}, "b": 2}', "json(remnant(member(STRING WORD) member(STRING WORD)))"),
        ('{"a": 1}, "seq": 2}', "json(overrun(WHOLE OVERRUN remnant(member(STRING WORD))))"),
    ],
)
def test_broken_json(text, tree):
    assert shape(PARSER.parse(re.sub('(?<=["“])a(?=["”])', "state_seq", text))) == tree


BITS = [
    LABEL,
    LABEL[1:],
    DRAFT,
    DRAFT[1:],
    DO_NOT_SAVE[1:],
    SAFE,
    BANNER,
    RULE,
    "canon_state_delta",
    "```",
    "~~~",
    "==",
]
BITS += [*'{{}}[[]]::,,""\'“”„\\\n\n >#…', '"a":', '"seq":', "word", "12", "/*", "*/", "//", "\udcff", "——", "\xa0"]


def texts(seed):
    rng = random.Random(seed)
    return ["".join(rng.choices(BITS, k=rng.randint(1, 30))) for _ in range(500)]


@pytest.mark.parametrize("seed", range(4))
def test_every_text_parses_and_no_token_is_out_of_place(seed):
    for text in texts(seed):
        *tokens, _ = PARSER.parse(text).scan_values(lambda _: True)
        assert all(token.type == "WHOLE" or text[token.start : token.end] == token.text for token in tokens), text
        assert all(one.end <= other.start for one, other in pairwise(tokens)), text


def test_skipping_to_a_first_character_changes_nothing(monkeypatch):
    monkeypatch.setattr(lexer, "FIRST_CHARACTERS", ".")
    unhurried = grammar()
    assert [unhurried.parse(text) for text in texts(0)] == [PARSER.parse(text) for text in texts(0)]


def test_each_rule_and_terminal_fits_in_a_line():
    assert all(len(line) <= 125 for line in re.sub(r"(?m) +// .*", "", PARSER.source_grammar).splitlines())
