"""What Windows and its shells do in their own way."""

import io
import json
import os
import subprocess

import pytest
from conftest import COMMAND, posix_only, windows_only
from made_up import chat, conversation, delta, edited, reply

from cbg_paste import check
from cbg_paste.app.piped import Pipe


def seqs(done):
    return [block["seq"] for block in json.loads(done.stdout)["blocks"]]


@windows_only
def test_wildcards(cli, write):
    for seq, name in enumerate(["[old]/a.txt", "[old]/b.TXT", "[old]/c.md", "o/d.txt"], 1):
        write(name, chat(delta(seq)))
    assert seqs(cli("--json", "[old]\\*.txt")) == [1, 2]
    assert seqs(cli("--json", "*\\?.md")) == [3]
    assert cli("o\\*").stdout.endswith('cbg-paste preflight "o\\*"\n')


def test_a_pattern_that_fits_nothing_is_not_passed_over(cli, write):
    done = cli(write("chat.txt", chat(delta(1))), "*.zip")
    assert (done.returncode, "Could not read *.zip" in done.stdout) == (2, True)


@posix_only
def test_elsewhere_a_star_is_part_of_a_name(cli, write):
    write("chat.txt", chat(delta(1)))
    assert cli("*.txt").returncode == 2


@windows_only
def test_a_folder_as_the_tab_key_completes_it(write, tmp_path):
    def run(words):
        return subprocess.run(f'"{COMMAND}" {words}', cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)

    write("my chats/chat.txt", chat(delta(1)))
    assert run('".\\my chats\\"').returncode == 0
    done = run('".\\my chats\\" --json')
    assert (done.returncode, b"leave out the \\" in done.stderr) == (2, True)


@pytest.mark.parametrize("call", ["check", "check --json", "preflight --message -", "--completion bash"])
def test_a_closed_pipe_ends_quietly(write, call):
    reading, writing = os.pipe()
    os.close(reading)
    command = [COMMAND, *call.split(), write("chat.txt", chat(delta(1)))]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("day", "kept"), [("0001-01-01", [1]), ("1970-01-01", [1]), ("2026-01-01T00:00+02:00", [1]), ("9999-12-31", [])]
)
def test_any_date_will_do(cli, day, kept):
    assert seqs(cli("--json", "--since", day, stdin=json.dumps(conversation("A", delta(1))))) == kept


def saying(summary):
    return reply(json.dumps(edited(delta(1), "decision.summary", summary), ensure_ascii=False))


def from_powershell(text):
    return text.encode("ascii", "replace").decode().replace("\n", "\r\n") + "\r\n"


def through_a_pipe(text):
    stream = io.BytesIO(text.encode())
    stream.name = "<stdin>"
    pipe = Pipe(stream)
    return pipe.checked(check(pipe))


@pytest.mark.parametrize("summary", ["A résumé", "図書館", "Open à la carte", "Émile decides"])
def test_a_block_that_a_pipe_changed_is_not_used(summary):
    report = through_a_pipe(from_powershell(saying(summary)))
    assert (report.blocks, "name the file" in report.unread[0].error) == ((), True)


@pytest.mark.parametrize("summary", ["A café", "Who staffs the desk? Nobody.", "See https://example.org/a?b"])
def test_a_question_mark_that_may_be_sound_is_a_note(summary):
    report = through_a_pipe(from_powershell(saying(summary)))
    assert (len(report.blocks), report.unread, "name the file" in report.sources[0].note) == (1, (), True)


@pytest.mark.parametrize(
    "text",
    [from_powershell("Café??\n" + saying("Plain")), saying("Why??"), saying("Café, why??") + "\r\n"],
    ids=["outside the block", "other line ends", "a letter came through"],
)
def test_a_sound_pipe_gets_no_remark(text):
    report = through_a_pipe(text)
    assert (len(report.blocks), report.unread, report.sources[0].note) == (1, (), None)


@windows_only
def test_a_changed_value_is_neither_handed_over_nor_kept(cli, write, tmp_path):
    text = from_powershell(saying("A résumé"))
    done = cli("preflight", "--message", "-", "--save", "kept", stdin=text)
    assert (done.returncode, done.stdout, "PowerShell" in done.stderr) == (2, "", True)
    assert list(tmp_path.glob("kept/seq-*")) == []
    assert "PowerShell" in cli("preflight", "--message", "-", stdin=from_powershell(saying("A café"))).stderr
    assert cli("check", write("chat.txt", text)).returncode == 0
