"""Which backup is the newest, and which record a chat belongs to. Each row says why its answer is right."""

import json

import pytest
from conftest import holds, rows
from made_up import (
    CONFLICT,
    FOUR,
    RESTART,
    UNDATED,
    chat,
    conversation,
    delta,
    differential,
    edited,
    export,
    message,
    of_the_choir,
    paste,
    pretty,
    reply,
    resumed,
    scoped,
    stamped,
    state,
    step,
)

import cbg_paste
from cbg_paste import Refused, check, check_text, narrow, preflight

NEXT = stamped(scoped(2, "Ban smoking", 4, 5), "2027-02-01")  # the step after RESTART
LOWER_WITH_A_CONFLICT = delta(1, 3, open_conflicts=[CONFLICT])


@rows(
    "texts, expected",
    {
        "a higher seq is newer": ([chat(delta(1)), chat(delta(2))], 2),
        "a child is newer whatever its seq": ([chat(delta(3), UNDATED)], 1),
        "so is a child with its parent's seq": ([chat(delta(3), delta(3, 4))], 3),
        "a pasted backup is a parent too": ([chat(delta(3)), resumed(delta(3), UNDATED)], 1),
        "a restart goes on counting": ([chat(delta(3), RESTART), resumed(RESTART, NEXT)], 2),
        "with no chat to show it, a later date shows a restart": ([chat(delta(3)), chat(RESTART)], 1),
        "and so for a run of lone blocks": ([reply(one) for one in (delta(2), delta(3), RESTART, NEXT)], 2),
        "with no date either, it is another branch": ([chat(delta(3)), chat(UNDATED)], "entries-lost"),
        "two chats from one backup are a fork, never a restart": (
            [chat(delta(2), step(3, "Amend AD-1", scoped(3, FOUR, approvals=2))), resumed(delta(2), RESTART)],
            "entries-lost",
        ),
        "quoting an old backup does not move a chat": ([chat(delta(1), delta(2), delta(1), delta(3))], 3),
        "nor does an old one that is shown for the first time": ([chat(delta(3), delta(1), delta(4))], 4),
        "nor pasting an old one to compare": ([chat(delta(3)) + resumed(delta(1), delta(4))], 4),
        "notes may list the newest first": ([reply(delta(3)) + reply(delta(2)) + reply(delta(1))], 3),
        "also where the newest took an approval out": (
            [reply(step(3, "Remove AD-2", delta(3, 1))) + reply(delta(2))],
            3,
        ),
        "a file's parent is the step before, not a closer one further back": (
            [reply(delta(1)), reply(delta(2)), reply(step(3, "Remove AD-2", delta(3, 1)))],
            3,
        ),
        "a seq that counts within its chat does not matter": ([chat(delta(3)), chat(edited(delta(4), "seq", 1))], 4),
        "a lower seq that adds nothing is no child": ([chat(delta(3), delta(1, 3))], 3),
        "but it is asked about if it differs": ([chat(delta(3), LOWER_WITH_A_CONFLICT)], "out-of-order"),
        "or has no approvals": ([chat(delta(2), delta(1, 0))], "out-of-order"),
        "even in a record that never had any": ([chat(delta(2, 0), delta(1, 0))], "out-of-order"),
        "unless the chat only shows its first backup again": ([chat(delta(1, 0), delta(2), delta(1, 0))], 2),
        "a lower seq in another file may be dated later": (
            [chat(delta(3)), chat(stamped(LOWER_WITH_A_CONFLICT, "2027-01-01"))],
            "out-of-order",
        ),
        "an export's clock counts before the model's dates": ([export((1000, delta(3)), (2000, UNDATED))], 1),
        "so an earlier chat is no restart": ([export((2000, delta(3)), (1000, RESTART))], "entries-lost"),
        "backups that share no approval are two records": ([chat(delta(2)), chat(of_the_choir(3))], "several-projects"),
        "also in one file of notes": ([reply(delta(2)) + reply(of_the_choir(3))], "several-projects"),
        "and if one was pasted into the other's chat": (
            [chat(delta(2)) + resumed(of_the_choir(3), delta(3))],
            "several-projects",
        ),
        "a chat that starts again from nothing has lost its record": (
            [chat(delta(2), of_the_choir(3))],
            "entries-lost",
        ),
        "the empty first state is no record of its own": ([pretty(state(0)), chat(delta(2))], 2),
    },
)
def test_the_newest(verdict, texts, expected):
    assert verdict(*texts) == expected


def test_the_latest_of_equal_copies_is_handed_over():
    late = {**delta(1), "timestamp": "2027-01-01"}
    assert [preflight(check_text(chat(*two))).block.value for two in ([late, delta(1)], [delta(1), late])] == [late] * 2


def test_a_clean_copy_is_the_one_handed_over():
    answer = preflight(check_text(chat(scoped(1, "café"), scoped(1, "cafÃ©"))))
    assert "café" in cbg_paste.paste_message(answer)


def test_a_file_after_a_fork_is_the_child_of_the_closer_side(write):
    other = scoped(2, FOUR, 1)
    texts = [reply(value) for value in (delta(2), other, scoped(3, FOUR, 1))]
    assert cbg_paste.history(check(*(write(f"{n}.txt", text) for n, text in enumerate(texts))))[0].parent.value == other


@pytest.fixture
def two_projects(write):
    library = conversation("Café rules", delta(2), project="g-p-library")
    choir = conversation("Choir rules", of_the_choir(1), project="g-p-choir", start=1_792_000_000)
    return write("conversations.json", json.dumps([library, choir]))


def test_a_loose_file_belongs_to_the_record_that_it_fits(two_projects, write):
    report = check(two_projects, write("SESSION_STATE.json", pretty(state(3))))
    heads = [preflight(narrow(report, name)).block.state for name in ("g-p-library", "g-p-choir")]
    assert heads == [state(3), of_the_choir(1)["current_state"]]


def test_a_loose_file_that_fits_no_project_is_a_record_of_its_own(write):
    choir = write("conversations.json", json.dumps([conversation("Choir", of_the_choir(1), project="g-p-choir")]))
    report = check(choir, write("SESSION_STATE.json", pretty(state(3))))
    assert holds(report) == ["several-projects"]
    assert preflight(narrow(report, "choir")).block.seq == 1
    assert preflight(narrow(report, "none")).block.seq == 3


@pytest.mark.parametrize("name", ["cafe", "CAFÉ RULES", "g-p-library", "https://chatgpt.com/g/g-p-library-x/project"])
def test_a_record_is_named_in_any_case_and_accents(two_projects, name):
    assert preflight(narrow(check(two_projects), name)).block.seq == 2


@pytest.mark.parametrize(("given", "words"), [("nothing", "no record"), ("rules", "more than one")])
def test_a_name_that_fits_no_one_record_is_a_wrong_call_that_lists_them(cli, two_projects, given, words):
    with pytest.raises(Refused, match=words):
        narrow(check(two_projects), project=given)
    done = cli("preflight", two_projects, "--project", given)
    assert (done.returncode, 'g-p-choir ("Choir rules")' in done.stderr) == (2, True)


def test_several_records_are_never_offered_for_reconciling_unless_they_are_one(two_projects):
    report = check(two_projects)
    assert (preflight(report, accept="all").verdict, preflight(report).questions) == ("hold", ())
    as_one = preflight(report, as_one=True, restore="all")
    assert len(as_one.block.state["authorized_deltas"]) == 3


def test_a_project_with_only_an_unusable_block_is_a_record_too():
    chats = [
        conversation("A", delta(2), project="g-p-a"),
        conversation("B", edited(of_the_choir(9), "current_state", ...), project="g-p-b"),
    ]
    assert holds(check_text(json.dumps(chats))) == ["several-projects"]


def test_scan_gives_each_record_the_verdict_of_the_command_that_it_suggests(cli, two_projects, write):
    sources = two_projects, write("cut.txt", chat(delta(2), differential(3)))
    groups = json.loads(cli("scan", "--json", *sources).stdout)["groups"]
    assert {group["name"]: group["verdict"] for group in groups} == {"Café rules": "hold", "Choir rules": "ready"}
    for group in groups:
        narrowed = cli("preflight", "--json", "--project", group["id"], *sources)
        assert json.loads(narrowed.stdout)["preflight"]["verdict"] == group["verdict"]


@rows(
    "hidden, project, expected",
    {
        "a newer backup": (delta(3), None, ["left-out"]),
        "an unusable block": (differential(3), "g-p-a", ["left-out"]),
        "a sign": ("It is at state_seq 3.", "g-p-a", ["left-out"]),
        "a rival": (delta(2, open_conflicts=[CONFLICT]), "g-p-a", ["left-out"]),
        "a copy tells nothing": (message(paste(delta(2)), "user"), "g-p-a", []),
        "an older backup tells nothing": (delta(1), "g-p-a", []),
        "another record does not count": (of_the_choir(7), "g-p-b", []),
    },
)
def test_narrowing_may_not_hide_something_newer(hidden, project, expected):
    chats = [
        conversation("Work", delta(2), project="g-p-a"),
        conversation("Next", hidden, project=project, start=2 * 10**9),
    ]
    narrowed = narrow(check_text(json.dumps(chats)), conversation="Work")
    assert holds(narrowed) == expected
    assert preflight(narrowed, accept="all").block.seq == 2
