"""The fixtures that the page's tests share: the built page, opened from disk in real Chromium with the network off."""

import os
import shutil
import subprocess
import sys
from functools import cache

import pytest
from conftest import ROOT
from playwright.sync_api import sync_playwright

sys.path.append(str(ROOT / "tools"))
from page_driver import BUILT, Visit, chromium, launch


@cache
def build():
    subprocess.run([sys.executable, ROOT / "tools/build_page.py"], check=True)


def require(program, name):
    if not (program and shutil.which("npm")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {name} and npm: run .ci/page")


def assert_it_kept_to_itself(visit):
    assert [url for url in visit.requests if url != BUILT.as_uri() and not url.startswith(("data:", "blob:"))] == []
    assert visit.errors == []


@pytest.fixture(scope="module")
def browser():
    require(chromium(), "Chromium")
    build()
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def open_page(browser):
    return Visit(browser).open()


@pytest.fixture
def visit(open_page):
    """Python takes seconds to start, so most tests share one page."""
    open_page.errors.clear()
    if open_page.clear().page.is_visible("#forget-all"):
        open_page.forget_everything()
    open_page.dialogs.clear()
    yield open_page
    assert_it_kept_to_itself(open_page)


@pytest.fixture
def own_visit(browser):
    """For a test that leaves its page changed. It is not yet opened."""
    made = []

    def make(before="", **options):
        made.append(Visit(browser, before, **options))
        return made[-1]

    yield make
    for one in made:
        one.context.close()
        assert_it_kept_to_itself(one)


@pytest.fixture
def command(cli, write):
    """What the command hands over for a text."""
    return lambda text, *words: cli("preflight", write("chat.txt", text), *words).stdout
