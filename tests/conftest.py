import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from desktops import Gnome, Sway, Weston, Windows, X
from desktops import wait_for as wait_for

from cbg_paste import check, preflight

ROOT = Path(__file__).parent.parent
COMMAND = shutil.which("cbg-paste", path=Path(sys.executable).parent)

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell, terminal or file system")
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows: run tools/test_windows.sh")

# A shell's background job ignores Ctrl-C, and would pass that on to the commands that we interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Nothing that a test starts can reach the developer's own clipboard.
for variable in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "NO_COLOR", "CBG_PASTE_FOLDER"):
    os.environ.pop(variable, None)
os.environ["PYTHONPATH"] = str(ROOT / "tests/no_clipboard")


@pytest.fixture(autouse=True)
def data_home(monkeypatch, tmp_path_factory):
    """Stands for the user's data folder, where a copy keeps the blocks that it would replace."""
    folder = tmp_path_factory.mktemp("data")
    for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(folder))
    return folder


def environment(**extra):
    return {**os.environ, "TZ": "UTC", "PYTHONUTF8": "1", **extra}


@pytest.fixture
def cli(tmp_path):
    """Runs the installed command in the test's own folder."""

    def run(*words, stdin=None, cwd=tmp_path, **extra):
        feed = {"stdin": subprocess.DEVNULL} if stdin is None else {"input": stdin.encode()}
        done = subprocess.run(
            [COMMAND, *map(str, words)], capture_output=True, cwd=cwd, env=environment(**extra), timeout=60, **feed
        )
        done.stdout, done.stderr = (text.decode().replace(os.linesep, "\n") for text in (done.stdout, done.stderr))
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


def _in_use(desktop, monkeypatch):
    with desktop:
        monkeypatch.delenv("PYTHONPATH")
        for name, value in desktop.variables.items():
            monkeypatch.setenv(name, value)
        yield desktop


@pytest.fixture(params=[Windows] if os.name == "nt" else [X, Sway])
def desktop(request, monkeypatch):
    """Each real clipboard of this system in turn. Whatever the test starts will use it."""
    yield from _in_use(request.param(), monkeypatch)


@pytest.fixture
def display(monkeypatch):
    yield from _in_use(X(), monkeypatch)


@pytest.fixture
def gnome(monkeypatch):
    yield from _in_use(Gnome(), monkeypatch)


@pytest.fixture
def weston(monkeypatch):
    yield from _in_use(Weston(), monkeypatch)


def run_on_a_terminal(words, typed="", cwd=None, **extra):
    """The exit status, and all that the pseudo-terminal showed."""
    import pty

    ours, theirs = pty.openpty()
    env, shown = environment(TERM="xterm", **extra), b""
    with subprocess.Popen([COMMAND, *words], stdin=theirs, stdout=theirs, stderr=theirs, env=env, cwd=cwd) as process:
        os.close(theirs)
        os.write(ours, typed.encode())
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return process.returncode, shown.decode()


def holds(report):
    return holds_of(preflight(report))


def holds_of(answer):
    return list(dict.fromkeys(found.code for found in answer.findings if found.severity == "error"))


def rows(names, table):
    """Runs a test for each row of a table, under the row's name."""
    return pytest.mark.parametrize(names, table.values(), ids=table)


@pytest.fixture
def answer_on(write):
    """The pre-flight on some texts, each in a file of its own."""

    def run(*texts, **answers):
        return preflight(check(*(write(f"{number}.txt", text) for number, text in enumerate(texts))), **answers)

    return run


@pytest.fixture
def verdict(answer_on):
    """The holds, or else the seq that is ready. The order of the files must not matter."""

    def judge(*texts):
        answers = [answer_on(*order) for order in (texts, texts[::-1])]
        (result,) = {" ".join(holds_of(answer)) or answer.block.state["state_seq"] for answer in answers}
        return result

    return judge
