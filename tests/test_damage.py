"""What transport does is undone. Anything with two readings is rejected."""

import codecs
import html
import re
from email.message import EmailMessage

import pytest
from made_up import chat, delta, edited, paste, pretty

from cbg_paste import check, check_text

DAMAGE = {
    "> quoting": lambda text: re.sub(r"(?m)^", "> > ", text),
    "odd spaces": lambda text: re.sub(r"(?m)^ +", lambda run: "\xa0\u200b" * len(run[0]), text),
    "backslashes at line ends": lambda text: text.replace("\n", "\\\n"),
    "curly quotes": lambda text: re.sub(r'"((?:[^"\\\n]|\\.)*)"', r"“\1”", text),
    "Markdown escapes": lambda text: re.sub(r"[_\[\]*]", r"\\\g<0>", text),
}


def with_summary(summary):
    return edited(delta(2), "decision.summary", summary)


@pytest.mark.parametrize("name", DAMAGE)
@pytest.mark.parametrize("summary", ["plain", "> a\xa0b_c [d] “e” f’s", 'C:\\data \n "quoted"'])
def test_damage_is_undone_and_named(name, summary):
    (block,) = check_text(DAMAGE[name](paste(with_summary(summary)))).blocks
    assert block.value == with_summary(summary)
    assert [(finding.code, finding.message) for finding in block.findings] == [("cleaned", f"undid {name}")]
    assert block.framing.banner


def test_a_block_that_parses_is_never_touched():
    value = with_summary("a\\_b “c” \xa0 > \\")
    assert [(block.value, block.findings) for block in check_text(paste(value)).blocks] == [(value, ())]


@pytest.mark.parametrize(
    "text",
    [
        DAMAGE["Markdown escapes"](pretty(with_summary("C:\\new"))),
        DAMAGE["curly quotes"](pretty(edited(delta(2), "decision.affected_targets", ["pick “a”, “b”"]))),
        DAMAGE["curly quotes"](pretty(with_summary('say "x"'))).replace('\\"', "\\”"),
        pretty(with_summary("@")).replace("@", "C:\\_private"),
        pretty(with_summary("@")).replace("@", "match a\\.b"),
    ],
)
def test_two_readings_are_rejected(text):
    (block,) = check_text(text).blocks
    assert (block.errors, block.value) == (("not-json",), None)
    assert "two readings" in block.findings[0].message


def test_a_zero_width_space_inside_a_number_is_not_closed_up():
    (block,) = check_text(pretty(delta(12)).replace('"seq": 12', '"seq": 1\u200b2')).blocks
    assert (block.errors, block.seq) == (("not-json",), None)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (b"", "utf-8-sig"), (b"", "utf-16"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "utf-32")],
)
def test_files_as_people_save_them(mark, encoding, line_end):
    text = chat(with_summary("Café 図書館"), pretty(delta(3))[:300])
    assert check_text(mark + text.replace("\n", line_end).encode(encoding)) == check_text(text)


def test_undecodable_bytes_matter_only_inside_a_block(write):
    path = write("chat.txt", ("Très bien\n" + chat(delta(1), with_summary("Café"))).encode("cp1252"))
    first, second = check(path).blocks
    assert (first.errors, second.errors, second.seq) == ((), ("undecodable",), 2)
    assert "--encoding" in second.findings[0].hint
    assert check(path, encoding="cp1252").blocks[1].value == with_summary("Café")


def test_utf_16_without_a_mark_is_not_guessed_and_not_passed_over(write):
    path = write("chats/chat.txt", chat(delta(1)).encode("utf-16-le"))
    assert "--encoding" in check(path.parent).unread[0].error
    assert check(path, encoding="utf-16-le").blocks[0].accepted


def test_curly_quotes_saved_in_another_encoding_are_undecodable():
    (block,) = check_text(DAMAGE["curly quotes"](pretty(delta(2))).encode("cp1252")).blocks
    assert block.errors == ("undecodable",)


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
