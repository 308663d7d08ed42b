"""From each kind of hold to the right message, by the page's buttons alone."""

import json

import pytest
from conftest import ROOT
from made_up import FOUR, add_node, chat, conversation, delta, message, paste, reply, scoped
from page_fixtures import browser as browser
from page_fixtures import command as command
from page_fixtures import open_page as open_page
from page_fixtures import own_visit as own_visit
from page_fixtures import visit as visit
from page_states import CUT_OFF, FORK, LOST, MOVED_ON, NO_BACKUP, REWRITTEN, TALKED, UNUSABLE

from cbg_paste import check_text, preflight

SAMPLE = ROOT / "samples/chat.txt"
NOT_RESTORED = f"You said:\n{paste(delta(2))}ChatGPT said:\nRestored state_seq 1.\n"


def approvals_in(copied):
    """Those that the next chat starts with. It must have no question left."""
    return [entry["scope"] for entry in preflight(check_text(copied)).block.state["authorized_deltas"]]


HOLDS = {
    "a rewording is put back": (REWRITTEN, ["Put it back"], "--restore"),
    "a rewording was asked for": (REWRITTEN, ["I asked for that"], "--accept"),
    "two lost approvals are put back one by one": (LOST, ["Put it back", "Put it back"], "--restore"),
    "a cut-off backup's decision is added": (CUT_OFF, ["Add it"], "--restore"),
    "a cut-off backup is given up": (CUT_OFF, ["Go on without it"], "--accept"),
    "a sign was about nothing": (MOVED_ON, ["Nothing is missing"], "--accept"),
    "a chat did not restore the paste": (NOT_RESTORED, ["Go on from what I pasted"], "--accept"),
}


@pytest.mark.parametrize(("text", "presses", "option"), HOLDS.values(), ids=HOLDS)
def test_answers_give_the_commands_message_and_can_be_undone(visit, command, text, presses, option):
    assert visit.paste(text).verdict == "hold"
    for label in presses:
        visit.press(label)
    assert visit.copied_by("opy the message") == command(text, option, "all", "--message", "-")
    visit.page.locator(".answers").get_by_role("button", name="Undo").first.click()
    assert visit.settle().verdict == "hold"


def test_a_card_shows_the_change_the_decision_and_what_was_said(visit):
    card = visit.paste(REWRITTEN).page.locator(".card")
    assert [card.locator(tag).all_inner_texts() for tag in ("del", "ins")] == [["three"], ["two", "only"]]
    assert "Open on Saturday mornings" in card.inner_text() and "That is approved." in card.inner_text()
    mending = visit.press("Put it back").page.locator(".headline")
    assert [mending.locator(tag).all_inner_texts() for tag in ("del", "ins")] == [["two", "only"], ["three"]]


def test_a_double_click_answers_one_question(visit):
    visit.paste(LOST).button("I asked for that").dblclick(delay=150)
    assert visit.settle().page.locator(".question").count() == 1


def test_one_steps_questions_take_one_answer_together(visit):
    visit.paste(LOST).page.locator(".for-all").get_by_role("button", name="Put it back").click()
    assert len(approvals_in(visit.settle().copied_by("Copy the message"))) == 4


@pytest.mark.parametrize("presses", [["Keep both", "Keep both"], ["Keep everything"]])
def test_a_fork_keeps_the_work_of_both_chats(visit, presses):
    visit.paste(FORK[0]).paste(FORK[1])
    for label in presses:
        visit.press(label)
    kept = approvals_in(visit.copied_by("Copy the message"))
    assert sorted(kept[2:]) == ["Buy a van", "Close on Mondays", "Lend tools too", "Open at nine", "Sell maps"]


def test_a_cut_off_backup_is_told_once_and_is_mended_by_the_chats_answer(visit, command):
    assert visit.paste(CUT_OFF).text.count("cut off") == 1
    request = visit.copied_by("Copy a request for the old chat")
    assert request == command(CUT_OFF, "--ask-again", "--message", "-")
    assert visit.paste(f"{CUT_OFF}You said:\n{request}\nChatGPT said:\n{reply(delta(2))}").verdict == "ready"
    assert len(approvals_in(visit.copied_by("opy the message"))) == 2


def test_an_answer_outlasts_a_new_source_but_does_not_answer_its_question(visit):
    visit.paste(REWRITTEN).press("Put it back").paste(chat(reply(delta(4))[:900]))
    assert "cut off" in visit.page.inner_text("[data-verdict=hold]")
    assert visit.page.locator(".said b").all_inner_texts() == ["Put it back"]


def test_what_a_sign_was_about_can_be_typed(visit):
    visit.paste(MOVED_ON)
    assert "Write what you approved first" in visit.press("Add to my record").text
    visit.page.get_by_label("What you approved").focus()
    assert visit.paste("Close on Mondays").sources == ["Paste 1"]  # a paste into a field is no source
    assert approvals_in(visit.press("Add to my record").copied_by("opy the message"))[-1] == "Close on Mondays"


def test_a_backup_in_doubt_can_be_left_for_the_one_before_it(visit):
    visit.paste(chat(delta(1), scoped(2, "Drop late fees for the cafÃ©", index=1)))
    assert len(approvals_in(visit.press("Go back to backup number 1").copied_by("opy the message"))) == 1
    assert visit.press("Undo").verdict == "hold"


def test_a_backup_in_a_replaced_reply_can_be_picked(visit, write):
    exported = conversation("Loans", message("Lend books", "user"), "Shall I record that?")
    add_node(exported["mapping"], "replaced", "n1", message(delta(1), create_time=1_791_000_100))
    assert visit.choose(write("conversations.json", json.dumps([exported]))).verdict == "recovery-mode"
    assert len(approvals_in(visit.press("I did approve it").copied_by("opy the message"))) == 1


# Talk


def test_all_that_was_said_is_in_view_above_the_question(visit):
    long_turn = f"You said:\n{'Let me think about it. ' * 1200}I approve a van.\nChatGPT said:\nNoted.\n"
    card = visit.paste(TALKED + long_turn).page.inner_text(".headline")
    assert card.index(FOUR) < card.index("I approve a van.") < card.index("Was anything approved")


def test_no_copies_the_message_and_is_only_about_the_talk_that_was_shown(visit, cli):
    visit.paste(text := SAMPLE.read_text(encoding="utf-8"))
    assert visit.copied_by("No: copy") == cli("preflight", SAMPLE, "--message", "-").stdout
    assert "Was anything approved" not in visit.text
    assert "Was anything approved" in visit.paste(f"{text}\nYou said:\nI approve a van.\nChatGPT said:\nNoted.\n").text


def test_yes_is_a_hold_that_ticking_ends(visit):
    assert visit.paste(TALKED).press("Yes").verdict == "hold"
    assert "approves nothing" in visit.copied_by("Copy a request")
    assert visit.page.get_by_role("checkbox", name="Thanks.").count() == 0  # it does not say what was approved
    for _ in range(3):
        visit.page.get_by_role("checkbox", name=FOUR).click()
    assert approvals_in(visit.press("Add to my record").copied_by("Copy the message"))[2:] == [FOUR]
    assert visit.press("Undo").verdict == "hold"
    assert "Was anything approved" in visit.press("Undo").text


def test_what_is_ticked_outlasts_a_look_at_the_record(visit):
    visit.paste(TALKED).press("Yes").page.get_by_role("checkbox", name=FOUR).check()
    page = visit.tab("Record").tab("Next step").page
    assert page.get_by_label("What you approved, one").input_value() == FOUR
    assert page.get_by_role("checkbox", name=FOUR).is_checked()


def test_going_on_after_a_yes_says_to_tell_the_next_chat(visit):
    assert "Tell the next chat" in visit.paste(TALKED).press("Yes").press("Go on without it").text


# No backup at all


def test_the_opening_screen_leads_to_the_rebuild_message(visit):
    visit.press("Rebuild my record").page.get_by_label("What you approved").fill("Close on Mondays\n\nSell maps")
    copied = visit.press("Write the message").copied_by("Copy the message")
    assert "mark it L1A" in copied and "\n- Close on Mondays\n- Sell maps\n" in copied
    assert "Sell maps" in visit.press("Change it").page.get_by_label("What you approved").input_value()


def test_a_chat_with_no_backup_can_be_asked_for_one_or_ticked(visit, command):
    assert visit.paste(NO_BACKUP).copied_by("Copy a request") == command(NO_BACKUP, "--ask-again", "--message", "-")
    visit.press("Rebuild my record").page.get_by_role("checkbox", name="I approve a fee").check()
    visit.unfold("Limit what may").page.get_by_label("What may be rebuilt").fill(" ")
    assert "needs a scope" in visit.press("Write the message").text
    visit.page.get_by_label("What may be rebuilt").fill("The fees")
    options = ("--authorize-l1a", "The fees", "--add", "I approve a fee of 10p a day.", "--message", "-")
    assert visit.press("Write the message").copied_by("Copy the message") == command(NO_BACKUP, *options)


def test_an_empty_record_is_offered_only_where_none_shows(visit, cli):
    expected = cli("preflight", "--fresh-install", "--message", "-").stdout
    assert visit.press("start an empty record").copied_by("Copy the message") == expected
    assert visit.paste(UNUSABLE).verdict == "recovery-mode"
    assert not visit.button("empty record").is_visible()
