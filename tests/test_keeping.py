"""The folder of kept blocks."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import COMMAND, ROOT, environment
from made_up import DRAFT, LABEL, chat, conversation, delta, differential, edited, message, paste, pretty, reply, state

from cbg_paste import Refused, check, check_text, keep, preflight

CUT = pretty(delta(3))[:500]
TOOL = json.dumps([conversation("T", delta(1), message(delta(2), "tool"), message(CUT[:30], "tool"))])
PROJECTS = json.dumps([conversation("T", delta(seq), project=f"g-p-{seq}") for seq in (1, 2)])
TWINS = (19861, 35202)  # found by trying numbers until two ids were the same
VERSION_2 = ROOT / "tests/kept/version-2"
VERSION_2_CHAT = json.dumps(
    [
        conversation("A", message(paste(delta(1)), "user"), differential(2), delta(2), project="g-p-library"),
        conversation("B", reply(CUT, DRAFT), "We are at state_seq 4.", project="g-p-library", start=1_792_000_000),
    ]
)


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
    keep(copied, tmp_path)
    assert verdicts(check(tmp_path)) == verdicts(copied)
    assert len(os.listdir(tmp_path)) == len(verdicts(copied)[0])
    assert not any(kept.is_new for kept in keep(copied, tmp_path))


def test_the_stored_format(tmp_path):
    """Users keep these files. If this fails, the format has a new version, and `kept/version-2` must still be read."""
    keep(check_text(VERSION_2_CHAT), tmp_path)
    written, released = (
        {path.name: path.read_bytes() for path in folder.glob("s*")} for folder in (tmp_path, VERSION_2)
    )
    assert written == released


def test_a_folder_of_version_2_reads_back_the_same():
    report = check(VERSION_2)
    assert {block.id for block in report.blocks} == {block.id for block in check_text(VERSION_2_CHAT).blocks}
    assert (preflight(report).verdict, preflight(report).block.seq) == ("ready", 2)
    assert [hold.code for hold in preflight(report._replace(picks=())).holds] == ["newer-rejected", "moved-on"]


@pytest.mark.parametrize("spoil", [lambda _: "", lambda text: text[:300], lambda text: text.replace("children", "all")])
def test_a_kept_file_that_was_changed_holds_until_it_is_mended(tmp_path, spoil):
    report = check_text(chat(delta(1), delta(2)))
    path = Path(keep(report, tmp_path)[1].path)
    original = path.read_text()
    path.write_text(spoil(original))
    assert [hold.code for hold in preflight(check(tmp_path)).holds] == ["unread-source"]
    assert [kept.is_new for kept in keep(report, tmp_path)] == [False, True]
    assert (path.read_text(), preflight(check(tmp_path)).block.seq) == (original, 2)


def test_two_blocks_with_one_id_stay_two(tmp_path):
    one, other = (check_text(reply({**delta(1, 0), "operator_action_required": f"Save {n}"})).blocks[0] for n in TWINS)
    assert one.id == other.id
    for block in (one, other, one):
        keep([block], tmp_path)
    report = check(tmp_path)
    assert sorted(block.text for block in report.blocks) == sorted([one.text, other.text])
    with pytest.raises(Refused, match="two different blocks"):
        preflight(report, one.id)


def test_a_chat_that_is_copied_again_from_the_page_ends_its_own_sign(tmp_path):
    saved, foot = "Target: a.md\nMode: C\n\n[SAFE TO SAVE]", "\nChatGPT can make mistakes.\n"
    for text, verdict in [(chat(delta(1), saved), "hold"), (chat(delta(1), saved, delta(1)), "ready")]:
        keep(check_text(text + foot), tmp_path)
        assert preflight(check(tmp_path)).verdict == verdict


def test_talk_is_never_stored(tmp_path):
    keep(check_text(chat(delta(1), "My diagnosis is private. We are at state_seq 2.")), tmp_path)
    assert "diagnosis" not in "".join(path.read_text() for path in tmp_path.iterdir())
    assert [hold.code for hold in preflight(check(tmp_path)).holds] == ["moved-on"]


def test_the_daily_loop_finds_a_stale_paste_and_remembers_a_pick(cli):
    def daily(text, *more):
        return json.loads(cli("preflight", "--save", "kept", "--json", *more, stdin=text).stdout)["preflight"]

    fork = edited(delta(3), "current_state.authorized_deltas.1.scope", "Close on Mondays")
    fork = edited(fork, "decision.summary", "Close on Mondays, and open on Saturdays")
    later = edited(delta(4), "current_state.authorized_deltas.1.scope", "Close on Mondays")
    assert daily(chat(delta(1), delta(2)))["verdict"] == "ready"
    held = daily(f"You said:\n{paste(delta(1))}ChatGPT said:\n{reply(fork)}")
    assert [finding["code"] for finding in held["findings"] if finding["severity"] == "error"] == ["entries-lost"]
    assert daily("", "--pick", held["candidate"])["verdict"] == daily("")["verdict"] == "ready"
    assert daily(chat(fork, later))["verdict"] == "ready"
    assert daily(chat(later, edited(delta(5), "current_state.authorized_deltas.2", ...)))["verdict"] == "hold"


def test_a_pick_of_an_older_state_stands_until_another_pick(cli, tmp_path):
    def offered(*more):
        return json.loads(cli("preflight", "--save", "kept", "--json", *more, stdin="").stdout)["preflight"]["block"]

    old, new = (kept.block.id for kept in keep(check_text(chat(delta(1), delta(2))), tmp_path / "kept"))
    assert [offered(), offered("--pick", old), offered(), offered("--pick", new), offered()] == [
        new,
        old,
        old,
        new,
        new,
    ]


@pytest.mark.parametrize("scrap", [LABEL, reply(differential(2)), reply(delta(2))[:200], "It is at state_seq 2."])
@pytest.mark.parametrize("is_whole_chat", [True, False])
def test_a_later_state_makes_a_scrap_or_sign_moot(cli, scrap, is_whole_chat):
    assert cli("preflight", "--save", "kept", stdin=chat(delta(1), scrap)).returncode == 1
    later = chat(delta(1), scrap, delta(2)) if is_whole_chat else reply(delta(2))
    assert [cli("preflight", "--save", "kept", stdin=later).returncode, cli("preflight", "kept").returncode] == [0, 0]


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
    env = environment(PYTHONDONTWRITEBYTECODE="1")  # or Python would leave byte code that the cap cut short
    done = subprocess.run(capped, capture_output=True, cwd=tmp_path, env=env)
    assert (done.returncode, os.listdir(tmp_path / "kept")) == (2, [])
    assert b"Not all blocks were saved" in done.stdout


def test_a_scrap_of_a_state_is_still_a_block_once_kept(tmp_path):
    scrap = '"updated_at": "2026-10-06",\n"active_l0_sources": [\n{\n"state_seq": 1,\n"open_conflicts": ['
    blocks = check_text(f"Look:\n{scrap}").blocks
    keep(blocks, tmp_path)
    assert blocks
    assert {block.id for block in check(tmp_path).blocks} == {block.id for block in blocks}


def test_a_mangled_delta_never_vanishes_from_the_folder(tmp_path):
    garbled = '{\n  "\ud83dtype": "CANON_STATE_DELTA",\n  "seq": 1, },\n  }"decision": {'
    keep(check_text(json.dumps([conversation("T", garbled.replace("1", "2"))])), tmp_path)
    keep(check_text(reply(delta(1))), tmp_path)
    assert preflight(check(tmp_path)).verdict == "hold"


def test_a_mangled_draft_is_still_a_block_once_kept(tmp_path):
    blocks = check_text(f'{DRAFT}\nIt has "a": x{{{{{{{{)}} and "current_ d{{:\n1": 2!, "b":c"current_state":').blocks
    keep(blocks, tmp_path)
    assert len(blocks) == 1
    assert [block.has("wrong-label") for block in check(tmp_path).blocks] == [True]


VERSION_1 = ROOT / "tests/kept/version-1"  # written by the releases that had this format


@pytest.mark.parametrize(("name", "expected"), json.loads((VERSION_1 / "expected.json").read_text()).items())
def test_a_folder_of_version_1_reads_back_the_same(name, expected):
    if name == "scraps":  # seq 4 now makes moot a scrap that followed seq 1
        expected = {**expected, "verdict": "ready", "holds": []}
    report = check(VERSION_1 / name)
    answer = preflight(report)
    facts = ((b.id, b.kind, b.seq, b.origin.doubt, b.origin.project, b.origin.time, *b.errors) for b in report.blocks)
    assert {
        "verdict": answer.verdict,
        "candidate": answer.candidate.id,
        "holds": sorted({finding.code for finding in answer.findings if finding.severity == "error"}),
        "blocks": [" ".join(map(str, row)) for row in facts],
    } == expected


def test_the_last_of_several_picks_stands(cli, tmp_path):
    ids = [kept.block.id for kept in keep(check_text(chat(delta(1), delta(2), delta(3))), tmp_path / "kept")]
    for pick in (ids[0], ids[2], ids[1], ids[0], ids[2]):
        cli("preflight", "--save", "kept", "--pick", pick, stdin="")
        assert preflight(check(tmp_path / "kept")).block.id == pick


def test_a_seq_in_what_was_not_read_holds_the_folder_until_that_block_is_kept(cli, write):
    write("a.html", f"<html><pre>{reply(delta(2))}</pre><pre hidden>{reply(delta(3))}</pre></html>")
    assert "The folder lacks whatever could not be read" in cli("preflight", "a.html", "--save", "kept").stdout
    assert "(moved-on)" in cli("preflight", "kept").stdout.splitlines()[0]
    write("b.txt", reply(delta(3)))
    assert cli("preflight", "b.txt", "--save", "kept").stdout.startswith("READY")


def test_a_pick_gives_up_what_was_not_read(cli, write):
    path = write("a.html", f"<html><pre>{reply(delta(2))}</pre><pre hidden>{reply(delta(3))}</pre></html>")
    cli("preflight", "a.html", "--save", "kept", "--pick", check(path).blocks[0].id)
    assert cli("preflight", "kept").stdout.startswith("READY")


def test_a_newer_block_that_a_pick_settled_is_not_called_older(cli, write):
    path = write("a.txt", chat(delta(2), CUT, CUT))
    picked = cli("preflight", "a.txt", "--save", "kept", "--pick", check(path).blocks[0].id)
    for done in (picked, cli("preflight", "kept")):
        assert (done.stdout[:5], "cannot be newer" in done.stdout) == ("READY", False)
