"""What may be newer than the head, and what ends such a doubt. Each row says why its answer is right."""

import json

import pytest
from conftest import holds, holds_of, rows
from made_up import (
    BANNER,
    CONFLICT,
    DRAFT,
    LABEL,
    RESTART,
    RULE,
    SAVED,
    UNDATED,
    add_node,
    approval,
    chat,
    conversation,
    delta,
    differential,
    edited,
    export,
    guide_form,
    message,
    mode_c,
    of_the_choir,
    paste,
    pretty,
    reply,
    resumed,
    scoped,
    state,
    step,
    without,
)

from cbg_paste import check_text, paste_message, preflight

AT_2, AT_3 = "It is at state_seq 2.", "It is at state_seq 3."
SATURDAY = approval(3)["scope"]
CUT_LATE = reply(pretty(delta(3))[:-150])
CUT_EARLY = reply(pretty(delta(3))[:60])
OTHER_3 = step(3, "Ban smoking", scoped(3, "Ban smoking", 2))


def test_a_decision_on_offer_is_told_from_an_entry_that_was_read():
    texts = (CUT_LATE, reply(pretty(delta(3)).partition('"current_state"')[0]))
    offers = [preflight(check_text(chat(delta(2), text))).questions[0] for text in texts]
    assert [(offer.was["scope"], offer.offers_a_decision) for offer in offers] == [(SATURDAY, False), (SATURDAY, True)]


def user(text):
    return f"You said:\n{text}\nChatGPT said:\nI see.\n"


@rows(
    "texts, expected",
    {
        "a cut-off backup": ([chat(delta(2), CUT_LATE)], "newer-rejected"),
        "its chat goes on to a new backup": ([chat(delta(2), CUT_EARLY, delta(3))], 3),
        "its chat goes on, but loses what can be read of it": (
            [chat(delta(2), CUT_LATE, without(delta(4), 2))],
            "entries-lost",
        ),
        "its chat goes on, and keeps that": ([chat(delta(2), CUT_LATE, delta(4))], 4),
        "its chat sends that number again, in other words": ([chat(delta(2), CUT_LATE, OTHER_3)], 3),
        "its chat takes that out by name": ([chat(delta(2), CUT_LATE, step(4, "Drop AD-3", delta(4, 2)))], 4),
        "a later copy of its chat does": ([chat(delta(2), CUT_EARLY), chat(delta(2), CUT_EARLY, delta(3))], 3),
        "another chat going on is not enough": ([chat(delta(2), LABEL), resumed(delta(2), delta(3))], "newer-rejected"),
        "a file that shows no chat is the next backup": ([chat(delta(2), CUT_EARLY), reply(delta(3))], 3),
        "but not if it lacks an approval that can be read": (
            [chat(delta(2), CUT_LATE), reply(OTHER_3)],
            "newer-rejected",
        ),
        "a backup has all that can be read of it": ([chat(delta(2), CUT_LATE), chat(delta(2), delta(3))], 3),
        "a reprint of the same state does not end it": ([chat(delta(2), CUT_LATE, delta(2))], "newer-rejected"),
        "nor does naming the old seq": ([chat(delta(2), LABEL, AT_2)], "newer-rejected"),
        "nor looking like program code": (
            [chat(delta(2), f"{LABEL}\nx = {pretty(delta(3))[:-150]}")],
            "newer-rejected",
        ),
        "a lower backup does not end a higher block": ([chat(differential(3), delta(2))], "newer-rejected"),
        "unless that was an example with no label": ([chat(pretty(differential(7)), delta(2))], 2),
        "a banner is a frame too": ([chat(f"{BANNER}\n{pretty(differential(7))}\n{RULE}", delta(2))], "newer-rejected"),
        "a model may forget to raise the seq": ([chat(delta(2), {**differential(3), "seq": 2})], "newer-rejected"),
        "a draft": ([chat(delta(2), reply(delta(3), DRAFT))], "newer-rejected"),
        "a draft that was then approved": ([chat(delta(2), reply(delta(3), DRAFT), delta(3))], 3),
        "a damaged copy of the head": ([chat(delta(2)), reply(pretty(delta(2))[:400])], 2),
        "a damaged paste of an older one": ([chat(delta(2)) + user(paste(pretty(delta(1))[:60]))], 2),
        "a blank form": ([chat(delta(2), paste("..."))], 2),
        "an older block in another chat": ([chat(delta(3)), chat(step(1, "Other", differential(1)))], 3),
        "unless it is dated later": (
            [chat(delta(3)), chat({**step(1, "Other", differential(1)), "timestamp": "2027-01-01"})],
            "newer-rejected",
        ),
        "a block with no seq in another chat": ([chat(delta(2)), chat(LABEL)], "newer-rejected"),
        "unless an export shows it to be earlier": ([export((1000, LABEL), (2000, delta(2)))], 2),
        "a newer state that was only shown": ([chat(delta(2), pretty(state(3)))], "newer-rejected"),
        "or one that differs": ([chat(delta(2), pretty(state(2, open_conflicts=[CONFLICT])))], "newer-rejected"),
        "the same state, shown": ([chat(delta(2), pretty(state(2)))], 2),
        "an empty state, shown later": ([chat(delta(2), pretty(state(0)))], "newer-rejected"),
        "or only shown again": ([chat(pretty(state(0)), delta(2), pretty(state(0)))], 2),
        "CBG's own template": ([chat(delta(2), pretty(state(0, active_l0_sources=[])))], 2),
        "a tool's scratch work": ([export((1000, delta(2), message(CUT_EARLY.replace("3", "2"), "tool")))], 2),
        "after a restart, an old backup does not cover a new block": (
            [chat(delta(3), RESTART, reply(pretty(state(2, 3))[:-60]))],
            "newer-rejected",
        ),
        "a higher number": ([chat(delta(2), AT_3)], "moved-on"),
        "in the operator's own words too": ([chat(delta(2)) + user(AT_3)], "moved-on"),
        "the same number": ([chat(delta(2), AT_2)], 2),
        "a dossier that was passed": ([chat(delta(2), SAVED)], "moved-on"),
        "a dossier in the operator's turn": ([chat(delta(2)) + user(SAVED)], 2),
        "naming the old seq cancels no sign": ([chat(delta(2), AT_3, AT_2)], "moved-on"),
        "nor does printing the same state": ([chat(delta(2), AT_3, delta(2))], "moved-on"),
        "nor pasting it": ([chat(delta(2), AT_3) + resumed(delta(2))], "moved-on"),
        "a new backup does": ([chat(delta(2), "It is at state_seq 9.", delta(3))], 3),
        "so does the state file that was downloaded": ([chat(delta(2), AT_3), pretty(state(3))], 3),
        "a sign that the next chat left behind": ([chat(delta(1), SAVED), resumed(delta(1), delta(2))], "moved-on"),
        "the same words under a later backup are another sign": ([chat(delta(1), SAVED, delta(2), SAVED)], "moved-on"),
        "a chat that was opened by upload": ([chat(delta(2)), chat("Restored at state_seq 2.", SAVED)], "moved-on"),
        "and one that only looks back": ([chat(delta(1), delta(2), delta(3)), chat("It was state_seq 1.", AT_2)], 3),
        "a chat from before the record": ([export((500, "state_seq 9", SAVED), (1000, delta(2)))], 2),
        "a number from before a restart": ([chat(delta(3), RESTART, "It was at state_seq 3 before.")], 1),
        "the next number after a restart": ([export((1000, delta(2), delta(3)), (2000, UNDATED, AT_2))], "moved-on"),
        "the next number after a reprint under a lower one": ([chat(delta(3), delta(1, 3), AT_2)], "moved-on"),
        "a chat restores another number than was pasted": (
            [resumed(delta(2), "Restored state_seq 1.")],
            "not-restored",
        ),
        "only the first number counts for that": ([resumed(delta(2), AT_2, "It was state_seq 1 before.")], 2),
        "a decision that changed nothing": ([chat(delta(1), mode_c(delta(2, 1)))], "not-recorded"),
        "mode B need not": ([chat(delta(1), delta(2, 1))], 2),
        "it may only open a conflict": ([chat(delta(1), mode_c(delta(2, 1, open_conflicts=[CONFLICT])))], 2),
        "its chat may go on": ([chat(delta(1), mode_c(delta(2, 1)), delta(3))], 3),
        "another chat may not": (
            [chat(delta(1), mode_c(delta(2, 1))), resumed(mode_c(delta(2, 1)), scoped(3, "Sing", 1, 2))],
            "not-recorded",
        ),
        "an example with no label": ([chat(delta(2), pretty(delta(3)))], "unsure-origin"),
        "a labelled copy vouches for it": ([chat(delta(2), pretty(delta(3)), delta(3))], 3),
        "so does the operator's own paste": ([chat(delta(2)) + user(pretty(delta(3)))], 3),
        "an approval that is still pending": ([chat(guide_form(2, pending=True))], "approval-pending"),
        "no inspected source": ([chat(delta(1), delta(2, active_l0_sources=[]))], "not-bootstrapped"),
        "misread letters": ([chat(scoped(1, "cafÃ©"))], "garbled"),
        "misread Cyrillic": ([chat(scoped(1, "РџСЂРёРІРµС‚"))], "garbled"),
        "a lost letter": ([chat(scoped(1, "caf\ufffd"))], "garbled"),
        "question marks for letters": ([chat(scoped(1, "Sk?adka roczna"))], "garbled"),
        "but not real ones": ([chat(scoped(1, "Really??? See a.example/b?c=d or x?y=1, or log?.txt. Why?"))], 1),
        "entities": ([chat(scoped(1, "a &lt; b"))], "garbled"),
        "but not in a text that has a bare ampersand": ([chat(scoped(1, "a &lt; b")) + "Q & A"], 1),
        "no-break spaces for all spaces": ([chat(scoped(1, "Open\xa0on\xa0Sundays"))], "garbled"),
        "or for runs of them": ([chat(scoped(1, "Closed.  Ask us")).replace("  ", "\xa0 ")], "garbled"),
        "but not the author's own": ([chat(scoped(1, "«\xa0café\xa0» SÃO „groß“ Привет"))], 1),
        "a closing quote after a capital": ([chat(scoped(1, "Título: “IRMÃ”"))], 1),
        "a clean copy clears it": ([chat(scoped(1, "Sk?adka")), chat(scoped(1, "Składka"))], 1),
    },
)
def test_doubts(verdict, answer_on, texts, expected):
    assert verdict(*texts) == expected
    questions = answer_on(*texts).questions
    assert bool(questions) == isinstance(expected, str)

    answered = answer_on(*texts, restore="all", accept="all")
    assert answered.verdict == "ready"
    if answered.mended:
        read_back = answer_on(*texts, f"You said:\n{paste_message(answered)}ChatGPT said:\nRestored.\n")
        assert [question.message for question in read_back.questions] == []
        assert read_back.block.state == answered.block.state


@rows(
    "unusable, offered",
    {
        "a whole entry, as it stands": (CUT_LATE, approval(3)),
        "an entry in a list of changes": (differential(3), approval(3)),
        "an entry with a status that CBG lacks": (
            edited(delta(3), "current_state.authorized_deltas.2.status", "approved"),
            {**approval(3), "status": "pending_persistence"},
        ),
        "else the decision's own words": (
            reply(pretty(delta(3))[:600]),
            {
                "delta_id": "AD-3",
                "authorized_at": approval(2)["authorized_at"],
                "scope": SATURDAY,
                "status": "pending_persistence",
            },
        ),
        "or nothing": (CUT_EARLY, None),
    },
)
def test_what_an_unusable_block_offers(unusable, offered):
    report = check_text(chat(delta(2), unusable))
    (question,) = preflight(report).questions
    assert (question.was, question.now, question.step) == (offered, None, report.blocks[1].id)


def test_one_change_is_one_question():
    signs = chat(delta(2), f"{AT_3}\n\n{SAVED}", AT_3)
    assert len(preflight(check_text(signs)).questions) == 1
    assert [one.kind for one in preflight(check_text(signs + chat(CUT_LATE, AT_3, CUT_LATE))).questions] == ["unusable"]


def test_a_later_message_in_an_old_chat_is_a_doubt():
    old = conversation("Old", delta(1), start=1000)
    add_node(old["mapping"], "late", "n1", message(SAVED, create_time=9000))
    chats = [{**old, "current_node": "late"}, conversation("New", delta(2), start=2000)]
    assert holds(check_text(json.dumps(chats))) == ["moved-on"]


@pytest.mark.parametrize(("time", "expected"), [(1001, []), (9000, ["newer-abandoned"])])
def test_a_branch_that_is_not_live_counts_only_if_it_is_later(time, expected):
    work = conversation("Chat", delta(2), "Noted.", start=1000)
    add_node(work["mapping"], "other", "n1", message(delta(3), create_time=time))
    answer = preflight(check_text(json.dumps([work])))
    assert (holds_of(answer), [question.was for question in answer.questions]) == (
        expected,
        [approval(3)] * len(expected),
    )


@pytest.mark.parametrize("abandoned", [AT_3, delta(3), SAVED], ids=["number", "delta", "dossier"])
def test_a_reply_that_was_replaced_is_no_sign_and_no_talk(abandoned):
    work = conversation("Chat", delta(2), "Noted.")
    add_node(work["mapping"], "other", "n1", message(abandoned))
    answer = preflight(check_text(json.dumps([work])))
    assert (answer.block.seq, [said.text for said in answer.said_since]) == (2, ["Noted."])


@pytest.mark.parametrize(("project", "expected"), [("g-p-b", []), ("g-p-a", ["moved-on"]), (None, ["moved-on"])])
def test_another_projects_sign_is_not_of_this_record(project, expected):
    chats = [
        conversation("Work", delta(2), project="g-p-a"),
        conversation("Next", AT_3, project=project, start=2 * 10**9),
    ]
    assert holds(check_text(json.dumps(chats))) == expected


@pytest.mark.parametrize(("project", "expected"), [("g-p-a", ["unread-source"]), ("g-p-b", []), (None, [])])
def test_an_absent_paste_counts_only_in_the_records_own_project(project, expected):
    paste_as_a_file = {"attachments": [{"id": "file-1", "name": "Pasted text.txt", "is_big_paste": True}]}
    later = conversation(
        "Next", message("See this.", "user", metadata=paste_as_a_file), project=project, start=2 * 10**9
    )
    assert holds(check_text(json.dumps([conversation("Work", delta(2), project="g-p-a"), later]))) == expected


def test_an_unread_source_can_be_gone_on_without(cli, write):
    sources = write("a.txt", chat(delta(2))), write("b.zip", "PK\x03\x04")
    assert [cli("preflight", *sources, *more).returncode for more in ([], ["--accept", "all"])] == [2, 0]


# Talk


def test_what_was_said_since():
    foot = "\n\nAsk anything\n\nChatGPT can make mistakes. Check important info.\n"
    text = chat(delta(1), delta(2)) + f"More?\nYou said:\nDrop the fee.\nChatGPT said:\nDone.{foot}"
    said = preflight(check_text(text)).said_since
    assert [(turn.role, turn.text) for turn in said] == [("user", "Drop the fee."), ("assistant", "Done.")]
    assert text.split("\n")[said[0].origin.line - 1] == "Drop the fee."
    for quiet in (reply(delta(1)), paste(delta(1)), f"{pretty(delta(1))}\n{LABEL}\n", chat(delta(1)) + foot):
        assert preflight(check_text(quiet)).said_since == ()
    assert [turn.text for turn in preflight(check_text(f"{reply(delta(1))}\nAgreed.")).said_since] == ["Agreed."]
    turns = [message("Early.", "user"), delta(1), message("Late.", "user"), message("Scratch", "tool")]
    assert [turn.text for turn in preflight(check_text(export((1000, *turns)))).said_since] == ["Late."]


def test_a_reprint_does_not_hide_the_talk_before_it():
    said = preflight(check_text(chat(delta(1)) + user("Drop the fee.") + chat(delta(1)))).said_since
    assert "Drop the fee." in [turn.text for turn in said]


def test_a_text_with_no_backup_is_talk(answer_on):
    answer = answer_on(chat(delta(2)), "Close on Mondays. Approved.")
    assert (answer.verdict, [turn.text for turn in answer.said_since]) == ("ready", ["Close on Mondays. Approved."])


def test_a_chat_that_only_restored_the_backup_has_nothing_to_ask_about():
    assert preflight(check_text(resumed(delta(2)))).unanswered_talk == ()


@pytest.mark.parametrize(("start", "seq", "is_shown"), [(2000, 2, True), (2000, 1, False), (500, 2, False)])
def test_another_chats_talk_is_shown_if_it_is_later_and_stood_at_the_head(start, seq, is_shown):
    chats = export(
        (900, delta(1), delta(2)), (start, f"Restored at state_seq {seq}.", message("Drop the fee.", "user"))
    )
    assert ("Drop the fee." in [said.text for said in preflight(check_text(chats)).said_since]) == is_shown


def test_yes_i_decided_something_is_a_doubt_that_typing_it_ends():
    report = check_text(chat(delta(1)) + user("Close on Mondays."))
    assert holds_of(preflight(report, decided=True)) == ["moved-on"]
    typed = preflight(report, decided=True, accept="all", add="Close on Mondays")
    assert typed.block.state["authorized_deltas"][-1]["scope"] == "Close on Mondays"


def test_every_turn_of_the_operator_is_shown_whole(cli):
    turns = ["Close on Mondays.", *(f"Question {number}?" for number in range(9)), "Well. " * 99 + "Approved."]
    shown = cli("preflight", stdin=chat(of_the_choir(1)) + "".join(map(user, turns))).stdout
    assert [turn for turn in turns if turn not in shown] == []
