"""Measures the built page in Chromium: `python tools/page_benchmark.py [--runs 5] [--inputs FOLDER]`. Linux only."""

import argparse
import os
import statistics
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from page_driver import BUILT, Visit, launch

HERE = Path(__file__).resolve().parent

# By the page's own clock: when input came, when the verdict was there, and the longest that a timer was kept waiting.
WATCH = """
window.clock = { stall: 0 };
let last = 0;
for (const type of ["paste", "change"]) addEventListener(type, () => {
  Object.assign(clock, { input: performance.now(), verdict: 0, stall: 0 });
  last = performance.now();
}, true);
setInterval(() => {
  clock.stall = Math.max(clock.stall, performance.now() - last);
  last = performance.now();
}, 10);
new MutationObserver(() => {
  if (!clock.records && document.querySelector("#records > *")) clock.records = performance.now();
  if (!clock.verdict && document.querySelector("[data-verdict]")) clock.verdict = performance.now();
}).observe(document, { childList: true, subtree: true });
"""


def inputs(folder):
    sys.path.append(str(HERE.parent / "tests"))  # for the made-up records
    import workloads

    chat, export = folder / "long_chat.txt", folder / "zipped_export.zip"
    for path, make in ((chat, workloads.long_chat), (export, workloads.zipped_export)):
        if not path.exists():
            make(path, 1)
    return chat.read_text(encoding="utf-8"), export


def status_files(browser):
    """Of the processes that draw pages. The largest is the page's, and its worker is a thread of it."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return [Path(f"/proc/{one['id']}/status") for one in processes if one["type"] == "renderer"]


def megabytes(files, *fields):
    def of(file):
        return sum(int(line.split()[1]) for line in file.read_text().splitlines() if line.startswith(fields))

    return max(map(of, files)) * 1024 / 1e6


@contextmanager
def own_memory(files):
    """Samples of what the tab holds, without the browser's program code, which all tabs share."""
    samples, done = [], threading.Event()

    def sample():
        while not done.wait(0.05):
            samples.append(megabytes(files, "RssAnon", "RssShmem"))

    (thread := threading.Thread(target=sample, daemon=True)).start()
    yield samples
    done.set()
    thread.join()


def once(playwright, chat, export):
    """In a new browser, so that nothing is cached."""
    browser = launch(playwright)
    visit = Visit(browser, WATCH)
    time.sleep(2)  # the browser's own start is not the page's

    def clock():
        assert visit.verdict == "ready", visit.text
        return visit.page.evaluate("clock")

    visit.open().paste((HERE.parent / "samples/chat.txt").read_text(encoding="utf-8"))
    found = {"first verdict after opening, s": clock()["verdict"] / 1000}
    with own_memory(files := status_files(browser)) as samples:
        visit.clear().choose(export)
    found["400 MB zipped export, s"] = (clock()["verdict"] - clock()["input"]) / 1000
    found["  longest stall of the page, ms"] = clock()["stall"]
    found["  the tab's own memory at its peak, MB"] = max(samples)
    found["  with the browser's shared code, MB"] = megabytes(files, "VmHWM")
    visit.clear().paste(chat)
    found[f"{len(chat.encode()) / 1e6:.1f} MB paste, s"] = (clock()["verdict"] - clock()["input"]) / 1000
    visit.remember().reopen().page.wait_for_selector("#records > *")
    found["remembered records after opening, s"] = visit.page.evaluate("clock.records") / 1000
    visit.go_on_with("")
    found["  their verdict, s"] = clock()["verdict"] / 1000
    browser.close()
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--inputs", type=Path, help="a folder that keeps the inputs between calls")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        (folder := options.inputs or Path(scratch)).mkdir(exist_ok=True)
        chat, export = inputs(folder)
        runs = [once(playwright, chat, export) for _ in range(options.runs)]
    print(f"{'the file, MB':45}{BUILT.stat().st_size / 1e6:8.2f}")
    print(f"{'load average of the machine':45}{os.getloadavg()[0]:8.2f}")
    for name in runs[0]:
        values = [run[name] for run in runs]
        print(f"{name:45}{statistics.median(values):8.2f}  ({min(values):.2f} to {max(values):.2f})")


if __name__ == "__main__":
    main()
