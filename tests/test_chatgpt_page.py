"""Saved pages, the two sides of a copy, reasoning and links: what is read of each, and what stops us."""

import json
import plistlib
import sys
from html import escape

import pytest
from conftest import rows
from made_up import DRAFT, LABEL, chat, delta, edited, pretty, reply
from made_up_page import answer, backup, code_box, exchange, page, plain_side, recorded

from cbg_paste import check, check_text
from cbg_paste.api import check_copy
from cbg_paste.model import Message
from cbg_paste.sources.clipboard.copies import Copy
from cbg_paste.sources.reader import read_copy, read_text

TWO = recorded(delta(1), delta(2))
LINK = "https://chatgpt.com/share/0000-made-up"
FRAME = '<iframe src="https://frames.example/report?a=1&amp;b=2"></iframe>'


@pytest.fixture(params=["lxml", "standard library"])
def parser(request, monkeypatch):
    """Our web page has only the standard library's parser."""
    if request.param != "lxml":
        monkeypatch.setitem(sys.modules, "lxml", None)


def live(report):
    return [block.seq for block in report.live if block.accepted]


def aside(report):
    return [(block.seq, block.origin.aside) for block in report.blocks if block.origin.aside]


def stops(report):
    return [source.code for source in report.unread]


def turns(items):
    return [(item.origin.role, item.text.strip()) for item in items if isinstance(item, Message)]


# Saved pages


def test_a_code_box_gives_its_whole_text_once(parser):
    value = edited(delta(1), "decision.summary", 'A  <b> &amp; "é"\xa0📚')
    report = check_text(page(recorded(value)))
    assert [(block.value, block.framing.label) for block in report.blocks] == [(value, True)]
    assert stops(report) == []


def test_the_page_says_who_spoke_and_its_menus_are_left_out(parser):
    text = page(exchange(answer("<p>Noted.</p>"), said="No.\nStop."))
    assert turns(read_text(text, "a")) == [("user", "No.\nStop."), ("assistant", "Noted.")]


def test_a_side_in_unknown_markup_still_gives_its_text(parser):
    text = page(exchange("", before="<div data-new-thing><p>Open on Sundays.</p></div>"))
    assert (None, "Open on Sundays.\n\nShare") in turns(read_text(text, "a"))


@rows(
    ("hidden", "expected"),
    {
        "an older state is no loss": (delta(1), []),
        "nor is the same state": (delta(2), []),
        "a higher seq may be newer": (delta(3), ["not-read-whole"]),
        "so may a later time": (delta(1, updated_at="2027-01-01T00:00:00Z"), ["not-read-whole"]),
    },
)
def test_a_hidden_chat_is_not_the_chat_in_view(parser, hidden, expected):
    report = check_text(page(recorded(delta(2)), hidden_chat=recorded(hidden) + exchange("", state="in_progress")))
    assert (live(report), stops(report)) == ([2], expected)


@rows(
    ("ending", "expected"),
    {
        "a reply is being written": (exchange(answer("<p>Recor</p>"), state="in_progress"), ["not-read-whole"]),
        "reasoning has no reply": (exchange("", before=answer(backup(delta(3)), "primary")), ["not-read-whole"]),
        "the last turn was not drawn": ('<div data-turn-id-container="9"></div>', ["missing-part"]),
        "an earlier turn may be empty": ('<div data-turn-id-container="9"></div>' + TWO, []),
        "a picture is drawn": ('<div data-turn-id-container="9"><img src="a.png"></div>', []),
        "the last reply is a frame": (exchange(FRAME), ["missing-part"]),
        "a caption does not replace it": (exchange(FRAME + "<p>My report.</p>"), ["missing-part"]),
        "nor does the operators next turn": (exchange(FRAME) + exchange("", said="Thanks."), ["missing-part"]),
        "an earlier frame is overtaken": (exchange(FRAME) + TWO, []),
        "a frame outside the chat is no reply": (FRAME, []),
        "a saved frame is read as a part": (exchange('<iframe src="cid:frame-1"></iframe>'), []),
        "an inline frame has a newer delta": (
            f'<iframe srcdoc="{escape(escape(pretty(delta(3))))}"></iframe>',
            ["not-read-whole"],
        ),
        "an inline frame only repeats": (f'<iframe srcdoc="{escape(escape(pretty(delta(2))))}"></iframe>', []),
    },
)
def test_a_page_that_lacks_the_end_of_its_chat_stops_us(parser, ending, expected):
    report = check_text(page(TWO + ending))
    assert (live(report)[-1], stops(report)) == (2, expected)


@rows(
    ("ending", "expected"),
    {
        "at a bracket": ("<", ["damaged"]),
        "in a name": ("<di", ["damaged"]),
        "in an end tag": ("<p>Yes</", ["damaged"]),
        "after an attribute": ("<div class=a ", ["damaged"]),
        "in a value that has a bracket": ('<div class="[&>p]:mt', ["damaged"]),
        "in a comment": ("<!-- a > b", ["damaged"]),
        "in a script": ("<script>let a", ["damaged"]),
        "in a turn": ('<div data-turn-key="t"><p>Recorded', ["damaged"]),
        "end tags may be left out": ("<p>1 < 2.", []),
        "a comment may follow the end": ("</body></html><!-- saved today -->", []),
    },
)
def test_a_page_that_breaks_off_stops_us(parser, ending, expected):
    report = check_text(f"<!doctype html><html><body>{TWO}{ending}")
    assert (live(report), stops(report)) == ([1, 2], expected)


def test_a_frame_that_safari_saved_is_not_missing():
    def archive(text, address):
        resource = {"WebResourceData": text.encode(), "WebResourceMIMEType": "text/html", "WebResourceURL": address}
        return {"WebMainResource": resource}

    outer = archive(page(TWO + exchange(FRAME)), LINK)
    frame = archive(f"<html>{backup(delta(3))}</html>", "https://frames.example/report?a=1&b=2")
    report = check_text(plistlib.dumps(outer | {"WebSubframeArchives": [frame]}))
    assert (live(report), stops(report)) == ([1, 2, 3], [])
    assert stops(check_text(plistlib.dumps(outer))) == ["missing-part"]


# Reasoning


@rows(
    ("last", "expected"),
    {
        "a tone marks it": (exchange(answer(backup(delta(3)), "tertiary") + answer("No.")), [(3, "reasoning")]),
        "so does primary before the reply": (
            exchange(answer("No."), before=answer(backup(delta(3)), "primary")),
            [(3, "reasoning")],
        ),
        "primary inside the reply is the reply": (exchange(answer(backup(delta(3)), "primary")), []),
        "the operator does not reason": (exchange("Read.", said=answer(backup(delta(3)), "user-message")), []),
    },
)
def test_reasoning_on_the_page(parser, last, expected):
    report = check_text(page(TWO + last))
    assert (len(report.blocks), aside(report), stops(report)) == (3, expected, [])


TITLES = {
    "a time": ("Thought for 9 seconds", True),
    "a picture and a tag": ("💭 <b>Thinking</b>", True),
    "another language": ("9 Sekunden nachgedacht", True),
    "it only folds a delta": ("Show the state delta", False),
    "it names both": ("The delta, with my reasoning", False),
    "it names neither": ("Click to open", False),
}


@rows(("title", "is_reasoning"), TITLES)
@pytest.mark.parametrize("kind", ["markdown", "html"])
def test_an_exporters_details(kind, title, is_reasoning):
    show = reply if kind == "markdown" else lambda value: f"<pre>{escape(reply(value))}</pre>"
    inner = "<details><summary>Sources</summary>None.</details>"
    text = f"{show(delta(1))}\n<details>\n<summary>{title}</summary>\n{inner}\n\n{show(delta(3))}\n</details>\n"
    report = check_text(text + show(delta(2)), f"chat.{kind}")
    assert (live(report), aside(report)) == (([1, 2], [(3, "reasoning")]) if is_reasoning else ([1, 3, 2], []))


def test_reasoning_keeps_its_speaker_and_its_lines():
    text = chat(
        f"<details><summary>Thinking</summary>\nYou said:\nNo.\n\n{reply(delta(2))}</details>\n{reply(delta(1))}"
    )
    starts = [number for number, line in enumerate(text.splitlines(), 1) if line == "{"]
    origins = [(block.origin.role, block.origin.aside, block.origin.line) for block in check_text(text).blocks]
    assert origins == [("assistant", "reasoning", starts[0]), ("assistant", None, starts[1])]


def test_reasoning_that_is_never_closed_ends_with_its_turn():
    opening = "<details><summary>Thinking</summary>\n\n"
    assert live(check_text(chat(opening + reply(delta(3)), delta(2)))) == [2]
    assert live(check_text(f"Notes\n{opening}{reply(delta(2))}")) == [2]


def test_details_in_a_value_are_only_text():
    value = edited(delta(1), "decision.summary", 'Fold "it" as <details><summary>Thinking</summary>x</details>')
    assert [block.value for block in check_text(chat(value)).live] == [value]


# The two sides of a copy

PLAIN, HTML = plain_side(delta(1), delta(2)), page(TWO)


def formats(report):
    return [(source.path, source.format) for source in report.sources]


def test_the_html_side_of_a_chat_is_read_in_place_of_the_plain_side(parser):
    report = check_copy(Copy(PLAIN, HTML), "copy")
    assert ([block.value for block in report.blocks], formats(report)) == ([delta(1), delta(2)], [("copy", "html")])
    assert [role for role, _ in turns(read_copy(Copy(PLAIN, HTML), "copy"))] == ["user", "assistant"] * 2


@pytest.mark.parametrize(
    "html",
    ["", f"<pre>{pretty(delta(9))}</pre>", '<p data-testid="note">Notes</p>', "<div data-turn-key>" * 6000],
    ids=["none", "from an editor", "from another site", "too deep"],
)
def test_any_other_html_side_is_passed_over(html):
    report = check_copy(Copy(chat(delta(1)), html), "copy")
    assert (live(report), formats(report), stops(report)) == ([1], [("copy", "text")], [])


@pytest.mark.parametrize("plain", ["", HTML], ids=["no plain side", "the same on both sides"])
def test_html_alone_is_read(plain):
    assert [block.value for block in check_copy(Copy(plain, HTML), "copy").blocks] == [delta(1), delta(2)]


def test_talk_that_only_the_plain_side_has_is_kept():
    assert turns(read_copy(Copy(f"{PLAIN}\nOpen on Sundays.", HTML), "copy"))[-1] == (None, "Open on Sundays.")


def test_a_backup_that_only_the_plain_side_has_is_kept_with_its_label():
    report = check_copy(Copy(f"{PLAIN}\n{reply(delta(3))}\n{reply(delta(4), DRAFT)}", HTML), "copy")
    assert (live(report), formats(report)) == ([1, 2, 3], [("copy", "html")])
    assert report.blocks[-1].framing.labels == (DRAFT,)


def test_one_more_label_on_the_plain_side_is_kept():
    assert check_copy(Copy(f"{PLAIN}\n{LABEL}", HTML), "copy").blocks[-1].form == "frame only"


def test_the_plain_side_does_not_make_reasoning_live():
    html = page(exchange(answer(f"<pre>{reply(delta(3))}</pre>", "tertiary") + answer("No.")))
    report = check_copy(Copy(reply(delta(3)) + reply(delta(2)), html), "copy")
    assert [block.seq for block in report.live if not block.origin.doubt] == []


@rows("has_attribute", {"the box has its whole text": True, "the box has only what it drew": False})
def test_the_copy_button_gives_markdown_beside_the_drawn_reply(has_attribute):
    html = answer(f"<ol><li><b>Done</b></li></ol><p>{LABEL}</p>{code_box(delta(1))}")
    html = html if has_attribute else html.replace("data-chatgpt-copy-code", "data-gone")
    report = check_copy(Copy(f"1. **Done**\n\n{reply(delta(1))}", html), "copy")
    assert ([block.value for block in report.blocks], stops(report)) == ([delta(1)], [])


def test_a_copy_of_a_reply_that_is_being_written_stops_us():
    report = check_copy(Copy(PLAIN, page(TWO + exchange("", state="in_progress"))), "copy")
    assert (stops(report), formats(report)) == (["not-read-whole"], [("copy", "html")])


def test_a_paste_that_our_page_saved_is_read_as_that_copy(write):
    packed = json.dumps({"format": "cbg-paste copy", "plain": PLAIN, "html": HTML}, separators=(",", ":"))
    assert [block.value for block in check(write("Paste 1.txt", packed)).blocks] == [delta(1), delta(2)]
    assert stops(check(write("Paste 2.txt", packed[:-9]))) == ["damaged"]


# Links


@rows(
    ("name", "content"),
    {
        "a shared link": ("chat.txt", f"{LINK}\r\n"),
        "a chat in a project": ("chat.txt", "chatgpt.com/g/g-p-0000-library/c/0000"),
        "from notepad": ("chat.txt", LINK.encode("utf-16")),
        "with a title": ("chat.md", f"Library handbook\n\n<{LINK}>"),
        "several": ("chat.md", f"- [Loans]({LINK})\n- https://example.org/"),
        "windows shortcut": ("Library.url", f"[InternetShortcut]\r\nIDList=\r\nURL={LINK}\r\nIconIndex=1\r\n"),
        "mac shortcut": ("Library.webloc", plistlib.dumps({"URL": LINK})),
        "binary mac shortcut": ("Library.webloc", plistlib.dumps({"URL": LINK}, fmt=plistlib.FMT_BINARY)),
    },
)
def test_a_link_is_not_the_chat(write, name, content):
    (source,) = check(write(name, content).parent).unread
    assert (source.code, "link to a chat, not the chat" in source.error) == ("missing-part", True)


@rows(
    ("name", "content"),
    {
        "a backup that names its chat": ("chat.txt", f"{LINK}\n{json.dumps(delta(1))}"),
        "talk about a link": ("chat.txt", f"You said:\nRead {LINK}\nChatGPT said:\nI cannot open it."),
        "another site": ("notes.txt", "https://example.org/share/1"),
        "a shortcut to no chat": ("ChatGPT.url", "[InternetShortcut]\nURL=https://chatgpt.com/\n"),
    },
)
def test_other_links_do_not_stop_us(write, name, content):
    assert check(write(name, content)).unread == ()
