"""Each sign that the record moved on, with its near misses; and speaker lines in any language."""

import pytest
from conftest import rows
from made_up import BANNER, DO_NOT_SAVE, DRAFT, LABEL, RULE, SAFE, chat, delta, pretty, reply

from cbg_paste import check_text, preflight

DOSSIER = "Target: handbook/rota.md\nMode: C\nConflicts: none\n\n"
SPEAKERS = {
    "English": ("You said:\n", "ChatGPT said:\n"),
    "French, with no-break spaces": ("Vous avez dit\xa0:\n", "ChatGPT a dit\xa0:\n"),
    "Spanish, with the name last": ("Dijiste:\n", "Dijo ChatGPT:\n"),
    "Japanese": ("あなた:\n", "ChatGPT:\n"),
    "Chinese, with a wide colon": ("你说：\n", "ChatGPT 说：\n"),
    "headings": ("#### You:\n\n", "#### ChatGPT:\n\n"),
    "headings that name no model": ("## Prompt:\n", "## Response:\n"),
    "bold names with no colon": ("**User**\n\n", "**Assistant**\n\n"),
    "bold names that share a line with the turn": ("**Я:** ", "**ChatGPT:** "),
    "plain names that share a line with the turn": ("User: ", "Assistant: "),
    "roles in small letters": ("user:\n", "assistant:\n"),
    "Hindi": ("आपने कहा:\n", "ChatGPT ने कहा:\n"),
}


def holds(text):
    return {finding.code for finding in preflight(check_text(text)).findings if finding.severity == "error"}


def spoken(speakers, *replies):
    return "".join(f"{speakers[0]}ok then\n\n{speakers[1]}{text}\n\n" for text in replies)


@rows(
    "replies",
    {
        "state_seq with a number": ["The file is now at state_seq 4."],
        "a few words before the number": ["state_seq in SESSION_STATE.json is now 4."],
        "in German, with emphasis": ["`state_seq` wurde auf **4** erhöht."],
        "in Chinese, with an escape": ["state\\_seq已更新为4。"],
        "a step in words": ["I raised state_seq from 3 to 4 and saved it."],
        "a step with an arrow": ["state_seq: 3 → 4"],
        "a row of a table": ["| state_seq | 3 | 4 |"],
        "a column of a table": ["| When | state_seq |\n|---|---|\n| before | 3 |\n| now | 4 |"],
        "in a program": ["```python\ns['state_seq'] = 4\n```"],
        "in an object that is no state": ['Summary: {"state_seq": 4}'],
        "the higher of two": ["- new state_seq: 4\n- old state_seq: 3"],
        "a delta in bullets": ["- type: CANON_STATE_DELTA\n- seq: 4\n- decision: fees"],
        "the name as a heading, with a number": ["### CANON_STATE_DELTA #4\nA new rule."],
        "the name in a table": ["| CANON_STATE_DELTA | seq 4 |"],
        "the name of a file": ["Here it is: [CANON_STATE_DELTA_004.json](sandbox:/mnt/data/a.json)"],
        "a delta whose quotes are entities": [pretty(delta(4)).replace('"', "&quot;")],
        "the label with a seq": [f"{LABEL} seq 4: a new rule."],
        "the label heads words": [f"{LABEL} A new rule."],
        "a dossier that was passed": [f"{DOSSIER}{SAFE}"],
        "a dossier under its label": [f"{SAFE}\n{DOSSIER[:-1]}Evidence: state_seq 3"],
        "a dossier in Russian": [f"**Цель:** правила\n**Режим:** B\n\n{SAFE}"],
        "a draft that was passed later": [f"{DOSSIER}{DRAFT}", f"Done.\n\n{SAFE}"],
        "a dossier that has only its mode": [f"Mode: C\n\n{SAFE}"],
        "a lone A that is no mode": [f"{DOSSIER}{DRAFT}", f"Approved (L1A): we buy model A, as in annex A.\n\n{SAFE}"],
        "a dossier in Hindi": [f"लक्ष्य: नियम\nविधि: C\n\n{SAFE}"],
        "a dossier on one line": [f"Saved. Target: a.md · Mode: B · Conflicts: none\n\n{SAFE}"],
        "a draft hides nothing in a later reply": [f"An idea.\n\n{DRAFT}", "Saved.\n\nIt is at state_seq 4."],
    },
)
@pytest.mark.parametrize("speakers", [SPEAKERS["English"], ("", "")], ids=["speakers", "none"])
def test_a_sign_holds_until_a_fresh_delta(speakers, replies):
    assert holds(spoken(speakers, reply(delta(3)), *replies)) == {"moved-on"}
    assert holds(spoken(speakers, reply(delta(3)), *replies, reply(delta(4)))) == set()


@rows(
    "replies",
    {
        "a count after a comma": ["We are still at state_seq 3, with 4 approvals."],
        "a count after the seq": ["It has state_seq 3 and 4 approvals."],
        "a number in the next sentence": ["state_seq is unchanged. There are 12 pages."],
        "an id and a date": ["The state_seq of AD-7, dated 2026-10-08."],
        "other names, and no assignment": ["state_seq += 8\nmy_state_seq = 9\nstate_sequence = 9"],
        "a promise in mid-sentence": ["Once you approve I will print CANON_STATE_DELTA seq 4."],
        "the seq that was shown, and the schema's file": [
            "CANON_STATE_DELTA seq 3 is the one to keep.\nSee CANON_STATE_DELTA.schema.json."
        ],
        "the label as a subject": [f"{LABEL} goes on the block."],
        "SAFE TO SAVE with no dossier": [f"Here is the text.\n\n{SAFE}"],
        "a seq above a draft's label": [f"{DOSSIER}If you agree, state_seq becomes 4.\n\n{DRAFT}"],
        "a seq below a draft's label": [f"{DRAFT}\n\n{DOSSIER}If you agree, state_seq becomes 4."],
        "a seq under DO NOT SAVE": [f"It would be state_seq 4.\n\n{DO_NOT_SAVE}"],
        "the delta label on a draft": [f"{LABEL}\n{DRAFT}\nA new rule."],
        "mode A in German": [f"{DOSSIER}{DRAFT}", f"A plain copy (Modus A).\n\n{SAFE}"],
        "mode A in Russian": [f"Цель: правила\nРежим: C\n\n{DRAFT}", f"Это копия в режиме A.\n\n{SAFE}"],
        "mode A in Japanese": [f"対象：規則\nモード：C\n\n{DRAFT}", f"そのままの写し（モードA）です。\n\n{SAFE}"],
        "a dossier of mode A": [f"{DOSSIER}{DRAFT}", f"Target: a.md\nMode: A\n\n{SAFE}"],
        "SAFE TO SAVE in mid-sentence": [f"{DOSSIER}{DRAFT}", f"You see {SAFE} only on what passed."],
        "a list that explains the labels": [
            f"{DOSSIER}{DRAFT}",
            f"{SAFE}: It passed.\n{LABEL}: A backup.\n{DO_NOT_SAVE}: A guess.",
        ],
    },
)
@pytest.mark.parametrize("speakers", [SPEAKERS["English"], ("", "")], ids=["speakers", "none"])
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


@rows("speakers", SPEAKERS)
def test_speaker_lines_in_any_language_end_a_reply(speakers):
    text = spoken(speakers, f"An idea.\n{DRAFT}", f"{pretty(delta(1))}\n{LABEL}", f"{LABEL}\n{pretty(delta(2))[:83]}")
    good, cut = check_text(text).blocks
    assert (good.errors, good.origin.role, cut.text) == ((), "assistant", pretty(delta(2))[:83])
    for block in (good, cut):
        assert text.split("\n")[block.origin.line - 1][block.origin.column - 1 :] == "{"
