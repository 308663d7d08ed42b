import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
COMMAND = shutil.which("cbg-paste", path=Path(sys.executable).parent)

# A shell's background job ignores Ctrl-C, and would pass that on to the commands that we interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def environment(**extra):
    """Never the developer's own clipboard."""
    kept = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR")}
    return {**kept, "TZ": "UTC", "PYTHONUTF8": "1", **extra}


@pytest.fixture
def cli(tmp_path):
    """Runs the installed command in the test's own folder."""

    def run(*words, stdin=None, cwd=tmp_path, **extra):
        feed = {"stdin": subprocess.DEVNULL} if stdin is None else {"input": stdin.encode()}
        done = subprocess.run(
            [COMMAND, *map(str, words)], capture_output=True, cwd=cwd, env=environment(**extra), timeout=60, **feed
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


class Display:
    """A real X clipboard."""

    def __init__(self, name):
        self.name = name
        self.owners = []

    def copy(self, content, *options):
        data = content if isinstance(content, bytes) else content.encode()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = ["xclip", "-quiet", "-selection", "clipboard", *options]
        owner = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment(DISPLAY=self.name), **quiet)
        owner.stdin.write(data)
        owner.stdin.close()
        self.owners.append(owner)
        wait_for(lambda: self.paste(*options) == data)
        return owner

    def paste(self, *options):
        command = ["xclip", "-selection", "clipboard", "-o", *options]
        try:
            return subprocess.run(command, capture_output=True, env=environment(DISPLAY=self.name), timeout=1).stdout
        except subprocess.TimeoutExpired:
            return None


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xclip")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the clipboard tests need Xvfb and xclip")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        screen = Display(":" + server.stdout.readline().decode().strip())
        yield screen
        for owner in screen.owners:
            owner.kill()
            owner.wait()
        server.terminate()


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
