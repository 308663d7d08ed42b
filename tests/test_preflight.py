"""The verdict: each hold and each note, with a near miss."""

import json
import re

import pytest
from conftest import ROOT
from made_up import (
    CONFLICT,
    DRAFT,
    LABEL,
    chat,
    conversation,
    delta,
    differential,
    edited,
    guide_form,
    paste,
    pretty,
    reply,
    scoped,
    state,
    step,
)

import cbg_paste
from cbg_paste import Refused, check, check_text, preflight

ENTRY = "current_state.authorized_deltas"
QUESTION = {"decision_id": "Q-1", "question": "Who?", "blocking": True}
STATE_FILE = {"artifact_id": "S", "artifact_type": "state_file", "created_at": "2026-10-07"}
REVOKED = step(2, "Revoke AD-1", edited(delta(2), f"{ENTRY}.0.status", "revoked"))
RESPELLED = delta(2, updated_at="2027-01-01", last_state_hash="x", last_persistent_artifacts=[STATE_FILE])
RESPELLED = edited(RESPELLED, f"{ENTRY}.0.authorized_at", "2026-10-06T12:30:00+02:00")
RESPELLED["current_state"]["authorized_deltas"].reverse()


def answer(*replies, pick=None):
    return preflight(check_text(chat(*replies)), pick)


def codes(result, severity):
    return list(dict.fromkeys(finding.code for finding in result.findings if finding.severity == severity))


@pytest.mark.parametrize(
    ("replies", "hold"),
    [
        ([differential(3), delta(2)], "newer-rejected"),
        ([edited(delta(3), "current_state.state_seq", 2), delta(2)], "newer-rejected"),
        ([delta(2), f"{DRAFT}\n{pretty(delta(3))[:200]}\n{pretty(delta(3))}"], "newer-rejected"),
        ([delta(2), LABEL], "newer-rejected"),
        ([delta(2), reply(delta(3), DRAFT)], "newer-rejected"),
        ([delta(2), pretty(state(3))], "newer-rejected"),
        ([delta(2), pretty(state(2, approvals=3))], "newer-rejected"),
        ([delta(2), delta(3, approvals=1)], "entries-lost"),
        ([REVOKED, delta(3)], "entries-lost"),
        ([step(2, "Two rules", delta(2)), delta(1, approvals=0)], "out-of-order"),
        ([guide_form(2, pending=True)], "approval-pending"),
        ([delta(2, active_l0_sources=[])], "not-bootstrapped"),
        ([delta(1), pretty(delta(2))], "unsure-origin"),
    ],
)
def test_holds(replies, hold):
    result = answer(*replies)
    assert (result.verdict, result.block, result.route, codes(result, "error")) == ("hold", None, None, [hold])
    with pytest.raises(Refused):
        cbg_paste.paste_message(result)
    with pytest.raises(Refused):
        cbg_paste.state_file(result)
    picked = answer(*replies, pick=result.candidate.id)
    assert (picked.verdict, codes(picked, "error"), hold in codes(picked, "note")) == ("ready", [], True)


@pytest.mark.parametrize(
    ("replies", "notes"),
    [
        ([delta(2), delta(1)], []),
        ([differential(2), LABEL, delta(2)], []),
        ([reply(delta(2), DRAFT), delta(2)], []),
        ([delta(2), paste("...")], []),
        ([delta(2), paste(json.dumps(delta(2))[:500])], []),
        ([delta(2), pretty(state(2))], []),
        ([RESPELLED, delta(2)], []),
        ([guide_form(2), delta(2), guide_form(2)], []),
        ([delta(1), pretty(delta(2)), delta(2)], []),
        ([pretty(delta(1)), pretty(delta(2))], []),
        ([delta(1, open_conflicts=[CONFLICT]), delta(2, open_conflicts=[{**CONFLICT, "status": "resolved"}])], []),
        ([delta(2, open_conflicts=[CONFLICT], pending_decisions=[QUESTION])], ["open-conflicts", "blocking-decisions"]),
        ([delta(1), edited(delta(2), f"{ENTRY}.0.authorized_at", "2026-01-01")], []),
    ],
)
def test_ready(replies, notes):
    result = answer(*replies)
    assert (result.verdict, result.route) == ("ready", "paste")
    assert (result.block.seq, codes(result, "note")) == (2, notes)


def test_a_revoked_approval_may_be_dropped():
    dropped = edited(delta(3), f"{ENTRY}.0", ...)
    assert answer(delta(1), REVOKED, dropped).verdict == "ready"


def test_a_pick_is_read_in_any_letter_case():
    report = check_text(chat(delta(1), {**delta(1), "timestamp": "2027-01-01T00:00:00Z"}))
    assert [preflight(report, f" {block.id.upper()}").block.id for block in report.blocks] == [
        block.id for block in report.blocks
    ]


def test_a_gap_is_named_as_a_range():
    (note,) = answer(delta(1), delta(100_000, approvals=1)).findings
    assert (note.code, note.message) == (
        "seq-gap",
        "no usable backup has the number 2 to 99999",
    )


def test_a_block_with_no_seq_in_another_file_may_be_newer(write):
    good, cut = write("a.txt", chat(delta(2))), write("b.txt", LABEL)
    assert codes(preflight(check(good, cut)), "error") == ["newer-rejected"]
    cut.write_text(chat(LABEL, delta(1)))
    assert preflight(check(good, cut)).verdict == "ready"


def test_an_unread_source_holds(write, tmp_path):
    result = preflight(check(write("a.txt", chat(delta(2))), tmp_path / "gone.txt"))
    assert codes(result, "error") == ["unread-source"]


def test_only_an_accepted_block_can_be_picked():
    report = check_text(chat(delta(1), delta(2), differential(3)))
    assert "newer-accepted" in codes(preflight(report, report.blocks[0].id), "note")
    for pick in (report.blocks[2].id, "", "nonsense"):
        with pytest.raises(Refused):
            preflight(report, pick)


@pytest.mark.parametrize("text", [reply(guide_form(2)), pretty(state(2))])
def test_the_upload_route(text):
    result = preflight(check_text(text))
    assert (result.route, json.loads(cbg_paste.state_file(result))) == ("upload", state(2))
    with pytest.raises(Refused):
        cbg_paste.paste_message(result)


def test_the_paste_message_is_in_the_guides_format():
    assert cbg_paste.paste_message(answer(delta(2))) == paste(f"{LABEL}\n{pretty(delta(2))}")


@pytest.mark.parametrize("rejected", [differential(3), reply(delta(3), DRAFT), edited(delta(3), "type", LABEL)])
def test_asking_again_names_the_faults_and_is_no_block_itself(rejected):
    message = cbg_paste.ask_again_message(answer(differential(1), delta(2), rejected))
    assert "(seq 3)" in message
    assert message.count("\n- ") == 1
    assert check_text(message).blocks == ()


def test_asking_again_is_for_the_newest_rejected_block():
    assert "(seq 4)" in cbg_paste.ask_again_message(answer(delta(1), differential(2), differential(4), differential(3)))


def test_with_no_hold_the_request_is_the_closing_one():
    assert "print your current record" in cbg_paste.ask_again_message(answer(differential(1), delta(2)))


def test_no_request_mends_an_unread_source(write, tmp_path):
    with pytest.raises(Refused, match=r"gone\.txt"):
        cbg_paste.ask_again_message(preflight(check(write("a.txt", chat(delta(2))), tmp_path / "gone.txt")))


def test_an_l1a_authorisation_fences_what_may_be_newer_and_keeps_its_verdict():
    fence = edited(differential(3), "decision.summary", "````")
    result = answer(differential(1), delta(2), fence, reply(delta(4), DRAFT))
    message = cbg_paste.l1a_message(result, "the fees\npage")
    assert "Scope of this authorisation: the fees page\n" in message
    assert "Keep every entry of it, word for word" in message
    assert message.count("L1 recovery text") == 4
    assert "\n`````text\n" in message
    verdicts = [(block.seq, *block.errors) for block in check_text(message).blocks]
    assert verdicts == [(2,), (3, "no-current-state"), (4, "wrong-label")]


def test_a_fresh_install_is_refused_over_any_block(tmp_path):
    assert cbg_paste.fresh_install_message(check()).count("- canon-boundary-guard-gpt/") == 5
    narrowed = cbg_paste.narrow(check_text(json.dumps([conversation("A", delta(1))])), conversation="B")
    for report in (check_text(reply(differential(1))), check(tmp_path / "gone"), narrowed, check_text("state_seq 4")):
        with pytest.raises(Refused):
            cbg_paste.fresh_install_message(report)


def test_each_of_many_copies_is_checked_against_every_original():
    good = [{**delta(2), "timestamp": f"2026-01-01T00:{minute:02}:00Z"} for minute in range(60)]
    assert answer(*good, *(paste(pretty(value)[:300]) for value in good)).verdict == "ready"


def test_an_l1a_authorisation_with_no_backup_carries_what_was_typed_and_says_what_it_lacks(cli):
    done = cli("preflight", "--authorize-l1a", "the fees", "--add", "Close on\nMondays", stdin=chat("Noted."))
    assert "Record them word for word:\n- Close on Mondays\n" in done.stdout
    assert "It carries no evidence. Attach the old chat" in done.stderr


@pytest.mark.parametrize(
    "rejected",
    [
        edited(delta(3), "type", "CANON_DELTA"),
        edited(delta(3), "current_state.state_seq", 2),
        edited(delta(3), "current_state.state_seq", "three"),
        edited(delta(3), "current_state.state_seq", ...),
    ],
    ids=["type", "mismatch", "word", "missing"],
)
def test_a_request_spells_every_name_right_and_is_no_sign(rejected):
    message = cbg_paste.ask_again_message(answer(delta(2), rejected))
    assert not re.search("(?i)state-(seq|delta)", message)
    assert "Its seq must equal its state_seq." in message
    assert (check_text(message).blocks, check_text(message).signs) == ((), ())


def test_a_request_never_allows_seq_0_or_a_revoked_conflict():
    assert "It must be at least 1." in cbg_paste.ask_again_message(preflight(check_text(pretty(state(0)))))
    dropped = cbg_paste.ask_again_message(answer(delta(1, open_conflicts=[CONFLICT]), delta(2)))
    assert "a conflict that I drop the status resolved" in dropped


def test_a_request_names_its_chat_and_a_number_above_all_that_were_seen():
    export = json.dumps([conversation("Opening hours", delta(2), delta(3, 1), differential(5))])
    message = cbg_paste.ask_again_message(preflight(check_text(export)))
    assert message.startswith("This is for the chat “Opening hours”.")
    assert "a number above 5" in message


@pytest.mark.parametrize(
    "scope", [f"Keep {LABEL}", "Set state_seq 99", pretty(delta(9)), "a\n```\nCANON_STATE_DELTA 7", "抹茶\nパン"]
)
def test_a_request_quotes_entries_whole_and_gives_no_block_and_no_sign(scope):
    with_that_scope = edited(delta(2), f"{ENTRY}.0.scope", scope)
    request = cbg_paste.ask_again_message(answer(with_that_scope, edited(delta(3), f"{ENTRY}.0", ...)))
    assert json.loads(request.partition("- scope: ")[2].partition("\n")[0]) == scope
    assert (check_text(request).blocks, check_text(request).signs) == ((), ())


def test_a_placeholder_is_never_asked_for():
    assert preflight(check_text(paste("..."))).maybe_newer == ()


def test_force_never_replaces_a_mail_that_is_a_source(cli, write):
    mail = write("mails/chat.eml", f"MIME-Version: 1.0\nContent-Type: text/plain\n\n{chat(delta(1))}")
    for source in (mail, mail.parent):
        assert cli("preflight", source, "--state", mail, "--force").returncode == 2
        assert mail.read_text().startswith("MIME")


def test_a_long_rewording_is_never_cut_short(cli):
    words = "The maximum operating pressure of the pump, " * 9 + "is {} bar"
    before, after = (edited(delta(seq), f"{ENTRY}.0.scope", words.format(bar)) for seq, bar in ((2, 16), (3, 18)))
    assert words.format("~~16~~ **18**") in cli("preflight", stdin=chat(before, after)).stdout


def test_a_copy_with_no_backup_is_told_why_and_offered_the_request(cli):
    shown = cli("preflight", stdin=chat("Noted.", "Noted again.")).stdout
    assert ("keeps only the last few turns" in shown, "--ask-again" in shown) == (True, True)


def test_a_damaged_zip_and_its_member_are_one_step(write):
    export = (ROOT / "samples/export.zip").read_bytes()
    report = check(write("chat.txt", chat(delta(9, 3))), write("export.zip", export[:300]))
    steps = [question.step for question in preflight(report).questions if question.kind == "unread"]
    assert (len(steps), len(set(steps))) == (2, 1)


@pytest.mark.parametrize(
    "value",
    [delta(1, active_l0_sources=[]), scoped(1, "Open the cafÃ©"), scoped(1, "Tea &amp; cake"), guide_form(1, True)],
    ids=["no sources", "misread letters", "entities", "approval pending"],
)
def test_check_warns_of_each_hold_that_one_backup_can_have(cli, value):
    assert "But the pre-flight would hold" in cli("check", stdin=reply(value)).stdout
