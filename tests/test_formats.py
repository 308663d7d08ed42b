"""Text in its encodings, pages and mail."""

import codecs
import html
from email.message import EmailMessage

import pytest
from made_up import chat, delta, edited, paste, pretty

from cbg_paste import check, check_text


def with_summary(summary):
    return edited(delta(2), "decision.summary", summary)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (b"", "utf-8-sig"), (b"", "utf-16"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "utf-32")],
)
def test_files_as_people_save_them(mark, encoding, line_end):
    text = chat(with_summary("Café 図書館"), pretty(delta(3))[:300])
    assert check_text(mark + text.replace("\n", line_end).encode(encoding)) == check_text(text)


def test_utf_16_without_a_mark_is_not_guessed_and_not_passed_over(write):
    path = write("chats/chat.txt", chat(delta(1)).encode("utf-16-le"))
    assert check(path.parent).unread[0].code == "wrong-encoding"
    assert check(path, encoding="utf-16-le").blocks[0].accepted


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
