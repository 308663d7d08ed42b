"""The two grammars: that they decide, that every text parses, and that no short cut changes an answer."""

import json
import random
import re
import tracemalloc
from itertools import combinations, pairwise, product

import pytest
from conftest import rows
from made_up import BANNER, DO_NOT_SAVE, DRAFT, LABEL, RULE, SAFE, delta, pretty, reply, state

from cbg_paste import check_text
from cbg_paste.blocks import broken_json, terminals
from cbg_paste.blocks.finder import START_RULES, Finder, Found, find
from cbg_paste.blocks.labels import Label
from cbg_paste.blocks.lexer import Lexer
from cbg_paste.blocks.objects import ObjectToken
from cbg_paste.blocks.parser import Parser
from cbg_paste.blocks.replies import ReplyBuilder
from cbg_paste.blocks.tree import Member, Node, Token, leaves
from cbg_paste.markers import has_marker
from cbg_paste.material import may_be_a_block
from cbg_paste.protocol import (
    DELTA_ONLY_KEY,
    DELTA_SCHEMA,
    STATE_ONLY_KEYS,
    STATE_SCHEMA,
    read_definition,
)

GRAMMAR = read_definition("grammar", "block.lark")
DELTA = '{"type": "CANON_STATE_DELTA", "seq": 2}'


def blocks(finder, text, role=None):
    return [(text[one.start : one.end], one.framing.labels) for one in finder(text, role) if isinstance(one, Found)]


@pytest.mark.parametrize(
    ("production", "changed", "text", "before", "after"),
    [
        pytest.param(
            "state | _lead? _delta)",
            "state | _delta)",
            f"{LABEL}\nHere it is.\n{DELTA}",
            [(DELTA, (LABEL,))],
            [(LABEL, (LABEL,)), (DELTA, ())],
            id="how far the delta label reaches",
        ),
        pytest.param(
            "backup _block* talk?",
            "backup (_block | talk)*",
            f"{LABEL}\n{DELTA}\nAnd:\n{DELTA}",
            [(DELTA, (LABEL,)), (DELTA, ())],
            [(DELTA, (LABEL,)), (DELTA, (LABEL,))],
            id="how many blocks it governs",
        ),
        pytest.param(
            "(banner | heading) OBJECT",
            "(banner | heading | fence) OBJECT",
            '```json\n{"rule": "new"}\n```',
            [],
            [('{"rule": "new"}', ())],
            id="what is a block",
        ),
        pytest.param(
            "banner (TALK | YAML | MANGLED) CLOSING_FENCE? RULE",
            "banner (TALK | YAML | MANGLED) CLOSING_FENCE? (RULE | END)",
            f"{BANNER}\nA new rule.",
            [],
            [("A new rule.", ())],
            id="what closes a banner",
        ),
    ],
)
def test_changing_a_production_changes_the_answer(production, changed, text, before, after):
    assert GRAMMAR.count(production) == 1
    assert blocks(Finder().find, text, "assistant") == before
    assert blocks(Finder(GRAMMAR.replace(production, changed)).find, text, "assistant") == after


LABELS = {"DELTA_LABEL": LABEL, "INLINE_LABEL": LABEL, "DRAFT_LABEL": DRAFT, "SAFE_LABEL": SAFE}
BLOCKS = ["DELTA", "CUT_DELTA", "STATE"]
KINDS = [*LABELS, *BLOCKS, "OBJECT", "TALK", "ONE_LINE", "YAML", "MANGLED", "BANNER", "HEADING", "RULE"]
KINDS += ["OPENING_FENCE", "CLOSING_FENCE"]


def token(place, kind):
    if kind in LABELS:
        return Label(kind, LABELS[kind], place, place + 1, starts_line=True, is_subject=False)
    if kind in (*BLOCKS, "OBJECT"):
        return ObjectToken(kind, Node(place, place + 1, {}))
    return Token(kind, "", place, place + 1)


@pytest.mark.parametrize("start", ["reply", "transcript"])
def test_any_run_of_tokens_parses_and_each_block_keeps_the_mark_above_it(start):
    parser, rng = Parser(GRAMMAR, START_RULES, ReplyBuilder()), random.Random(0)
    runs = [*product(KINDS, repeat=3), *(rng.choices(KINDS, k=rng.randint(4, 12)) for _ in range(2000))]
    for run in runs:
        parsed = parser.parse([token(*pair) for pair in enumerate(run)], start)
        framings = {block.start: block.found().framing for block in parsed}
        assert len(framings) == len(parsed), run
        for place, (above, kind) in enumerate(pairwise(["TALK", *run])):
            if kind in BLOCKS:
                framing = framings[place]
                kept = {
                    "BANNER": framing.banner,
                    "OPENING_FENCE": framing.fence,
                    "DRAFT_LABEL": DRAFT in framing.labels,
                }
                assert kept.get(above, True), run


@pytest.mark.parametrize("damage", [b"", b"not tables"])
def test_a_damaged_cache_changes_no_answer(damage, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("cbg_paste.blocks.parser.cache_folder", lambda: str(tmp_path))
    Finder()
    (cache,) = tmp_path.glob("*.tables")
    cache.write_bytes(damage)
    assert blocks(Finder().find, f"{LABEL}\n{DELTA}") == [(DELTA, (LABEL,))]
    assert capfd.readouterr().err == ""


def test_each_grammar_has_a_cache_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("cbg_paste.blocks.parser.cache_folder", lambda: str(tmp_path))
    for word in "ab":
        Parser(f'start: "{word}"', ["start"], None)
    assert len(list(tmp_path.glob("*.tables"))) == 2


def shape(part):
    """Return a broken object's tree in short: a token by its name, and no punctuation."""
    if isinstance(part, Member):
        return f"{part.key.type}:{shape(part.content) if part.content else ''}"
    if isinstance(part, Token) or not part.parts:
        return "" if part.type.startswith(("OPEN", "CLOSE", "COMMA")) else part.type
    opening, closing = "[]" if part.value == [] else "{}"
    inner = " ".join(filter(None, map(shape, part.parts)))
    return (opening if part.has_start else "…") + inner + (closing if part.has_end else "…")


@rows(
    ("text", "tree"),
    {
        "a trailing comma": ('{"a": 1,}', "{STRING:WORD}"),
        "an inner value that is valid stays whole": ('{"a": [1], "b": [2, ...]}', "{STRING:WHOLE STRING:[WORD DOTS]}"),
        "odd quotes, a bare key and a comment": (
            "{“a”: 'b', c: 1 // d\n}",
            "{LOOSE_STRING:SINGLE_QUOTED WORD:WORD COMMENT}",
        ),
        "a wrapped string": ('{"a": "b\nc"}', "{STRING:WRAPPED_STRING}"),
        "bare quotes in a string": ('{"a": "b "c" d"}', "{STRING:LOOSE_STRING}"),
        "cut off after a colon": ('{"a":', "{STRING:…"),
        "cut off deep inside": ('{"a": [{"b": "c', "{STRING:[{STRING:CUT_STRING………"),
        "a brace closes an open list": ('{"a": [1}', "{STRING:[WORD…}"),
        "it ends before talk": ('{"a": 1,\nSorry, I broke off.', "{STRING:WORD…"),
        "it ends at a fence": ('{"a": 1, ```', "{STRING:WORD…"),
        "it ends where a delta starts": ('{"a": {"type": "CANON_STATE_DELTA"}', "{STRING:…"),
        "its start is lost": ('"a": 1}, "b": 2}', "…STRING:WORD STRING:WORD}"),
        "a brace too many": ('{"type": 1}, "seq": 2}', "{WHOLE STRING:WORD}"),
    },
)
def test_broken_json(text, tree):
    assert shape(find(f"{LABEL}\n{text}")[0].node) == tree


MARKS = [LABEL, LABEL[1:], DRAFT, DRAFT[1:], DO_NOT_SAVE[1:], SAFE, BANNER, RULE, "canon_state_delta", "```", "~~~"]
BITS = [
    *'{{}}[[]]::,,""\'“”„\\\n\n >#…',
    '"a":',
    '"seq":',
    "word",
    "12",
    "/*",
    "*/",
    "//",
    "\udcff",
    "——",
    "==",
    "\xa0",
]


def texts(seed):
    rng = random.Random(seed)
    return ["".join(rng.choices([*MARKS, *BITS, DELTA], k=rng.randint(1, 30))) for _ in range(500)]


@pytest.mark.parametrize("role", [None, "assistant"])
@pytest.mark.parametrize("seed", range(3))
def test_every_text_parses_and_nothing_is_out_of_place(seed, role):
    for text in texts(seed):
        found = [one for one in find(text, role) if isinstance(one, Found)]
        assert all(one.start < one.end for one in found), text
        assert all(one.end <= other.start for one, other in pairwise(found)), text
        tokens = [leaf for one in found if one.node for leaf in leaves(one.node) if isinstance(leaf, Token)]
        assert all(text[token.start : token.end] == token.text for token in tokens), text


def test_skipping_to_a_first_character_changes_nothing(monkeypatch):
    skipping = [find(text) for text in texts(0)]
    monkeypatch.setattr(terminals, "FIRST_CHARACTERS", ".")
    assert list(map(Finder().find, texts(0))) == skipping


@pytest.mark.parametrize("value", [delta(1), state(1), {"backup": delta(1)}, {"state_seq": 1}, {"a": 1}])
def test_an_object_on_its_own_is_read_as_the_grammar_reads_it(value):
    assert find(pretty(value)) == Finder().find(pretty(value))


PHRASES = [
    *(LABEL, DRAFT, DO_NOT_SAVE, SAFE, BANNER, RULE, "[DRAFT]", "CANON_STATE_DELTA", "type: CANON_STATE_DELTA"),
    *("Target: a.md\nMode: C", "seq 4", "state_seq 4", "#4", "it is a", "as usual then", "type", "```json", "```"),
    *('{"a": 1}', '{"a":', '{\n    "delta_id": "AD-1",', '{\n    "a": 1\n  },\n  {"conflict_id": "C-1"'),
]


def phrase(rng):
    """Return one of CBG's phrases or a few lines of a delta, perhaps cut, in other letters, or escaped."""
    text = rng.choice(PHRASES)
    if rng.random() < 0.25:
        whole = pretty(delta(1))
        start = rng.randrange(len(whole))
        text = rng.choice(["", "{\n"]) + whole[start : start + rng.randint(10, 120)]
    changes = [text.lower(), text.title(), text[1:], text[:-5], text.replace("_", "\\_"), text.replace(" ", "\xa0")]
    return rng.choice([*[text] * 6, *changes, text.replace('"', "“"), text.replace("-", "—")])


@pytest.mark.parametrize("seed", range(4))
def test_the_prefilter_never_changes_an_answer(seed):
    rng, unfiltered, passed_over = random.Random(seed), Finder().find, 0
    for _ in range(1500):
        text = "".join(phrase(rng) + rng.choice(["\n", "\n", " ", ", ", ".\n"]) for _ in range(rng.randint(1, 4)))
        forms = [text, text.encode(), json.dumps(text).encode()]
        if not all(map(has_marker, forms)):
            passed_over += 1
            assert unfiltered(text) == unfiltered(text, "assistant") == [], text
    assert passed_over > 250


@pytest.mark.parametrize("role", [None, "assistant"])
def test_passing_over_unrelated_code_changes_no_answer(role, monkeypatch):
    rng = random.Random(0)
    boxes = [
        '```python\nx = {"days": loan.days}\n```',
        '```\n{"a": 1}\n```',
        '```python x = {"days": loan.days} ```',
        f"```\n{DO_NOT_SAVE}\n```",
        "```\n---\n```",
    ]

    def line():
        return rng.choice([phrase(rng), phrase(rng), rng.choice(boxes), "Like so:", DELTA])

    chats = ["\n".join(line() for _ in range(rng.randint(2, 9))) for _ in range(1000)]
    passing_over = [find(text, role) for text in chats]
    monkeypatch.setattr(Lexer, "_end_of_an_unrelated_box", lambda *_: None)
    for text, expected in zip(chats, passing_over, strict=True):
        assert find(text, role) == expected, text


@pytest.mark.parametrize("value", [delta(1), state(1)], ids=["delta", "state"])
def test_a_reader_hands_over_whole_each_object_that_the_finder_takes_for_a_block(value):
    taken = 0
    for size in range(1, len(value) + 1):
        for keys in combinations(value, size):
            text = json.dumps({key: value[key] for key in keys})
            if any(isinstance(one, Found) and one.start == 0 for one in find(text)):
                taken += 1
                assert may_be_a_block({key: json.dumps(value[key]).encode() for key in keys}), keys
    assert taken > 50


def test_the_keys_that_tell_a_block_are_in_the_schemas():
    assert DELTA_ONLY_KEY in DELTA_SCHEMA["required"]
    assert STATE_ONLY_KEYS.issubset(STATE_SCHEMA["required"])


def test_a_broken_block_with_too_many_parts_is_too_large_and_hides_no_other(monkeypatch):
    monkeypatch.setattr(broken_json, "BROKEN_BLOCK_TOKENS", 50)
    many = DELTA[:-1] + ", 1" * 100 + "}"
    first, second = check_text(f"{many}\n{reply(delta(3))}").blocks
    assert (first.text, first.errors, second.accepted) == (many, ("too-large",), True)


@pytest.mark.parametrize(
    "unit",
    [f"{SAFE} ", f"{DRAFT} a ", "state_seq 1, state_seq 2, ", '{"state_seq":1}', "CANON_STATE_DELTA ", "``` a ", "== "],
)
def test_a_line_dense_with_markers_takes_a_small_multiple_of_its_size(unit):
    text = "state_seq " + unit * (50_000 // len(unit))
    find(text[:1000])
    tracemalloc.start()
    find(text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 * len(text)


def test_a_line_with_very_many_marks_still_shows_its_highest_seq():
    seqs = [*[1] * 500, 9, *[2] * 500]
    text = ", ".join(f"state_seq {seq}" for seq in seqs) + "\nstate_seq 3"
    assert [mark.seq for mark in find(text)] == [*[1] * 100, 9, 3]


@pytest.mark.parametrize("name", ["block.lark", "json.lark"])
def test_each_rule_and_terminal_fits_in_a_line(name):
    lines = re.sub(r"(?m) +// .*", "", read_definition("grammar", name)).splitlines()
    assert max(map(len, lines)) <= 125
