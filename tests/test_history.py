import json

from made_up import LABEL, chat, conversation, delta, differential, edited

from cbg_paste import check_text, history

ENTRY = "current_state.authorized_deltas"


def test_gaps_rejected_blocks_and_forks_stand_where_they_occurred():
    fork = edited(delta(5), f"{ENTRY}.4.scope", "Close on Mondays")
    steps = history(check_text(chat(delta(1), LABEL, differential(2), fork, delta(5), delta(6), delta(6))))
    assert [(step.kind, step.seq, step.is_fork) for step in steps] == [
        ("snapshot", 6, False),
        ("snapshot", 5, True),
        ("snapshot", 5, True),
        ("gap", 3, False),
        ("rejected", 2, False),
        ("rejected", None, False),
        ("snapshot", 1, False),
    ]
    assert (steps[0].copies, steps[0].since.value, steps[3].last_seq) == (2, delta(5), 4)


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
    export = [conversation("T", delta(seq), project=f"g-p-{seq}") for seq in (1, 2)]
    assert [(step.project, step.since) for step in history(check_text(json.dumps(export)))] == [
        ("g-p-1", None),
        ("g-p-2", None),
    ]
