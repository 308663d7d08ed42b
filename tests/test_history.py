import json

from made_up import (
    LABEL,
    chat,
    conversation,
    delta,
    differential,
    edited,
    message,
    of_the_choir,
    paste,
    resumed,
    scoped,
    step,
)

from cbg_paste import check_text, history

ENTRY = "current_state.authorized_deltas"
OTHER_CHAT = resumed(delta(1), delta(5), delta(6), delta(6))


def test_gaps_rejected_blocks_and_forks_stand_where_they_occurred():
    fork = edited(delta(5), f"{ENTRY}.4.scope", "Close on Mondays")
    steps = history(check_text(chat(delta(1), LABEL, differential(2), fork)).joined(check_text(OTHER_CHAT, "other")))
    assert [(step.kind, step.seq, step.is_fork) for step in steps] == [
        ("snapshot", 6, False),
        ("snapshot", 5, True),
        ("gap", 3, False),
        ("snapshot", 5, True),
        ("gap", 3, False),
        ("rejected", 2, False),
        ("rejected", None, False),
        ("snapshot", 1, False),
    ]
    assert (steps[0].copies, steps[0].parent.value, steps[2].last_seq) == (2, delta(5), 4)
    assert {step.block.id: step.parent.seq for step in steps if step.is_fork and not step.is_on_the_way}.popitem()[
        1
    ] == 1


def test_each_change_is_named(cli):
    before = delta(2, pending_decisions=[{"decision_id": "Q", "question": "Who?"}])
    after = edited(edited(delta(3), f"{ENTRY}.0.status", "revoked"), f"{ENTRY}.1", ...)
    step = json.loads(cli("history", "--json", stdin=chat(before, after)).stdout)["history"][0]
    events = [(change["id"], change["event"]) for change in step["changes"]]
    assert events == [("AD-1", "revoked"), ("AD-3", "added"), ("AD-2", "lost"), ("Q", "settled")]
    assert (step["seq"], step["mode"], step["time"]) == (3, "B", after["timestamp"])


def test_a_restart_stands_above_the_higher_seqs_and_drift_is_named():
    renumbered = edited(delta(1, approvals=3), f"{ENTRY}.0.delta_id", "R-1")
    steps = history(check_text(chat(delta(1), delta(2), renumbered, differential(2))))
    assert [(step.seq, step.is_restart) for step in steps] == [(2, False), (1, True), (2, False), (1, False)]
    assert [change.event for change in steps[1].changes] == ["renumbered", "added"]


def test_projects_are_never_compared_with_each_other():
    export = [conversation("T", delta(1), project="g-p-1"), conversation("T", of_the_choir(2), project="g-p-2")]
    assert [(step.project, step.since) for step in history(check_text(json.dumps(export)))] == [
        ("g-p-1", None),
        ("g-p-2", None),
    ]


def test_find_gives_todays_words_the_earlier_ones_and_the_chat(cli):
    amended = step(2, "Amend AD-1", scoped(2, "Lend books for four weeks", approvals=1))
    chats = [
        conversation("Loans", delta(1), start=1_791_000_000),
        conversation("Café", message(paste(delta(1)), "user"), amended, start=1_792_000_000),
    ]
    shown = cli("history", "--find", "THREE weeks", stdin=json.dumps(chats)).stdout.splitlines()
    assert shown[2:6] == [
        "Lend books for four weeks  (approval AD-1, in force)",
        "    14 October 2026, backup number 2, in “Café”  https://chatgpt.com/c/00000000-0000-4000-8000-001792000000",
        "  Before that: Lend books for three weeks",
        "    3 October 2026, backup number 1, in “Loans”  https://chatgpt.com/c/00000000-0000-4000-8000-001791000000",
    ]
    assert cli("history", "--find", "choir", stdin=json.dumps(chats)).returncode == 1


def test_find_says_when_an_approval_is_no_longer_there(cli):
    lost = chat(delta(2), edited(delta(3), f"{ENTRY}.0", ...))
    (match,) = json.loads(cli("history", "--find", "books", "--json", stdin=lost).stdout)["matches"]
    assert (match["today"], match["versions"][0]["seq"]) == (None, 2)
