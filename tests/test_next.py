"""The daily loop, and the kept records by name."""

import json
import os

import pytest
from made_up import chat, conversation, delta, guide_form, of_the_choir, pretty, resumed, state, without

from cbg_paste import check_text


@pytest.fixture
def run_next(cli):
    def run(text, *more):
        return cli("next", "--message", "-", *more, stdin=text)

    return run


@pytest.fixture
def two_records(run_next):
    run_next(json.dumps([conversation("Café rules", delta(1), delta(2))]))
    run_next(chat(of_the_choir(1), "It is at state_seq 2."))


def records(cli):
    listed = json.loads(cli("records", "--json").stdout)["records"]
    return {record["name"]: (record["seq"], record["open_questions"]) for record in listed}


def test_the_loop_on_a_real_clipboard(cli, desktop, data_home):
    desktop.copy(chat(delta(1), delta(2)))
    first = cli("next")
    assert "This is a new record" in first.stdout
    assert f"Made a new folder for your backups: {data_home}" in first.stdout
    assert check_text(desktop.paste()).blocks[0].value == delta(2)

    desktop.copy(resumed(delta(2), "It is at state_seq 2.", delta(3)))
    second = cli("next").stdout
    assert ("new record" in second, "new folder" in second) == (False, False)
    assert "it has restored backup number 2, which you pasted" in second
    assert check_text(desktop.paste()).blocks[0].value == delta(3)

    desktop.copy("a shopping list")
    idle = cli("next")
    assert (idle.returncode, idle.stdout[:11], desktop.paste()) == (1, "NOTHING NEW", b"a shopping list")
    assert cli("next", "--project", "lend").returncode == 0
    assert check_text(desktop.paste()).blocks[0].value == delta(3)


def test_a_chat_finds_its_own_record(cli, run_next, two_records):
    done = run_next(chat(delta(3)))
    assert (done.returncode, "This is your record “Café rules”" in done.stderr) == (0, True)
    assert records(cli) == {"Café rules": (3, 0), "Sing piece 1": (1, 1)}


def test_a_chat_that_shows_no_backup_is_never_guessed_at(run_next, two_records):
    assert "Which one do you mean?" in run_next(chat("Noted.")).stderr


def test_it_gives_the_json_of_preflight(cli):
    text = chat(delta(2), without(delta(3), 0))
    own, preflights = (
        json.loads(cli(word, "--json", stdin=text).stdout)["preflight"] for word in ("next", "preflight")
    )
    assert (own.keys(), own["questions"], own["of_record"]["new"]) == (preflights.keys(), preflights["questions"], True)


def test_a_chat_that_restored_something_else_is_named(run_next):
    done = run_next(resumed(delta(2), "Restored state_seq 1."))
    assert done.stderr.startswith("HOLD  You pasted backup number 2, but the text that you gave says that it restored")


@pytest.mark.parametrize(
    "new_chat",
    [resumed(delta(1), "Restored state_seq 1."), chat("Restored state_seq 1.")],
    ids=["by a paste", "by an upload"],
)
def test_a_chat_that_was_started_from_an_older_backup_is_named(run_next, new_chat):
    run_next(chat(delta(1), delta(2)))
    assert "which is not your newest. Do not go on in it" in run_next(new_chat).stderr


def test_a_yes_is_not_about_talk_that_was_answered_before(cli, run_next):
    run_next(chat(delta(1), "You are welcome."), "--yes")
    new_chat = resumed(delta(1), "Noted.").replace("That is approved.", "No more cash.")
    assert run_next(new_chat, "--decided").stderr.count("(moved-on)") == 1
    assert run_next(new_chat + chat(delta(2))).returncode == 0


def test_talk_that_a_question_showed_is_not_asked_about_again(run_next):
    run_next(chat(delta(1), "You are welcome."), "--yes")
    new_chat = resumed(delta(1), "It is at state_seq 2.").replace("That is approved.", "No more cash.")
    done = run_next(new_chat, "--accept", "all", "--add", "No cash")
    assert (done.returncode, "What you said since" in done.stderr) == (0, False)
    assert "Go on without it" not in run_next(new_chat).stderr


@pytest.mark.parametrize("name", ["cafe", "CAFÉ RULES"])
def test_show_and_history_take_a_records_name(cli, two_records, name):
    document = cli("show", name, "--markdown").stdout
    assert document.startswith("# Café rules\n\nAs of backup number 2, 3 October 2026.\n")
    assert ("Read " in document, "Sing" in document) == (False, False)
    assert cli("history", name).stdout.startswith("HISTORY  2 backups,")


def test_find_looks_in_every_kept_record(cli, two_records):
    assert "in “Café rules”  https://chatgpt.com/c/" in cli("history", "--find", "late fees").stdout


def test_find_passes_over_a_conflict_that_only_came_in_the_same_step(cli):
    conflict = {"conflict_id": "C-1", "description": "Two opening times", "status": "open"}
    found = cli("history", "--find", "late fees", "-", stdin=chat(delta(1), delta(2, open_conflicts=[conflict])))
    assert ("Drop late fees" in found.stdout, "Two opening times" in found.stdout) == (True, False)


def test_a_record_can_be_renamed_and_joined(cli, run_next, two_records):
    assert cli("records", "sing", "--name", "Choir").returncode == 0
    run_next(chat(delta(3)), "--name", "Library")
    assert records(cli).keys() == {"Choir", "Library"}
    cli("records", "choir", "--same-as", "library")
    assert list(records(cli).values()) == [(3, 2)]


def test_a_record_can_be_forgotten_but_only_on_purpose(cli, two_records, data_home):
    assert (cli("forget", "cafe").returncode, len(records(cli))) == (1, 2)
    assert cli("forget", "cafe", "--yes").returncode == 0
    assert records(cli) == {"Sing piece 1": (1, 1)}
    left = [path.read_text(encoding="utf-8") for path in data_home.rglob("*.txt")]
    assert [text for text in left if "Lend" in text or "rules" in text] == []


def test_one_save_can_be_forgotten(cli, run_next):
    run_next(chat(delta(1), delta(2)))
    run_next(chat(delta(2), without(delta(3), 0)))
    listed = cli("records", "lend").stdout
    save_id = next(line.split()[0] for line in listed.splitlines() if line.endswith("up to number 3"))
    assert cli("forget", "lend", "--only", "nonsense", "--yes").returncode == 2
    assert cli("forget", "lend", "--only", save_id, "--yes").returncode == 0
    assert list(records(cli).values()) == [(2, 0)]


def test_the_file_to_upload_keeps_its_name_day_after_day(cli, tmp_path):
    for seq in (1, 2):
        assert cli("next", stdin=chat(guide_form(seq))).returncode == 0
        assert json.loads((tmp_path / "SESSION_STATE.json").read_text()) == state(seq)
    assert cli("next", "--state", "SESSION_STATE.json", stdin=chat(delta(3))).returncode == 0


def test_a_state_file_that_no_backup_has_is_never_replaced(cli, write, tmp_path):
    write("SESSION_STATE.json", pretty(state(7)))
    assert cli("next", "--state", "SESSION_STATE.json", stdin=chat(delta(1))).returncode == 2
    assert cli("next", stdin=chat(guide_form(2))).returncode == 0
    (folder,) = (name for name in os.listdir(tmp_path) if name.startswith("backup-2-"))
    written = [json.loads((tmp_path / place / "SESSION_STATE.json").read_text()) for place in (".", folder)]
    assert written == [state(7), state(2)]
