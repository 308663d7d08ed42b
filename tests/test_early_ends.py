"""A file that visibly lacks its end stops the verdict. One that only ends in an unusual way does not."""

import base64
import csv
import io
import json

import pypdf
import pytest
import saved_as
from conftest import rows
from made_up import chat, delta, reply
from pypdf.generic import NameObject, StreamObject
from test_documents import DOCUMENTS, named

from cbg_paste import check, check_text, preflight

REPLY = reply(delta(1))
TABLE = saved_as.csv(REPLY)
LINES = f"{json.dumps(delta(1))}\n{json.dumps(delta(2))}\n".encode()
ZEROS = bytes(5000)
BASE64_MAIL = b"From: a@example.org\nMIME-Version: 1.0\nContent-Type: text/plain\nContent-Transfer-Encoding: base64\n\n"
BASE64_MAIL += base64.encodebytes(f"{REPLY}{'More talk. ' * 30}".encode())

CUT = {
    "inside a quoted cell": ("chat.csv", TABLE + b'assistant,"Recor'),
    "after a line of a quoted cell": ("chat.csv", TABLE + b'assistant,"Recorded.\r\n'),
    "before the last cell of a row": ("chat.csv", TABLE + b"assis"),
    "inside a line of turns": ("chat.jsonl", saved_as.jsonl(REPLY) + b'{"role": "assi'),
    "inside a line of blocks": ("backups.jsonl", LINES + b'{"ty'),
    "likewise under another name, with a line end added": ("backups.txt", LINES + b'{"ty\n'),
    "inside a list of blocks": ("backups.json", json.dumps([delta(1)])[:-1] + ', {"ty'),
    "inside such a list in an object": ("backups.json", json.dumps({"all": [delta(1)]})[:-2] + ", "),
    "inside a word of a page": ("chat.html", f"<html><body><pre>{REPLY}</pre><p>I approve ru"),
    "inside a line of base64": ("chat.eml", BASE64_MAIL.rstrip(b"=\n").rpartition(b"\n")[0][:-8]),
    "a text in zeros": ("chat.txt", saved_as.text(REPLY) + ZEROS),
    "a text of any name in zeros": ("chat", saved_as.text(REPLY) + ZEROS),
    "UTF-16 in zeros": ("chat.txt", saved_as.utf16(REPLY) + ZEROS),
    "a page in zeros": ("chat.html", saved_as.page(REPLY) + ZEROS),
    "a table in zeros": ("chat.csv", TABLE + ZEROS),
    "a mail in zeros": ("chat.eml", saved_as.mail(REPLY) + ZEROS),
    "a text that is all zeros": ("chat.txt", ZEROS),
    "a document that is all zeros": ("chat.docx", ZEROS),
}
WHOLE = {
    "a page with no closing tags": ("chat.html", f"<html><body><pre>{REPLY}</pre><p>That is all.\n"),
    "a mail in base64": ("chat.eml", BASE64_MAIL),
    "a table with no last line end": ("chat.csv", TABLE.rstrip()),
    "a table with a stray quote in a cell": ("chat.csv", TABLE + b'user,A 5" shelf'),
    "a table with a line under it": ("chat.csv", TABLE + b"Exported today\r\n"),
    "lines with no last line end": ("backups.jsonl", LINES.rstrip()),
    "blocks on lines, and then talk": ("backups.txt", LINES + b"That is all"),
    "a text with a closing NUL": ("chat.txt", (chat(delta(1)) + "\0").encode("utf-32")),
}


@pytest.mark.parametrize(("name", "content"), CUT.values(), ids=CUT)
def test_a_file_that_ends_early_holds(write, name, content):
    write(f"chats/{name}", content)
    report = check(write("chats/old.txt", chat(delta(1))).parent)
    assert ({source.code for source in report.unread}, preflight(report).verdict) == ({"damaged"}, "hold")


@pytest.mark.parametrize(("name", "content"), WHOLE.values(), ids=WHOLE)
def test_a_whole_file_does_not(write, name, content):
    report = check(write(name, content))
    assert (report.unread, report.blocks[-1].accepted) == ((), True)


def test_a_long_cell_is_read_and_the_program_s_limit_on_cells_stays():
    limit = csv.field_size_limit()
    report = check_text(saved_as.csv("x" * (limit + 1), REPLY), "chat.csv")
    assert (len(report.blocks), report.unread, csv.field_size_limit()) == (1, (), limit)


@rows(
    "content",
    {"zipfile's": b"PK\x03\x04 and no more", "pypdf's": b"%PDF-1.7", "msgspec's": b'[{"mapping": {}}, {"a": x}]'},
)
def test_damage_is_told_without_a_library_s_words(content):
    (source,) = check_text(content, "conversations.json").unread
    assert (source.code, "corrupt" in source.error, "(" in source.error) == ("damaged", True, False)


PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
TITLE = "BT /F 9 Tf 9 700 Td (Scanned today) Tj ET"
LAST_PAGES = {
    "a picture": (f"q 500 0 0 600 0 0 cm {PICTURE} Q", ["not-text"]),
    "a picture with a scanner's stamp": (f"{TITLE} q 500 0 0 600 0 0 cm {PICTURE} Q", ["not-text"]),
    "letters drawn as outlines": ("0 0 m " + "1 2 3 4 5 6 c " * 2000 + "f", ["not-text"]),
    "a page with only a background": ("0 0 600 800 re f", []),
    "a last line with a logo": (f"{TITLE} q 40 0 0 40 0 0 cm {PICTURE} Q", []),
}


@pytest.mark.parametrize(("drawing", "codes"), LAST_PAGES.values(), ids=LAST_PAGES)
def test_a_pdf_s_page_that_is_only_a_picture_was_not_read(drawing, codes):
    writer = pypdf.PdfWriter(DOCUMENTS / "chat.pdf")
    page, content = writer.add_blank_page(600, 800), StreamObject()
    font = {"/Subtype": NameObject("/Type1"), "/BaseFont": NameObject("/Courier")}
    page[NameObject("/Resources")] = named({"/Font": named({"/F": named(font)})})
    content.set_data(drawing.encode())
    page.replace_contents(content)
    writer.write(data := io.BytesIO())
    report = check_text(data.getvalue())
    assert [source.code for source in report.unread] == codes
    assert {2, 3} <= {block.seq for block in report.blocks}
