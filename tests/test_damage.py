"""What transport does is undone. Anything with two readings is rejected."""

import re

import pytest
from conftest import rows
from made_up import chat, delta, edited, paste, pretty

from cbg_paste import check, check_text

DAMAGE = {
    "> quoting": lambda text: re.sub(r"(?m)^", "> > ", text),
    "odd spaces": lambda text: re.sub(r"(?m)^ +", lambda run: "\xa0\u200b" * len(run[0]), text),
    "backslashes at line ends": lambda text: text.replace("\n", "\\\n"),
    "curly quotes": lambda text: re.sub(r'"((?:[^"\\\n]|\\.)*)"', r"“\1”", text),
    "Markdown escapes": lambda text: re.sub(r"[_\[\]*]", r"\\\g<0>", text),
}


def with_summary(summary):
    return edited(delta(2), "decision.summary", summary)


@pytest.mark.parametrize("name", DAMAGE)
@pytest.mark.parametrize("summary", ["plain", "> a\xa0b_c [d] “e” f’s", 'C:\\data \n "quoted"'])
def test_damage_is_undone_and_named(name, summary):
    (block,) = check_text(DAMAGE[name](paste(with_summary(summary)))).blocks
    assert block.value == with_summary(summary)
    assert [(finding.code, finding.message) for finding in block.findings] == [("cleaned", f"undid {name}")]
    assert block.framing.banner


def test_a_block_that_parses_is_never_touched():
    value = with_summary("a\\_b “c” \xa0 > \\")
    assert [(block.value, block.findings) for block in check_text(paste(value)).blocks] == [(value, ())]


@rows(
    "text",
    {
        "Markdown may have doubled a backslash": DAMAGE["Markdown escapes"](pretty(with_summary("C:\\new"))),
        "curly quotes may make one item or two": DAMAGE["curly quotes"](
            pretty(edited(delta(2), "decision.affected_targets", ["pick “a”, “b”"]))
        ),
        "an escaped quote was made curly": DAMAGE["curly quotes"](pretty(with_summary('say "x"'))).replace(
            '\\"', "\\”"
        ),
        "a path may have its own backslash": pretty(with_summary("@")).replace("@", "C:\\_private"),
        "so may a pattern for files": pretty(with_summary("@")).replace("@", "docs\\_drafts\\*.md"),
        "and so may a regular expression": pretty(with_summary("@")).replace("@", "match a\\.b"),
    },
)
def test_two_readings_are_rejected(text):
    (block,) = check_text(text).blocks
    assert (block.errors, block.value) == (("not-json",), None)
    assert "two readings" in block.findings[0].message


def test_a_zero_width_space_inside_a_number_is_not_closed_up():
    (block,) = check_text(pretty(delta(12)).replace('"seq": 12', '"seq": 1\u200b2')).blocks
    assert (block.errors, block.seq) == (("not-json",), None)


def test_undecodable_bytes_matter_only_inside_a_block(write):
    path = write("chat.txt", ("Très bien\n" + chat(delta(1), with_summary("Café"))).encode("cp1252"))
    first, second = check(path).blocks
    assert (first.errors, second.errors, second.seq) == ((), ("undecodable",), 2)
    assert "encoding" in second.findings[0].hint
    assert check(path, encoding="cp1252").blocks[1].value == with_summary("Café")


def test_curly_quotes_saved_in_another_encoding_are_undecodable():
    (block,) = check_text(DAMAGE["curly quotes"](pretty(delta(2))).encode("cp1252")).blocks
    assert block.errors == ("undecodable",)
