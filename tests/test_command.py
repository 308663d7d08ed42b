"""The installed command."""

import json
import os
import re
import subprocess
import sys

import pytest
from conftest import COMMAND, posix_only, rows, run_on_a_terminal
from made_up import chat, conversation, delta, differential, edited, guide_form, pretty, reply, state

from cbg_paste import __version__, check_text

COMMANDS = ["check", "preflight", "scan", "history"]


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        (chat(delta(1)), [0, 0, 0, 0]),
        (chat(delta(1), differential(2)), [1, 1, 0, 0]),
        (chat(differential(2)), [1, 1, 1, 1]),
        ("", [1, 1, 1, 1]),
    ],
    ids=["good", "hold", "rejected", "empty"],
)
def test_exit_statuses(cli, text, statuses):
    assert [cli(command, stdin=text).returncode for command in COMMANDS] == statuses


@pytest.mark.parametrize("command", COMMANDS)
def test_an_unread_source_is_named_first_and_the_rest_is_read(cli, write, command):
    done = cli(command, "gone.txt", write("chat.txt", chat(delta(1))).name)
    assert (done.returncode, done.stdout.split()[0]) == (2, "HOLD" if command == "preflight" else "INCOMPLETE")
    assert re.search(r"Could not read gone.txt: .*file.*\.\n", done.stdout)  # in the words of the system
    assert "chat.txt" in done.stdout


@rows(
    "call",
    {
        "an unknown encoding": "--encoding klingon",
        "a codec that is not for text": "--encoding hex",
        "a date that reads two ways": "scan --since 01/02/2026",
        "watch with no clipboard": "watch",
        "an option of another command": "--copy",
        "a misspelt command": "prefligth",
        "a pick that names no block": "preflight --pick 0",
    },
)
def test_wrong_calls(cli, call):
    done = cli(*call.split(), stdin="")
    assert (done.returncode, done.stdout, "cbg-paste" in done.stderr) == (2, "", True)


def test_help_version_and_module(cli, tmp_path):
    assert all(name in cli("--help").stdout for name in [*COMMANDS, "watch"])
    done = subprocess.run([sys.executable, "-m", "cbg_paste", "--version"], capture_output=True, cwd=tmp_path)
    assert done.stdout.decode().strip() == f"cbg-paste {__version__}"


def test_the_json_shape(cli, write):
    write("a.txt", reply(differential(3)))
    report = json.loads(cli("preflight", "a.txt", "--json", write("b.txt", "").name).stdout)
    (block,) = report["blocks"]
    assert (block["kind"], block["status"], block["seq"]) == ("differential-only", "L1 recovery text", 3)
    assert (block["text"], block["value"]) == (pretty(differential(3)), differential(3))
    assert block["framing"] == {"label": True, "banner": False, "fence": True}
    assert block["origin"].items() >= {"path": "a.txt", "line": 4, "column": 1, "role": None, "live": True}.items()
    assert block["findings"][0].items() >= {"code": "no-current-state", "path": "current_state", "line": 4}.items()
    assert report["sources"][0].items() >= {"path": "a.txt", "format": "text", "error": None}.items()
    assert report["preflight"].items() >= {"verdict": "recovery-mode", "route": None, "block": None}.items()


def test_the_caret_points_at_the_fault_and_the_sources_are_listed_once(cli):
    text = json.dumps(edited(delta(1), "decision", {"summary": "図書館", "mode": "A"}), ensure_ascii=False)
    lines = cli(stdin=f"See {text}\n{text}").stdout.splitlines()
    caret = next(n for n, line in enumerate(lines) if "(bad-value):" in line) + 2
    assert lines[caret - 1][lines[caret].index("^") - 3 :].startswith('"mode"')  # three characters are double width
    assert sum("only three sources" in line for line in lines) == 1


def test_hand_over_to_files_and_standard_output(cli, write, tmp_path):
    write("chat.txt", chat(delta(2)))
    done = cli("preflight", "chat.txt", "--message", "-", "--state", "state.json")
    assert (done.returncode, done.stderr.split()[0]) == (0, "READY")
    assert check_text(done.stdout).blocks[0].value == delta(2)
    assert json.loads((tmp_path / "state.json").read_text()) == state(2)
    assert sorted(os.listdir(tmp_path)) == ["chat.txt", "state.json"]


def test_no_file_is_lost(cli, write):
    source, other = write("chats/chat.txt", chat(delta(2))), write("other.json", "mine")
    assert cli("preflight", "chats", "--message", "new.txt", "--state", other).returncode == 2
    assert (other.read_text(), other.with_name("new.txt").exists()) == ("mine", False)
    assert cli("preflight", "chats", "--state", other, "--force").returncode == 0
    assert cli("preflight", "chats", "--state", other).returncode == 0
    done = cli("preflight", "chats", "--state", source, "--force")
    assert (done.returncode, source.read_text()) == (2, chat(delta(2)))
    assert "never replaced" in done.stdout
    assert cli("preflight", "chats", "--state", "x", "--message", "./x").returncode == 2


@pytest.mark.parametrize("text", [chat(delta(1), differential(2)), chat(guide_form(1))], ids=["hold", "upload"])
def test_no_message_unless_ready_to_paste(cli, text):
    done = cli("preflight", "--message", "-", stdin=text)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Nothing was handed over" in done.stderr.splitlines()[0]


@rows(
    ("option", "text", "status", "words"),
    {
        "ask to mend a hold": (["--ask-again"], chat(differential(2)), 0, "send it again"),
        "ask for a new backup": (["--ask-again"], chat(delta(2)), 0, "CANON_STATE_DELTA"),
        "authorise a rebuild": (["--authorize-l1a", "the fees"], chat(differential(2)), 0, "the fees"),
        "a fresh install needs no source": (["--fresh-install"], None, 0, "SKILL.md"),
        "no fresh install where a backup is usable": (["--fresh-install"], chat(delta(2)), 1, ""),
    },
)
def test_the_other_messages(cli, option, text, status, words):
    done = cli("preflight", *option, stdin=text)
    assert (done.returncode, words in done.stdout, bool(done.stdout)) == (status, True, not status)


@posix_only
def test_a_suggested_command_finds_a_name_that_cannot_be_shown(cli, write, tmp_path):
    write(name := "a\nb\x1b[2J\udcff", json.dumps(state(1)))
    last = cli("preflight", "--", name).stdout.splitlines()[-1]
    command = last[last.index("cbg-paste") :].replace("cbg-paste", COMMAND, 1)
    assert subprocess.run(["bash", "-c", command], cwd=tmp_path, capture_output=True).returncode == 0
    assert sorted(os.listdir(tmp_path)) == sorted([name, "SESSION_STATE.json"])


NASTY = "\x1b]0;x\x07\x9b2J\r[bold red]é[/nope]\u202e\ud83d\nREADY"


@pytest.fixture
def nasty(write):
    values = [
        edited(delta(1), "decision.summary", NASTY),
        edited(delta(2), "current_state.authorized_deltas.0.scope", NASTY),
    ]
    texts = [
        *map(json.dumps, values),
        json.dumps({**delta(3), NASTY: 1}),
        '{"type": "CANON_STATE_DELTA", "x": "\x1b[2J',
    ]
    record = conversation(NASTY, *map(reply, texts), project=f"g-p-{NASTY}")
    return write("\x1b[2J[red]\udcff.json", json.dumps([record, conversation("Other", delta(1))]))


def on_a_terminal(*words, **extra):
    return run_on_a_terminal(words, **extra)[1].replace("\r\n", "\n")


@posix_only
@pytest.mark.parametrize("call", [*COMMANDS, "check --json", "preflight --authorize-l1a x", "preflight --ask-again"])
def test_chat_text_never_acts_on_a_terminal(nasty, call):
    shown = on_a_terminal(*call.split(), nasty, NO_COLOR="1")
    assert shown.replace("\n", "").isprintable()
    assert "\nREADY" not in shown
    assert "Traceback" not in shown
    assert "[bold red]" in shown


@posix_only
@pytest.mark.parametrize("command", ["check", "scan"])
def test_colour_is_for_terminals(cli, nasty, command):
    shown = on_a_terminal(command, nasty)
    assert "\x1b[1;3" in shown
    assert "\x1b" not in re.sub(r"\x1b\[[\d;]*m", "", shown) + cli(command, nasty).stdout


@posix_only
@pytest.mark.parametrize("command", COMMANDS)
def test_an_ascii_locale_and_a_closed_pipe(cli, nasty, command):
    done = cli(command, nasty, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.stdout.isascii()
    assert "\\xe9" in done.stdout
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([COMMAND, command, nasty], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_ctrl_c_ends_cleanly(tmp_path):
    os.mkfifo(tmp_path / "slow")
    with subprocess.Popen([COMMAND, "scan", tmp_path / "slow"], stderr=subprocess.PIPE) as process:
        with open(tmp_path / "slow", "w"):
            process.send_signal(2)
            assert process.stderr.read() == b"cbg-paste: stopped before the end, so there is no verdict\n"
    assert process.returncode == 130


def test_narrowing_says_what_it_left_out(cli):
    export = json.dumps([conversation("A", delta(1)), conversation("B", delta(4), delta(5))])
    shown = cli("preflight", "--conversation", "a", stdin=export).stdout
    assert shown.startswith("HOLD  You left out “B”, which has something newer.")
    assert "Narrowing left out 2 blocks; the highest seq among them is 5." in shown


def test_scan_says_plainly_that_it_found_nothing(cli):
    shown = cli("scan", stdin=json.dumps([conversation("A", "Hello")] * 3)).stdout
    assert shown.startswith("NO BLOCKS")
    assert "(3 conversations)" in shown


@posix_only
def test_a_link_and_a_date_stay_whole_on_a_narrow_terminal(write):
    record = conversation("A title that is rather long, as some are", delta(1), differential(2))
    shown = on_a_terminal("scan", write("chat.json", json.dumps(record)), NO_COLOR="1", COLUMNS="80")
    assert f"https://chatgpt.com/c/{record['conversation_id']}" in shown
    assert re.search(r"A title.* 2026-10-03 +1 2!", shown)


def test_talk_that_is_too_long_to_show_has_its_place(cli, write):
    write("a.txt", chat(delta(1), *(f"Noted, {number}." for number in range(205))).replace("That is", "It is", 1))
    start = chat(delta(1)).count("\n") + 2
    assert f"5 earlier turns from a.txt:{start} on" in cli("preflight", "a.txt").stdout
