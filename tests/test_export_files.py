"""An export's parts and files, and which of its turns are handed on."""

import json
import tracemalloc

import pytest
from conftest import rows
from made_up import conversation, delta, message, pretty, reply, state
from test_exports import EXPORT, RULES, holds, scanned, seqs, zipped

from cbg_paste import check, check_text
from cbg_paste.sources.reader import read_text


def upload(name="SESSION_STATE.json"):
    sent = message(
        "See file.",
        "user",
        metadata={"attachments": [{"tags": [], "name": "a [1].txt"}, {"id": "file_1", "name": name}]},
    )
    return conversation("Other", sent, project="g-p-two", start=1_795_000_000)


WITH_AN_UPLOAD = json.dumps([RULES, upload("data.csv")])


@pytest.mark.parametrize("listed_in", ["logical_files", "export_files"])
def test_the_first_and_the_last_shard_are_missed(listed_in):
    names = [f"conversations-00{number}.json" for number in range(3)]
    lists = {"logical_files": {"conversations.json": {"files": names}}, "export_files": [{"path": n} for n in names]}
    manifest = json.dumps({listed_in: lists[listed_in]})
    report = check_text(zipped({names[1]: EXPORT, "export_manifest.json": manifest}))
    assert [(source.path[-8:], source.code) for source in report.unread] == [
        ("000.json", "missing-part"),
        ("002.json", "missing-part"),
    ]


@rows(
    "names",
    {"numbered parts": ("x-part-0001.zip", "x-part-0002.zip"), "named parts": ("Conversations__a.zip", "Files__b.zip")},
)
def test_a_later_part_holds_the_files_of_the_first(write, names):
    first = write(names[0], zipped({"conversations.json": WITH_AN_UPLOAD}))
    second = write(names[1], zipped({"file_1.dat": pretty(state(9))}))
    for report in (check(second, first), check(first.parent)):
        assert [block.origin.project for block in report.blocks] == ["g-p-one", "g-p-one", "g-p-two"]
    assert check(second).blocks[0].origin.conversation.project is None


@rows(("message_id", "number"), {"its message is known": ("n3", 3), "only its chat is known": (None, None)})
def test_a_file_that_a_chat_made_belongs_to_it(message_id, number):
    entry = {
        "file_id": "file_1",
        "origination_thread_id": RULES["conversation_id"],
        "origination_message_id": message_id,
    }
    files = {"conversations.json": EXPORT, "library_files.json": json.dumps([entry]), "file_1.dat": pretty(state(3))}
    block = check_text(zipped(files)).blocks[-1]
    assert (block.seq, block.accepted, block.origin.project, block.origin.message) == (3, True, "g-p-one", number)


def test_a_broken_upload_matters_only_if_it_shows_a_marker():
    def unread(content):
        return check_text(zipped({"conversations.json": WITH_AN_UPLOAD, "file_1.dat": content})).unread

    assert unread('[{"a": ') == unread("%PDF-") == unread(b"\xd0\xcf\x11\xe0") == ()
    (source,) = unread(json.dumps([reply(delta(3))])[:-9])
    assert (source.code, source.sent.project, source.sent.message) == ("damaged", "g-p-two", 1)


def test_an_absent_upload_matters_only_if_it_is_named_like_a_state():
    (source,) = scanned(RULES, upload()).unread
    assert (source.code, source.sent.conversation.title) == ("missing-part", "Other")
    for name in ("SESSION_STATE.schema.json", "state of the roof.pdf"):
        assert scanned(RULES, upload(name)).unread == ()


def test_a_large_upload_is_streamed_unless_it_is_ours():
    rows = "a,b,c\n" * 8_000_000
    data = zipped({"conversations.json": WITH_AN_UPLOAD, "file_1.dat": rows})
    tracemalloc.start()
    list(read_text(data, "export.zip"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(rows) / 3
    ours = zipped({"conversations.json": WITH_AN_UPLOAD, "file_1.dat": rows[:3_000_000] + reply(delta(3))})
    assert (seqs(check_text(ours)), check_text(ours).unread) == ([1, 2, 3], ())


def test_an_emoji_in_two_encoded_halves():
    value = delta(1, last_state_hash="😀")
    data = json.dumps([conversation("T", value)], ensure_ascii=False).replace("😀", "\ud83d\ude00")
    assert check_text(data.encode(errors="surrogatepass")).blocks[0].value == value


def test_only_marked_turns_and_the_talk_since_a_state_are_given():
    record = conversation("T", "Before.", delta(1), message("No.", "user"), message("Log", "tool"), "Noted.")
    given = [
        (item.origin.message, item.origin.role)
        for item in read_text(json.dumps([record]), "a")
        if hasattr(item, "text")
    ]
    assert given == [(2, "assistant"), (3, "user"), (5, "assistant")]


def test_an_edited_first_message_leaves_a_second_root():
    links = [("a", "root", "Go."), ("b", "a", reply(delta(3))), ("c", "root", "Go on."), ("d", "c", reply(delta(2)))]
    claude = [{"uuid": key, "parent_message_uuid": up, "sender": "assistant", "text": text} for key, up, text in links]
    webui = {key: {"id": key, "parentId": up, "role": "assistant", "content": text} for key, up, text in links}
    for record in (
        {"chat_messages": claude},
        {"chat": {"history": {"messages": webui, "currentId": "d"}, "messages": [webui["d"]]}},
    ):
        report = scanned(record)
        assert ([(block.seq, block.origin.live) for block in report.blocks], holds(report)) == (
            [(2, True), (3, False)],
            [],
        )


def test_the_files_of_a_claude_project():
    projects = json.dumps([{"name": "Library", "docs": [{"content": pretty(state(3))}]}])
    (block,) = check_text(zipped({"conversations.json": "[]", "projects.json": projects})).blocks
    assert (block.accepted, block.origin.place) == (True, 'file 1 of "Library"')


def test_a_folder_whose_name_only_starts_like_the_exports_holds_no_attachment():
    files = {
        "export/conversations.json": EXPORT,
        "export-old/file-abc.txt": pretty(delta(9))[:30].encode() + bytes(5000),
    }
    assert [source.code for source in check_text(zipped(files)).unread] == ["damaged"]
