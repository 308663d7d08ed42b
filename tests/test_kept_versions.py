"""Every version of the kept folder opens whole. The files in `kept/` were written by the releases that had each one."""

import json
import shutil

import pytest
from conftest import ROOT, holds, holds_of
from made_up import (
    DRAFT,
    SAVED,
    chat,
    conversation,
    delta,
    differential,
    message,
    paste,
    pretty,
    reply,
    scoped,
)

from cbg_paste import check, check_text, keep, preflight
from cbg_paste.store import logs

KEPT = ROOT / "tests/kept"
CUT = pretty(delta(3))[:500]
VERSION_2_CHAT = json.dumps(
    [
        conversation("A", message(paste(delta(1)), "user"), differential(2), delta(2), project="g-p-library"),
        conversation("B", reply(CUT, DRAFT), "We are at state_seq 4.", project="g-p-library", start=1_792_000_000),
    ]
)
VERSION_3_CHAT = json.dumps(
    [
        conversation("A", delta(2), scoped(3, "Plant beans", 2), SAVED, project="g-p-library"),
        conversation(
            "B",
            message(paste(delta(2)), "user"),
            delta(3),
            scoped(4, "Lend books for four weeks"),
            reply(pretty(delta(5))[:60]),
            message("And close on Mondays.", "user"),
            project="g-p-library",
            start=1_792_000_000,
        ),
    ]
)
EARLIER_FOLDERS = [
    *sorted(path for path in (KEPT / "version-1").iterdir() if path.is_dir()),
    *sorted(KEPT.glob("version-2*")),
]


@pytest.mark.parametrize(("name", "expected"), json.loads((KEPT / "version-1/expected.json").read_text()).items())
def test_version_1_reads_back(name, expected):
    if name in ("export", "first-commit", "scraps", "seq-not-raised"):  # a backup has all that their scraps show
        left = [code for code in expected["holds"] if code != "newer-rejected"]
        expected = {**expected, "verdict": "hold" if left else "ready", "holds": left}
    report = check(KEPT / "version-1" / name)
    answer = preflight(report)
    facts = ((b.id, b.kind, b.seq, b.origin.doubt, b.origin.project, b.origin.time, *b.errors) for b in report.blocks)
    assert {
        "verdict": answer.verdict,
        "candidate": answer.candidate.id,
        "holds": sorted(holds_of(answer)),
        "blocks": [" ".join(map(str, row)) for row in facts],
    } == expected


def test_version_2_reads_back_with_its_sign_and_its_pick():
    report = check(KEPT / "version-2")
    assert {block.id for block in report.blocks} == {block.id for block in check_text(VERSION_2_CHAT).blocks}
    assert (preflight(report).verdict, preflight(report).block.seq) == ("ready", 2)
    assert sorted(holds(report._replace(answers=()))) == ["moved-on", "newer-rejected"]


@pytest.mark.parametrize(
    ("name", "seq", "left"), [("overruled", 3, []), ("held-again", 3, ["moved-on"]), ("older", 1, [])]
)
def test_a_pick_of_version_2_settles_what_it_overruled_and_no_more(name, seq, left):
    answer = preflight(check(KEPT / f"version-2-{name}"))
    assert (answer.candidate.seq, holds_of(answer)) == (seq, left)


@pytest.mark.parametrize("folder", EARLIER_FOLDERS, ids=lambda folder: folder.name)
def test_a_save_into_an_earlier_folder_loses_nothing(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    new = check_text(chat(delta(1), delta(2)))
    expected = preflight(check(tmp_path).joined(new))
    keep(new, tmp_path)
    assert [path.name for path in folder.iterdir() if (tmp_path / path.name).read_bytes() != path.read_bytes()] == []
    answer = preflight(check(tmp_path))
    assert (answer.verdict, answer.candidate.state) == (expected.verdict, expected.candidate.state)
    assert {question.id for question in answer.questions} == {question.id for question in expected.questions}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: f"{text}One more line.\n",
        lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> theirs\n",
        lambda _: "",
    ],
    ids=["a line added", "conflict marks", "emptied"],
)
def test_a_spoilt_sign_of_version_2_still_holds(tmp_path, spoil):
    shutil.copytree(
        KEPT / "version-2", tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("pick-*", "seq-0003-*")
    )
    (sign,) = tmp_path.glob("sign-*")
    sign.write_text(spoil(sign.read_text()))
    assert preflight(check(tmp_path)).verdict == "hold"


def test_a_sync_placeholder_in_an_earlier_folder_holds(tmp_path):
    shutil.copytree(KEPT / "version-1/healthy", tmp_path, dirs_exist_ok=True)
    (tmp_path / "seq-0002-7c07cacc.txt").unlink()
    (tmp_path / ".seq-0002-7c07cacc.txt.icloud").write_bytes(b"bplist00\0\0\0")
    assert "unread-source" in holds(check(tmp_path))


def test_version_3_is_written_as_it_was_released(tmp_path):
    """Users keep these files. If this fails, the format has a new version, and `kept/version-3` must still be read."""
    keep(check_text(VERSION_3_CHAT), tmp_path)
    for path in tmp_path.iterdir():
        written, released = (folder.joinpath(path.name).read_text() for folder in (tmp_path, KEPT / "version-3"))
        if path.name.startswith("log-") and written:
            written, released = logs.parse(written).content, logs.parse(released).content
        assert written == released


def test_version_3_reads_back_with_its_answers():
    """It stores the ids of questions, so this fails too if those are made in another way."""
    answer = preflight(check(KEPT / "version-3"))
    assert (answer.verdict, answer.record.name, answer.unanswered_talk) == ("ready", "The library", ())
    assert sorted((question.kind, question.answer) for question in answer.answered) == [
        ("fork", "restore"),
        ("reworded", "restore"),
        ("sign", "accept"),
        ("typed", "restore"),
        ("unusable", "accept"),
    ]
    with_the_chats = preflight(check(KEPT / "version-3").joined(check_text(VERSION_3_CHAT)))
    assert (with_the_chats.block.state, with_the_chats.unanswered_talk) == (answer.block.state, ())


def test_a_later_version_is_refused(cli, tmp_path):
    shutil.copytree(KEPT / "version-3", tmp_path / "kept")
    log = next((tmp_path / "kept").glob("log-*.txt"))
    log.write_text(log.read_text().replace("version 3", "version 4"))
    names = sorted((tmp_path / "kept").iterdir())
    done = cli("preflight", "--save", "kept", stdin=chat(delta(5)))
    assert (done.returncode, "upgrade cbg-paste" in done.stdout) == (2, True)
    assert sorted((tmp_path / "kept").iterdir()) == names
