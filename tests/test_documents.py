"""Documents that LibreOffice and Chromium saved. `python tools/make_documents.py` makes them again."""

import io
import zipfile

import pypdf
import pytest
from conftest import ROOT, rows
from made_up import LABEL, chat, delta, pretty, reply, state
from pypdf.generic import DictionaryObject, NameObject, StreamObject
from saved_as import IN_DOCUMENTS
from test_exports import holds, seqs, zipped

from cbg_paste import check, check_text

DOCUMENTS = ROOT / "tests/documents"


def named(entries):
    return DictionaryObject({NameObject(name): value for name, value in entries.items()})


def changed(name, member, old, new):
    with zipfile.ZipFile(DOCUMENTS / name) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members.setdefault(member, b"")
    return zipped(members | {member: members[member].replace(old, new, 1)})


@pytest.mark.parametrize("ending", ["docx", "odt", "rtf", "html"])
def test_a_document_gives_the_exact_values_whatever_its_name(ending):
    report = check_text((DOCUMENTS / f"chat.{ending}").read_bytes(), "chat.dat")
    assert ([block.value for block in report.blocks], report.unread, holds(report)) == (IN_DOCUMENTS, (), [])


def test_a_pdf_has_blocks_across_pages_each_at_its_first():
    report = check(DOCUMENTS / "chat.pdf")
    assert [block.value["current_state"] for block in report.blocks] == [one["current_state"] for one in IN_DOCUMENTS]
    assert [block.origin.place for block in report.blocks] == ["page 1", "page 2"]
    assert holds(report) == ["unsure-origin"]


def test_blocks_with_little_talk_between_them_are_each_at_their_page():
    writer = pypdf.PdfWriter()
    font = {"/Subtype": NameObject("/Type1"), "/BaseFont": NameObject("/Courier")}
    for seq in (1, 2):
        page, content = writer.add_blank_page(600, 2000), StreamObject()
        page[NameObject("/Resources")] = named({"/Font": named({"/F": named(font)})})
        lines = "".join(f"({line}) '" for line in (LABEL, *pretty(delta(seq)).splitlines()))
        content.set_data(f"BT /F 9 Tf 11 TL 9 1990 Td {lines} ET".encode())
        page.replace_contents(content)
    writer.write(data := io.BytesIO())
    blocks = check_text(data.getvalue()).blocks
    assert [(block.value, block.origin.place) for block in blocks] == [(delta(1), "page 1"), (delta(2), "page 2")]


def test_a_pdf_with_a_password_or_with_no_text():
    locked, blank = pypdf.PdfWriter(DOCUMENTS / "chat.pdf"), pypdf.PdfWriter()
    locked.encrypt("secret", algorithm="RC4-128")
    blank.add_blank_page(100, 100)
    for writer, code in ((locked, "password"), (blank, "not-text")):
        writer.write(data := io.BytesIO())
        assert check_text(data.getvalue()).unread[0].code == code


@rows(
    "word",
    {
        "a link's address is not shown": r'{\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt Drop}}',
        "deleted text is gone": r"{\deleted\revauthdel1 Keep}{\revised Drop}",
        "moved text is gone from its old place": r"{\mvf Keep}{\deleted0 Drop}",
    },
)
def test_a_link_or_a_tracked_change_in_rich_text_adds_nothing_to_a_value(word):
    body = pretty(delta(2)).replace("{", r"\{").replace("}", r"\}").replace("\n", "\\par\n").replace("Drop", word)
    assert check_text(rf"{{\rtf1\ansi {body}}}").blocks[0].value == delta(2)


ENTITY = b'<!DOCTYPE d [<!ENTITY e SYSTEM "chat.txt">]><w:document'
DELETED = b'<w:body><w:del><w:delText>"state_seq": 9</w:delText></w:del>'


@rows(
    ("make", "code"),
    {
        "XML that declares an entity": (
            lambda: changed("chat.docx", "word/document.xml", b"<w:document", ENTITY),
            "damaged",
        ),
        "XML that is not well-formed": (
            lambda: changed("chat.docx", "word/document.xml", b"</w:body>", b""),
            "damaged",
        ),
        "a state in deleted text": (
            lambda: changed("chat.docx", "word/document.xml", b"<w:body>", DELETED),
            "not-read-whole",
        ),
        "elements nested too deep": (
            lambda: changed("chat.docx", "word/document.xml", b"<w:body>", b"<a>" * 6000),
            "past-limit",
        ),
        "more spaces than memory holds": (
            lambda: changed("chat.odt", "content.xml", b"<text:s/>", b'<text:s text:c="9999999999"/>'),
            "past-limit",
        ),
        "an encrypted OpenDocument file": (
            lambda: changed("chat.odt", "META-INF/manifest.xml", b"/>", b"/><encryption-data/>"),
            "password",
        ),
        "an encrypted Word file": (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        "an old Word file": (lambda: b"\xd0\xcf\x11\xe0" + bytes(100), "unknown-format"),
        "a 7z archive": (lambda: b"7z\xbc\xaf\x27\x1c", "unknown-format"),
        "a file of Apple's Pages": (lambda: zipped({"Index/Document.iwa": b"\0"}), "unknown-format"),
        "a database that holds a delta": (
            lambda: b"SQLite format 3" + bytes(99_999) + pretty(delta(9)).encode(),
            "not-read-whole",
        ),
        "rich text that is cut short": (lambda: (DOCUMENTS / "chat.rtf").read_bytes()[:-9000], "damaged"),
    },
)
def test_what_cannot_be_read_stops_the_verdict_in_a_folder_too(write, make, code):
    write("chats/new", make())
    report = check(write("chats/old.txt", chat(delta(1))).parent)
    assert ([source.code for source in report.unread], seqs(report)[-1]) == ([code], 1)


def test_pictures_programs_and_system_files_are_only_counted(write):
    files = {"a.png": b"\x89PNG\r\n", "~$chat.docx": b"\2me\0\0", "Thumbs.db": b"\xd0\xcf\x11\xe0\0", "b.bin": bytes(9)}
    for name, content in files.items():
        folder = write(f"chats/{name}", content).parent
    assert [bool(source.skipped) for source in check(folder).sources] == [True] * 4


def test_a_page_that_word_keeps_inside_a_document_is_read():
    assert seqs(check_text(changed("chat.docx", "word/afchunk.txt", b"", reply(delta(4)).encode()))) == [2, 3, 4]


def test_a_state_that_is_all_of_a_document_is_a_state_file():
    text = pretty(state(2))
    body = "".join(f"<w:p><w:t>{line}</w:t></w:p>" for line in text.splitlines())
    docx = zipped({"[Content_Types].xml": "", "word/document.xml": f"<w:document>{body}</w:document>"})
    rtf = "{\\rtf1 " + text.replace("{", "\\{").replace("}", "\\}").replace("\n", "\\par ") + "}"
    for data in (docx, rtf.encode()):
        assert [(block.accepted, block.value) for block in check_text(data).blocks] == [(True, state(2))]
