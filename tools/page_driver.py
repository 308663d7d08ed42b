"""Opens the built page from disk in the system's Chromium, offline. The tests and the page's tools share this."""

import os
import shutil
from pathlib import Path

BUILT = Path(__file__).resolve().parent.parent / "dist/cbg-paste.html"
SETTLED = "body:is([data-state=shown], [data-state=trouble]) #stage:not([aria-busy])"

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def chromium():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


def launch(playwright, display=None):
    """With the name of an X display, it opens a window there, and uses that display's clipboard."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    window = {"headless": False, "env": os.environ | {"DISPLAY": display}} if display else {}
    return playwright.chromium.launch(executable_path=chromium(), args=_QUIET, chromium_sandbox=not is_root, **window)


class Visit:
    """One person with the page open. `requests` and `errors` gather what should never happen."""

    def __init__(self, browser, before="", **options):
        self.context = browser.new_context(offline=True, timezone_id="UTC", **options)
        self.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.context.set_default_timeout(90_000)
        self.requests, self.errors, self.dialogs = [], [], []
        self.context.on("request", lambda request: self.requests.append(request.url[:200]))
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        self.page.on("dialog", self._agree)
        if before:
            self.page.add_init_script(before)

    def _agree(self, dialog):
        self.dialogs.append(dialog.type)
        dialog.accept()

    def open(self):
        self.page.goto(BUILT.as_uri())
        return self

    def settle(self):
        self.page.wait_for_selector(SETTLED)
        return self

    def paste(self, text):
        """Through the real clipboard."""
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        return self.paste_the_clipboard()

    def paste_the_clipboard(self):
        self.page.keyboard.press("ControlOrMeta+V")
        return self.settle()

    def choose(self, *paths):
        self.page.set_input_files("#folder" if Path(paths[0]).is_dir() else "#files", paths)
        return self.settle()

    def drop(self, *paths):
        """As from a file manager."""
        tools = self.context.new_cdp_session(self.page)
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        before = self.page.locator("#sources li").count()
        for step in ("dragEnter", "dragOver", "drop"):
            tools.send("Input.dispatchDragEvent", {"type": step, "x": 20, "y": 20, "data": data})
        self.page.locator("#sources li").nth(before).wait_for()
        return self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def press(self, name):
        self.button(name).click()
        return self.settle()

    def tab(self, name):
        self.page.locator("nav").get_by_text(name).click()
        return self.settle()

    def copied_by(self, name):
        self.page.evaluate("document.querySelector('.receipt')?.remove()")
        self.button(name).click()
        self.page.wait_for_selector(".receipt")
        return self.page.evaluate("navigator.clipboard.readText()")

    def downloaded_by(self, name):
        """Its name and its bytes."""
        with self.page.expect_download() as coming:
            self.button(name).click()
        return coming.value.suggested_filename, Path(coming.value.path()).read_bytes()

    def clear(self):
        if self.page.is_visible("#start-over"):
            self.page.click("#start-over")
            self.page.wait_for_selector("body[data-state=start]")
        return self

    def remember(self):
        self.button("Remember on this device").click()
        return self.saved()

    def saved(self):
        self.page.wait_for_selector("body[data-memory=on]")
        return self

    def forget_everything(self):
        self.button("Forget everything").click()
        self.page.wait_for_selector("body[data-memory=off] #stage:not([aria-busy])", state="attached")
        return self

    def go_on_with(self, record):
        self.page.locator(".record:visible", has_text=record).get_by_role("button", name="Go on with this").click()
        return self.settle()

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).first.click()
        return self

    def reopen(self):
        self.page.reload()
        return self

    @property
    def verdict(self):
        return self.page.evaluate("document.querySelector('[data-verdict]')?.dataset.verdict")

    @property
    def text(self):
        return self.page.inner_text("#stage")

    @property
    def notices(self):
        return " ".join(self.page.locator(".notice:visible").all_inner_texts())

    @property
    def sources(self):
        return self.page.locator("#sources li b").all_inner_texts()
