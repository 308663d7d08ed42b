"""Saves a made-up chat with LibreOffice and Chromium, for the tests: `python tools/make_documents.py`."""

import html
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

TESTS = Path(__file__).resolve().parent.parent / "tests"
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def save(text, path):
    """As if it were pasted into a word processor, or for a PDF, printed from a browser."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if path.suffix == ".pdf":
            page = f'<!doctype html><meta charset="utf-8"><title>Library</title><pre>{html.escape(text)}</pre>'
            (scratch / "chat.html").write_text(page, encoding="utf-8")
            is_short = len(page) < 20_000  # then the footer, which shows the address, names no folder
            address = f"data:text/html,{quote(page)}" if is_short else "chat.html"
            as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
            browser = [shutil.which("chromium") or "chrome", "--headless", *_OFFLINE, *as_root]
            command = [*browser, f"--user-data-dir={scratch}/profile", "--print-to-pdf=chat.pdf", address]
        else:
            (scratch / "chat.txt").write_text(text, encoding="utf-8-sig")
            profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
            command = ["soffice", profile, "--headless", "--convert-to", path.suffix[1:], "chat.txt"]
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        shutil.move(scratch / f"chat{path.suffix}", path)


if __name__ == "__main__":
    sys.path.append(str(TESTS))
    from made_up import chat
    from saved_as import IN_DOCUMENTS

    (TESTS / "documents").mkdir(exist_ok=True)
    for ending in ("docx", "odt", "rtf", "html", "pdf"):
        save(chat(*IN_DOCUMENTS), TESTS / "documents" / f"chat.{ending}")
