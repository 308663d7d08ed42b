"""Verdicts that turn on one condition of a rule. Most rows have a neighbour that differs in only that."""

import json

import pytest
from conftest import holds
from made_up import (
    BANNER,
    CONFLICT,
    ENTRY,
    FOUR,
    LABEL,
    RESTART,
    RULE,
    SAVED,
    UNDATED,
    chat,
    conversation,
    delta,
    differential,
    edited,
    message,
    mode_c,
    paste,
    pretty,
    resumed,
    scoped,
    stamped,
    state,
)

from cbg_paste import check_text, narrow, preflight
from cbg_paste.protocol import APPROVES_NOTHING
from cbg_paste.recovery.verdict import as_a_pick

SHORT = "Lend books"
LATE = 2_000_000_000
NEXT = stamped(delta(2, 5), "2027-02-01")  # the step after RESTART


def first(value, **fields):
    """With these fields in its first approval."""
    for name, new in fields.items():
        value = edited(value, f"{ENTRY}.0.{name}", new)
    return value


def saying(summary, value):
    return edited(value, "decision.summary", summary)


def revoked(value):
    return first(value, status="revoked")


def bannered(value):
    return f"{BANNER}\n{pretty(value)}\n{RULE}\n"


def asked(*replies):
    """The chat is given one of our requests, and answers."""
    return f"You said:\n{APPROVES_NOTHING}\nChatGPT said:\n{chat(*replies)}"


def export(*chats):
    """Each chat is its start and its messages."""
    return json.dumps([conversation(f"At {start}", *messages, start=start) for start, *messages in chats])


def pasted(value):
    return message(paste(value), "user")


APPROVALS = [
    # What a decision must say
    ([chat(delta(1), scoped(2, SHORT, summary="Fees; and only: lend books."))], 2),
    ([chat(delta(1), scoped(2, SHORT, summary="Fees; we still lend books for three weeks"))], "entries-rewritten"),
    ([chat(delta(1), scoped(2, FOUR, summary="Fees; we still lend books for three weeks"))], "entries-rewritten"),
    ([chat(delta(1), scoped(2, "-", summary="Fees - due"))], "entries-rewritten"),
    ([chat(delta(1), saying("Fees; move it to other.md", first(delta(2), target="other.md")))], 2),
    ([chat(delta(1), first(delta(2), delta_id="R-1"), saying("Amend R-1", first(scoped(3, FOUR), delta_id="R-1")))], 3),
    ([chat(delta(1), scoped(2, FOUR), saying("Confirm AD-1", first(scoped(3, FOUR), delta_id="R-1")))], 3),
    (
        [chat(first(delta(1), delta_id="2"), saying("No. 2", first(scoped(2, FOUR), delta_id="2")))],
        "entries-rewritten",
    ),
    ([chat(delta(1), scoped(2, FOUR), scoped(3, FOUR, approvals=2, summary="Tidy up"))], "entries-rewritten"),
    ([chat(first(delta(1), target=...), delta(2), first(delta(3), target="other.md"))], "entries-rewritten"),
    ([chat(delta(1), scoped(2, FOUR, summary="Amend AD-1"), delta(3, 0), scoped(4, FOUR))], 4),
    # Revocations
    ([chat(delta(1), revoked(delta(2)), revoked(delta(3)))], 3),
    ([chat(delta(1), revoked(delta(2)), delta(3))], "entries-lost"),
    ([chat(delta(1), revoked(scoped(2, FOUR)))], 2),
    ([chat(delta(1), revoked(scoped(2, FOUR)), saying("Four weeks for books", scoped(3, FOUR)))], "entries-lost"),
    ([chat(delta(1), saying("Revoke AD-1", revoked(scoped(2, FOUR))), scoped(3, FOUR))], "entries-lost"),
    ([chat(delta(1), revoked(delta(2)), saying("Again, lend books for three weeks", delta(3)))], 3),
    ([chat(delta(1), revoked(delta(2)), edited(delta(3), f"{ENTRY}.0", ...))], 3),
    # A value that is garbled, or reworded, or both
    ([chat(delta(1), scoped(2, "cafÃ©"))], "garbled"),
    ([chat(delta(1), edited(scoped(2, FOUR), f"{ENTRY}.1.scope", "cafÃ©"))], "entries-rewritten garbled"),
    # Two approvals with one scope
    ([chat(delta(5), delta(6, 0), edited(delta(7), f"{ENTRY}.0", ...))], "entries-lost"),
    ([chat(revoked(delta(5)), delta(6, 0), edited(delta(7), f"{ENTRY}.0", ...))], 7),
]

STATES = [
    # A state that is printed again
    ([chat(delta(2), delta(3, 1), delta(3))], 3),
    ([chat(delta(2), delta(3, 2), delta(3, 2, open_conflicts=[CONFLICT]))], "conflict"),
    ([chat(delta(1), scoped(2, FOUR), delta(2, open_conflicts=[CONFLICT]))], "conflict"),
    ([chat(delta(1), scoped(2, FOUR), scoped(2, SHORT))], "conflict entries-rewritten"),
    ([chat(delta(1), delta(2)), chat(delta(1), scoped(2, FOUR))], "conflict entries-rewritten"),
    ([chat(delta(3), delta(1, 3), pretty(state(2, 3, open_conflicts=[CONFLICT])))], "out-of-order"),
    ([chat(delta(3), pretty(state(3, open_conflicts=[CONFLICT])))], "conflict"),
    ([export((1000, delta(3), message(pretty(state(3, open_conflicts=[CONFLICT])), "tool")))], 3),
    ([chat(delta(3)), chat(stamped(delta(1, 3, open_conflicts=[CONFLICT]), "soon"))], 3),
    ([chat(delta(3)), chat(stamped(delta(1, 0), "2027-01-01"))], 3),
    ([chat(stamped(delta(1, 3, open_conflicts=[CONFLICT]), "2027-01-01"), delta(3))], 3),
    ([chat(pretty(state(0)), delta(2)), chat(delta(2), pretty(state(0)))], 2),
    ([chat(delta(2), delta(3, 1)), chat(stamped(delta(3), "soon"))], "conflict entries-lost"),
    ([chat(delta(1), scoped(2, FOUR)), chat(stamped(delta(2), "soon")), chat(delta(1))], "conflict entries-rewritten"),
    ([chat(stamped(delta(3), "soon")), chat(delta(1, 3, open_conflicts=[CONFLICT]))], 3),
    ([chat(delta(2), pretty(state(0))), chat(pretty(state(0)))], "out-of-order"),
    ([chat(delta(2), pretty(state(0)), delta(2))], "out-of-order"),
    (
        [chat(delta(1), delta(2)), chat(delta(1), scoped(2, FOUR, 1), scoped(3, SHORT, 1))],
        "entries-lost entries-rewritten",
    ),
    # A decision that is not in the record
    ([chat(delta(1), mode_c(delta(3, 1)))], 3),
    ([chat(delta(1), mode_c(delta(2, 1)), delta(2, 1))], "not-recorded"),
    ([chat(delta(1), delta(2, 1), mode_c(delta(2, 1)))], 2),
    ([chat(delta(1), mode_c(delta(2, 1))), pretty(state(2, 1))], "not-recorded"),
    ([chat(delta(1), mode_c(delta(2, 1))), resumed(delta(2, 1))], "not-recorded"),
    # An example, and the answer to our request
    ([chat(delta(1), pretty(delta(3)), delta(1))], "unsure-origin"),
    ([chat(delta(1), pretty(delta(3))) + asked(delta(1))], 1),
    ([chat(delta(1), pretty(delta(3))) + asked(delta(3))], 3),
    ([chat(delta(1), pretty(delta(3))) + asked(delta(1)), chat(delta(3))], 3),
    ([chat(delta(1), pretty(delta(3))) + asked(delta(4, 1))], "entries-lost"),
    ([chat(delta(1), pretty(scoped(2, FOUR, 1)), delta(3))], "entries-rewritten"),
]

RESTARTS = [
    ([export((1000, delta(3)), (2000, RESTART), (3000, differential(5)), (4000, NEXT))], "newer-rejected"),
    ([export((1000, delta(3)), (1500, differential(5)), (2000, RESTART), (4000, NEXT))], 2),
    ([chat(delta(3), RESTART, "It is at state_seq 5."), resumed(RESTART, NEXT)], "moved-on"),
    ([chat(delta(4, 3), RESTART, "It was at state_seq 4 before."), resumed(RESTART, NEXT)], 2),
    ([chat(stamped(delta(3), "soon")), chat(RESTART)], "entries-lost"),
    ([chat(delta(3), delta(1), RESTART)], 1),
    ([chat(delta(3), RESTART, NEXT), chat(delta(3), "It is at state_seq 9.")], 2),
    ([chat(delta(3), RESTART, differential(9)), chat(NEXT)], "newer-rejected"),
    ([export((1000, delta(3)), (2000, UNDATED), (500, "It is at state_seq 2."))], 1),
    ([export((1000, delta(3)), (2000, UNDATED), (3000, "It is at state_seq 2."))], "moved-on"),
    ([export((1000, delta(3)), (2000, UNDATED), (500, differential(2)))], 1),
    ([export((1000, delta(3)), (2000, UNDATED), (3000, differential(2)))], "newer-rejected"),
    ([export((1000, delta(3)), (2000, pasted(UNDATED)))], "entries-lost"),
    ([export((1000, delta(3)), (1000, UNDATED))], "entries-lost"),
    ([export((1000, delta(3)), (2000, UNDATED), (3000, delta(3)))], 1),
    ([chat(differential(9), delta(3), RESTART)], 1),
    ([chat(delta(3), differential(1)), chat(RESTART)], 1),
    ([chat(delta(3), "It is at state_seq 2.", SAVED), chat(RESTART)], 1),
    ([chat(delta(3)), chat(differential(7), RESTART)], 1),
    ([chat(delta(3), RESTART, differential(2), NEXT)], 2),
    ([chat(delta(3), RESTART), chat(differential(5))], "newer-rejected"),
    ([chat(delta(3), RESTART), chat("Restored at state_seq 3.", SAVED)], 1),
    ([chat(delta(4, 3), RESTART), chat("It is at state_seq 3.")], 1),
    ([chat(delta(4, 3), RESTART, "It is at state_seq 3.")], "moved-on"),
    ([chat(delta(3), RESTART), chat("It is at state_seq 5.")], "moved-on"),
    ([chat(delta(1), delta(2), delta(4), "It is at state_seq 2.")], 4),
]

SCRAPS_AND_SIGNS = [
    ([chat(delta(2)), chat("Restored at state_seq 2.", SAVED)], "moved-on"),
    ([chat(delta(2)), chat(pretty(stamped(delta(1), "2027-01-01")["current_state"]))], 2),
    ([chat(delta(2), f"It is at state_seq 2.\n\n{BANNER}")], "newer-rejected"),
    ([chat(pretty(differential(7)), delta(2)), chat(pretty({**delta(2), "timestamp": "2027"}))], 2),
    ([export((1000, delta(2)), (2000, differential(1)))], "newer-rejected"),
    ([export((1000, differential(2)), (2000, delta(2)))], 2),
    ([export((1000, delta(2)), (2000, LABEL), (3000, delta(2)))], "newer-rejected"),
    ([export((1000, delta(2)), (2000, LABEL), (3000, pasted(delta(2))))], "newer-rejected"),
    ([chat(delta(1), differential(2)), chat(delta(3), {**differential(1), "timestamp": "2027"})], "newer-rejected"),
    ([chat(delta(1), {**differential(2), "timestamp": "2027-01-01"}), chat(delta(3))], 3),
    ([chat(bannered(differential(7)), delta(2))], "newer-rejected"),
    ([chat(pretty(state(7)), delta(2))], "newer-rejected"),
    ([chat(pretty(differential(7)), pretty(delta(2)))], "newer-rejected"),
    ([chat(delta(1), "It is at state_seq 2.", "Sorry: it is at state_seq 1."), chat(delta(1))], 1),
    ([chat(delta(1), "It is at state_seq 5.", "Sorry: it is at state_seq 1."), chat(delta(2))], 2),
    ([chat(delta(1), "It is at state_seq 5.", "Sorry: it is at state_seq 2."), chat(delta(2))], "moved-on"),
    ([chat(delta(3)), chat(delta(1), "It is at state_seq 2.")], 3),
    ([chat(delta(3)), chat(delta(1), "It is at state_seq 5.")], "moved-on"),
]


@pytest.mark.parametrize(("texts", "expected"), APPROVALS + STATES + RESTARTS + SCRAPS_AND_SIGNS)
def test_verdicts(verdict, texts, expected):
    assert verdict(*texts) == expected


@pytest.mark.parametrize(
    ("hidden", "project", "expected"),
    [
        (delta(2), "g-p-a", []),
        (delta(2, open_conflicts=[CONFLICT]), "g-p-a", ["left-out"]),
        ("It is at state_seq 3.", None, []),
    ],
)
def test_narrowing_may_leave_out_a_copy_or_a_stranger_but_no_rival(hidden, project, expected):
    chats = [conversation("Work", delta(2), project=project), conversation("Next", hidden, project=project, start=LATE)]
    assert holds(narrow(check_text(json.dumps(chats)), conversation="Work")) == expected


def test_another_projects_sign_is_not_of_this_record():
    work = conversation("Work", delta(2), project="g-p-a")
    for project, expected in (("g-p-b", []), ("g-p-a", ["moved-on"]), (None, ["moved-on"])):
        other = conversation("Next", "It is at state_seq 3.", project=project, start=LATE)
        assert holds(check_text(json.dumps([work, other]))) == expected


@pytest.mark.parametrize(("start", "seq", "is_shown"), [(2000, 2, True), (2000, 1, False), (500, 2, False)])
def test_another_chats_talk_is_shown_if_it_is_later_and_stood_at_the_candidate(start, seq, is_shown):
    chats = export((1000, delta(2)), (start, f"Restored at state_seq {seq}.", message("Drop the fee.", "user")))
    assert ("Drop the fee." in [said.text for said in preflight(check_text(chats)).said_since]) == is_shown


def test_a_pick_remembers_only_what_it_overruled():
    report = check_text(chat(delta(1), delta(2), delta(2, open_conflicts=[CONFLICT])))
    old, own, rival = (block.id for block in report.blocks)
    assert as_a_pick(preflight(report, own)).over == (rival,)
    assert as_a_pick(preflight(report, old)).over == tuple(sorted((own, rival)))
    assert as_a_pick(preflight(check_text(chat(delta(1), delta(2))), own)) is None


def test_a_pick_settles_only_the_holds_that_it_saw():
    report = check_text(chat(delta(1), differential(2)))
    pick = as_a_pick(preflight(report, report.blocks[0].id))
    later = preflight(check_text(chat(delta(1), differential(2), "It is at state_seq 5."))._replace(picks=(pick,)))
    assert [(one.code, one.severity) for one in later.findings] == [("moved-on", "error"), ("settled", "note")]
    assert later.maybe_newer == ()
