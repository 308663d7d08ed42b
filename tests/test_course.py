"""What the course of one chat decides: who said a thing, what answers a request, and what cancels a sign."""

import json

import pytest
from made_up import DRAFT, LABEL, SAFE, add_node, conversation, delta, guide_form, message, paste, pretty, reply, state

from cbg_paste import ask_again_message, check_text, preflight

DOSSIER = "Target: a.md\nMode: C\n\n"
AT_3, AT_2 = "It is at state_seq 3.", "It is at state_seq 2."
REQUEST = ask_again_message(preflight(check_text(reply(delta(1)))))
EXAMPLE = pretty(delta(3))  # with no label


def user(text):
    return message(text, "user")


def tool(text):
    return message(text, "tool")


def as_an_export(turns):
    return json.dumps([conversation("Chat", *turns)])


def as_a_transcript(turns):
    def spoken(turn):
        turn = turn if isinstance(turn, dict) and "author" in turn else message(turn)
        return f"{'You' if turn['author']['role'] == 'user' else 'ChatGPT'} said:\n{turn['content']['parts'][0]}\n"

    return "".join(map(spoken, [user("Start."), *turns]))


def verdict(text):
    """The holds, or else the seq that is ready."""
    answer = preflight(check_text(text))
    return " ".join(dict.fromkeys(hold.code for hold in answer.holds)) or answer.block.state["state_seq"]


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        # An answer to our request replaces an example, or an unapproved delta
        ([delta(2), EXAMPLE], "unsure-origin"),
        ([delta(2), EXAMPLE, delta(2)], "unsure-origin"),
        ([delta(2), EXAMPLE, user(REQUEST), delta(2)], 2),
        ([delta(2), EXAMPLE, user(REQUEST), "One moment.", delta(2)], 2),
        ([delta(2), guide_form(3, pending=True), user(REQUEST), delta(2)], 2),
        ([delta(2), EXAMPLE, user(REQUEST), user(paste(delta(2)))], "unsure-origin"),
        ([delta(2), EXAMPLE, user(REQUEST), pretty(delta(2))], "unsure-origin"),
        ([delta(2), user(REQUEST), delta(2), EXAMPLE, delta(2)], "unsure-origin"),
        ([delta(2), delta(3), user(REQUEST), delta(2)], 3),
        # Which blocks are doubtful
        ([delta(2), user(EXAMPLE)], 3),
        ([delta(2), paste(delta(3))], 3),
        ([delta(1), user(pretty(delta(2))), EXAMPLE], "unsure-origin"),
        # What ends a sign
        ([delta(2), AT_3, delta(2)], 2),
        ([delta(2), AT_3, pretty(delta(2))], "moved-on"),
        ([delta(1), delta(2), AT_3, delta(1)], "moved-on"),
        ([delta(2), AT_3, pretty(state(2))], 2),
        ([delta(2), AT_3, user(pretty(state(2)))], "moved-on"),
        ([delta(2), AT_3, reply(delta(2), DRAFT)], "moved-on"),
        ([delta(2), AT_3, "- CANON_STATE_DELTA seq 2"], "moved-on"),
        ([delta(2), f"{AT_3}\n\n{AT_2}"], 2),
        ([delta(2), f"{AT_3} {AT_2}"], "moved-on"),
        ([delta(2), f"{DOSSIER}{SAFE}\n\n{AT_2}"], "moved-on"),
        ([delta(2), f"{DOSSIER}{SAFE}", AT_2], 2),
        ([delta(2), LABEL, AT_2], 2),
        ([delta(2), AT_2, LABEL], "newer-rejected"),
        ([delta(2), f"{AT_2}\n\n{reply(pretty(delta(3))[:60])}"], "newer-rejected"),
        ([delta(2), reply(pretty(delta(3))[:40]), AT_2], "newer-rejected"),
        # Whose marks count
        ([delta(2), user(f"{DOSSIER}{SAFE}")], 2),
        ([delta(2), user(AT_3)], "moved-on"),
    ],
    ids=lambda value: None if isinstance(value, list) else str(value),
)
@pytest.mark.parametrize("written", [as_an_export, as_a_transcript])
def test_verdicts(written, turns, expected):
    assert verdict(written(turns)) == expected


def test_with_no_speakers_a_banner_shows_a_paste_and_a_request_is_still_answered():
    assert verdict(f"{reply(delta(2))}\n{AT_3}\n\n{paste(delta(2))}") == "moved-on"
    assert verdict(f"{reply(delta(2))}\nAn example:\n{EXAMPLE}\n\n{REQUEST}\n{reply(delta(2))}") == 2


def test_of_tool_text_only_a_number_counts_and_it_is_no_talk():
    assert verdict(as_an_export([delta(2), tool(AT_3)])) == "moved-on"
    answer = preflight(check_text(as_an_export([delta(2), tool(f"{DOSSIER}{SAFE}")])))
    assert (answer.verdict, answer.said_since) == ("ready", ())


@pytest.mark.parametrize("abandoned", [AT_3, delta(3), f"{DOSSIER}{SAFE}"], ids=["number", "delta", "dossier"])
def test_an_abandoned_reply_is_no_sign_and_no_talk(abandoned):
    chat = conversation("Chat", delta(2), "Noted.")
    add_node(chat["mapping"], "other", "n1", message(abandoned))
    answer = preflight(check_text(json.dumps([chat])))
    assert (answer.block.seq, [said.text for said in answer.said_since]) == (2, ["Noted."])


def test_only_a_transcripts_last_reply_has_the_pages_foot():
    foot = "Fine.\nChatGPT can make mistakes."
    for written, turns, last in [
        (as_a_transcript, [foot, user("Yes."), foot], "Fine."),
        (as_a_transcript, [foot, user(foot)], foot),
        (as_an_export, [foot, foot], foot),
    ]:
        said = preflight(check_text(written([delta(1), *turns]))).said_since
        assert (said[0].text, said[-1].text) == (foot, last)
