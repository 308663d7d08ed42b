"""A value in a Word, OpenDocument or RTF file comes out as a person sees it, or is marked as lost."""

import html

import pytest
from conftest import rows
from made_up import LABEL, delta, pretty, scoped, state
from test_exports import holds, seqs, zipped

from cbg_paste import check_text

LOST = "\ufffd"
TEXT = f"{LABEL}\n{pretty(scoped(1, 'a@z'))}"  # each test puts its markup in the place of the @

FONTS = (
    r"{\fonttbl{\f0\fnil\fcharset0 Calibri;}{\f1\fnil Calibri;}{\f2\fcharset204 Calibri;}{\f3\fcharset2 Symbol;}"
    r"{\f4\fcharset128{\*\panose 02}Mincho;}{\f5\fcharset99 Odd;}{\f6\fcharset0\cpg1253 Greek;}{\f7 Wingdings;}}"
)
WORD_STYLES = (
    '<w:styles><w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Note"><w:basedOn w:val="Secret"/></w:style>'
    '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style></w:styles>'
)
OPENDOCUMENT_STYLES = (
    '<office:styles><style:style style:name="Secret"><style:text-properties text:display="none"/></style:style>'
    '<style:style style:name="Note" style:parent-style-name="Secret"/>'
    '<style:style style:name="Signs"><style:text-properties style:font-name="Symbol"/></style:style></office:styles>'
)


def rich(text):
    return text.replace("{", r"\{").replace("}", r"\}").replace("\n", "\\par\r\n")


def rtf(markup, text=TEXT):
    return (rf"{{\rtf1\ansi\ansicpg1250\deff0{FONTS} {rich(text).replace('@', markup)}}}" + "\r\n\0").encode("latin-1")


def docx(markup, text=TEXT):
    body = "".join(f"<w:p><w:r><w:t>{html.escape(line, False)}</w:t></w:r></w:p>" for line in text.splitlines())
    body = body.replace("@", f"</w:t></w:r>{markup}<w:r><w:t>")
    parts = {"word/document.xml": f"<w:document>{body}</w:document>", "word/styles.xml": WORD_STYLES}
    return zipped({"[Content_Types].xml": "", **parts})


def odt(markup, text=TEXT):
    body = "".join(f"<text:p>{html.escape(line, False)}</text:p>" for line in text.splitlines()).replace("@", markup)
    parts = {"content.xml": f"<office:text>{body}</office:text>", "styles.xml": OPENDOCUMENT_STYLES}
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", **parts})


def run(formatting, text="x"):
    return f"<w:r><w:rPr>{formatting}</w:rPr><w:t>{text}</w:t></w:r>"


def span(style, text="x"):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def choice(new, old):
    forms = f"<mc:Choice>{new}</mc:Choice><mc:Fallback><w:t>{old}</w:t></mc:Fallback>"
    return f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"


SEEN = {
    "rtf: a font's charset counts, also after a font with none": (rtf, r"{\f2\'c4\'e0}", "Да"),
    "rtf: a font with no charset has the document's": (rtf, r"{\f1\'e8}", "č"),
    "rtf: a font may name its code page": (rtf, r"{\f6\'e1}", "α"),
    "rtf: plain goes back to the default font": (rtf, r"{\f2\plain\'e8}", "è"),
    "rtf: a byte need not be escaped": (rtf, "{\\f2 \xc4}", "Д"),
    "rtf: a second byte may be a letter or a backslash": (rtf, "{\\f4\\'83e\\'83\r\n\\\\}", "テソ"),
    "rtf: double-byte letters have a font of their own": (rtf, r"{\dbch\af4\'83e\loch\'e8}", "テè"),
    "rtf: an emoji comes in two halves": (rtf, r"\u-10179?\u-8704?", "😀"),
    "rtf: a stand-in may be two bytes, a word, or nothing": (
        rtf,
        r"{\uc2\u26085\'93\'fa}\u8212\emdash{\uc0\u233 e}",
        "日—ée",
    ),
    "rtf: joiners and marks are characters": (rtf, r"\zwnj\zwj\ltrmark ", "\u200c\u200d\u200e"),
    "rtf: so are special hyphens": (rtf, r"\_\-", "\u2011\xad"),
    "rtf: of two forms, that in Unicode counts": (rtf, r"{\upr{?}{\*\ud{\u1044?}}}", "Д"),
    "rtf: hidden text is not seen": (rtf, r"\v x\v0 y", "y"),
    "rtf: nor is a comment or a note": (rtf, r"{\*\atnid A}\chatn{\*\annotation\plain x\par}{\footnote y}", ""),
    "rtf: a symbol font's letter is another sign": (rtf, r"{\f3 m}{\f7 J}", LOST * 2),
    "rtf: so is its number": (rtf, r"\u-3917?", LOST),
    "rtf: a symbol field stores no text": (rtf, r"{\field{\*\fldinst SYMBOL 179}{\fldrslt}}", LOST),
    "rtf: a picture's bytes may be braces": (rtf, r"{\*\shppict{\pict\bin2 }}}}{\nonshppict{\pict 00}}", LOST),
    "rtf: an unknown charset is not guessed": (rtf, r"{\f5 x\'e8}", f"x{LOST}"),
    "rtf: half an emoji is lost": (rtf, r"\u-10179?", LOST),
    "docx: an inserted emoji counts once": (docx, choice('<se:symEx se:font="Emoji" se:char="1F600"/>', "😀"), "😀"),
    "docx: new content is read in its old form": (docx, choice("<w99:new/>", "x"), "x"),
    "docx: special hyphens are characters": (docx, "<w:r><w:noBreakHyphen/><w:softHyphen/></w:r>", "\u2011\xad"),
    "docx: a symbol of an ordinary font is known": (docx, '<w:r><w:sym w:font="Arial" w:char="2265"/></w:r>', "≥"),
    "docx: hidden text is not seen": (docx, run("<w:vanish/>"), ""),
    "docx: a style may inherit hiding": (docx, run('<w:rStyle w:val="Note"/>'), ""),
    "docx: a run may undo it": (docx, run('<w:rStyle w:val="Note"/><w:vanish w:val="0"/>'), "x"),
    "docx: a style based on itself hides nothing": (docx, run('<w:rStyle w:val="Loop"/>'), "x"),
    "docx: what was once hidden is seen": (docx, run("<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"), "x"),
    "docx: a deleted paragraph mark joins lines": (docx, "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr></w:p>", ""),
    "docx: a reading aid is not text": (docx, f"<w:ruby><w:rt>{run('', 'kan')}</w:rt>{run('', '漢')}</w:ruby>", "漢"),
    "docx: a symbol is lost": (docx, '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', LOST),
    "docx: so is a symbol font's letter": (docx, run('<w:rFonts w:ascii="Symbol"/>', "m"), LOST),
    "docx: Segoe UI Symbol is an ordinary font": (docx, run('<w:rFonts w:ascii="Segoe UI Symbol"/>', "m"), "m"),
    "docx: a picture is lost": (docx, "<w:r><w:drawing/></w:r>", LOST),
    "docx: a formula is not its letters": (docx, "<m:oMath><m:r><m:t>x2</m:t></m:r></m:oMath>", f"{LOST}x2"),
    "docx: a symbol field stores no text": (docx, "<w:r><w:instrText> SYMBOL 179</w:instrText></w:r>", LOST),
    "odt: a style may inherit hiding": (odt, span("Note") + span("Unknown", "y"), "y"),
    "odt: a comment is not in the text": (odt, "<office:annotation><text:p>x</text:p></office:annotation>", ""),
    "odt: nor is a note": (
        odt,
        "<text:note-citation>1</text:note-citation><text:note-body><text:p>x</text:p></text:note-body>",
        "",
    ),
    "odt: a symbol font's letter is lost": (odt, span("Signs", "m"), LOST),
    "odt: a picture is lost": (odt, "<draw:frame><svg:title>Tick</svg:title></draw:frame>", LOST),
}


@pytest.mark.parametrize(("save", "markup", "seen"), SEEN.values(), ids=SEEN)
def test_a_value_is_exact_or_garbled(save, markup, seen):
    report = check_text(save(markup))
    assert [block.state["authorized_deltas"][0]["scope"] for block in report.blocks] == [f"a{seen}z"]
    assert (report.unread, "garbled" in holds(report)) == ((), LOST in seen)


@rows(
    ("save", "logo"),
    {"rtf": (rtf, r"{\pict 00}"), "docx": (docx, "<w:r><w:drawing/></w:r>"), "odt": (odt, "<draw:frame/>")},
)
def test_a_picture_outside_the_values_changes_nothing(save, logo):
    (block,) = check_text(save(logo, f"@\n{pretty(state(2))}@")).blocks
    assert (block.accepted, block.value) == (True, state(2))


@rows(
    ("save", "markup"),
    {
        "rtf": (rtf, r'{\v "state_}{\v seq": 9}'),
        "docx": (docx, run("<w:vanish/>", '"state_') + run("<w:vanish/>", 'seq": 9')),
        "odt": (odt, span("Secret", '"state_') + span("Secret", 'seq": 9')),
    },
)
def test_a_state_in_hidden_text_is_not_passed_over(save, markup):
    assert [source.code for source in check_text(save(markup)).unread] == ["not-read-whole"]


@pytest.mark.parametrize(
    ("save", "markup"),
    [
        (rtf, rf"{{\*\annotation {rich(pretty(delta(2)))}}}"),
        (odt, f"<office:annotation><text:p>{pretty(delta(2))}</text:p></office:annotation>"),
    ],
    ids=["rtf", "odt"],
)
def test_a_block_in_a_comment_is_found(save, markup):
    report = check_text(save(markup))
    assert (seqs(report), report.unread) == ([1, 2], ())
