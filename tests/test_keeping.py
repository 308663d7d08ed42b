"""The folder of kept blocks."""

import json
import os
import subprocess
import sys

import pytest
from conftest import COMMAND, ROOT
from made_up import DRAFT, LABEL, chat, conversation, delta, differential, edited, message, paste, pretty, reply, state

from cbg_paste import check, check_text, keep, preflight

CUT = pretty(delta(3))[:500]
TOOL = json.dumps([conversation("T", delta(1), message(delta(2), "tool"), message(CUT[:30], "tool"))])
PROJECTS = json.dumps([conversation("T", delta(seq), project=f"g-p-{seq}") for seq in (1, 2)])


@pytest.mark.parametrize(
    "text",
    [
        chat(delta(1), reply(delta(2), DRAFT)),
        chat(delta(1), CUT),
        chat(delta(1), LABEL),
        chat(delta(1), pretty(state(2))),
        chat(delta(2), differential(2)),
        chat(differential(2), delta(2)),
        chat(delta(2), delta(1, approvals=0)),
        chat(delta(1), pretty(delta(2))),
        chat(delta(1), paste("..."), '{"CANON_STATE_DELTA": {"seq": 2}}'),
        chat(reply(delta(2), DRAFT), delta(2), delta(2)),
        reply(edited(delta(1), "decision.summary", "Café")).encode("cp1252"),
        reply(pretty(delta(1)).replace('"', "”")),
        pretty(state(2)),
        TOOL,
        PROJECTS,
        json.dumps([conversation("A", delta(3), start=1000), conversation("B", differential(1), start=2000)]),
        json.dumps([conversation("A", LABEL, delta(3))]),
    ],
    ids=range(17),
)
def test_the_folder_gives_the_same_verdicts_as_the_chat(text, tmp_path):
    def verdicts(report):
        answer = preflight(report)
        blocks = {(block.id, block.kind, tuple(found.code for found in block.findings)) for block in report.blocks}
        return blocks, answer.verdict, {found.code for found in answer.findings}

    copied = check_text(text)
    keep(copied.blocks, tmp_path)
    assert verdicts(check(tmp_path)) == verdicts(copied)
    assert len(os.listdir(tmp_path)) == len(verdicts(copied)[0])
    assert not any(kept.is_new for kept in keep(copied.blocks, tmp_path))


def test_the_stored_format(tmp_path):
    """Users keep these files. If this changes, what it shows today must still be read."""
    export = [conversation("T", delta(2), reply(CUT, DRAFT), pretty(delta(1)), pretty(state(1)), project="g-p-a")]
    good, cut, bare, shown = (blocks := check_text(json.dumps(export)).blocks)
    keep([*blocks, *check_text(pretty(state(5))).blocks], tmp_path)
    files = [(path.name[:9] + path.name[17:], path.read_text()) for path in sorted(tmp_path.iterdir())]
    last = "\nKept by cbg-paste: "
    assert sorted(files) == [
        (
            "seq-0001--state-in-chat.txt",
            f"```json\n{shown.text}\n```\n{last}shown-in-a-chat doubt=unlabelled "
            f"project=g-p-a at=1791000240.0 after={good.id}\n",
        ),
        (
            "seq-0001-.txt",
            f"```json\n{bare.text}\n```\n{last}doubt=unlabelled project=g-p-a at=1791000180.0 after={good.id}\n",
        ),
        ("seq-0002-.txt", f"{LABEL}\n```json\n{good.text}\n```\n{last}project=g-p-a at=1791000060.0\n"),
        (
            "seq-0003--truncated-wrong-label.txt",
            f"{DRAFT}\nCANON_STATE_DELTA:\n```json\n{cut.text}\n```\n{last}project=g-p-a at=1791000120.0\n",
        ),
        ("seq-0005-.txt", f"{pretty(state(5))}\n"),
    ]


def test_a_sure_copy_settles_a_doubt(tmp_path):
    for text, verdict in [(chat(delta(1), pretty(delta(2))), "hold"), (reply(delta(2)), "ready")]:
        keep(check_text(text).blocks, tmp_path)
        assert preflight(check(tmp_path)).verdict == verdict
    assert len(os.listdir(tmp_path)) == 2


@pytest.mark.skipif(os.name == "nt", reason="permissions as POSIX has them")
@pytest.mark.parametrize("command", ["check", "scan"])
def test_save_keeps_live_blocks_for_their_owner_alone(cli, tmp_path, command):
    thought = message("", content={"thoughts": [{"content": reply(delta(2))}]})
    done = cli(command, "--save", "kept", stdin=json.dumps([conversation("T", delta(1), thought)]))
    assert "Saved 1 block in kept." in done.stdout
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / "kept", *(tmp_path / "kept").iterdir())] == [
        0o700,
        0o600,
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_a_write_that_fails_half_way_leaves_no_file(write, tmp_path):
    capped = ["sh", "-c", 'ulimit -f 1 && exec "$@"', "-", COMMAND, write("chat.txt", chat(delta(1))), "--save", "kept"]
    done = subprocess.run(capped, capture_output=True, cwd=tmp_path)
    assert (done.returncode, os.listdir(tmp_path / "kept")) == (2, [])
    assert b"cannot save" in done.stderr


def test_a_scrap_of_a_state_is_still_a_block_once_kept(tmp_path):
    scrap = '"updated_at": "2026-10-06",\n"active_l0_sources": [\n{\n"state_seq": 1,\n"open_conflicts": ['
    blocks = check_text(f"Look:\n{scrap}").blocks
    keep(blocks, tmp_path)
    assert blocks
    assert {block.id for block in check(tmp_path).blocks} == {block.id for block in blocks}


def test_a_rejected_block_never_vanishes_from_the_folder(tmp_path):
    garbled = '{\n  "\ud83dtype": "CANON_STATE_DELTA",\n  "seq": 1, },\n  }"decision": {'
    keep(check_text(json.dumps([conversation("T", garbled)])).blocks, tmp_path)
    assert [block.accepted for block in check(tmp_path).blocks] == [False]


VERSION_1 = ROOT / "tests/kept/version-1"  # written by the releases that had this format


@pytest.mark.parametrize(("name", "expected"), json.loads((VERSION_1 / "expected.json").read_text()).items())
def test_a_folder_of_version_1_reads_back_the_same(name, expected):
    report = check(VERSION_1 / name)
    answer = preflight(report)
    facts = ((b.id, b.kind, b.seq, b.origin.doubt, b.origin.project, b.origin.time, *b.errors) for b in report.blocks)
    assert {
        "verdict": answer.verdict,
        "candidate": answer.candidate.id,
        "holds": sorted({finding.code for finding in answer.findings if finding.severity == "error"}),
        "blocks": [" ".join(map(str, row)) for row in facts],
    } == expected
