"""What is a block, where it ends, and which label is its own."""

import json

import pytest
from conftest import ROOT
from made_up import BANNER, DO_NOT_SAVE, DRAFT, LABEL, RULE, SAFE, chat, delta, edited, paste, pretty, reply, state

from cbg_paste import check_text, preflight

GOOD = pretty(delta(2))
LINE = json.dumps(delta(2))
CUT = GOOD[: GOOD.index("Drop late fees for children", 600) + 9]
UNTYPED = '{"seq": 3, "changes": []}'
ALL_LABELS = [SAFE, DO_NOT_SAVE, LABEL, DRAFT]


def verdicts(text):
    return [(block.seq, *block.errors) for block in check_text(text).blocks]


@pytest.mark.parametrize(
    ("text", "framing"),
    [
        (GOOD, ""),
        (reply(GOOD), "label fence"),
        (paste(GOOD), "banner"),
        (f"{LABEL}\n{BANNER}\n```json\n{GOOD}\n```\n{RULE}", "label banner fence"),
        (f"```\n{BANNER}\n{LABEL.lower()}\n{GOOD}\n{RULE}\n```", "label banner fence"),
        (f"=== canon_state_delta ===\n{GOOD}\n=== END CANON_STATE_DELTA ===\nThanks\n\n---\n", "banner"),
        (f"{BANNER}\n{GOOD}\n{BANNER}\nThanks\n{RULE}\n", "banner"),
        (f"{BANNER}\n{GOOD}\n{BANNER}\n", "banner"),
        (f"\\--- CANON\\_STATE\\_DELTA \\---\n{GOOD}", "banner"),
        (f"―― CANON_STATE_DELTA\n{GOOD}", "banner"),
        (f"{LABEL}\nIt covers [Draft: chapter 2], saved as [Draft-2.md].\n{GOOD}", "label"),
        (f"— **CANON_STATE_DELTA** —\n{GOOD}", "banner"),
        (f"### **{LABEL.replace('-', '—')}**\n~~~ json\n{GOOD}\n~~~", "label fence"),
        (f"`{LABEL}`:\n\nJSON\nCopy code\n{GOOD}\nAnything else?", "label"),
        (f"{LABEL[1:-1]}\n{GOOD}", "label"),
        (f"{LABEL.replace('AS RECOVERY', 'AS' + chr(10) + 'RECOVERY')}\n{GOOD}", "label"),
        (f"ChatGPT said: {LABEL} jsonCopyEdit{LINE}More?", "label"),
        (f"{LABEL}\none\n\ntwo\nthree\n{GOOD}", "label"),
        (f"```json\n{GOOD}\n```\n\n{LABEL}\n", "label fence"),
        (f"```python\nx = 1\n```\n{GOOD}\n```python\ny = 2\n```", ""),
        (f'Smile :-{{\n{GOOD}\nA 5" nail and }} too', ""),
        (f'{{"a": 1 as you like {LABEL} {LINE}', "label"),
        (f'{LABEL}\n{{"CANON_STATE_DELTA": {GOOD}}}', "label"),
        (f'Here:\n{{"backup": {GOOD}}}', ""),
        (f"{LABEL}\n```json\n[{GOOD}]\n```", "label"),
        (f"{LABEL}\none\ntwo\nthree\nfour\n{GOOD}", "label"),
        (f"{DRAFT}\nApproved.\n{reply(GOOD)}", "label fence"),
        (f"{SAFE}\n{reply(GOOD)}", "label fence"),
        ("```text\n" + "\n".join(ALL_LABELS) + f"\n```\n{reply(GOOD)}", "label fence"),
        (f"Later I use {LABEL} for it, like so:\n{GOOD}", ""),
    ],
)
def test_one_good_block_in_any_frame(text, framing):
    (block,) = check_text(text).blocks
    assert (block.value, block.findings) == (delta(2), ())
    assert [part for part in ("label", "banner", "fence") if getattr(block.framing, part)] == framing.split()


@pytest.mark.parametrize(
    "text",
    [
        "",
        f"{LABEL} is the label.\nThe label is {LABEL}",
        "The fields are:\ntype: CANON_STATE_DELTA\nseq: a number\ntimestamp: a time",
        "CBG has two objects:\n- SESSION_STATE\n- CANON_STATE_DELTA\n",
        f"Label: {LABEL}\nLook for {LABEL}\n```sh\nls\n```",
        "[State delta: none this turn]\n\n[STATE DELTA - not required for Mode A]",
        'See {"$defs": {"CANON_STATE_DELTA": {"type": "object", "required": ["seq"]}}}',
        "In short:\n- type: CANON_STATE_DELTA\n- seq: 2\n- decision: fees",
        'It begins with `{"type": "CANON_STATE_DELTA"` and goes on.',
        'It needs "current_state": {...} in full, as in\n"operator_action_required": "Save this."',
        "├── CANON_STATE_DELTA\n└── L1A",
        f"I print a CANON_STATE_DELTA under {LABEL} each time.",
        'It starts with {"type": "CANON_STATE_DELTA"}, or {"type": "CANON_STATE_DELTA", ...} in short.',
        'It needs "type": "CANON_STATE_DELTA" and "seq": 3, and "current_state": the record.',
        '"current_state": must be complete.\n"operator_action_required": says what to do.',
        'See {"type": "CANON_STATE_DELTA_LOG", "seq": 4} and {"current_state": "idle", "seq": 1}.',
        'A machine: {"current_state": "idle", "next": [',
        'Set {"protocol": "canon-boundary-guard:gpt-project-adapter"} first.',
        "\n".join(ALL_LABELS),
        "\n".join(f"- `{label}`" for label in ALL_LABELS),
        "\n".join(f"{label}\nThis has its use.\n" for label in ALL_LABELS),
        f"It starts with `{BANNER}` and some text\nand ends with\n{RULE}\n",
        f"{BANNER}\nis the line that you type first.\n\nNext topic\n\n---\n\nMore.",
        "## CANON_STATE_DELTA\n\nIt is the backup.\n\n---\n",
        *(path.read_text() for path in sorted((ROOT / "schemas").glob("*.json"))),
        *("Here:\n" + path.read_text()[:900] for path in sorted((ROOT / "schemas").glob("*.json"))),
        *("Here:\n" + path.read_text()[300:] for path in sorted((ROOT / "schemas").glob("*.json"))),
    ],
)
def test_near_misses_are_not_blocks(text):
    assert verdicts(text) == []


@pytest.mark.parametrize(
    "text",
    [
        reply(GOOD, DRAFT),
        reply(GOOD, "[DRAFT]"),
        reply(GOOD, DO_NOT_SAVE.lower()),
        reply(GOOD, f"{DRAFT}\n{LABEL}"),
        reply(GOOD, f"{LABEL}\n\n{DRAFT}"),
        f"{DRAFT} It would be:\none\ntwo\nthree\nfour\n{GOOD}",
        f"{DRAFT}\nOnce approved, it gets {LABEL} as usual.\n{GOOD}",
        f"{DRAFT}\n{paste(GOOD)}",
        f"{GOOD}\n{DRAFT}",
        f'{DRAFT}\n{{\n"a": 1,\n"b": 2,\n"c": 3,\n"d": 4,\n"delta": {GOOD}}}',
    ],
)
def test_a_rejecting_label_is_heeded(text):
    assert verdicts(text) == [(2, "wrong-label")]


def test_a_label_between_two_blocks_belongs_to_the_second():
    assert verdicts(f"{GOOD}\n{reply(delta(3), DRAFT)}") == [(2,), (3, "wrong-label")]


@pytest.mark.parametrize(
    "after",
    [
        LABEL,
        f"**{LABEL}**\n```json\n",
        f"{SAFE}\n\n{LABEL}",
        LABEL[:20],
        BANNER,
        LABEL.replace(" ", "\xa0"),
        f"You said: go ChatGPT said: {LABEL}",
        f"{LABEL} Save this:\n```json",
        f'{LABEL}\nSave this:\n```json\n{{\n  "ty',
    ],
)
def test_a_frame_with_no_block_is_truncated(after):
    assert verdicts(chat(delta(1), after)) == [(1,), (None, "truncated")]


@pytest.mark.parametrize(
    "between",
    [
        "\n",
        "\n\nSorry, again:\n",
        "\n```\n\n```json\n",
        f"\n{RULE}\n",
        f"\n{LABEL}\n",
        f" {LABEL} ",
        " You said: again ChatGPT said: ",
        '\n"Sure", he said\n1. First\n[user]\n',
        "\n{name} is a blank\n",
        "\n... anyway\n",
    ],
)
def test_a_cut_block_takes_in_no_chat_and_hides_no_block(between):
    cut, good = check_text(f"{CUT}{between}{pretty(delta(3))}").blocks
    assert (cut.text, cut.seq, cut.errors) == (CUT, 2, ("truncated",))
    assert (good.value, good.accepted) == (delta(3), True)


@pytest.mark.parametrize("frame", ["JSON\n{}", LABEL + "\n\nJSON\n{}", "```json\n{}\n```"])
@pytest.mark.parametrize("height", [20, 36])
def test_a_code_box_that_drew_only_some_lines_is_a_truncated_block(frame, height):
    lines = pretty(delta(4)).split("\n")
    for top in range(2, len(lines) - height + 1):
        drawn = "\n".join([lines[0], *lines[top : top + height]])
        blocks = check_text(chat(frame.format(drawn), "Anything else?")).blocks
        assert [(block.text, block.errors) for block in blocks] == [(drawn, ("truncated",))]


def test_chat_on_the_line_of_a_cut_is_left_out():
    (block,) = check_text('{"type": "CANON_STATE_DELTA", "seq": 2, Anything else for today?').blocks
    assert block.text == '{"type": "CANON_STATE_DELTA", "seq": 2,'


def test_a_block_is_not_joined_across_messages():
    text = f"{CUT}\nYou said:\ncontinue\nChatGPT said:\n{GOOD[len(CUT) :]}\nDone now."
    first, second = check_text(text).blocks
    assert first.errors == second.errors == ("truncated",)
    assert first.text == CUT
    assert GOOD.endswith(second.text)


@pytest.mark.parametrize(
    ("text", "seq"),
    [
        ('{"type": "CANON_STATE_DELTA", "seq": 12', None),
        ('{"type": "CANON_STATE_DELTA", "seq": 12,', 12),
        ('{"type": "CANON_STATE_DELTA", "basis": {"seq": 1},', None),
        ('{"type": "CANON_STATE_DELTA", "seq": 1, "seq": 2,', None),
        ('Look:\n{"type": "CANON_STATE_D', None),
        (GOOD[1:], 2),
        (GOOD[GOOD.index('{\n    "protocol"') :], 2),
        (GOOD[4:45], 2),
        (LINE[5:-50], 2),
        ('"current_state": {\n "proto', None),
        ('"operator_action_required": "Save th', None),
        (GOOD[GOOD.index('"summary"') + 3 :], 2),
        (LINE[-150:], None),
        (pretty(state(2))[:400], 2),
        (pretty(state(2))[400:], None),
    ],
)
def test_what_is_left_of_a_block_has_a_seq_only_if_certain(text, seq):
    assert verdicts(text) == [(seq, "truncated")]


@pytest.mark.parametrize(
    "text",
    [
        reply(UNTYPED),
        paste(UNTYPED),
        f'Here: {{"canon_state_delta": {UNTYPED}}}',
        f"**CANON_STATE_DELTA**\n```json\n{UNTYPED}\n```",
        reply('{"seq": 3, "state": ' + pretty(state(3)) + "}"),
    ],
)
def test_an_announced_object_is_a_block_whatever_it_holds(text):
    (block,) = check_text(text).blocks
    assert (block.kind, block.seq) == ("differential-only", 3)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("```yaml\ntype: CANON_STATE_DELTA\nseq: 3\nbasis: {}\n```\nDone.", (3, "not-json")),
        (f"{LABEL}\n```\nWe added a rule.\n```\nDone.", (None, "not-json")),
        (paste("seq: 3\nchanges:\n  - a rule"), (3, "not-json")),
        (paste("<the block>"), (None, "placeholder")),
        (paste("{ ... }"), (None, "placeholder")),
        (paste("[paste your delta here]"), (None, "placeholder")),
        (paste(""), (None, "placeholder")),
    ],
)
def test_other_content_in_a_frame(text, verdict):
    assert verdicts(text) == [verdict]
    assert "Done" not in check_text(text).blocks[0].text


@pytest.mark.parametrize("label", ["", f"{LABEL}\n"])
@pytest.mark.parametrize(
    "text",
    [
        "yaml\nCopy code\ntype: CANON_STATE_DELTA\nseq: 2\ndecision:\n  mode: B\nchanges: none",
        "```\nCANON_STATE_DELTA:\n  seq: 2\n  changes: none\n```",
        GOOD.replace('"', "&quot;"),
        GOOD.replace('"', "â€œ"),
        GOOD.replace('"', '\\"'),
        GOOD.replace('"', '""'),
        "+" + GOOD.replace("\n", "\n+"),
    ],
    ids=range(7),
)
def test_a_delta_that_is_no_longer_json_is_not_passed_over(text, label):
    report = check_text(chat(delta(1), label + text, "Anything else?"))
    assert preflight(report).verdict == "hold"
    assert not any(block.accepted or "said" in block.text for block in report.blocks[1:])
    assert len(report.blocks) > 1 or not label


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (GOOD.replace("    ]\n  },", "    ],"), "truncated"),
        (GOOD.replace('  },\n  "operator', '  }},\n  "operator'), "not-json"),
        (GOOD.replace('  },\n  "current', '  }},\n  "current'), "not-json"),
    ],
    ids=range(3),
)
def test_a_brace_too_few_or_too_many_leaves_one_block(text, error):
    assert [(block.text, block.errors) for block in check_text(reply(text)).blocks] == [(text, (error,))]


def test_frames_and_braces_inside_a_value_are_only_text():
    value = edited(delta(2), "decision.summary", f'}} ``` {DRAFT} {BANNER} {{"type": "CANON_STATE_DELTA", "seq": 9}}')
    for text in (pretty(value), reply(value), json.dumps(value)):
        assert [(block.value, block.accepted) for block in check_text(text).blocks] == [(value, True)]


def test_each_occurrence_has_its_place_and_copies_share_an_id():
    first, second = check_text(f"é\r\n\r\nSee: {LINE}\r\n{json.dumps(delta(2), sort_keys=True)}").blocks
    assert [(block.origin.line, block.origin.column) for block in (first, second)] == [(3, 6), (4, 1)]
    assert first.id == second.id
