"""What passes between a shell and the command: suggested commands, names, the usual folder, and completion."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import COMMAND, environment, posix_only
from made_up import chat, delta, differential, state

from cbg_paste import check
from cbg_paste.app.request import Request
from cbg_paste.cli.arguments import parse
from cbg_paste.cli.spelling import spell

NAMES = [
    *("my chat.txt", "a&b;c,d (1).txt", "it's ‘mine’!", "@home", "#1", "{a}", "a^b", "=a", "–x", "1e3", "0x10", "007"),
    *("100%PATH%.txt", "$HOME", "$(touch pwned)", "`n", "“a” „b“", "--%", "café", "図書館 📚", "a\xa0b", "$ {U+0041}"),
]
TITLES = ['say "no" & go', "ends in \\", "a\\ b\\\\", "-x.y", "--escaped", "a\nb\x1b[2J", "\ud83d", "*", "~"]
REQUESTS = [
    *(Request("preflight", (name,), save=name, state=name) for name in NAMES if not name.startswith("-")),
    *(Request("scan", conversation=title) for title in (*NAMES, *TITLES)),
]

POWERSHELL = ["pwsh", "-NoProfile", "-NonInteractive", "-Command"]
needs_powershell = pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell 7")


def output_of(command, cwd):
    done = subprocess.run(command, capture_output=True, cwd=cwd, env=environment(), timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().splitlines()


def assert_they_arrive(run, tmp_path, **how):
    """`run` gives some lines to a shell. In each, a program that prints its arguments stands for the command."""
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    printed = run([spell(request, **how).removeprefix("cbg-paste") for request in REQUESTS])
    assert [parse(json.loads(words))[0] for words in printed] == REQUESTS
    assert os.listdir(tmp_path) == ["echo.py"]


@posix_only
@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_posix_shell_changes_no_word(tmp_path, shell, encoding):
    def run(lines):
        return output_of([shell, "-c", "\n".join(f"'{sys.executable}' -S echo.py{line}" for line in lines)], tmp_path)

    assert_they_arrive(run, tmp_path, encoding=encoding)


@needs_powershell
@pytest.mark.parametrize("passing", ["Legacy", "Standard"], ids=["as in 5.1", "as in 7"])
def test_powershell_changes_no_word(tmp_path, passing):
    def run(lines):
        script = "\n".join(f"& '{sys.executable}' -S echo.py{line}" for line in lines)
        return output_of([*POWERSHELL, f"$PSNativeCommandArgumentPassing = '{passing}'\n{script}"], tmp_path)

    assert_they_arrive(run, tmp_path, for_windows=True)


@pytest.mark.skipif(os.name != "nt", reason="needs cmd")
def test_cmd_changes_no_word(tmp_path):
    def run(lines):
        return [output_of(f'cmd /d /s /c ""{sys.executable}" -S echo.py{line}"', tmp_path)[0] for line in lines]

    assert_they_arrive(run, tmp_path)


@pytest.mark.parametrize(
    ("name", "encoding", "spelled"),
    [
        ("chat.txt", "ascii", "chat.txt"),
        ("café.txt", "utf-8", "café.txt"),
        ("café.txt", "ascii", '--escaped "caf{U+00E9}.txt"'),
        ("@home.txt", "utf-8", '"@home.txt"'),
        ("50% of $2.txt", "utf-8", '--escaped "50{U+0025} of {U+0024}2.txt"'),
        (".\\my chats\\", "utf-8", '".\\my chats"'),
        ("C:\\", "utf-8", '--escaped "C:{U+005C}"'),
    ],
)
def test_the_spelling_for_windows(name, encoding, spelled):
    assert spell(Request("check", (name,)), encoding, for_windows=True) == f"cbg-paste check {spelled}"


@pytest.mark.parametrize("name", ["my chat.txt", "it's $(touch pwned) %PATH%", "-x", "@café 図"])
def test_a_suggested_command_runs_as_it_was_piped(cli, write, tmp_path, name):
    write(name, json.dumps(state(1)))
    last = cli("preflight", "--", name, PYTHONIOENCODING="ascii").stdout.splitlines()[-1]
    command = last[last.index("cbg-paste") :].replace("cbg-paste", f'"{COMMAND}"', 1)
    assert subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True).returncode == 0
    assert sorted(os.listdir(tmp_path)) == sorted([name, "SESSION_STATE.json"])


def test_a_code_is_read_only_when_asked_for(cli, write):
    write("{U+0041}", chat(delta(1)))
    assert cli("{U+0041}").returncode == 0
    assert "Could not read A" in cli("--escaped", "{U+0041}").stdout
    assert "no file can be named" in cli("--escaped", "{U+0000}").stderr


@pytest.fixture
def home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    return tmp_path / "home"


def test_a_tilde_is_the_home_folder(cli, write, home):
    write("home/chat.txt", chat(delta(1)))
    done = cli("preflight", "~/chat.txt", "--save=~/kept", "--state", f"~{os.sep}state.json")
    assert done.returncode == 0
    assert {"kept", "state.json"} <= set(os.listdir(home))


@pytest.mark.parametrize("name", ["~/chat.txt", "~$chat.txt", "~root"])
def test_a_tilde_in_a_real_name_stays(cli, write, home, name):
    write(name, chat(delta(1)))
    assert cli(name).returncode == 0


def test_save_with_no_folder_uses_the_usual_one(cli, home):
    assert cli("--save", stdin=chat(delta(1), differential(2)), CBG_PASTE_FOLDER="~/kept").returncode == 1
    assert [block.seq for block in check(home / "kept").blocks] == [1, 2]
    done = cli("preflight", "--save", "--json", stdin=chat(delta(1)), CBG_PASTE_FOLDER=str(home / "kept"))
    assert json.loads(done.stdout)["preflight"]["verdict"] == "hold"


def test_the_usual_folder_is_neither_read_nor_written_unasked(cli, write, tmp_path):
    usual = write("usual/newer.txt", chat(differential(2))).parent
    for words in ([], ["--save", "named"]):
        assert cli("preflight", *words, stdin=chat(delta(1)), CBG_PASTE_FOLDER=str(usual)).returncode == 0
    assert (os.listdir(usual), len(check(tmp_path / "named").blocks)) == (["newer.txt"], 1)


def test_watch_with_no_folder_uses_the_usual_one(monkeypatch, tmp_path):
    monkeypatch.setenv("CBG_PASTE_FOLDER", f'"{tmp_path}"')
    assert [parse(words)[0].save for words in (["watch"], ["watch", "named"])] == [str(tmp_path), "named"]


@pytest.mark.parametrize("call", ["watch", "check --save", "next", "records"])
def test_the_usual_folder_must_be_one_place(cli, tmp_path, call):
    done = cli(*call.split(), stdin=chat(delta(1)), CBG_PASTE_FOLDER="kept")
    assert (done.returncode, "must be a whole path" in done.stderr, os.listdir(tmp_path)) == (2, True, [])


COMPLETIONS = {"pre": "preflight", "preflight --ask": "--ask-again", "--js": "--json", "scan my": "my chat.txt"}


@posix_only
def test_bash_completes(write, tmp_path):
    write("my chat.txt", "")
    script = f'eval "$("{COMMAND}" --completion bash)"\n'
    for typed in COMPLETIONS:
        script += f"COMP_WORDS=(cbg-paste {typed}); COMP_CWORD={len(typed.split())}\n"
        script += '_shtab_cbg_paste; echo "${COMPREPLY[@]}"\n'
    assert output_of(["bash", "-c", script], tmp_path) == list(COMPLETIONS.values())


@needs_powershell
def test_powershell_completes(write, tmp_path):
    write("my chat.txt", "")
    script = f"& '{COMMAND}' --completion powershell | Out-String | Invoke-Expression\n"
    for line in (f"cbg-paste {typed}" for typed in COMPLETIONS):
        script += f"(TabExpansion2 '{line}' {len(line)}).CompletionMatches.CompletionText\n"
    quoted = [f"'.{os.sep}{word}'" if " " in word else word for word in COMPLETIONS.values()]
    assert output_of([*POWERSHELL, script], tmp_path) == quoted


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_other_shells_get_a_script(cli, shell):
    done = cli("--completion", shell)
    assert (done.returncode, "ask-again" in done.stdout) == (0, True)


def test_an_ordinary_run_does_not_load_the_completion(cli):
    imports = cli("preflight", stdin=chat(delta(1)), PYTHONPROFILEIMPORTTIME="1").stderr
    assert ("cbg_paste.cli.arguments" in imports, "shtab" in imports) == (True, False)
