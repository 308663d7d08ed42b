"""What is asked on a real terminal, and what `--copy` does for the clipboard that it replaces."""

import json
import os

import pytest
from conftest import run_on_a_terminal
from made_up import chat, delta, differential, edited, reply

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
    [("n\n", 0, "Here is recovery"), ("\nwhat\nYes\n", 0, "Please print your current record"), ("", 130, TALK)],
)
def test_the_question(converse, display, typed, status, copied):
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
    ("typed", "status", "copied"),
    [("1\n", 0, "The last CANON"), ("9\n2\n", 0, "Here is recovery"), ("\n", 1, "You said")],
)
def test_the_numbered_choices(converse, display, typed, status, copied):
    display.copy(chat(delta(1), differential(2)))
    done, shown, clipboard = converse("preflight", "--copy", typed=typed)
    assert "2. To go on from seq 1 anyway, losing whatever is in seq 2" in shown
    assert (done, clipboard.startswith(copied)) == (status, True)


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
