"""What an export lacks stops the verdict only where it could be newer than the backup."""

import json

import pytest
from conftest import rows
from made_up import conversation, delta, message, pretty, reply
from test_exports import scanned, zipped

from cbg_paste import check_text, preflight

EARLIER, LATER = 1_790_000_000, 1_792_000_000
RULES = conversation("Rules", delta(1), "Noted.")


def outcome(report):
    return [source.code for source in report.unread], preflight(report).verdict


def pasted(start, is_big_paste=True):
    file = {"id": "file_1", "name": "Pasted text.txt", "is_big_paste": is_big_paste}
    return conversation("Pasted", message("", "user", metadata={"attachments": [file]}), start=start)


@rows(
    ("start", "verdict"),
    {"before the backup it cannot be newer": (EARLIER, "ready"), "after the backup it may be newer": (LATER, "hold")},
)
def test_an_absent_long_paste(start, verdict):
    assert outcome(scanned(RULES, pasted(start))) == (["missing-part"], verdict)


def test_a_long_paste_that_is_there_and_an_ordinary_upload_that_is_not():
    files = {"conversations.json": json.dumps([RULES, pasted(LATER)]), "file_1.dat": "A recipe."}
    assert outcome(check_text(zipped(files))) == ([], "ready")
    assert outcome(scanned(RULES, pasted(LATER, is_big_paste=False))) == ([], "ready")


MADE = {
    "after the backup": ({"origination_message_id": "n3"}, (["missing-part"], "hold")),
    "before the backup": ({"origination_message_id": "n1"}, (["missing-part"], "ready")),
    "in an unknown message, so perhaps the last": ({}, (["missing-part"], "hold")),
    "in an unknown message, but early": ({"created_at": "2026-01-01T00:00:00Z"}, (["missing-part"], "ready")),
    "by a chat that is gone": ({"origination_thread_id": "gone"}, (["missing-part"], "hold")),
    "but it is no state": ({"origination_message_id": "n3", "file_name": "loans.md"}, ([], "ready")),
}


@pytest.mark.parametrize(("fields", "expected"), MADE.values(), ids=MADE)
def test_an_absent_file_that_was_made(fields, expected):
    record = conversation("Rules", "Here is the file.", delta(1), "Here is the file.")
    entry = {"file_id": "file_1", "file_name": "SESSION_STATE.json", "origination_thread_id": record["conversation_id"]}
    files = {"conversations.json": json.dumps([record]), "library_files.json": json.dumps([entry | fields])}
    assert outcome(check_text(zipped(files))) == expected


@rows(
    "updated", {"its last update dates the gap": RULES["update_time"], "with no date the gap may be of any time": None}
)
def test_a_chat_that_lacks_its_last_message(updated):
    cut = {**RULES, "current_node": "absent", "update_time": updated}
    assert outcome(scanned(cut)) == (["missing-part"], "hold")
    went_on = conversation("Next", delta(2), start=LATER)
    assert preflight(scanned(cut, went_on)).verdict == ("ready" if updated else "hold")


def test_a_claude_chat_that_lacks_its_last_message():
    turns = [{"uuid": "a", "sender": "assistant", "text": reply(delta(1))}]
    assert outcome(scanned({"chat_messages": turns, "current_leaf_message_uuid": "a"})) == ([], "ready")
    assert outcome(scanned({"chat_messages": turns, "current_leaf_message_uuid": "b"})) == (["missing-part"], "hold")


def create(text):
    return message(json.dumps({"name": "Canvas", "content": text}), recipient="canmore.create_textdoc")


def update(*pairs):
    updates = [{"pattern": pattern, "replacement": replacement} for pattern, replacement in pairs]
    return message(json.dumps({"updates": updates}), recipient="canmore.update_textdoc")


def receipt(canvas_id):
    return message("Done.", "tool", metadata={"canvas": {"textdoc_id": canvas_id}})


BACKUP, HANDBOOK = create(reply(delta(1))), create("Lend books for three weeks.")
TWEAK, REWRITE = ("three", "four"), (".*", reply(delta(2)))
OWN = message("Mine.", "user", metadata={"canvas": {"user_created_textdocs": [{"content": pretty(delta(1))}]}})
CANVASES = {
    "the backup was edited": ([BACKUP, update(TWEAK)], "hold"),
    "the operator's own canvas was edited": ([OWN, update(TWEAK)], "hold"),
    "it was written out whole again": ([BACKUP, update(TWEAK), update(REWRITE)], "ready"),
    "it was rewritten, and edited in the same call": ([BACKUP, update(REWRITE, TWEAK)], "hold"),
    "a later backup follows the edit": ([BACKUP, update(TWEAK), delta(2)], "ready"),
    "another canvas was edited": ([BACKUP, HANDBOOK, update(TWEAK)], "ready"),
    "the tool says that the edit was to the backup": (
        [BACKUP, receipt("a"), HANDBOOK, receipt("b"), update(TWEAK), receipt("a")],
        "hold",
    ),
    "the tool says that it was to the other": (
        [HANDBOOK, receipt("b"), BACKUP, receipt("a"), update(TWEAK), receipt("b")],
        "ready",
    ),
}


@pytest.mark.parametrize(("messages", "verdict"), CANVASES.values(), ids=CANVASES)
def test_a_canvas(messages, verdict):
    assert preflight(scanned(conversation("Canvas", *messages))).verdict == verdict


def test_an_edited_artifact():
    calls = [{"command": "create", "content": reply(delta(1))}, {"command": "update", "old_str": "three"}]
    turns = [
        {"sender": "assistant", "content": [{"name": "artifacts", "input": {"id": "a", **call}}]} for call in calls
    ]
    assert outcome(scanned({"chat_messages": turns})) == (["missing-part"], "hold")


@pytest.mark.parametrize(
    "unsaid",
    [
        message("Be brief.", "user", metadata={"is_visually_hidden_from_conversation": True}),
        message("", "user", content={"content_type": "user_editable_context", "user_instructions": "Be brief."}),
    ],
    ids=["a hidden message", "custom instructions"],
)
def test_what_the_chat_does_not_show_is_not_what_the_operator_said(unsaid):
    report = scanned(conversation("Rules", delta(1), unsaid, message("Thanks.", "user")))
    assert [said.text for said in preflight(report).said_since] == ["Thanks."]
