"""Measures the built page in Chromium: `python tools/page_benchmark.py [--runs 5] [--inputs FOLDER]`. Linux only."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from page_driver import BUILT, Visit, launch
from playwright.sync_api import sync_playwright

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
    """Of the processes that draw pages. The worker is a thread of one."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return [Path(f"/proc/{one['id']}/status") for one in processes if one["type"] == "renderer"]


def peak_megabytes(browser):
    lines = (line for path in status_files(browser) for line in path.read_text().splitlines())
    return max(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


def once(playwright, chat, export):
    """In a new browser, so that nothing is cached."""
    browser = launch(playwright)
    visit = Visit(browser, WATCH).open()

    def clock():
        assert visit.verdict == "ready", visit.text
        return visit.page.evaluate("clock")

    visit.paste((HERE.parent / "samples/chat.txt").read_text(encoding="utf-8"))
    found = {"first verdict after opening, s": clock()["verdict"] / 1000}
    found["the tab's peak memory by then, MB"] = peak_megabytes(browser)
    visit.clear().choose(export)
    found["400 MB zipped export, s"] = (clock()["verdict"] - clock()["input"]) / 1000
    found["the tab's peak memory by then too, MB"] = peak_megabytes(browser)
    found["longest stall of the page meanwhile, ms"] = clock()["stall"]
    visit.clear().paste(chat)
    found[f"{len(chat.encode()) / 1e6:.1f} MB paste, s"] = (clock()["verdict"] - clock()["input"]) / 1000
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
    for name in runs[0]:
        values = [run[name] for run in runs]
        print(f"{name:45}{statistics.median(values):8.2f}  ({min(values):.2f} to {max(values):.2f})")


if __name__ == "__main__":
    main()
