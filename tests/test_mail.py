"""A mail gives the text that was sent, whatever its program did to it on the way."""

import base64
import html

import pytest
from conftest import rows
from made_up import delta, pretty, reply, scoped

from cbg_paste import check_text

FIRST_LINE = b"From me@example.org Thu Oct  8 12:00:00 2026\n"


def mail(content_type, body, transfer="8bit"):
    head = f"From: me@example.org\nContent-Type: {content_type}\nContent-Transfer-Encoding: {transfer}\n\n"
    return head.encode() + (body if isinstance(body, bytes) else body.encode())


def scopes(data):
    report = check_text(data)
    assert report.unread == ()
    return [block.state["authorized_deltas"][0]["scope"] for block in report.blocks]


def with_scope(scope):
    return pretty(scoped(1, "@")).replace("@", scope)


@rows("line_end", {"LF": "\n", "CRLF": "\r\n"})
@rows("quotes", {"not quoted": "", "quoted": ">", "quoted twice": ">>"})
@rows(("option", "wrap"), {"the last space is text": ("", " \n"), "the last space was added": ("; delsp=yes", "  \n")})
def test_flowed_lines_are_joined_without_their_quote_marks(line_end, quotes, option, wrap):
    lines = with_scope(f"Lend if age{wrap}> 12{wrap}years").splitlines()
    body = "".join(f"{quotes} {line}{line_end}" for line in lines)
    assert scopes(mail(f"text/plain; format=flowed{option}", body)) == ["Lend if age > 12 years"]


def test_a_flowed_line_does_not_go_on_in_another_quote():
    body = "> You asked: \n" + pretty(delta(1))
    assert check_text(mail("text/plain; format=flowed", body)).blocks[0].origin.line == 2


@rows(("stored", "sent"), {"the mark was added": (">From", "From"), "only one mark was added": (">>From", ">From")})
def test_a_mailbox_s_escape_is_undone(stored, sent):
    data = FIRST_LINE + mail("text/plain", with_scope(f"Open. =\n{stored} May"), "quoted-printable")
    assert scopes(data) == [f"Open. {sent} May"]


def test_a_part_is_of_the_type_that_it_declares():
    text = with_scope("a <b> & c")
    assert scopes(mail("text/html", f"Hello<pre>{html.escape(text, False)}</pre>")) == ["a <b> & c"]
    assert scopes(mail("text/plain", f"<html> is a tag.\n{text}")) == ["a <b> & c"]


def test_a_mail_needs_no_mime_version():
    data = f"From: me@example.org\nContent-Type: text/plain; charset=koi8-r\n\n{with_scope('Да')}"
    assert scopes(data.encode("koi8-r")) == ["Да"]


def test_an_attached_mail_may_be_encoded():
    inner = mail("text/plain", reply(scoped(1, "Lend")))
    assert scopes(mail("message/rfc822", base64.encodebytes(inner), "base64")) == ["Lend"]


@pytest.mark.parametrize("content_type", ["application/pkcs7-mime", "application/ms-tnef"])
def test_a_part_that_is_encrypted_or_packed_is_not_passed_over(content_type):
    assert [source.code for source in check_text(mail(content_type, "AAAA", "base64")).unread] == ["unknown-format"]


LABELS = {
    "gb2312 means GBK": ("gb2312", b"\xa1\xaa\xa1\xa4\xe9F", "—·镕"),
    "GBK is decoded as GB18030, with Windows' euro": ("GBK", b"\x949\xfc6\x80\xfeY", "😀€龴"),
    "latin1 means Windows-1252": ("latin1", b"\x80", "€"),
    "so does us-ascii": ("us-ascii", b"it\x92s", "it’s"),
    "Latin-5 means Windows-1254": ("iso-8859-9", b"\x80\xf0", "€ğ"),
    "Outlook's name for Korean": ("ks_c_5601-1987", b"\x8cc", "똠"),
    "Shift JIS has Windows' additions": ("x-sjis", b"\x87@", "①"),
    "Hebrew in logical order": ("iso-8859-8-i", b"\xe0", "א"),
    "Big5's tilde is the wide one": ("big5", b"\xa1\xe3", "～"),
    "so is that of EUC-JP": ("euc-jp", b"\xa1\xc1", "～"),
    "ISO-2022-JP has narrow kana": ("iso-2022-jp", b"\x1b(I1\x1b(B", "ｱ"),
    "mail has labels that the web lacks": ("utf-7", b"caf+AOk-", "café"),
    "an unknown label leaves UTF-8": ("unknown-8bit", "é".encode(), "é"),
    "a text that shows its label in ASCII is not UTF-16": ("unicode", "é".encode(), "é"),
}


@pytest.mark.parametrize(("label", "data", "text"), LABELS.values(), ids=LABELS)
def test_a_label_means_what_it_does_in_a_browser(label, data, text):
    body = with_scope("@").encode().replace(b"@", data)
    assert scopes(mail(f"text/plain; charset={label}", body)) == [text]
    assert scopes(f'<!doctype html><meta charset="{label}"><pre>'.encode() + body + b"</pre>") == [text]
