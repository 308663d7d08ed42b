"""The folder of kept blocks."""

import json
import os
from functools import partial
from pathlib import Path

import pytest
from conftest import holds
from made_up import (
    DRAFT,
    LABEL,
    chat,
    conversation,
    delta,
    differential,
    edited,
    message,
    of_the_choir,
    paste,
    pretty,
    reply,
    scoped,
    state,
    without,
)

from cbg_paste import Refused, check, check_text, keep, preflight

CUT = pretty(delta(3))[:500]
TOOL = json.dumps([conversation("T", delta(1), message(delta(2), "tool"), message(CUT[:30], "tool"))])
PROJECTS = json.dumps(
    [conversation("T", delta(1), project="g-p-1"), conversation("T", of_the_choir(2), project="g-p-2")]
)
TWINS = (19861, 35202)  # found by trying numbers until two ids were the same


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
    names = sorted(os.listdir(tmp_path))
    assert len([name for name in names if name.startswith("seq-")]) == len(verdicts(copied)[0])
    assert not any(kept.is_new for kept in keep(copied, tmp_path))
    assert sorted(os.listdir(tmp_path)) == names


def test_a_kept_block_can_be_pasted_as_it_is(tmp_path):
    (kept,) = keep(check_text(json.dumps([conversation("T", delta(1), project="g-p-a")])), tmp_path)
    assert Path(kept.path).read_text() == f"{LABEL}\n```json\n{pretty(delta(1))}\n```\n"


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
    for text, verdict in [(chat(delta(1), saved), "hold"), (chat(delta(1), saved, delta(2)), "ready")]:
        keep(check_text(text + foot), tmp_path)
        assert preflight(check(tmp_path)).verdict == verdict


def test_talk_is_never_stored(tmp_path):
    keep(check_text(chat(delta(1), "My diagnosis is private. We are at state_seq 2.")), tmp_path)
    assert "diagnosis" not in "".join(path.read_text() for path in tmp_path.iterdir())
    assert holds(check(tmp_path)) == ["moved-on"]


def test_the_daily_loop_finds_a_stale_paste_and_remembers_a_pick(cli):
    daily = partial(run_daily, cli)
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
    assert len(check(tmp_path).blocks) == 2


@pytest.mark.skipif(os.name == "nt", reason="permissions as POSIX has them")
@pytest.mark.parametrize("command", ["check", "scan"])
def test_save_keeps_live_blocks_for_their_owner_alone(cli, tmp_path, command):
    thought = message("", content={"thoughts": [{"content": reply(delta(2))}]})
    done = cli(command, "--save", "kept", stdin=json.dumps([conversation("T", delta(1), thought)]))
    assert "Saved 1 block in kept." in done.stdout
    assert (tmp_path / "kept").stat().st_mode & 0o777 == 0o700
    assert {path.stat().st_mode & 0o777 for path in (tmp_path / "kept").iterdir()} == {0o600}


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


def test_the_last_of_several_picks_stands(cli, tmp_path):
    ids = [kept.block.id for kept in keep(check_text(chat(delta(1), delta(2), delta(3))), tmp_path / "kept")]
    for pick in (ids[0], ids[2], ids[1], ids[0], ids[2]):
        cli("preflight", "--save", "kept", "--pick", pick, stdin="")
        assert preflight(check(tmp_path / "kept")).block.id == pick


def test_the_folder_remembers_what_was_not_read_until_it_is(cli, write):
    write("a.html", f"<html><pre>{reply(delta(2))}</pre><pre hidden>{reply(delta(3))}</pre></html>")
    cli("preflight", "a.html", "--save", "kept")
    assert cli("preflight", "kept").stdout.startswith("HOLD  a.html could not be read")
    write("a.html", f"<html><pre>{reply(delta(2))}</pre><pre>{reply(delta(3))}</pre></html>")
    assert [cli("preflight", "a.html", "--save", "kept").returncode, cli("preflight", "kept").returncode] == [0, 0]


def test_a_mistyped_name_is_not_remembered(cli, write):
    assert cli("preflight", write("a.txt", chat(delta(1))), "b.txt", "--save", "kept").returncode == 2
    assert cli("preflight", "kept").returncode == 0


def test_a_pick_gives_up_what_was_not_read(cli, write):
    path = write("a.html", f"<html><pre>{reply(delta(2))}</pre><pre hidden>{reply(delta(3))}</pre></html>")
    cli("preflight", "a.html", "--save", "kept", "--pick", check(path).blocks[0].id)
    assert cli("preflight", "kept").stdout.startswith("READY")


def run_daily(cli, text, *more):
    return json.loads(cli("preflight", "--save", "kept", "--json", *more, stdin=text).stdout)["preflight"]


@pytest.mark.parametrize(("option", "approvals"), [("--accept", [2, 3]), ("--restore", [3, 4])])
def test_no_question_is_asked_twice_as_the_old_chat_goes_on(cli, option, approvals):
    first, second = without(delta(3), 0), without(delta(4), 0)
    assert run_daily(cli, chat(delta(2), first), option, "all")["verdict"] == "ready"
    for text, expected in zip(["", chat(delta(2), first, second)], approvals, strict=True):
        state = cli("preflight", "--save", "kept", "--state", "-", stdin=text).stdout
        assert len(json.loads(state)["authorized_deltas"]) == expected


def test_an_answer_can_be_changed(cli):
    (question,) = run_daily(cli, chat(delta(2), without(delta(3), 0)), "--accept", "all")["answered"]
    assert run_daily(cli, "", "--restore", question["id"])["mended"] == run_daily(cli, "")["mended"] is not None


def test_the_next_chat_goes_on_from_a_mended_backup_with_no_question(cli):
    mended = run_daily(cli, chat(delta(2), without(delta(3), 0)), "--restore", "all", "--add", "Sing")["mended"]
    entries = [*mended["current_state"]["authorized_deltas"][:-1], delta(4)["current_state"]["authorized_deltas"][3]]
    going_on = edited(delta(5, authorized_deltas=entries), "decision.summary", "Drop AD-4, and limit reservations")
    going_on["current_state"]["authorized_deltas"][-1]["delta_id"] = "AD-5"
    answer = run_daily(cli, f"You said:\n{paste(mended)}ChatGPT said:\n{reply(going_on)}")
    assert (answer["verdict"], answer["mended"]) == ("ready", None)


def test_the_folder_remembers_that_something_was_decided(cli):
    talk = chat(delta(1)) + "You said:\nClose on Mondays.\nChatGPT said:\nFine.\n"
    cli("preflight", "--save", "kept", stdin=talk)
    assert "You said more in the text that you gave" in cli("preflight", "kept").stdout
    assert run_daily(cli, talk, "--decided")["verdict"] == run_daily(cli, "", "--yes")["verdict"] == "hold"
    assert run_daily(cli, talk + chat(delta(2)))["verdict"] == run_daily(cli, "")["verdict"] == "ready"


def test_a_pick_sets_aside_only_what_was_known(cli):
    old = check_text(reply(delta(1))).blocks[0].id
    assert run_daily(cli, chat(delta(1), delta(2)), "--pick", old)["block"] == old
    assert "You picked backup number 1" in cli("preflight", "kept").stdout
    assert run_daily(cli, chat(delta(2), delta(3)))["of_record"]["seq"] == 3


@pytest.mark.parametrize(
    "new", [reply(delta(3)), chat(delta(2), delta(3)), reply(scoped(3, "Sing")), chat(of_the_choir(1)), "state_seq 9"]
)
def test_the_same_sources_give_the_same_verdict_however_they_are_named(cli, write, new):
    cli("--save", "kept", stdin=chat(delta(2), "It is at state_seq 3."))
    write("new.txt", new)
    calls = (["kept", "new.txt"], ["new.txt", "kept"], ["new.txt", "--save", "kept"])
    answers = [json.loads(cli("preflight", *words, "--json").stdout)["preflight"] for words in calls]
    assert len({(one["verdict"], one["candidate"], *(q["id"] for q in one["questions"])) for one in answers}) == 1


def test_another_projects_chat_is_not_saved_by_mistake(cli, tmp_path):
    assert (
        f"Made a new folder for your backups: {tmp_path / 'kept'}"
        in cli("preflight", "--save", "kept", stdin=chat(delta(1))).stdout
    )
    names = os.listdir(tmp_path / "kept")
    done = cli("preflight", "--save", "kept", stdin=chat(of_the_choir(2)))
    assert (done.returncode, "Nothing was saved" in done.stdout, os.listdir(tmp_path / "kept")) == (1, True, names)
