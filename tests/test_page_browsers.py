"""A whole visit in WebKitGTK, which has Safari's engine, and in Firefox."""

from contextlib import closing

import pytest
from conftest import wait_for
from page_fixtures import build, require
from page_states import REWRITTEN, two_projects

from page_browsers import Firefox, WebKit
from page_driver import BUILT


@pytest.mark.parametrize("kind", [WebKit, Firefox])
def test_paste_answer_copy_choose_and_remember(kind, display, cli, write, tmp_path):
    require(kind.program, kind.__name__)
    build()
    expected = cli("preflight", write("chat.txt", REWRITTEN), "--restore", "all", "--message", "-").stdout
    (home := tmp_path / "home").mkdir()
    with closing(kind(home)) as browser:
        browser.open(BUILT)
        display.copy(REWRITTEN)
        browser.paste()
        browser.wait_for("[data-verdict=hold]")
        browser.press("Put it back")
        browser.wait_for("[data-verdict=ready]")
        browser.press("Copy the message")
        wait_for(lambda: display.paste() == expected.encode())

        browser.press("Start over")
        browser.wait_for("[data-state=start]")
        browser.choose(two_projects(tmp_path / "export.zip"))
        browser.wait_for("#stage .record")
        browser.press("Go on with this")
        browser.wait_for("[data-verdict=ready]")
        browser.press("Remember on this device")
        browser.wait_for("[data-memory=on]")

        browser.open(BUILT)
        browser.wait_for("[data-state=start] #records .record")
        browser.press("Go on with this")
        browser.wait_for("[data-verdict=ready]")
        assert "Garden rules" in browser.evaluate("document.querySelector('#stage').textContent")
