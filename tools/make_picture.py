"""Runs the command on a real terminal and draws what it shows: `python tools/make_picture.py`. POSIX only."""

import io
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

ROOT = Path(__file__).resolve().parent.parent
WORDS = ["preflight", "chat.txt", "cut-off.txt"]


def picture() -> str:
    ours, theirs = pty.openpty()
    environment = {**{key: value for key, value in os.environ.items() if key != "NO_COLOR"}, "TERM": "xterm"}
    shown = b""
    with subprocess.Popen(
        [sys.executable, "-m", "cbg_paste", *WORDS], stdout=theirs, cwd=ROOT / "samples", env=environment
    ):
        os.close(theirs)
        with suppress(OSError):  # how Linux ends a terminal's output
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    console = Console(record=True, width=100, file=io.StringIO())
    console.print(Text.from_ansi(f"$ cbg-paste {' '.join(WORDS)}\n{shown.decode()}".replace("\r\n", "\n").rstrip()))
    svg = console.export_svg(title="", theme=MONOKAI, unique_id="t")
    return svg[: svg.index("@font-face")] + svg[svg.index(".t-matrix") :]  # no fonts from the network


if __name__ == "__main__":
    (ROOT / "docs/preflight.svg").write_text(picture(), encoding="utf-8")
