"""Which changes are asked about, and what restoring them gives. Each row says why its answer is right."""

import pytest
from conftest import rows
from made_up import (
    CONFLICT,
    ENTRY,
    FOUR,
    approval,
    chat,
    delta,
    edited,
    first,
    pretty,
    resumed,
    revoked,
    scoped,
    step,
    without,
)

from cbg_paste import Refused, check_text, paste_message, preflight

THREE, FEES, SATURDAY, LIMIT = (approval(number)["scope"] for number in range(1, 5))
BLOCKING = {"decision_id": "Q-1", "question": "Who staffs the desk?", "blocking": True}
AMENDED = step(2, "Amend AD-1", scoped(2, FOUR, approvals=1))
FIRE = "Ban smoking in the garden"


def asked(answer):
    def words(entry):
        return entry and (entry.get("scope") or entry.get("description") or entry["question"])

    return [(question.kind, words(question.was), words(question.now)) for question in answer.questions]


@rows(
    "texts, expected",
    {
        "a rewording that nothing names": ([chat(delta(1), scoped(2, FOUR))], [("reworded", THREE, FOUR)]),
        "also if it is the step's only change": (
            [chat(delta(1), step(2, "Sort the list", scoped(2, FOUR, approvals=1)))],
            [("reworded", THREE, FOUR)],
        ),
        "a decision that names the id explains it": ([chat(delta(1), AMENDED)], []),
        "AD-11 and BAD-1 are not AD-1": (
            [chat(delta(1), step(2, "As AD-11 and BAD-1 say", scoped(2, FOUR)))],
            [("reworded", THREE, FOUR)],
        ),
        "a bare number names nothing": (
            [chat(first(delta(1), delta_id="2"), step(2, "No. 2", first(scoped(2, FOUR), delta_id="2")))],
            [("reworded", THREE, FOUR)],
        ),
        "a new approval under an old id has lost the old one": (
            [chat(delta(1), step(2, f"AD-1: {FIRE}", scoped(2, FIRE, approvals=1)))],
            [("removed", THREE, None)],
        ),
        "case, runs of spaces and a full stop are no change": ([chat(delta(1), scoped(2, f"{THREE.upper()}  ."))], []),
        "a space that comes is one": (
            [chat(scoped(1, "Spend 1000"), scoped(2, "Spend 1 000"))],
            [("reworded", "Spend 1000", "Spend 1 000")],
        ),
        "a new id or time is no change": ([chat(delta(1), first(delta(2), delta_id="R-1", authorized_at="2027"))], []),
        "a question follows its entry through a renumbering": (
            [chat(delta(1), scoped(2, FOUR), first(scoped(3, FOUR), delta_id="R-1"))],
            [("reworded", THREE, FOUR)],
        ),
        "an entry that is reworded twice has one question": (
            [chat(delta(1), scoped(2, FOUR), scoped(3, "Lend books for five weeks"))],
            [("reworded", THREE, "Lend books for five weeks")],
        ),
        "a rewording that is undone is itself asked about": (
            [chat(delta(1), scoped(2, FOUR), delta(3))],
            [("reworded", FOUR, THREE)],
        ),
        "unless the step names it": ([chat(delta(1), scoped(2, FOUR), step(3, "Correct AD-1", delta(3)))], []),
        "or is a reprint": ([chat(delta(1), scoped(2, FOUR), delta(2))], []),
        "starting a chat from a state approves nothing": (
            [chat(delta(1), scoped(2, FOUR)), resumed(scoped(2, FOUR), scoped(3, FOUR))],
            [("reworded", THREE, FOUR)],
        ),
        "a state file has no decision to explain anything": (
            [chat(delta(2)), pretty(scoped(3, FOUR)["current_state"])],
            [("reworded", THREE, FOUR)],
        ),
        "another target": ([chat(delta(1), first(delta(2), target="other.md"))], [("retargeted", THREE, THREE)]),
        "a target that is only added": ([chat(first(delta(1), target=...), delta(2))], []),
        "an approval that is dropped": ([chat(delta(2), without(delta(3), 0))], [("removed", THREE, None)]),
        "one that is removed by name": ([chat(delta(2), step(3, "Remove AD-1", without(delta(3), 0)))], []),
        "one that a later step brings back": ([chat(delta(2), without(delta(3), 0), delta(4))], []),
        "one that comes back as it was last reworded": (
            [chat(delta(1), scoped(2, FOUR), without(delta(3), 0), scoped(4, FOUR))],
            [("reworded", THREE, FOUR)],
        ),
        "the wrong approval is revoked": (
            [chat(delta(2), step(3, "Revoke AD-2", revoked(delta(3, 2))))],
            [("revoked", THREE, THREE)],
        ),
        "a revoked one may be dropped": (
            [chat(delta(1), step(2, "Revoke AD-1", revoked(delta(2))), without(delta(3), 0))],
            [],
        ),
        "but may not come back in force": (
            [chat(delta(1), step(2, "Revoke AD-1", revoked(delta(2))), delta(3))],
            [("revived", THREE, THREE)],
        ),
        "not even after it was dropped": (
            [chat(delta(1), step(2, "Revoke AD-1", revoked(delta(2))), without(delta(3), 0), delta(4))],
            [("revived", THREE, THREE)],
        ),
        "an open conflict vanishes": (
            [chat(delta(1, open_conflicts=[CONFLICT]), delta(2))],
            [("removed", "Two fees", None)],
        ),
        "a resolved one may": ([chat(delta(1, open_conflicts=[{**CONFLICT, "status": "resolved"}]), delta(2))], []),
        "a blocking question vanishes": (
            [chat(delta(1, pending_decisions=[BLOCKING]), delta(2))],
            [("removed", BLOCKING["question"], None)],
        ),
        "unless the decision names it": ([chat(delta(1, pending_decisions=[BLOCKING]), step(2, "Q-1", delta(2)))], []),
        "an addition that the decision passes over": (
            [chat(delta(1), step(2, "Add AD-2", delta(2, 3)))],
            [("added", None, SATURDAY)],
        ),
        "a decision need name none": ([chat(delta(1), step(2, "Two more rules", delta(2, 3)))], []),
        "and may name a range": ([chat(delta(1), step(2, "AD-2 bis AD-4", delta(2, 4)))], []),
        "missing steps may have added it": ([chat(delta(1), delta(3))], []),
        "an addition that repeats an approval in force": (
            [chat(delta(1), step(2, "Ban smoking", scoped(2, THREE, 1)))],
            [("added", None, THREE)],
        ),
        "a fork's addition": (
            [chat(delta(1), scoped(2, FIRE, 1)), resumed(delta(1), delta(2), delta(3))],
            [("fork", FIRE, None)],
        ),
        "a fork's amendment": (
            [chat(delta(1), AMENDED), resumed(delta(1), delta(2), delta(3))],
            [("fork", FOUR, THREE)],
        ),
        "a fork's conflict and question": (
            [
                chat(delta(1), delta(2, 1, open_conflicts=[CONFLICT], pending_decisions=[BLOCKING])),
                resumed(delta(1), delta(2), delta(3)),
            ],
            [("fork", "Two fees", None), ("fork", BLOCKING["question"], None)],
        ),
        "a fork's removal by name": (
            [chat(delta(2), step(3, "Remove AD-1", without(delta(3, 2), 0))), resumed(delta(2), delta(3), delta(4))],
            [("fork", None, THREE)],
        ),
        "a fork that was merged, and then amended": (
            [
                chat(delta(1), AMENDED),
                resumed(delta(1), delta(2), scoped(3, FOUR), step(4, "AD-1", scoped(4, "Lend books for six weeks"))),
            ],
            [],
        ),
        "a merge that gives one chat's id to the other's approval loses one": (
            [chat(delta(1), delta(2)), resumed(delta(1), step(2, FIRE, scoped(2, FIRE, 1)), delta(3))],
            [("removed", FIRE, None)],
        ),
        "what a fork took back itself": (
            [
                chat(delta(1), scoped(2, FIRE, 1), step(3, "Remove AD-2", delta(3, 1))),
                resumed(delta(1), delta(2), delta(3), delta(4)),
            ],
            [],
        ),
        "letters that were garbled on the way": (
            [chat(scoped(1, "Open the café"), scoped(2, "Open the cafÃ©"))],
            [("garbled", "Open the café", "Open the cafÃ©")],
        ),
        "and letters that were mended": ([chat(scoped(1, "cafÃ©"), scoped(2, "café"))], []),
    },
)
def test_what_is_asked(answer_on, texts, expected):
    answer = answer_on(*texts)
    assert asked(answer) == expected
    assert answer.verdict == ("hold" if expected else "ready")

    accepted = answer_on(*texts, accept="all")
    assert (accepted.block, accepted.mended) == (answer.candidate, None)

    restored = answer_on(*texts, restore="all")
    entries = [entry for entries in restored.block.state.values() if isinstance(entries, list) for entry in entries]
    for question in answer.questions:
        was = question.was and {key: value for key, value in question.was.items() if not key.endswith("_id")}
        assert was is None or any(was.items() <= entry.items() for entry in entries)
        assert question.now not in entries
    read_back = answer_on(*texts, f"You said:\n{paste_message(restored)}ChatGPT said:\nRestored.\n")
    assert (read_back.questions, read_back.block.state) == ((), restored.block.state)


def test_what_a_decision_names_is_still_shown():
    (note,) = preflight(check_text(chat(delta(1), AMENDED))).findings
    assert (note.code, note.message) == (
        "entries-changed",
        f'backup number 2 reworded approval AD-1, "{THREE}", as "{FOUR}"',
    )


def test_a_question_has_one_id_in_every_copy_and_as_the_chat_goes_on():
    copies = [chat(delta(1), scoped(2, FOUR)), chat(delta(1), scoped(2, FOUR), scoped(3, FOUR)).replace("\n", "\r\n")]
    assert len({preflight(check_text(copy)).questions[0].id for copy in copies}) == 1


@pytest.fixture
def two_lost():
    return check_text(chat(delta(3), without(without(delta(4), 0), 0)))


def test_questions_take_one_answer_together_or_one_each(two_lost):
    one, other = preflight(two_lost).questions

    def scopes(**answers):
        return [entry["scope"] for entry in preflight(two_lost, **answers).block.state["authorized_deltas"]]

    assert preflight(two_lost, restore=[one.id]).questions == (other,)
    assert scopes(restore=[one.step]) == [SATURDAY, LIMIT, THREE, FEES]
    assert scopes(restore=[other.id], accept=[one.step]) == [SATURDAY, LIMIT, FEES]
    assert scopes(restore=["all"], accept=[other.id]) == [SATURDAY, LIMIT, THREE]


def test_a_wrong_answer_is_refused(two_lost):
    lost = preflight(two_lost).questions[0].id
    sign = check_text(chat(delta(1), "It is at state_seq 2."))
    for report, answers, code in [
        (two_lost, {"accept": "12345678"}, "no-such-question"),
        (two_lost, {"accept": lost, "restore": lost}, "no-such-question"),
        (two_lost, {"add": "(unchanged)"}, "not-an-approval"),
        (sign, {"restore": preflight(sign).questions[0].id}, "nothing-to-restore"),
    ]:
        with pytest.raises(Refused) as refusal:
            preflight(report, **answers)
        assert refusal.value.code == code
    assert preflight(sign, restore="all").verdict == "hold"


def test_the_mended_backup(answer_on):
    hashed = edited(delta(3), "current_state.last_state_hash", "abc")
    answer = answer_on(
        chat(delta(1), scoped(2, FIRE, 1)), resumed(delta(1), delta(2), hashed), restore="all", add=["Sing"]
    )
    mended = answer.block.value
    assert (mended["seq"], mended["current_state"]["state_seq"], mended["decision"]["mode"]) == (4, 4, "C")
    assert (answer.block.findings, answer.route, "hash" in pretty(mended)) == ((), "paste", False)
    entries = mended["current_state"]["authorized_deltas"]
    assert entries[3] == {**approval(2), "scope": FIRE, "delta_id": "AD-4"}
    assert (entries[4]["delta_id"], entries[4]["scope"], entries[4]["status"]) == (
        "AD-5",
        "Sing",
        "pending_persistence",
    )
    assert paste_message(answer).startswith("I explicitly authorise, in this turn")


def test_changing_a_question_changes_no_backup(two_lost):
    preflight(two_lost).questions[0].was.clear()
    assert edited(two_lost.blocks[0].value, f"{ENTRY}.0", approval(1)) == two_lost.blocks[0].value == delta(3)
