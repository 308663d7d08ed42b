"""Text in its encodings, pages and mail."""

import codecs
import html
import json
import sys
from email.message import EmailMessage

import pytest
import saved_as
from conftest import rows
from made_up import chat, delta, edited, paste, pretty, reply
from test_exports import holds

from cbg_paste import check, check_text
from cbg_paste.sources.reader import read_text


def with_summary(summary):
    return edited(delta(2), "decision.summary", summary)


@rows("line_end", {"LF": "\n", "CRLF": "\r\n", "CR": "\r"})
@rows(
    ("mark", "encoding"),
    {
        "UTF-8": (b"", "utf-8"),
        "UTF-8 with a mark": (b"", "utf-8-sig"),
        "UTF-16": (b"", "utf-16"),
        "UTF-16, big-endian": (codecs.BOM_UTF16_BE, "utf-16-be"),
        "UTF-32": (b"", "utf-32"),
    },
)
def test_files_as_people_save_them(mark, encoding, line_end):
    text = chat(with_summary("Café 図書館"), pretty(delta(3))[:300])
    assert check_text(mark + text.replace("\n", line_end).encode(encoding)) == check_text(text)


def test_utf_16_without_a_mark_is_not_guessed_and_not_passed_over(write):
    path = write("chats/chat.txt", chat(delta(1)).encode("utf-16-le"))
    assert check(path.parent).unread[0].code == "wrong-encoding"
    assert check(path, encoding="utf-16-le").blocks[0].accepted


def test_a_codec_that_refuses_a_file_is_reported_in_plain_words(write):
    path = write("chat.txt", chat(delta(1)).encode("utf-16-le"))
    error = check(path, encoding="utf-16").unread[0].error
    assert error == "it cannot be read as utf-16; name the encoding that it has, or save it as UTF-8"


def test_utf_16_appended_to_utf_8_is_reported():
    report = check_text((chat(delta(1)) * 4).encode() + chat(delta(2)).encode("utf-16"))
    assert "UTF-16" in report.unread[0].error


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64"])
def test_saved_mail_is_decoded(transfer):
    mail = EmailMessage()
    mail.set_content(paste(with_summary("Café")), charset="utf-8", cte=transfer)
    mail.add_attachment(chat(with_summary("Café")), charset="latin-1", filename="chat.txt")
    assert [block.value for block in check_text(bytes(mail)).blocks] == [with_summary("Café")] * 2


def test_a_piece_of_html_is_read_as_html_and_markdown_is_not():
    value = with_summary("a <b> c")
    for text in (
        f"<div><pre>{html.escape(pretty(value))}</pre></div>",
        f"<div>Notes<br></div>\n{pretty(value)}",
        f"<html>\n{chat(value)}",
    ):
        assert [block.value for block in check_text(text, "notes.txt").blocks] == [value]


def test_a_stray_nul_does_not_make_a_chat_binary():
    assert check_text("\0" + chat(delta(1))).blocks[0].accepted


REPLIES = [reply(delta(1)), reply(with_summary('Café:  "A & B" <3'))]


@pytest.mark.parametrize("kind", saved_as.KINDS)
def test_every_kind_of_source_gives_the_exact_values(write, kind):
    path = write("source", kind(*REPLIES))
    report = check(path)
    assert [block.value for block in report.blocks] == [delta(1), with_summary('Café:  "A & B" <3')]
    assert holds(report) == (["unsure-origin"] if kind is saved_as.shared_page else [])
    assert str(path) in [source.path for source in report.sources]


@pytest.mark.parametrize(
    ("data", "place"),
    [
        (b"My chat;\r\n\r\n" + saved_as.csv(*REPLIES, delimiter=";"), "row 7"),
        (saved_as.csv(*REPLIES).replace(b"Role,Text", b"a,b"), "row 5"),
        (saved_as.jsonl(*REPLIES), "message 4"),
        (json.dumps({"notes": [{"a": text} for text in REPLIES]}), "notes[1].a"),
    ],
    ids=range(4),
)
def test_a_block_is_at_a_place_that_a_person_can_find(data, place):
    assert check_text(data).blocks[1].origin.place == place


def test_a_page_that_repeats_its_blocks_in_a_script_is_read_whole():
    script = f"<script>{json.dumps(json.dumps(REPLIES))}</script>".encode()
    assert holds(check_text(saved_as.page(*REPLIES) + script)) == []


@rows(
    "hide",
    {
        "in a script": "<script>{}</script>",
        "in a comment": "<!-- {} -->",
        "in a hidden element": "<p hidden>{}</p>",
        "in a frame": "<iframe srcdoc='{}'>",
    },
)
@rows("newer", {"a higher seq": delta(3), "the same seq at a later time": delta(2, updated_at="2027-01-01T00:00:00Z")})
def test_a_page_that_hides_another_state_is_not(hide, newer):
    report = check_text(saved_as.page(*REPLIES) + hide.format(pretty(newer)).encode())
    assert report.unread[0].code == "not-read-whole"


@rows("has_lxml", {"lxml": True, "the standard library": False})
def test_a_saved_chat_has_its_turns_with_either_parser(monkeypatch, has_lxml):
    if not has_lxml:
        monkeypatch.setitem(sys.modules, "lxml", None)

    def turn(number, role, body):
        return (
            f'<div data-testid="conversation-turn-{number}"><div data-message-author-role="{role}">{body}</div></div>'
        )

    wrapped = html.escape(json.dumps(with_summary("Café au lait"), ensure_ascii=False)).replace("é ", "é\n\t")
    page = '<html><meta charset="iso-8859-1"><input hidden>' + turn(1, "assistant", f"<p>{wrapped}")
    page += turn(2, "user", '<div class="whitespace-pre-wrap">No.\nStop.</div>') + "<p>Furniture"
    said = [
        (item.origin.role, item.text.strip()) for item in read_text(page.encode("cp1252"), "a") if hasattr(item, "text")
    ]
    assert said == [("assistant", json.dumps(with_summary("Café au lait"), ensure_ascii=False)), ("user", "No.\nStop.")]
    assert check_text(page + turn(3, "user", "")).unread[0].code == "missing-part"
    assert check_text(page + "<div>" * 6000).unread[0].code == "past-limit"


def test_mail_that_is_flowed_cut_or_nested_without_end():
    head = "MIME-Version: 1.0\nContent-Type: "
    flowed = head + "text/plain; format=flowed\n\n" + pretty(delta(2)).replace("Drop ", "Drop \n")
    assert check_text(flowed).blocks[0].value == delta(2)
    assert check_text(f"{head}multipart/mixed; boundary=b\n\n--b\n\nHi").unread[0].code == "damaged"
    assert check_text(f"{head}message/rfc822\n\n" * 3000).unread[0].code == "past-limit"


def test_utf_8_appended_to_utf_16_is_reported():
    assert check_text(saved_as.utf16(delta(1)) + saved_as.text(delta(2))).unread[0].code == "not-read-whole"
