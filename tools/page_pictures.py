"""Redraws docs/page.png: `python tools/page_pictures.py`. With a folder, it draws every state of the page there."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from page_driver import Visit, launch

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

LOOKS = {
    "desktop-light": {"viewport": {"width": 1180, "height": 760}, "color_scheme": "light"},
    "desktop-dark": {"viewport": {"width": 1180, "height": 760}, "color_scheme": "dark"},
    "phone-light": {"viewport": {"width": 375, "height": 720}, "color_scheme": "light"},
    "phone-dark": {"viewport": {"width": 375, "height": 720}, "color_scheme": "dark"},
}


def for_the_docs(browser):
    visit = Visit(browser, viewport={"width": 1120, "height": 760}, device_scale_factor=1.5).open()
    visit.paste((ROOT / "samples/chat.txt").read_text(encoding="utf-8"))
    visit.page.screenshot(path=ROOT / "docs/page.png")


def every_state(browser, folder):
    from page_states import tour

    folder.mkdir(exist_ok=True)
    visit = Visit(browser).open()
    with TemporaryDirectory() as scratch:
        for state in tour(visit, Path(scratch)):
            for name, look in LOOKS.items():
                visit.page.set_viewport_size(look["viewport"])
                visit.page.emulate_media(color_scheme=look["color_scheme"])
                visit.page.screenshot(path=folder / f"{state}-{name}.png", full_page=True)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        every_state(launch(playwright), Path(sys.argv[1])) if sys.argv[1:] else for_the_docs(launch(playwright))
