"""Select all and copy in real Chromium, on a made-up page whose code boxes draw only a part of each delta."""

import json

import pytest
from conftest import wait_for
from made_up import LABEL, delta, edited, reply
from made_up_page import answer, exchange, page, recorded
from page_fixtures import build, require
from playwright.sync_api import sync_playwright
from test_clipboard import Watch

from cbg_paste import check, check_text, preflight
from page_driver import Visit, chromium, launch

NEWEST = edited(delta(3), "decision.summary", 'Café  <b> &amp; "図書館"\xa0📚')
CHAT = page(recorded(delta(1), delta(2), NEWEST), hidden_chat=recorded(delta(9)))


@pytest.fixture
def browser(display):
    require(chromium(), "Chromium")
    with sync_playwright() as playwright:
        yield launch(playwright, display.name)


@pytest.fixture
def select_all_and_copy(browser, display):
    def copy(html):
        tab = browser.new_page(offline=True)
        tab.set_content(html)
        tab.keyboard.press("Control+A")
        tab.keyboard.press("Control+C")
        wait_for(lambda: b"make mistakes" in (display.paste() or b""))

    return copy


def values(report):
    return [block.value for block in report.blocks if block.accepted]


def test_the_command_hands_over_the_newest_state_unchanged(cli, display, select_all_and_copy):
    select_all_and_copy(CHAT)
    assert values(check_text(display.paste())) == []  # the plain side has no whole delta
    report = json.loads(cli("--json").stdout)
    assert [source["format"] for source in report["sources"]] == ["html"]
    assert [(block["seq"], block["accepted"]) for block in report["blocks"]] == [(1, True), (2, True), (3, True)]
    assert preflight(check(clipboard=True)).unanswered_talk == ()

    assert cli("preflight", "--copy").returncode == 0
    assert values(check_text(display.paste())) == [NEWEST]


def test_the_same_paste_works_on_our_page(browser, select_all_and_copy):
    build()
    select_all_and_copy(CHAT)
    visit = Visit(browser).open().paste_the_clipboard()
    assert (visit.verdict, visit.sources, visit.errors) == ("ready", ["Paste 1"], [])
    assert values(check_text(visit.downloaded_by("Save Paste 1")[1]))[-1] == NEWEST
    assert values(check_text(visit.copied_by("opy the message"))) == [NEWEST]


def test_a_space_next_to_a_tag_stays_a_space(select_all_and_copy):
    value = edited(delta(1), "decision.summary", "Lend all books")
    text = json.dumps(value).replace(" all ", " <em>all</em> ")
    select_all_and_copy(page(exchange(answer(f"<p>{LABEL}</p><p>{text}</p>"))))
    assert values(check(clipboard=True)) == [value]


def test_the_plain_side_adds_nothing_to_a_page_with_rich_content(select_all_and_copy):
    picture = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
    rich = (
        f'<img alt="Profile image" src="{picture}" width="9" height="9"><input type="button" value="Run">'
        '<h3 style="text-transform: uppercase">Straße</h3><ol><li>One <b>bold</b></li><li>Two</li></ol>'
        "<table><tr><td>Fee</td><td>10p</td></tr></table>"
    )
    select_all_and_copy(page(exchange(answer(rich)) + recorded(NEWEST)))
    report = check(clipboard=True)
    assert ([block.value for block in report.blocks], preflight(report).unanswered_talk) == ([NEWEST], ())


def test_watch_keeps_whole_deltas(select_all_and_copy, tmp_path):
    select_all_and_copy(CHAT)
    with Watch(tmp_path) as watch:
        wait_for(lambda: watch.folder.exists() and NEWEST in values(check(watch.folder)))
    assert all(block.accepted for block in check(watch.folder).blocks)


def test_what_a_copy_replaces_is_kept_whole(cli, select_all_and_copy, write, data_home):
    select_all_and_copy(CHAT)
    assert cli("preflight", write("older.txt", reply(delta(1))), "--copy").returncode == 0
    (folder,) = data_home.glob("cbg-paste/clipboard-*")
    assert NEWEST in values(check(folder))
