"""Exports, zips, folders and pages."""

import html
import io
import json
import os
import zipfile
from datetime import UTC, datetime

import pytest
from conftest import rows
from made_up import (
    LABEL,
    add_node,
    chat,
    conversation,
    delta,
    differential,
    edited,
    message,
    of_the_choir,
    pretty,
    reply,
    scoped,
    state,
)

from cbg_paste import (
    Refused,
    ask_again_message,
    check,
    check_text,
    fresh_install_message,
    l1a_message,
    narrow,
    preflight,
)
from cbg_paste.markers import has_marker
from cbg_paste.sources import base

SOUP = conversation("Soup", "Leeks {and} half an emoji \ud83d", start=1_780_000_000)
RULES = conversation("Rules", message("Approved.", "user"), delta(1), delta(2), project="g-p-one")
EXPORT = json.dumps([SOUP, RULES])


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def page(data):
    return f"<html><head><script>\nvar jsonData = {data};\nvar assets = {{}};</script></head></html>"


def scanned(*conversations):
    return check_text(json.dumps(conversations))


def seqs(report):
    return [block.seq for block in report.blocks]


def holds(report):
    return [finding.code for finding in preflight(report).findings if finding.severity == "error"]


SLIM = {**RULES, "mapping": {key: {**node, "children": None} for key, node in reversed(RULES["mapping"].items())}}
ACCOUNT = {"chat.html": page(EXPORT), "message_feedback.json": json.dumps([reply(delta(9))]), "file-1.png": "\x89\0"}


@rows(
    ("name", "content"),
    {
        "the plain file": ("conversations.json", EXPORT),
        "renamed, indented and with no children": (
            "renamed.txt",
            json.dumps([SOUP, SLIM], indent=2, sort_keys=True).replace("\n", "\r\n"),
        ),
        "in UTF-16": ("utf16.json", EXPORT.encode("utf-16")),
        "one chat to a line": ("lines.jsonl", f"{json.dumps(SOUP)}\n{json.dumps(RULES)}\n"),
        "its page alone": ("chat.html", page(EXPORT)),
        "the zip with account data": ("export.zip", zipped({"conversations.json": EXPORT, **ACCOUNT})),
        "a zip from a Mac, with only the page": (
            "export.zip",
            zipped({"a/chat.html": page(EXPORT), "__MACOSX/a/._chat.html": "\0" * 99}),
        ),
        "a zip packed with bzip2": ("export.zip", zipped({"conversations.json": EXPORT}, zipfile.ZIP_BZIP2)),
        "in shards": (
            "export.zip",
            zipped({f"conversations-00{n}.json": json.dumps([c]) for n, c in enumerate([SOUP, SLIM])}),
        ),
        "a zip in a zip in a zip": (
            "outer",
            zipped({"a.zip": zipped({"b.zip": zipped({"conversations.json": EXPORT})}, zipfile.ZIP_STORED)}),
        ),
    },
)
def test_every_shape_of_export(write, name, content):
    report = check(write(name, content))
    assert [block.value for block in report.blocks] == [delta(1), delta(2)]
    origin = report.blocks[1].origin
    assert (origin.conversation.title, origin.project, origin.role, origin.line) == ("Rules", "g-p-one", "assistant", 4)
    assert (report.unread, sum(source.conversations for source in report.sources)) == ((), 2)
    assert preflight(report).block.seq == 2


def test_records_are_found_across_any_chunk_boundary(monkeypatch):
    text = json.dumps([RULES, SOUP, None, 12345, RULES])
    expected = check_text(text)
    assert (seqs(expected), expected.unread) == ([1, 2, 1, 2], ())
    for size in range(1, 40):
        monkeypatch.setattr(base, "FIRST_CHUNK", 200 + size)
        monkeypatch.setattr(base, "CHUNK", size)
        assert check_text(text) == expected


def test_a_later_chat_with_no_backup_that_names_a_higher_seq_stops_its_record():
    later = conversation("Later", "Saved. The state_seq is now 3.", project="g-p-one", start=1_900_000_000)
    assert preflight(scanned(RULES, SOUP)).verdict == "ready"
    assert preflight(scanned(later, RULES, SOUP)).verdict == "hold"


def test_a_chat_that_quotes_an_export_beside_its_own_backup_is_read():
    report = check_text(chat(f"The export starts with {EXPORT}", delta(3)))
    assert (report.unread, report.blocks[-1].seq) == ((), 3)


def test_an_unpacked_export_with_a_state_file_beside_it(write):
    for name, content in {"conversations.json": EXPORT, "SESSION_STATE.json": pretty(state(3)), **ACCOUNT}.items():
        folder = write(f"export/{name}", content).parent
    report = check(folder)
    assert sorted(seqs(report)) == [1, 2, 3]
    assert sum(bool(source.skipped) for source in report.sources) == 3
    assert check(*sorted(folder.iterdir(), key=str)) == report


def test_a_file_that_is_named_twice_is_read_once(write):
    path = write("chats/chat.txt", chat(differential(2), delta(2)))
    assert preflight(check(path.parent, path)).verdict == "ready"


@rows("escape", {"the page escapes its strings": html.escape, "the page does not": str})
def test_chat_html_keeps_entities_that_the_author_wrote(escape):
    value = edited(delta(1), "decision.summary", "Q&A <b> &amp; &quot; 'x'")
    assert check_text(page(json.dumps([conversation("T", escape(reply(value)))]))).blocks[0].value == value


def test_abandoned_branches_come_last_and_do_not_count():
    record = conversation("Redo", delta(1), delta(2))
    add_node(record["mapping"], "other", "n1", message(delta(3), create_time=1))
    for current in ("n2", None):
        report = scanned({**record, "current_node": current})
        assert [(block.seq, block.origin.aside) for block in report.blocks] == [(1, None), (2, None), (3, "abandoned")]
        assert [finding.code for finding in preflight(report).findings] == ["newer-abandoned"]


def test_a_branch_thousands_deep_and_parents_that_loop():
    record = conversation("Deep", delta(1), *["more"] * 5000, delta(2))
    assert seqs(scanned(record)) == [1, 2]
    record["mapping"]["n0"]["parent"] = "n7"
    assert seqs(scanned(record)) == [1, 2]


TEXT = reply(delta(1))
CANVAS = {"recipient": "canmore.update_textdoc"}


@rows(
    ("item", "role", "aside", "doubt"),
    {
        "a part beside a picture": (
            message("", content={"parts": [{"asset": 1}, None, {"text": TEXT}]}),
            "assistant",
            None,
            None,
        ),
        "the user's instructions": (message("", "user", content={"user_instructions": TEXT}), "user", None, None),
        "a canvas that the user made": (
            message("", "user", metadata={"canvas": {"user_created_textdocs": [{"content": TEXT}]}}),
            "user",
            None,
            None,
        ),
        "a replacement in a canvas": (
            message(json.dumps({"updates": [{"pattern": LABEL, "replacement": TEXT}]}), **CANVAS),
            "assistant",
            None,
            None,
        ),
        "a thought is reasoning": (
            message("", content={"thoughts": [{"content": TEXT}]}),
            "assistant",
            "reasoning",
            None,
        ),
        "a call to python is a tool's": (message(TEXT, recipient="python"), "tool", None, "tool-text"),
        "a call that wraps it in JSON is a tool's": (
            message(json.dumps({"cmd": [TEXT]}), recipient="container.exec"),
            "tool",
            None,
            "tool-text",
        ),
        "a tool's result that its metadata repeats": (
            message("", "tool", content={"result": TEXT}, metadata={"again": f"> {TEXT}"}),
            "tool",
            None,
            "tool-text",
        ),
        "a field that we do not know is doubted": (
            message("", content={"next_years_field": [{"body": TEXT}]}),
            "assistant",
            None,
            "unknown-layout",
        ),
        "an object among the parts is doubted": (
            message("", content={"parts": [delta(1)]}),
            "assistant",
            None,
            "unknown-layout",
        ),
    },
)
def test_every_place_for_text(item, role, aside, doubt):
    (block,) = scanned(conversation("Places", item)).blocks
    assert (block.value, block.origin.role, block.origin.aside, block.origin.doubt) == (delta(1), role, aside, doubt)


def test_a_canvas_call_that_broke_off_holds():
    call = json.dumps({"content": reply(delta(2))})[:700]
    assert holds(scanned(conversation("Cut", delta(1), message(call, **CANVAS)))) == ["newer-rejected"]


def test_tool_text_holds_only_with_a_higher_seq():
    assert holds(scanned(conversation("T", delta(2), message(differential(2), "tool")))) == []
    assert holds(scanned(conversation("T", delta(2), message(differential(3), "tool")))) == ["newer-rejected"]
    assert holds(scanned(conversation("T", delta(2), message(delta(3), "tool")))) == ["unsure-origin"]


def test_message_times_order_blocks_across_chats():
    good = conversation("Good", delta(2), start=2000)
    assert holds(scanned(good, conversation("Later", {**differential(3), "seq": 2}, start=3000))) == ["newer-rejected"]
    assert holds(scanned(good, conversation("Earlier", differential(2), LABEL, start=1000))) == []


def test_an_attachment_belongs_to_the_message_that_sent_it(write):
    sent = conversation("Pasted", message("See file.", "user", metadata={"attachments": [{"id": "file-Ab1"}]}))
    files = {"conversations.json": json.dumps([SOUP, sent]), "file-Ab1-paste.txt": TEXT, "file_2.dat": reply(delta(2))}
    first, second = check(write("export.zip", zipped(files))).blocks
    assert (first.origin.conversation.title, first.origin.role, second.origin.role) == ("Pasted", "user", None)


def test_narrowing():
    other = conversation("ÉLSEWHERE", of_the_choir(7), project="g-p-two", start=1_795_000_000)
    report = scanned(RULES, other, conversation("Loose", scoped(5, "Plant beans", approvals=1), start=5))
    assert holds(report)[0] == "several-projects"
    with pytest.raises(Refused):
        l1a_message(preflight(report), "all")
    assert seqs(narrow(report, project="g-p-one")) == [1, 2]
    assert seqs(narrow(report, project="https://chatgpt.com/g/g-p-two-choir/project")) == [7]
    assert seqs(narrow(report, project="none")) == [5]
    assert (
        seqs(narrow(report, conversation="élse")) == seqs(narrow(report, conversation=other["conversation_id"])) == [7]
    )
    recent = narrow(report, since=datetime(2026, 11, 1, tzinfo=UTC))
    assert (seqs(recent), len(recent.left_out)) == ([7], 3)


def test_claude():
    parts = [{"type": "thinking", "thinking": reply(delta(3))}, {"type": "text", "text": TEXT}]
    turns = [{"sender": "assistant", "text": TEXT, "content": parts}, {"sender": "human", "text": reply(delta(2))}]
    report = scanned({"uuid": "c1", "name": "Rules", "chat_messages": turns})
    found = [(block.seq, block.origin.role, block.origin.live, block.origin.doubt) for block in report.blocks]
    assert found == [(3, "assistant", False, None), (1, "assistant", True, None), (2, "user", True, None)]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"conversations": [RULES]}),
        EXPORT.replace('"mapping"', '"nodes"'),
        json.dumps({"a": [TEXT], "copy": {"text": TEXT}, "b": json.dumps({"inner": reply(delta(2))})}),
        json.dumps({"backups": [delta(1), {"text": reply(delta(2))}]}, indent=1),
        json.dumps([TEXT, delta(2)]),
        json.dumps(chat(delta(1), delta(2))),
        "\n".join(json.dumps({"text": text}) for text in ("hello", TEXT, reply(delta(2)))),
    ],
    ids=range(7),
)
def test_an_unknown_layout_never_costs_a_block(text):
    report = check_text(text)
    assert [block.value for block in report.blocks] == [delta(1), delta(2)]
    assert "not recognised" in report.sources[0].note
    assert holds(report) == ["unsure-origin"]


def test_an_object_in_unknown_json_is_read_from_its_own_text():
    twice = pretty(delta(1)).replace('"seq": 1,', '"seq": 1, "seq": 1,')
    (block,) = check_text(f'[\n{{"a": 1}},\n{{"backup":\n{twice}}}]').blocks
    assert (block.errors, block.origin.line) == (("duplicate-key",), 4)


def test_each_item_of_a_list_has_its_column():
    text = json.dumps(["é", delta(1), delta(2)], ensure_ascii=False)
    assert [text[block.origin.column - 1 :][:8] for block in check_text(text).blocks] == ['{"type":'] * 2


def test_a_saved_page():
    value = edited(delta(1), "decision.summary", "Q&A  <b> é")
    code = html.escape(pretty(value)).replace("\n", "<br>").replace("_STATE", "<span>_ST</span>ATE")
    text = f"<!doctype html><script>{json.dumps(delta(9))}</script><p>{LABEL}</p><pre><div>json</div>{code}</pre>More"
    text += f'<div hidden><br>{pretty(delta(8))}</div><p style="display: none">{pretty(delta(7))}</p>'
    (block,) = check_text(text).blocks
    assert (block.value, block.framing.label) == (value, True)
    assert check_text(text.encode("cp1252")).blocks[0].errors == ("undecodable",)


LONG = json.dumps([RULES, *(conversation(os.urandom(500).hex(), "x") for _ in range(20))])


@rows(
    ("name", "content", "found", "cause"),
    {
        "cut in a later chat": ("conversations.json", LONG[:-500], [1, 2], "cut short"),
        "only the last bracket is missing": ("conversations.json", LONG[:-1], [1, 2], "cut short"),
        "cut inside a backup": ("conversations.json", EXPORT[: EXPORT.rindex("AD-2")], [1, 2], "cut short"),
        "a later chat is corrupt": ("conversations.json", LONG.replace('"x"', "x", 1), [1, 2], "corrupt"),
        "a comment above the export": ("copy.json", f"// saved\n{EXPORT}", [], "other text around it"),
        "an empty export": ("conversations.json", "", [], "empty"),
        "an error page saved as the export": ("conversations.json", "<html>Link expired</html>", [], "not JSON"),
        "an empty state file": ("SESSION_STATE.json", "", [], "empty"),
        "the page is cut": ("chat.html", page(LONG)[:-500], [1, 2], "cut short"),
        "the last line is cut": ("log.jsonl", f'{json.dumps({"text": TEXT})}\n{{"text": "He', [1], "cut short"),
        "the zip has lost its index": ("export.zip", zipped({"conversations.json": LONG})[:-2000], [1, 2], "cut short"),
        "the zip fails its checksum": (
            "export.zip",
            zipped({"conversations.json": LONG}, zipfile.ZIP_STORED).replace(b'"x"', b'"y"'),
            [],
            "corrupt",
        ),
        "an empty zip": ("export.zip", "", [], "cut short"),
        "a PDF of only its first line": ("chat.pdf", "%PDF-1.7", [], "cut short"),
        "an Office file with no text": ("chat", zipped({"[Content_Types].xml": TEXT}), [], "cannot be read"),
        "a picture": ("photo.png", b"\x89PNG\0\0", [], "not text"),
    },
)
def test_a_bad_source_is_named_and_the_rest_is_read(write, name, content, found, cause):
    report = check(write(name, content), write("good.txt", chat(delta(3))))
    source = report.unread[-1]
    assert (name in source.path, cause in source.error, seqs(report)) == (True, True, [*found, 3])


@pytest.mark.skipif(os.name == "nt", reason="links and named pipes as POSIX has them")
def test_a_folder_walk_survives_loops_dead_links_and_pipes(write):
    folder = write("chats/sub/chat.txt", chat(delta(1))).parent
    (folder / "up").symlink_to("..")
    (folder / "self").symlink_to("self")
    (folder / "dead").symlink_to("nowhere")
    os.mkfifo(folder / "pipe")
    report = check(folder.parent)
    assert (seqs(report), report.unread, sum(bool(source.skipped) for source in report.sources)) == ([1], (), 4)


@pytest.mark.skipif(os.name == "nt", reason="permissions as POSIX has them")
def test_a_file_that_may_not_be_read_is_reported(write, monkeypatch):
    folder = write("chats/a.txt", chat(delta(1))).parent
    check(folder)  # so that everything is imported before root's rights are given up
    write("chats/b.txt", chat(delta(2))).chmod(0)
    monkeypatch.chdir(folder)
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        report = check(".")
    finally:
        os.seteuid(user)
    assert (seqs(report), [source.error for source in report.unread]) == ([1], ["permission denied"])


def test_what_an_export_lacks_or_hides_is_reported(write):
    sent = message(
        "See file.", "user", metadata={"attachments": [{"id": "file-A"}, {"id": "b", "mime_type": "image/png"}]}
    )
    assert "lacks 1 attached file" in scanned(conversation("T", delta(1), sent)).sources[0].note
    assert check_text(f"<html><script>{TEXT}</script>").unread[0].code == "not-read-whole"
    shards = {"conversations-000.json": EXPORT, "conversations-002.json": "[]", "chat.html": f"<pre>{reply(delta(3))}"}
    report = check(write("export.zip", zipped(shards)))
    assert (seqs(report), report.unread[0].path[-8:]) == ([1, 2, 3], "001.json")


@rows(
    ("attached", "expected"),
    {
        "it shares the record's approvals": (state(5), [1, 2, 5]),
        "it is of another record": (of_the_choir(5)["current_state"], [1, 2]),
    },
)
def test_an_attachment_of_no_known_chat_counts_only_in_the_record_that_it_fits(write, attached, expected):
    report = check(write("export.zip", zipped({"conversations.json": EXPORT, "file-1.json": pretty(attached)})))
    assert (seqs(report), seqs(narrow(report, project="g-p-one"))) == ([1, 2, 5], expected)


def test_what_the_operator_said_in_a_later_chat_that_names_the_state_is_shown():
    turns = [message("Restore it.", "user"), "Restored, state_seq 2.", message("I revoke it.", "user"), "Noted."]
    later = conversation("Later", *turns, project="g-p-one", start=1_792_000_000)
    said = preflight(check_text(json.dumps([RULES, later]))).said_since
    assert [one.text for one in said if one.role == "user"] == ["I revoke it."]


@rows("backslashes", {"in JSON": 1, "in JSON inside a string": 2})
def test_an_escaped_letter_matters_only_if_it_hides_a_marker(backslashes):
    escape = "\\" * backslashes + "u0061"
    assert has_marker(f"the st{escape}te_seq is 4")
    assert not has_marker(f"the st{escape}te is 4")


def test_no_request_quotes_the_approvals_of_one_project_to_another():
    other = conversation(
        "Choir", edited(delta(1), "current_state.authorized_deltas.0.scope", "Sing"), project="g-p-two"
    )
    with pytest.raises(Refused, match="several records"):
        ask_again_message(preflight(check_text(json.dumps([RULES, other]))))


def test_an_empty_file_beside_others_is_named(cli, write):
    done = cli("preflight", write("old.txt", chat(delta(1))).name, write("new.txt", "").name)
    assert (done.returncode, "new.txt: it is empty" in done.stdout) == (0, True)


def test_narrowing_does_not_hide_a_sign_from_a_fresh_install():
    report = check_text(json.dumps([conversation("Old", "The state_seq is now 7."), SOUP]))
    with pytest.raises(Refused, match="signs of an earlier record"):
        fresh_install_message(narrow(report, conversation="Soup"))


def test_speaker_lines_inside_a_message_do_not_change_its_role():
    report = check_text(json.dumps([conversation("Quoted", message(chat(delta(1)), "user"))]))
    assert [block.origin.role for block in report.blocks] == ["user"]
