"""Whatever befalls a save or a kept file, the folder is never ready on an older or a changed state."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import COMMAND, environment, holds, posix_only
from made_up import chat, conversation, delta, message, pretty, reply, state, without

from cbg_paste import check, check_text, keep, preflight

YESTERDAY = chat(delta(1), delta(2))
TODAY = chat(delta(2), delta(3), delta(4))

# Runs the command, and ends it as a kill would, at the n-th time that it gives a file its name.
KILLED_AT = """
import os, sys
from cbg_paste.__main__ import run
left, replace = int(sys.argv.pop(1)), os.replace
def counting(source, target):
    global left
    if "kept" in str(target):
        left -= 1
        if left == 0:
            replace(source, target)
            os._exit(9)
    replace(source, target)
os.replace = counting
run()
"""


def ready_state(folder):
    block = preflight(check(folder)).block
    return block and block.state


def test_a_save_that_is_killed_at_any_file_holds_until_it_is_done_again(write, tmp_path):
    today = write("today.txt", TODAY)
    for number in itertools.count(1):
        folder = tmp_path / f"kept-{number}"
        keep(check_text(YESTERDAY), folder)
        done = subprocess.run(
            [sys.executable, "-c", KILLED_AT, str(number), today, "--save", folder], env=environment()
        )
        assert ready_state(folder) in (None, state(4))
        keep(check(today), folder)
        assert ready_state(folder) == state(4)
        if done.returncode != 9:
            break
    assert number == 5  # the mark, the log and two blocks


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on a file's size is Linux's")
@pytest.mark.parametrize("blocks_of_512_bytes", [0, 1, 3, 5])
def test_a_disk_that_fills_up_leaves_a_folder_that_holds(write, tmp_path, blocks_of_512_bytes):
    keep(check_text(YESTERDAY), tmp_path / "kept")
    words = [COMMAND, write("today.txt", chat(delta(2), delta(3), delta(9))), "--save", "kept"]
    capped = ["sh", "-c", f'ulimit -f {blocks_of_512_bytes} && exec "$@"', "-", *words]
    done = subprocess.run(capped, capture_output=True, cwd=tmp_path, env=environment(PYTHONDONTWRITEBYTECODE="1"))
    assert (done.returncode, b"Not everything was saved" in done.stdout) == (2, True)
    assert holds(check(tmp_path / "kept")) == ["unread-source"]


@posix_only
def test_two_saves_at_once_lose_nothing(write, tmp_path):
    sources = [write(f"{seq}.txt", chat(delta(2), f"It is at state_seq {seq}.")) for seq in (3, 4, 5)]
    for number in range(4):
        folder = tmp_path / f"kept-{number}"
        saves = [subprocess.Popen([COMMAND, one, "--save", folder], stdout=subprocess.DEVNULL) for one in sources]
        assert [save.wait() for save in saves] == [0, 0, 0]
        report = check(folder)
        assert (sorted(sign.seq for sign in report.signs), report.unread) == ([3, 4, 5], ())


def emptied(path):
    path.write_bytes(b"")


def zeroed(path):
    path.write_bytes(b"\0" * 4096)


def renamed(path):
    path.rename(path.with_name(f"copy of {path.name}"))


def edited(path):
    text = path.read_text(encoding="utf-8")
    for old, new in (("children", "all"), ('"number": 5', '"number": 4'), ("restore", "accept"), ("tool-text", "")):
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


def renamed_and_edited(path):
    edited(path)
    renamed(path)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-60])


def with_conflict_marks(path):
    path.write_bytes(b"<<<<<<< HEAD\n%s=======\n>>>>>>> theirs\n" % path.read_bytes())


def left_in_the_cloud(path):
    path.unlink()
    path.with_name(f".{path.name}.icloud").write_bytes(b"bplist00\0")


def healthy(folder):
    for text in (YESTERDAY, TODAY):
        keep(check_text(text), folder)


def with_a_sign(folder):
    healthy(folder)
    keep(check_text(chat(delta(4), "It is at state_seq 5.")), folder)


def with_an_answer(folder):
    report = check_text(chat(delta(2), without(delta(3), 0)))
    keep(report, folder)
    keep(report, folder, preflight(report, restore="all").new_answers)


def with_scratch_work(folder):
    keep(check_text(json.dumps([conversation("T", delta(1), message(delta(2), "tool"))])), folder)


def with_a_shown_state(folder):
    keep(check_text(chat(delta(2), pretty(state(3)))), folder)


SPOILS = [Path.unlink, emptied, zeroed, renamed, edited, renamed_and_edited, cut_short, with_conflict_marks]


@pytest.mark.parametrize("spoil", [*SPOILS, left_in_the_cloud], ids=lambda spoil: spoil.__name__)
@pytest.mark.parametrize("fill", [healthy, with_a_sign, with_an_answer, with_scratch_work, with_a_shown_state])
def test_no_spoilt_file_gives_an_older_or_changed_state(tmp_path, fill, spoil):
    fill(tmp_path / "whole")
    right = ready_state(tmp_path / "whole")
    for number, name in enumerate(os.listdir(tmp_path / "whole")):
        folder = shutil.copytree(tmp_path / "whole", tmp_path / str(number))
        spoil(folder / name)
        assert ready_state(folder) in (None, right), name


@pytest.mark.parametrize("spoil", [Path.unlink, emptied, edited], ids=lambda spoil: spoil.__name__)
def test_copying_the_chat_again_mends_a_file(cli, tmp_path, spoil):
    path = Path(keep(check_text(YESTERDAY), tmp_path / "kept")[1].path)
    original = path.read_bytes()
    spoil(path)
    assert holds(check(tmp_path / "kept")) == ["unread-source"]
    assert cli("preflight", "--save", "kept", stdin=YESTERDAY).returncode == 0
    assert (path.read_bytes(), ready_state(tmp_path / "kept")) == (original, state(2))


def test_a_lost_file_is_no_dead_end(cli, tmp_path):
    os.unlink(keep(check_text(YESTERDAY), tmp_path / "kept")[0].path)
    assert cli("preflight", "--save", "kept", "--accept", "all", stdin="").returncode == 0
    assert (cli("check", "kept").returncode, ready_state(tmp_path / "kept")) == (0, state(2))


def test_going_on_without_the_newest_file_is_never_called_complete(cli, tmp_path):
    os.unlink(keep(check_text(YESTERDAY), tmp_path / "kept")[1].path)
    cli("preflight", "--save", "kept", "--accept", "all", stdin="")
    assert cli("preflight", "kept").stdout.startswith("READY  The newest backup that is left is number 1,")


def test_a_record_that_lost_its_newest_file_can_be_forgotten(cli, tmp_path):
    os.unlink(keep(check_text(YESTERDAY), tmp_path / "kept")[1].path)
    assert cli("forget", "lend", "--yes", "--folder", "kept").returncode == 0
    assert os.listdir(tmp_path / "kept") == []


@pytest.mark.parametrize("lost", [0, 1], ids=["an older file", "the newest"])
def test_a_lost_file_holds_only_its_own_record(cli, tmp_path, lost):
    os.unlink(keep(check_text(YESTERDAY), tmp_path / "kept")[lost].path)
    choir = reply(delta(1)).replace("Lend books", "Sing songs")
    assert cli("next", "--save", "kept", "--message", "-", stdin=choir).returncode == 0


def test_the_line_ends_that_git_gives_a_folder_are_no_damage(tmp_path):
    healthy(tmp_path)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert ready_state(tmp_path) == state(4)
