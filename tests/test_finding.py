"""What is a block, where it ends, and which label is its own."""

import json

import pytest
from conftest import ROOT, rows
from made_up import BANNER, DO_NOT_SAVE, DRAFT, LABEL, RULE, SAFE, chat, delta, edited, paste, pretty, reply, state

from cbg_paste import check_text, preflight

GOOD = pretty(delta(2))
LINE = json.dumps(delta(2))
CUT = GOOD[: GOOD.index("Drop late fees for children", 600) + 9]
UNTYPED = '{"seq": 3, "changes": []}'
ALL_LABELS = [SAFE, DO_NOT_SAVE, LABEL, DRAFT]
SCHEMAS = sorted((ROOT / "schemas").glob("*.json"))


def verdicts(text):
    return [(block.seq, *block.errors) for block in check_text(text).blocks]


@rows(
    ("text", "framing"),
    {
        "a bare object needs no frame": (GOOD, ""),
        "a reply as CBG prints it": (reply(GOOD), "label fence"),
        "a paste as CBG's guide has it": (paste(GOOD), "banner"),
        "every part of a frame at once": (f"{LABEL}\n{BANNER}\n```json\n{GOOD}\n```\n{RULE}", "label banner fence"),
        "a label in small letters, inside the banner": (
            f"```\n{BANNER}\n{LABEL.lower()}\n{GOOD}\n{RULE}\n```",
            "label banner fence",
        ),
        "a banner of equals signs, with an END line": (
            f"=== canon_state_delta ===\n{GOOD}\n=== END CANON_STATE_DELTA ===\nThanks\n\n---\n",
            "banner",
        ),
        "a banner that is closed by itself, above a later rule": (
            f"{BANNER}\n{GOOD}\n{BANNER}\nThanks\n{RULE}\n",
            "banner",
        ),
        "a banner that is closed by itself, at the end": (f"{BANNER}\n{GOOD}\n{BANNER}\n", "banner"),
        "a banner with Markdown's escapes": (f"\\--- CANON\\_STATE\\_DELTA \\---\n{GOOD}", "banner"),
        "a banner with dashes on one side only": (f"―― CANON_STATE_DELTA\n{GOOD}", "banner"),
        "brackets that only look like a draft's label": (
            f"{LABEL}\nIt covers [Draft: chapter 2], saved as [Draft-2.md].\n{GOOD}",
            "label",
        ),
        "a banner with emphasis": (f"— **CANON_STATE_DELTA** —\n{GOOD}", "banner"),
        "a label as a heading, with a long dash": (
            f"### **{LABEL.replace('-', '—')}**\n~~~ json\n{GOOD}\n~~~",
            "label fence",
        ),
        "a label in backticks, above a code box's header": (
            f"`{LABEL}`:\n\nJSON\nCopy code\n{GOOD}\nAnything else?",
            "label",
        ),
        "a label that lost its brackets": (f"{LABEL[1:-1]}\n{GOOD}", "label"),
        "a label that was wrapped": (f"{LABEL.replace('AS RECOVERY', 'AS' + chr(10) + 'RECOVERY')}\n{GOOD}", "label"),
        "a copy that lost its line breaks": (f"ChatGPT said: {LABEL} jsonCopyEdit{LINE}More?", "label"),
        "talk between the label and its delta": (f"{LABEL}\none\n\ntwo\nthree\n{GOOD}", "label"),
        "a label right under its block": (f"```json\n{GOOD}\n```\n\n{LABEL}\n", "label fence"),
        "the fences of other code are not its own": (f"```python\nx = 1\n```\n{GOOD}\n```python\ny = 2\n```", ""),
        "a stray brace and quote in the talk hide nothing": (f'Smile :-{{\n{GOOD}\nA 5" nail and }} too', ""),
        "a label ends an object that never closes": (f'{{"a": 1 as you like {LABEL} {LINE}', "label"),
        "a delta under its name as a key": (f'{LABEL}\n{{"CANON_STATE_DELTA": {GOOD}}}', "label"),
        "a delta inside another object": (f'Here:\n{{"backup": {GOOD}}}', ""),
        "a delta inside a list": (f"{LABEL}\n```json\n[{GOOD}]\n```", "label"),
        "the label reaches over any number of lines": (f"{LABEL}\none\ntwo\nthree\nfour\n{GOOD}", "label"),
        "a draft's label ends at the next label": (f"{DRAFT}\nApproved.\n{reply(GOOD)}", "label fence"),
        "SAFE TO SAVE may stand with the delta label": (f"{SAFE}\n{reply(GOOD)}", "label fence"),
        "a list of all labels governs nothing": (
            "```text\n" + "\n".join(ALL_LABELS) + f"\n```\n{reply(GOOD)}",
            "label fence",
        ),
        "a label in mid-sentence vouches for nothing": (f"Later I use {LABEL} for it, like so:\n{GOOD}", ""),
    },
)
def test_one_good_block_in_any_frame(text, framing):
    (block,) = check_text(text).blocks
    assert (block.value, block.findings) == (delta(2), ())
    assert [part for part in ("label", "banner", "fence") if getattr(block.framing, part)] == framing.split()


@rows(
    "text",
    {
        "an empty text": "",
        "the label as a part of sentences": f"{LABEL} is the label.\nThe label is {LABEL}",
        "a list of the fields": "The fields are:\ntype: CANON_STATE_DELTA\nseq: a number\ntimestamp: a time",
        "the name in a list": "CBG has two objects:\n- SESSION_STATE\n- CANON_STATE_DELTA\n",
        "the label named above a shell command": f"Label: {LABEL}\nLook for {LABEL}\n```sh\nls\n```",
        "brackets that say there is no delta": (
            "[State delta: none this turn]\n\n[STATE DELTA - not required for Mode A]"
        ),
        "a schema under the name": 'See {"$defs": {"CANON_STATE_DELTA": {"type": "object", "required": ["seq"]}}}',
        "a summary in bullets": "In short:\n- type: CANON_STATE_DELTA\n- seq: 2\n- decision: fees",
        "the first key, quoted in a sentence": 'It begins with `{"type": "CANON_STATE_DELTA"` and goes on.',
        "keys quoted across two lines": (
            'It needs "current_state": {...} in full, as in\n"operator_action_required": "Save this."'
        ),
        "the name in a drawn tree": "├── CANON_STATE_DELTA\n└── L1A",
        "the name and the label in one sentence": f"I print a CANON_STATE_DELTA under {LABEL} each time.",
        "a delta in short, in a sentence": (
            'It starts with {"type": "CANON_STATE_DELTA"}, or {"type": "CANON_STATE_DELTA", ...} in short.'
        ),
        "keys that a sentence joins": (
            'It needs "type": "CANON_STATE_DELTA" and "seq": 3, and "current_state": the record.'
        ),
        "keys that are explained line by line": (
            '"current_state": must be complete.\n"operator_action_required": says what to do.'
        ),
        "another type, and another current_state": (
            'See {"type": "CANON_STATE_DELTA_LOG", "seq": 4} and {"current_state": "idle", "seq": 1}.'
        ),
        "another program's state, cut off": 'A machine: {"current_state": "idle", "next": [',
        "the protocol with nothing else": 'Set {"protocol": "canon-boundary-guard:gpt-project-adapter"} first.',
        "all labels in a row": "\n".join(ALL_LABELS),
        "all labels in bullets": "\n".join(f"- `{label}`" for label in ALL_LABELS),
        "all labels, each with its explanation": "\n".join(f"{label}\nThis has its use.\n" for label in ALL_LABELS),
        "the banner lines quoted in a sentence": f"It starts with `{BANNER}` and some text\nand ends with\n{RULE}\n",
        "a banner above talk and a far Markdown rule": (
            f"{BANNER}\nis the line that you type first.\n\nNext topic\n\n---\n\nMore."
        ),
        "the name as a heading": "## CANON_STATE_DELTA\n\nIt is the backup.\n\n---\n",
        **{f"a schema: {path.name}": path.read_text() for path in SCHEMAS},
        **{f"the start of a schema: {path.name}": "Here:\n" + path.read_text()[:900] for path in SCHEMAS},
        **{f"the end of a schema: {path.name}": "Here:\n" + path.read_text()[300:] for path in SCHEMAS},
    },
)
def test_near_misses_are_not_blocks(text):
    assert verdicts(text) == []


@rows(
    "text",
    {
        "DRAFT": reply(GOOD, DRAFT),
        "DRAFT in short": reply(GOOD, "[DRAFT]"),
        "DO NOT SAVE in small letters": reply(GOOD, DO_NOT_SAVE.lower()),
        "above the delta label": reply(GOOD, f"{DRAFT}\n{LABEL}"),
        "below the delta label": reply(GOOD, f"{LABEL}\n\n{DRAFT}"),
        "with words on its line and talk below": f"{DRAFT} It would be:\none\ntwo\nthree\nfour\n{GOOD}",
        "a mention of the delta label does not end it": f"{DRAFT}\nOnce approved, it gets {LABEL} as usual.\n{GOOD}",
        "above a banner": f"{DRAFT}\n{paste(GOOD)}",
        "right under the block": f"{GOOD}\n{DRAFT}",
        "above an object that wraps the delta": f'{DRAFT}\n{{\n"a": 1,\n"b": 2,\n"c": 3,\n"d": 4,\n"delta": {GOOD}}}',
    },
)
def test_a_rejecting_label_is_heeded(text):
    assert verdicts(text) == [(2, "wrong-label")]


def test_a_label_between_two_blocks_belongs_to_the_second():
    assert verdicts(f"{GOOD}\n{reply(delta(3), DRAFT)}") == [(2,), (3, "wrong-label")]


@rows(
    "after",
    {
        "only the label": LABEL,
        "the label and an open fence": f"**{LABEL}**\n```json\n",
        "under SAFE TO SAVE": f"{SAFE}\n\n{LABEL}",
        "half of the label": LABEL[:20],
        "only the banner": BANNER,
        "a label with no-break spaces": LABEL.replace(" ", "\xa0"),
        "a label after a speaker in mid-line": f"You said: go ChatGPT said: {LABEL}",
        "a label with words, and an open fence": f"{LABEL} Save this:\n```json",
        "cut off in the first key": f'{LABEL}\nSave this:\n```json\n{{\n  "ty',
    },
)
def test_a_frame_with_no_block_is_truncated(after):
    assert verdicts(chat(delta(1), after)) == [(1,), (None, "truncated")]


@rows(
    "between",
    {
        "a line break": "\n",
        "an apology": "\n\nSorry, again:\n",
        "a new code box": "\n```\n\n```json\n",
        "a rule": f"\n{RULE}\n",
        "a label": f"\n{LABEL}\n",
        "a label in mid-line": f" {LABEL} ",
        "speakers in mid-line": " You said: again ChatGPT said: ",
        "talk with quotes and brackets": '\n"Sure", he said\n1. First\n[user]\n',
        "talk with braces": "\n{name} is a blank\n",
        "talk that starts with dots": "\n... anyway\n",
    },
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


@rows(
    ("text", "seq"),
    {
        "a number at the very end may have lost digits": ('{"type": "CANON_STATE_DELTA", "seq": 12', None),
        "a comma shows that the number is whole": ('{"type": "CANON_STATE_DELTA", "seq": 12,', 12),
        "an inner seq is not its own": ('{"type": "CANON_STATE_DELTA", "basis": {"seq": 1},', None),
        "two seqs disagree": ('{"type": "CANON_STATE_DELTA", "seq": 1, "seq": 2,', None),
        "cut off in its type": ('Look:\n{"type": "CANON_STATE_D', None),
        "its first brace is lost": (GOOD[1:], 2),
        "its state shows the seq": (GOOD[GOOD.index('{\n    "protocol"') :], 2),
        "only its first lines, with no brace": (GOOD[4:45], 2),
        "one line, with both ends lost": (LINE[5:-50], 2),
        "only the start of its state": ('"current_state": {\n "proto', None),
        "only its last key": ('"operator_action_required": "Save th', None),
        "it starts inside a string": (GOOD[GOOD.index('"summary"') + 3 :], 2),
        "the end of one line has no seq": (LINE[-150:], None),
        "the start of a state": (pretty(state(2))[:400], 2),
        "the end of a state has no seq": (pretty(state(2))[400:], None),
    },
)
def test_what_is_left_of_a_block_has_a_seq_only_if_certain(text, seq):
    assert verdicts(text) == [(seq, "truncated")]


@rows(
    "text",
    {
        "under the label": reply(UNTYPED),
        "between banner lines": paste(UNTYPED),
        "under the name as a key": f'Here: {{"canon_state_delta": {UNTYPED}}}',
        "under the name as a heading": f"**CANON_STATE_DELTA**\n```json\n{UNTYPED}\n```",
        "with its state under another key": reply('{"seq": 3, "state": ' + pretty(state(3)) + "}"),
    },
)
def test_an_announced_object_is_a_block_whatever_it_holds(text):
    (block,) = check_text(text).blocks
    assert (block.kind, block.seq) == ("differential-only", 3)


@rows(
    ("text", "verdict"),
    {
        "YAML in a code box": ("```yaml\ntype: CANON_STATE_DELTA\nseq: 3\nbasis: {}\n```\nDone.", (3, "not-json")),
        "words in a code box under the label": (f"{LABEL}\n```\nWe added a rule.\n```\nDone.", (None, "not-json")),
        "YAML between banner lines": (paste("seq: 3\nchanges:\n  - a rule"), (3, "not-json")),
        "a placeholder in angle brackets": (paste("<the block>"), (None, "placeholder")),
        "dots in braces": (paste("{ ... }"), (None, "placeholder")),
        "a request to paste": (paste("[paste your delta here]"), (None, "placeholder")),
        "an empty frame": (paste(""), (None, "placeholder")),
    },
)
def test_other_content_in_a_frame(text, verdict):
    assert verdicts(text) == [verdict]
    assert "Done" not in check_text(text).blocks[0].text


@pytest.mark.parametrize("label", ["", f"{LABEL}\n"])
@rows(
    "text",
    {
        "YAML from a copied page": (
            "yaml\nCopy code\ntype: CANON_STATE_DELTA\nseq: 2\ndecision:\n  mode: B\nchanges: none"
        ),
        "YAML under the name": "```\nCANON_STATE_DELTA:\n  seq: 2\n  changes: none\n```",
        "quotes as HTML entities": GOOD.replace('"', "&quot;"),
        "quotes that were misread": GOOD.replace('"', "â€œ"),
        "quotes that were escaped": GOOD.replace('"', '\\"'),
        "quotes that a spreadsheet doubled": GOOD.replace('"', '""'),
        "lines of a diff": "+" + GOOD.replace("\n", "\n+"),
    },
)
def test_a_delta_that_is_no_longer_json_is_not_passed_over(text, label):
    report = check_text(chat(delta(1), label + text, "Anything else?"))
    assert preflight(report).verdict == "hold"
    assert not any(block.accepted or "said" in block.text for block in report.blocks[1:])
    assert len(report.blocks) > 1 or not label


@rows(
    ("text", "error"),
    {
        "one too few": (GOOD.replace("    ]\n  },", "    ],"), "truncated"),
        "one too many after the state": (GOOD.replace('  },\n  "operator', '  }},\n  "operator'), "not-json"),
        "one too many before the state": (GOOD.replace('  },\n  "current', '  }},\n  "current'), "not-json"),
    },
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
