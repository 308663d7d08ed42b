"""What is asked on a real terminal, and what `--copy` does for the clipboard that it replaces."""

import json
import os

import pytest
from conftest import run_on_a_terminal
from made_up import chat, delta, differential, edited, of_the_choir, reply, step, without

from cbg_paste import check, check_text

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX terminal and an X clipboard")

TALK = chat(delta(1)) + "You said:\nAnd drop the fee.\nChatGPT said:\nFine.\n"


@pytest.fixture
def converse(display, tmp_path):
    """Runs the command on a pseudo-terminal, with these lines typed."""

    def run(*words, typed=""):
        variables = {"NO_COLOR": "1", "DISPLAY": display.name, "XDG_DATA_HOME": str(tmp_path / "data")}
        return *run_on_a_terminal(words, f"{typed}\x04", tmp_path, **variables), display.paste().decode()

    return run


@pytest.mark.parametrize(
    ("typed", "status", "copied"),
    [
        ("n\n", 0, "Here is recovery"),
        ("\nwhat\nYes\n3\n", 0, "The record may have changed"),
        ("y\n1\nDrop the fee\n\n", 0, "I explicitly authorise"),
        ("y\n\n", 1, TALK),
        ("", 130, TALK),
    ],
    ids=["no", "ask the chat", "type it", "stop", "end of input"],
)
def test_the_question_about_talk(converse, display, typed, status, copied):
    display.copy(TALK)
    done, shown, clipboard = converse("preflight", "--copy", typed=typed)
    assert shown.index("And drop the fee.") < shown.index("approved, revoked or refused")
    assert (done, clipboard.startswith(copied)) == (status, True)


@pytest.mark.parametrize(("text", "words"), [(TALK, ["--copy", "--yes"]), (TALK, []), (chat(delta(1)), ["--copy"])])
def test_no_question_without_need(converse, display, text, words):
    display.copy(text)
    status, shown, _ = converse("preflight", *words)
    assert (status, "(y/n)" in shown) == (0, False)


@pytest.mark.parametrize(
    ("typed", "approvals"),
    [("1\n1\n", 5), ("9\n2\n2\n", 2), ("2\n3\n1\n2\n", 3)],
    ids=["keep all", "accept all", "one each"],
)
def test_the_questions_are_gone_through_step_by_step(converse, display, typed, approvals):
    two_lost = without(without(delta(4), 0), 0)
    display.copy(chat(delta(3), two_lost, edited(step(5, "Ban smoking", delta(5)), "current_state", ...)))
    status, shown, clipboard = converse("preflight", "--copy", typed=typed)
    assert shown.index("2 things to settle") < shown.index("One thing to settle") < shown.index("READY")
    assert (status, len(check_text(clipboard).blocks[0].state["authorized_deltas"])) == (0, approvals)
    assert ("What your answers change" in shown) == (approvals > 2)


def test_next_remembers_each_answer_even_if_the_person_stops(converse, display):
    display.copy(chat(delta(2), without(delta(3), 0), "It is at state_seq 4."))
    status, shown, _ = converse("next", typed="2\n\n")
    assert (status, "2 things to settle" in shown) == (1, True)
    status, shown, clipboard = converse("next", typed="1\nn\n")
    assert (status, "2 things to settle" in shown, clipboard.startswith("I explicitly")) == (0, False, True)


def test_next_with_no_chat_offers_a_records_message(converse, display):
    for value in (delta(2), of_the_choir(1)):
        display.copy(chat(value))
        assert converse("next")[0] == 0
    display.copy("a shopping list")
    status, shown, clipboard = converse("next", typed="1\n")
    assert (status, "NOTHING NEW" in shown, check_text(clipboard).blocks[0].seq) == (0, True, 2)


def test_several_records_are_chosen_by_number(converse, write):
    sources = write("a.txt", chat(delta(2))), write("b.txt", chat(of_the_choir(1)))
    status, _, clipboard = converse("preflight", *sources, "--copy", typed="2\n")
    assert (status, "Sing piece 1" in clipboard) == (0, True)


def test_forget_asks_first(converse, display):
    display.copy(chat(delta(1)))
    converse("next")
    assert [converse("forget", "lend", typed=typed)[0] for typed in ("\n", "y\n")] == [1, 0]
    assert "NO RECORDS" in converse("records")[1]


@pytest.mark.parametrize(("text", "status"), [(TALK, 0), (chat(delta(1), differential(2)), 1)])
def test_nothing_is_asked_in_a_pipe(cli, display, text, status):
    done = cli("preflight", "--copy", stdin=text, DISPLAY=display.name)
    assert (done.returncode, "(y/n)" in done.stdout, "Type a number" in done.stdout) == (status, False, False)


@pytest.fixture
def copying(cli, display, tmp_path):
    def run(there, *words):
        display.copy(there)
        done = cli("preflight", *words, "--copy", "--json", DISPLAY=display.name, XDG_DATA_HOME=str(tmp_path / "data"))
        rescued = json.loads(done.stdout).get("rescued")
        kept = (
            [block.seq for block in check(tmp_path / rescued["folder"]).blocks]
            if rescued and not rescued["error"]
            else []
        )
        return done.returncode, kept, display.paste().decode() == there

    return run


def test_copying_keeps_what_only_the_clipboard_has(copying, write, tmp_path):
    write("chat.txt", chat(delta(2)))
    other = edited(delta(1), "current_state.authorized_deltas.0.scope", "Sing on Fridays")
    other = edited(other, "current_state.authorized_deltas.0.delta_id", "S-1")
    assert copying(chat(delta(1), delta(2))) == copying(reply(delta(1)), "chat.txt") == (0, [], False)
    assert copying(reply(delta(3)), "chat.txt") == (0, [3], False)
    assert copying(reply(other), "chat.txt") == (0, [1], False)
    assert copying(chat(delta(1), differential(2)), "--ask-again") == (0, [1, 2], False)
    assert copying(reply(delta(3)), "chat.txt", "--save", "kept") == (0, [2, 3], False)
    assert len(list((tmp_path / "data/cbg-paste").iterdir())) == 3


def test_the_clipboard_stays_if_its_blocks_cannot_be_kept(copying, write):
    write("data", "in the way")
    assert copying(chat(delta(1), differential(2)), "--ask-again") == (2, [], True)


def test_a_fresh_install_looks_at_the_clipboard(copying):
    assert copying(reply(delta(1)), "--fresh-install") == (1, [], True)
    assert copying("a shopping list", "--fresh-install") == (0, [], False)


def test_our_own_command_on_the_clipboard_is_named(cli, display):
    display.copy("cbg-paste preflight --ask-again --copy\n")
    assert "holds a cbg-paste command" in cli("preflight", DISPLAY=display.name).stdout


def test_a_long_message_comes_with_the_upload_route(cli):
    done = cli("preflight", "--message", "-", stdin=chat(delta(40)))
    assert check_text(done.stdout).blocks[0].accepted
    assert ("attachment" in done.stderr, "--state SESSION_STATE.json" in done.stderr) == (True, True)
