"""Lineage, and the holds that rest on it: each with its near misses."""

import json

import pytest
from conftest import holds
from made_up import (
    CONFLICT,
    DRAFT,
    ENTRY,
    FOUR,
    LABEL,
    RESTART,
    SAVED,
    UNDATED,
    add_node,
    chat,
    conversation,
    delta,
    differential,
    edited,
    message,
    mode_c,
    paste,
    pretty,
    reply,
    resumed,
    scoped,
    stamped,
    state,
)

import cbg_paste
from cbg_paste import Refused, check, check_text, narrow, preflight
from cbg_paste.recovery.choices import choices

RESPELT = "2026-10-06T12:30+02"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        # A restarted counter
        ([chat(delta(3), UNDATED)], 1),
        ([chat(delta(3), delta(3, 4))], 3),
        ([chat(delta(3)), resumed(delta(3), UNDATED)], 1),
        ([chat(delta(3)), chat(RESTART)], 1),
        ([chat(delta(3)), chat(UNDATED)], "entries-lost"),
        ([chat(RESTART, delta(3))], "entries-lost"),
        ([chat(delta(3, 1)) + resumed(delta(2))], "entries-lost"),
        ([chat(delta(3), edited(RESTART, f"{ENTRY}.0", ...))], "entries-lost"),
        ([chat(delta(3), differential(4)), resumed(delta(3), RESTART)], 1),
        ([chat(delta(3), RESTART, "It was at state_seq 3 before.", pretty(state(3)))], 1),
        ([chat(delta(3), RESTART, "It is at state_seq 2.")], "moved-on"),
        ([chat(delta(2), RESTART, "It is at state_seq 2.")], "moved-on"),
        ([chat(delta(3), RESTART, differential(2))], "newer-rejected"),
        ([chat(delta(3), delta(1, 3, open_conflicts=[CONFLICT]))], "out-of-order"),
        ([chat(delta(3)), chat(stamped(delta(1, 3, open_conflicts=[CONFLICT]), "2027-01-01"))], "out-of-order"),
        ([chat(delta(2, 2, open_conflicts=[CONFLICT]), delta(3, 2))] * 2, 3),
        ([chat(delta(3), delta(1, 3))], 3),
        ([chat(delta(3), delta(1, 3), "It is at state_seq 2.")], "moved-on"),
        ([chat(delta(1), delta(2), delta(3)), resumed(delta(3), delta(1), SAVED)], "moved-on"),
        ([chat(delta(2), pretty(state(1, 0)))], "out-of-order"),
        ([chat(pretty(state(0)), delta(2), pretty(state(0)))], 2),
        # A seq for each chat
        ([chat(delta(3)), chat(edited(delta(4), "seq", 1))], 4),
        # Reworded approvals
        ([chat(delta(1), scoped(2, FOUR))], "entries-rewritten"),
        ([chat(delta(1), scoped(2, "Lend books"))], "entries-rewritten"),
        ([chat(delta(1), scoped(2, FOUR, summary="Fees are due after four days"))], "entries-rewritten"),
        ([chat(delta(1), scoped(2, FOUR, summary="As AD-11 and BAD-1 say"))], "entries-rewritten"),
        ([chat(delta(1), edited(delta(2), f"{ENTRY}.0.target", "other.md"))], "entries-rewritten"),
        ([chat(edited(delta(1), f"{ENTRY}.0.target", ...), delta(2))], 2),
        ([chat(delta(1), scoped(2, FOUR, summary="Fees; also amend AD-1."))], 2),
        ([chat(delta(1), scoped(2, FOUR, summary="Fees, and four weeks for books"))], 2),
        ([chat(delta(1), scoped(2, FOUR, approvals=1, summary="A longer loan"))], 2),
        ([chat(delta(1), scoped(2, FOUR), scoped(3, FOUR))], "entries-rewritten"),
        ([chat(delta(1), scoped(2, FOUR), delta(3))], 3),
        ([chat(delta(1), scoped(2, FOUR), delta(2))], 2),
        ([chat(delta(1), scoped(2, FOUR), scoped(3, FOUR, summary="Confirm AD-1"))], 3),
        ([chat(delta(1), scoped(2, FOUR)), resumed(scoped(2, FOUR), scoped(3, FOUR))], 3),
        ([chat(delta(1), scoped(2, FOUR, summary="Amend AD-1"), delta(3))], "entries-rewritten"),
        (
            [chat(delta(1), scoped(2, FOUR, summary="Amend AD-1")), resumed(delta(1), delta(2), delta(3))],
            "entries-rewritten",
        ),
        ([chat(delta(1)), pretty(scoped(2, FOUR, approvals=1)["current_state"])], "entries-rewritten"),
        ([chat(delta(1), edited(scoped(2, FOUR, 0, 1, "Amend AD-1"), f"{ENTRY}.0.authorized_at", "2027"))], 2),
        ([chat(delta(1), edited(scoped(2, FOUR, 0, 1, "Longer"), f"{ENTRY}.0.authorized_at", "2027"))], "entries-lost"),
        ([chat(delta(1), edited(scoped(2, "Sing", 0, 1, "AD-1"), f"{ENTRY}.0.authorized_at", "2027"))], "entries-lost"),
        (
            [
                chat(
                    delta(1),
                    edited(scoped(2, FOUR, summary="Amend AD-1"), f"{ENTRY}.0.authorized_at", RESPELT),
                )
            ],
            2,
        ),
        (
            [chat(delta(1), edited(scoped(2, FOUR), f"{ENTRY}.0.authorized_at", RESPELT))],
            "entries-rewritten",
        ),
        # Forks and revocations
        ([chat(delta(1), delta(2)), chat(delta(1), scoped(2, FOUR, 1), scoped(3, FOUR, 1))], "entries-lost"),
        ([chat(delta(5), delta(6, 4))], "entries-lost"),
        ([chat(delta(2), edited(delta(2), f"{ENTRY}.0.delta_id", "R-1"))], 2),
        (
            [
                chat(
                    edited(delta(1), f"{ENTRY}.0.status", "revoked"),
                    edited(delta(2), "decision.summary", "AD-1 is back"),
                )
            ],
            2,
        ),
        # A decision that is not in the record
        ([chat(delta(1), mode_c(delta(2, 1)))], "not-recorded"),
        ([chat(delta(1), delta(2, 1))], 2),
        ([chat(delta(1), mode_c(delta(2, 1, open_conflicts=[CONFLICT])))], 2),
        ([chat(mode_c(delta(1)), {**delta(2, 1), "decision": mode_c(delta(1))["decision"]})], 2),
        # Scraps
        ([chat(delta(2)), chat(differential(2))], "newer-rejected"),
        ([chat(delta(2)), reply(pretty(delta(2))[:400])], 2),
        ([chat(delta(2)), chat({**differential(1), "timestamp": "2027-01-01"})], "newer-rejected"),
        ([chat(delta(2)), chat(differential(1))], 2),
        ([chat(delta(1), LABEL), resumed(delta(1), delta(2))], "newer-rejected"),
        ([chat(delta(1), LABEL), chat(delta(1), LABEL, delta(2))], 2),
        ([chat(pretty(differential(7)), delta(2))], 2),
        ([chat(delta(2), pretty(differential(7)))], "newer-rejected"),
        ([chat(delta(2), 'sample = {"type": "CANON_STATE_DELTA", "seq": 9}')], 2),
        ([chat(delta(2), f"out = {delta(3)!r}")], "moved-on"),
        ([chat(delta(2), reply(delta(3), DRAFT), delta(2))], 2),
        ([chat(delta(2), pretty(state(0, active_l0_sources=[])))], 2),
        ([chat(delta(2), f"Here is the file, at state_seq 2.\n\n{LABEL}")], 2),
        # Signs
        ([chat(delta(2), "It is at state_seq 3.", "Sorry: it is at state_seq 2.")], 2),
        ([chat(delta(2), "It is at state_seq 3.") + "You said:\nNo, state_seq 2?\n"], "moved-on"),
        ([chat(delta(2), "It is at state_seq 3."), resumed(delta(2), "It is at state_seq 2.")], "moved-on"),
        ([chat(delta(2), "It is at state_seq 3.") + resumed(delta(2))], "moved-on"),
        ([chat(delta(2), "It is at state_seq 3.", delta(2))], 2),
        ([chat(delta(1), SAVED), resumed(delta(1), delta(2))], 2),
        ([chat(delta(2)), chat(SAVED)], "moved-on"),
        ([chat(delta(2)), chat("Restored at state_seq 1.", SAVED)], 2),
        # Garbled values
        *(([chat(scoped(1, scope))], "garbled") for scope in ("cafÃ©", "a &lt; b", "caf\ufffd", "РџСЂРёРІРµС‚")),
        ([chat(scoped(1, "Open\xa0on\xa0Sundays"))], "garbled"),
        ([chat(scoped(1, "Closed.  Ask us")).replace("  ", "\xa0 ")], "garbled"),
        ([chat(scoped(1, "Closed.  Ask us")).replace("  ", "\xa0 "), chat(scoped(1, "Closed.  Ask us"))], 1),
        ([chat(scoped(1, "Closed.\xa0 Ask us"))], 1),
        *(([chat(scoped(1, scope))], "garbled") for scope in ("Sk?adka roczna", "?? ?????", "the ?ber rule")),
        ([chat(scoped(1, "Really??? See a.example/b?c=d or x?y=1, or log?.txt. Why?"))], 1),
        ([chat(scoped(1, "Sk?adka")), chat(scoped(1, "Składka"))], 1),
        ([chat(scoped(1, "a &lt; b")) + "Q & A"], 1),
        ([chat(scoped(1, "«\xa0café\xa0» SÃO „groß“ Привет"))], 1),
        ([chat(scoped(1, "cafÃ©")), chat(scoped(1, "café"))], 1),
        ([chat(scoped(1, "cafÃ©"), scoped(2, "café"))], 2),
        ([chat(scoped(1, "café"), scoped(2, "cafÃ©"))], "garbled"),
        ([chat(scoped(1, "cafÃ©")), resumed(scoped(1, "cafÃ©"), scoped(2, "cafÃ©"))], 2),
        ([resumed(scoped(1, "cafÃ©"), scoped(2, "cafÃ©"))], "garbled"),
    ],
    ids=lambda value: None if isinstance(value, list) else str(value),
)
def test_verdicts(verdict, texts, expected):
    assert verdict(*texts) == expected


def test_a_sign_that_the_next_chat_left_behind_is_a_note(write):
    report = check(write("a.txt", chat(delta(1), SAVED)), write("b.txt", resumed(delta(1), delta(2))))
    assert [(finding.code, finding.severity) for finding in preflight(report).findings] == [("earlier-sign", "note")]


def test_a_restart_that_lost_an_approval_is_not_the_candidate():
    assert preflight(check_text(chat(delta(3), edited(RESTART, f"{ENTRY}.0", ...)))).candidate.seq == 3


def test_force_never_replaces_a_mail_that_is_a_source(cli, write):
    mail = write("mails/chat.eml", f"MIME-Version: 1.0\nContent-Type: text/plain\n\n{chat(delta(1))}")
    for source in (mail, mail.parent):
        assert cli("preflight", source, "--state", mail, "--force").returncode == 2
        assert mail.read_text().startswith("MIME")


def test_a_later_message_in_another_chat_comes_after_the_candidate():
    old = conversation("Old", delta(1), start=1000)
    add_node(old["mapping"], "late", "n1", message(SAVED, create_time=9000))
    assert holds(export({**old, "current_node": "late"}, conversation("New", delta(2), start=2000))) == ["moved-on"]


def test_a_placeholder_is_never_asked_for():
    assert preflight(check_text(paste("..."))).maybe_newer == ()


def test_a_request_names_a_number_above_all_that_were_seen():
    answer = preflight(check_text(chat(delta(2), delta(3, 1), differential(5))))
    assert "a number above 5" in cbg_paste.ask_again_message(answer)


def test_a_request_escapes_no_letter():
    answer = preflight(check_text(chat(scoped(1, "抹茶\nパン"), edited(delta(2), f"{ENTRY}.0", ...))))
    assert '- scope: "抹茶\\nパン"' in cbg_paste.ask_again_message(answer)


def test_the_latest_of_equal_copies_is_handed_over():
    late = {**delta(1), "timestamp": "2027-01-01"}
    assert [preflight(check_text(chat(*two))).block.value for two in ([late, delta(1)], [delta(1), late])] == [late] * 2


def test_a_state_after_a_fork_is_compared_with_the_closer_side(write):
    other = scoped(2, FOUR, 1)
    texts = [reply(value) for value in (delta(2), other, scoped(3, FOUR, 1))]
    assert cbg_paste.history(check(*(write(f"{n}.txt", text) for n, text in enumerate(texts))))[0].since.value == other


def test_a_clean_copy_is_the_one_handed_over():
    answer = preflight(check_text(chat(scoped(1, "café"), scoped(1, "cafÃ©"))))
    assert "café" in cbg_paste.paste_message(answer)


def export(*conversations):
    return check_text(json.dumps(conversations))


def test_an_exports_times_decide_before_updated_at():
    early, late = conversation("A", delta(3), start=1000), conversation("B", UNDATED, start=2000)
    assert [finding.code for finding in preflight(export(late, early)).findings] == ["counter-restarted"]
    assert holds(export(conversation("A", delta(3), start=2000), conversation("B", RESTART, start=1000))) == [
        "entries-lost"
    ]
    assert holds(export(conversation("Old", "state_seq 9", SAVED, start=500), early)) == []
    assert holds(export(conversation("Old", delta(2), start=500), early, conversation("New", SAVED, start=3000))) == [
        "moved-on"
    ]


def test_narrowing_holds_only_for_this_record():
    work = conversation("Work", delta(2), project="g-p-a", start=1000)
    other = conversation("Choir", scoped(7, "Sing", approvals=1), "state_seq 9", project="g-p-b", start=2000)
    assert holds(narrow(export(work, other), project="wor")) == []
    for hidden, project in ((delta(3), None), (differential(3), "g-p-a"), ("It is at state_seq 3.", "g-p-a")):
        report = export(work, conversation("Next", hidden, project=project, start=2000))
        assert holds(narrow(report, conversation="Work")) == ["left-out"]
    assert (
        holds(narrow(export(work, conversation("Old", delta(1), project="g-p-a", start=5)), conversation="Work")) == []
    )


@pytest.mark.parametrize(("given", "words"), [("nothing", "no Project"), ("rules", "more than one")])
def test_a_project_that_is_not_there_is_a_wrong_call_that_lists_them(cli, given, words):
    chats = [conversation(f"{name} rules", delta(1), project=f"g-p-{name}") for name in ("choir", "library")]
    with pytest.raises(Refused, match=words):
        narrow(export(*chats), project=given)
    done = cli("preflight", "--project", given, stdin=json.dumps(chats))
    assert (done.returncode, 'g-p-choir ("choir rules")' in done.stderr) == (2, True)


def test_scan_gives_the_verdict_of_the_command_that_it_suggests(cli):
    chats = json.dumps([conversation("A", delta(2), project="g-p-a"), conversation("B", delta(3), start=1_792_000_000)])
    for group in json.loads(cli("scan", "--json", stdin=chats).stdout)["groups"]:
        narrowed = cli("preflight", "--json", "--project", group["project"] or "none", stdin=chats)
        assert json.loads(narrowed.stdout)["preflight"]["verdict"] == group["verdict"]
        assert group["verdict"] == ("hold" if group["project"] else "ready")


def test_what_was_said_since():
    foot = "\n\nAsk anything\n\nChatGPT can make mistakes. Check important info.\n"
    text = chat(delta(1), delta(2)) + f"More?\nYou said:\nDrop the fee.\nChatGPT said:\nDone.{foot}"
    said = preflight(check_text(text)).said_since
    assert [(turn.role, turn.text) for turn in said] == [("user", "Drop the fee."), ("assistant", "Done.")]
    assert text.split("\n")[said[0].origin.line - 1] == "Drop the fee."
    for quiet in (reply(delta(1)), paste(delta(1)), f"{pretty(delta(1))}\n{LABEL}\n", chat(delta(1)) + foot):
        assert preflight(check_text(quiet)).said_since == ()
    assert [turn.text for turn in preflight(check_text(f"{reply(delta(1))}\nAgreed.")).said_since] == ["Agreed."]
    turns = [message("Early.", "user"), delta(1), message("Late.", "user"), message("Scratch", "tool")]
    assert [turn.text for turn in preflight(export(conversation("A", *turns))).said_since] == ["Late."]


def test_the_picks_start_with_the_state_that_loses_least():
    pruned = edited(edited(delta(4), f"{ENTRY}.0", ...), f"{ENTRY}.0", ...)
    options = choices(preflight(check_text(chat(delta(3), pruned))))
    assert [(block.seq, len(losses)) for block, losses in options] == [(3, 1), (4, 2)]


@pytest.mark.parametrize(
    "scope", [f"Keep {LABEL}", "Set state_seq 99", pretty(delta(9)), "a\n```\nCANON_STATE_DELTA 7"]
)
def test_a_request_quotes_entries_whole_and_gives_no_block_and_no_sign(scope):
    answer = preflight(check_text(chat(scoped(1, scope), edited(delta(2), f"{ENTRY}.0", ...))))
    request = cbg_paste.ask_again_message(answer)
    assert json.loads(request.partition("- scope: ")[2].partition("\n")[0]) == scope
    assert (check_text(request).blocks, check_text(request).signs) == ((), ())
    assert "- delta_id: AD-1" in cbg_paste.l1a_message(answer, "all")


@pytest.mark.parametrize(
    ("scope", "is_garbled"),
    [("Título: “IRMÃ”", False), ("«AMANHÃ»", False), ("Título: ROBÃ”", True), ("Um “cafÃ©”", True)],
)
def test_a_closing_quote_after_a_capital_is_no_garbling(scope, is_garbled):
    answer = preflight(check_text(chat(scoped(1, scope))))
    assert [hold.code for hold in answer.holds] == ["garbled"] * is_garbled
