"""Real clipboards: those of X and Wayland on desktops of the test's own, and that of a throwaway Windows."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import COMMAND, environment, posix_only, wait_for, windows_only
from made_up import chat, delta, differential, edited, reply
from made_up_page import page, plain_side, recorded

from cbg_paste import check, check_text
from cbg_paste.sources.clipboard.copies import Copy
from cbg_paste.sources.clipboard.system import Clipboard

ACCENTED = edited(delta(2), "decision.summary", "Café 図書館 📚")
PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))

# As the keyboard does, this interrupts every program of a console.
CTRL_C_ON_WINDOWS = """
import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(int(sys.argv[1]))
assert windows.SetConsoleCtrlHandler(None, True)
assert windows.GenerateConsoleCtrlEvent(0, 0)
"""


def test_a_long_chat(cli, desktop):
    desktop.copy(chat(*(reply(delta(seq)) + "We talked it over at length.\n\n" * 300 for seq in range(1, 101))))
    done = cli("--json")
    assert [block["seq"] for block in json.loads(done.stdout)["blocks"]] == list(range(1, 101))
    assert done.returncode == 0


def test_from_clipboard_to_clipboard_through_a_pipe(cli, desktop):
    desktop.copy(chat(delta(1), reply(json.dumps(ACCENTED, ensure_ascii=False))))
    done = cli("preflight", "--copy")
    assert (done.returncode, "Copied the paste message to the clipboard." in done.stdout) == (0, True)
    assert [(block.value, block.framing.banner) for block in check_text(desktop.paste()).blocks] == [(ACCENTED, True)]


def test_plain_text_has_no_html_side(desktop):
    desktop.copy("<b>Café</b>")
    with Clipboard() as board:
        assert board.paste() == Copy("<b>Café</b>")


@posix_only
def test_the_html_side_is_read(desktop):
    desktop.copy(page(recorded(ACCENTED)), "text/html")
    assert [block.value for block in check(clipboard=True).blocks] == [ACCENTED]


@windows_only
def test_the_html_side_is_read_on_windows(cli, desktop):
    desktop.copy_both_sides(plain_side(delta(1), ACCENTED), recorded(delta(1), ACCENTED))
    assert [block.value for block in check(clipboard=True).blocks] == [delta(1), ACCENTED]
    assert cli("preflight", "--copy").returncode == 0
    assert [block.value for block in check_text(desktop.paste()).blocks] == [ACCENTED]


def test_a_watched_clipboard_fetches_the_html_side_once_for_each_copy(display, write, monkeypatch):
    calls = write("calls", "")
    counting = write("bin/xclip", f'#!/bin/sh\necho "$@" >>"{calls}"\nexec {shutil.which("xclip")} "$@"\n')
    counting.chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(counting.parent), prepend=os.pathsep)
        board = Clipboard(is_watched=True)
    with board:
        for html in ("<p>One</p>", "<p>Two</p>"):
            display.copy(html, "text/html")
            assert [board.paste().html for _ in range(3)] == [html] * 3
    assert calls.read_text().count("text/html") == 2


def test_half_an_emoji_survives_the_clipboard(cli, desktop):
    newest = edited(delta(1), "decision.summary", "\ud83d")
    assert cli("preflight", "--copy", stdin=reply(json.dumps(newest))).returncode == 0
    assert [block.value for block in check_text(desktop.paste()).blocks] == [newest]


def test_a_hold_leaves_the_clipboard_alone(cli, desktop):
    text = chat(delta(1), differential(2))
    desktop.copy(text)
    assert cli("preflight", "--copy").returncode == 1
    assert desktop.paste().decode() == text


def test_blocks_that_a_copy_replaces_are_kept_in_the_data_folder(cli, desktop, data_home):
    desktop.copy(chat(delta(1), differential(2)))
    done = cli("preflight", "--ask-again", "--copy")
    (folder,) = data_home.glob("cbg-paste/clipboard-*")
    assert (done.returncode, str(folder) in done.stdout) == (0, True)
    assert [block.seq for block in check(folder).blocks] == [1, 2]


@pytest.mark.parametrize("call", ["check", "watch kept"])
def test_with_no_desktop_there_is_no_clipboard(cli, call):
    """On Linux the real pyperclip says so. Elsewhere it would find the developer's own."""
    is_linux = sys.platform == "linux" and "microsoft" not in os.uname().release.lower()
    done = cli(*call.split(), **{"PYTHONPATH": ""} if is_linux else {})
    assert (done.returncode, "no clipboard" in done.stdout + done.stderr) == (2, True)


def test_an_empty_clipboard_is_named(cli, desktop):
    done = cli()
    assert (done.returncode, "is empty" in done.stdout) == (2, True)


@posix_only
def test_a_picture_and_a_frozen_owner_are_named(cli, desktop):
    desktop.copy(PICTURE, "image/png")
    done = cli()
    assert (done.returncode, "an image" in done.stdout) == (2, True)
    desktop.copy("text").send_signal(signal.SIGSTOP)
    done = cli()
    assert (done.returncode, "frozen" in done.stdout) == (2, True)


def test_a_copy_that_fails_silently_is_noticed(cli, display, write):
    dead = write("bin/xclip", "#!/bin/sh\nexit 1\n")
    dead.chmod(0o755)
    done = cli("preflight", "--copy", stdin=chat(delta(1)), PATH=str(dead.parent))
    assert (done.returncode, "did not arrive" in done.stdout, "Copied" in done.stdout) == (2, True, False)


class Watch:
    """`cbg-paste watch`, as in a terminal of its own."""

    def __init__(self, tmp_path):
        self.folder, self.log = tmp_path / "kept", tmp_path / "log"
        alone = {"creationflags": subprocess.CREATE_NEW_CONSOLE} if os.name == "nt" else {"process_group": 0}
        with self.log.open("w") as log:
            command = [COMMAND, "watch", self.folder]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=environment(), **alone)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def expect(self, words, times=1):
        wait_for(lambda: self.log.read_bytes().count(words.encode()) >= times)

    def stop(self, how=signal.SIGINT):
        if os.name == "nt":
            subprocess.run([sys.executable, "-c", CTRL_C_ON_WINDOWS, str(self.process.pid)], check=True)
        else:
            os.killpg(self.process.pid, how)
        assert self.process.wait(30) == 0
        return self.log.read_text(encoding="utf-8")


@pytest.fixture
def watch(desktop, tmp_path):
    with Watch(tmp_path) as watcher:
        watcher.expect("Watching")
        yield watcher


def test_watch_keeps_exactly_the_blocks(cli, desktop, watch):
    desktop.copy(reply(delta(1)))
    watch.expect("Kept as")
    desktop.copy("my password is hunter2")
    desktop.copy(chat(delta(1), "A private remark.", edited(delta(2), "decision.summary", "\x1b[2J[red]")))
    watch.expect("Kept as", 2)
    desktop.copy(reply(differential(3)))
    watch.expect("Kept as", 3)
    shown = watch.stop()
    assert "no-current-state" in shown
    assert [(block.seq, block.accepted) for block in check(watch.folder).blocks] == [(1, True), (2, True), (3, False)]
    everything = shown + "".join(path.read_text(encoding="utf-8") for path in watch.folder.iterdir())
    assert not any(secret in everything for secret in ("hunter2", "private", "You said", "\x1b"))
    assert cli("preflight", watch.folder).stdout.startswith("HOLD")


def test_ctrl_c_spares_the_helper_and_watch_takes_a_last_look(desktop, watch):
    desktop.copy(reply(delta(1)))
    shown = watch.stop()
    assert [block.seq for block in check(watch.folder).blocks] == [1]
    assert "could not be used" not in shown
    assert "cbg-paste preflight" in shown.splitlines()[-1]


@posix_only
def test_watch_outlasts_an_image_a_frozen_owner_and_a_folder_that_fails(desktop, watch):
    desktop.copy(PICTURE, "image/png")
    watch.expect("an image")
    desktop.copy("text").send_signal(signal.SIGSTOP)
    watch.expect("does not answer")
    watch.folder.rmdir()
    watch.folder.write_text("in the way")
    desktop.copy(reply(delta(1)))
    watch.expect("NOT SAVED")
    desktop.copy(reply(delta(2)))
    watch.expect("seq 2")
    watch.folder.unlink()
    watch.expect("Kept as", 2)
    shown = watch.stop(signal.SIGTERM)
    assert [shown.count(words) for words in ("does not answer", "NOT SAVED")] == [1, 1]


def test_watch_remembers_that_a_seq_was_not_raised(cli, desktop, watch):
    for number, value in enumerate([delta(2), differential(1), {**differential(3), "seq": 2}], 1):
        desktop.copy(reply(value))
        watch.expect("Kept as", number)
        assert cli("preflight", watch.folder).stdout.startswith("READY" if number < 3 else "HOLD")


def test_without_data_control_watch_opens_no_window_and_says_what_works(cli, weston, tmp_path):
    weston.copy(reply(delta(1)))
    windows = weston.windows_opened()
    done = cli("watch", "kept")
    assert (done.returncode, done.stdout, weston.windows_opened()) == (2, "", windows)
    assert done.stderr.endswith("cbg-paste preflight --save kept\n")
    assert cli("preflight", "--save", "kept").returncode == 0
    assert [block.seq for block in check(tmp_path / "kept").blocks] == [1]
    assert weston.windows_opened() > windows  # one look does open one, so the count can tell


def test_on_gnome_watch_reads_without_opening_a_window(gnome, tmp_path):
    gnome.copy(reply(delta(1)))
    windows = gnome.windows_opened()
    with Watch(tmp_path) as watch:
        watch.expect("Kept as")
        assert gnome.windows_opened() == windows
        gnome.copy(reply(delta(2)))
        watch.expect("Kept as", 2)
        windows = gnome.windows_opened()
        watch.stop()
    assert ([block.seq for block in check(watch.folder).blocks], gnome.windows_opened()) == ([1, 2], windows)


def test_on_gnome_a_copy_goes_there_and_back(cli, gnome):
    gnome.copy(chat(delta(1), delta(2)))
    assert cli("preflight", "--copy").returncode == 0
    assert [block.value for block in check_text(gnome.paste()).blocks] == [delta(2)]
