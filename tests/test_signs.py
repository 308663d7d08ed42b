"""Each sign that the record moved on, with its near misses; and speaker lines in any language."""

import pytest
from made_up import BANNER, DO_NOT_SAVE, DRAFT, LABEL, RULE, SAFE, chat, delta, pretty, reply

from cbg_paste import check_text, preflight

DOSSIER = "Target: handbook/rota.md\nMode: C\nConflicts: none\n\n"
SPEAKERS = [
    ("You said:\n", "ChatGPT said:\n"),
    ("Vous avez dit\xa0:\n", "ChatGPT a dit\xa0:\n"),
    ("Dijiste:\n", "Dijo ChatGPT:\n"),
    ("あなた:\n", "ChatGPT:\n"),
    ("你说：\n", "ChatGPT 说：\n"),
    ("#### You:\n\n", "#### ChatGPT:\n\n"),
    ("## Prompt:\n", "## Response:\n"),
    ("**User**\n\n", "**Assistant**\n\n"),
    ("**Я:** ", "**ChatGPT:** "),
    ("User: ", "Assistant: "),
    ("user:\n", "assistant:\n"),
    ("आपने कहा:\n", "ChatGPT ने कहा:\n"),
]


def holds(text):
    return {finding.code for finding in preflight(check_text(text)).findings if finding.severity == "error"}


def spoken(speakers, *replies):
    return "".join(f"{speakers[0]}ok then\n\n{speakers[1]}{text}\n\n" for text in replies)


@pytest.mark.parametrize(
    "replies",
    [
        ["The file is now at state_seq 4."],
        ["state_seq in SESSION_STATE.json is now 4."],
        ["`state_seq` wurde auf **4** erhöht."],
        ["state\\_seq已更新为4。"],
        ["I raised state_seq from 3 to 4 and saved it."],
        ["state_seq: 3 → 4"],
        ["| state_seq | 3 | 4 |"],
        ["| When | state_seq |\n|---|---|\n| before | 3 |\n| now | 4 |"],
        ["```python\ns['state_seq'] = 4\n```"],
        ['Summary: {"state_seq": 4}'],
        ["- new state_seq: 4\n- old state_seq: 3"],
        ["- type: CANON_STATE_DELTA\n- seq: 4\n- decision: fees"],
        ["### CANON_STATE_DELTA #4\nA new rule."],
        ["| CANON_STATE_DELTA | seq 4 |"],
        ["Here it is: [CANON_STATE_DELTA_004.json](sandbox:/mnt/data/a.json)"],
        [pretty(delta(4)).replace('"', "&quot;")],
        [f"{LABEL} seq 4: a new rule."],
        [f"{LABEL} A new rule."],
        [f"{DOSSIER}{SAFE}"],
        [f"{SAFE}\n{DOSSIER[:-1]}Evidence: state_seq 3"],
        [f"**Цель:** правила\n**Режим:** B\n\n{SAFE}"],
        [f"{DOSSIER}{DRAFT}", f"Done.\n\n{SAFE}"],
        [f"Mode: C\n\n{SAFE}"],
        [f"{DOSSIER}{DRAFT}", f"Approved (L1A): we buy model A, as in annex A.\n\n{SAFE}"],
        [f"लक्ष्य: नियम\nविधि: C\n\n{SAFE}"],
        [f"Saved. Target: a.md · Mode: B · Conflicts: none\n\n{SAFE}"],
        [f"An idea.\n\n{DRAFT}", "Saved.\n\nIt is at state_seq 4."],
    ],
)
@pytest.mark.parametrize("speakers", [SPEAKERS[0], ("", "")], ids=["speakers", "none"])
def test_a_sign_holds_until_a_fresh_delta(speakers, replies):
    assert holds(spoken(speakers, reply(delta(3)), *replies)) == {"moved-on"}
    assert holds(spoken(speakers, reply(delta(3)), *replies, reply(delta(4)))) == set()


@pytest.mark.parametrize(
    "replies",
    [
        ["We are still at state_seq 3, with 4 approvals."],
        ["It has state_seq 3 and 4 approvals."],
        ["state_seq is unchanged. There are 12 pages."],
        ["The state_seq of AD-7, dated 2026-10-08."],
        ["state_seq += 8\nmy_state_seq = 9\nstate_sequence = 9"],
        ["Once you approve I will print CANON_STATE_DELTA seq 4."],
        ["CANON_STATE_DELTA seq 3 is the one to keep.\nSee CANON_STATE_DELTA.schema.json."],
        [f"{LABEL} goes on the block."],
        [f"Here is the text.\n\n{SAFE}"],
        [f"{DOSSIER}If you agree, state_seq becomes 4.\n\n{DRAFT}"],
        [f"{DRAFT}\n\n{DOSSIER}If you agree, state_seq becomes 4."],
        [f"It would be state_seq 4.\n\n{DO_NOT_SAVE}"],
        [f"{LABEL}\n{DRAFT}\nA new rule."],
        [f"{DOSSIER}{DRAFT}", f"A plain copy (Modus A).\n\n{SAFE}"],
        [f"Цель: правила\nРежим: C\n\n{DRAFT}", f"Это копия в режиме A.\n\n{SAFE}"],
        [f"対象：規則\nモード：C\n\n{DRAFT}", f"そのままの写し（モードA）です。\n\n{SAFE}"],
        [f"{DOSSIER}{DRAFT}", f"Target: a.md\nMode: A\n\n{SAFE}"],
        [f"{DOSSIER}{DRAFT}", f"You see {SAFE} only on what passed."],
        [f"{DOSSIER}{DRAFT}", f"{SAFE}: It passed.\n{LABEL}: A backup.\n{DO_NOT_SAVE}: A guess."],
    ],
)
@pytest.mark.parametrize("speakers", [SPEAKERS[0], ("", "")], ids=["speakers", "none"])
def test_near_misses_are_no_signs(speakers, replies):
    assert holds(spoken(speakers, reply(delta(3)), *replies)) == set()


def test_a_line_that_only_names_the_model_hides_no_sign():
    assert holds(f"ChatGPT Plus: 20 a month\n\n{reply(delta(3))}\nLater.\n\n{DOSSIER}{SAFE}") == {"moved-on"}


def test_a_draft_hides_no_later_label_in_a_copy_with_no_speakers_and_no_empty_lines():
    assert holds(f"{reply(delta(3))}Add a rota.\n{DRAFT}\n{DOSSIER[:-1]}Approved.\n{SAFE}\nDone.") == {"moved-on"}


def test_a_dossier_is_spent_by_its_delta():
    assert holds(chat(f"{DOSSIER}{DRAFT}", f"{reply(delta(3))}\n{DOSSIER}{SAFE}", f"The text.\n\n{SAFE}")) == set()


def test_talk_of_any_length_between_banner_lines_is_a_block():
    text = chat(delta(1), f"{BANNER}\n" + "One more paragraph.\n\n" * 500 + RULE)
    assert [block.errors for block in check_text(text).blocks] == [(), ("not-json",)]


@pytest.mark.parametrize("speakers", SPEAKERS)
def test_speaker_lines_in_any_language_end_a_reply(speakers):
    text = spoken(speakers, f"An idea.\n{DRAFT}", f"{pretty(delta(1))}\n{LABEL}", f"{LABEL}\n{pretty(delta(2))[:83]}")
    good, cut = check_text(text).blocks
    assert (good.errors, good.origin.role, cut.text) == ((), "assistant", pretty(delta(2))[:83])
    for block in (good, cut):
        assert text.split("\n")[block.origin.line - 1][block.origin.column - 1 :] == "{"
