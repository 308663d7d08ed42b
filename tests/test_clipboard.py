"""A real X clipboard, on a display of the test's own."""

import json
import signal
import subprocess

import pytest
from conftest import COMMAND, environment, wait_for
from made_up import chat, delta, differential, edited, reply

from cbg_paste import check, check_text

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def test_a_long_chat(cli, display):
    display.copy(chat(*(reply(delta(seq)) + "We talked it over at length.\n\n" * 300 for seq in range(1, 101))))
    done = cli("--json", DISPLAY=display.name)
    assert [block["seq"] for block in json.loads(done.stdout)["blocks"]] == list(range(1, 101))
    assert done.returncode == 0


def test_from_clipboard_to_clipboard_through_a_pipe(cli, display):
    newest = edited(delta(2), "decision.summary", "Café 図書館 \ud83d")
    display.copy(chat(delta(1), reply(json.dumps(newest))))
    done = cli("preflight", "--copy", DISPLAY=display.name)
    assert (done.returncode, "Copied the paste message to the clipboard." in done.stdout) == (0, True)
    assert [(block.value, block.framing.banner) for block in check_text(display.paste()).blocks] == [(newest, True)]


def test_a_hold_leaves_the_clipboard_alone(cli, display):
    text = chat(delta(1), differential(2))
    display.copy(text)
    assert cli("preflight", "--copy", DISPLAY=display.name).returncode == 1
    assert display.paste().decode() == text


def test_each_failure_has_its_own_message(cli, display):
    def message(**extra):
        done = cli(**extra)
        assert done.returncode == 2
        return done.stdout

    assert "no clipboard" in message()
    assert "is empty" in message(DISPLAY=display.name)
    display.copy(PICTURE, "-t", "image/png")
    assert "holds an image or other data" in message(DISPLAY=display.name)
    display.copy("text").send_signal(signal.SIGSTOP)
    assert "frozen" in message(DISPLAY=display.name)


def test_a_copy_that_fails_silently_is_noticed(cli, display, write):
    dead = write("bin/xclip", "#!/bin/sh\nexit 1\n")
    dead.chmod(0o755)
    done = cli("preflight", "--copy", stdin=chat(delta(1)), DISPLAY=display.name, PATH=str(dead.parent))
    assert (done.returncode, "did not arrive" in done.stdout, "Copied" in done.stdout) == (2, True, False)


class Watch:
    def __init__(self, display, tmp_path):
        self.folder, self.log = tmp_path / "kept", tmp_path / "log"
        with self.log.open("w") as log:
            command = [COMMAND, "watch", self.folder]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=environment(DISPLAY=display.name))
        self.expect("Watching")

    def expect(self, words, times=1):
        wait_for(lambda: self.log.read_text().count(words) >= times)

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        assert self.process.wait(10) == 0
        return self.log.read_text()


@pytest.fixture
def watch(display, tmp_path):
    watcher = Watch(display, tmp_path)
    yield watcher
    watcher.process.kill()
    watcher.process.wait()


def test_watch_keeps_exactly_the_blocks(cli, display, watch):
    display.copy(reply(delta(1)))
    watch.expect("Kept as")
    display.copy("my password is hunter2")
    display.copy(chat(delta(1), "A private remark.", edited(delta(2), "decision.summary", "\x1b[2J[red]")))
    watch.expect("Kept as", 2)
    display.copy(reply(differential(3)))
    watch.expect("Kept as", 3)
    shown = watch.stop()
    assert "no-current-state" in shown
    assert [(block.seq, block.accepted) for block in check(watch.folder).blocks] == [(1, True), (2, True), (3, False)]
    everything = shown + "".join(path.read_text() for path in watch.folder.iterdir())
    assert not any(secret in everything for secret in ("hunter2", "private", "You said", "\x1b"))
    assert cli("preflight", watch.folder).stdout.startswith("HOLD")


def test_watch_outlasts_an_image_a_frozen_owner_and_a_folder_that_fails(display, watch):
    display.copy(PICTURE, "-t", "image/png")
    watch.expect("other data")
    display.copy("text").send_signal(signal.SIGSTOP)
    watch.expect("does not answer")
    watch.folder.rmdir()
    watch.folder.write_text("in the way")
    display.copy(reply(delta(1)))
    watch.expect("NOT SAVED")
    display.copy(reply(delta(2)))
    watch.expect("seq 2")
    watch.folder.unlink()
    watch.expect("Kept as", 2)
    shown = watch.stop(signal.SIGTERM)
    assert [shown.count(words) for words in ("other data", "does not answer", "NOT SAVED")] == [1, 1, 1]


def test_watch_remembers_that_a_seq_was_not_raised(cli, display, watch):
    for number, value in enumerate([delta(2), differential(1), differential(2)], 1):
        display.copy(reply(value))
        watch.expect("Kept as", number)
        assert cli("preflight", watch.folder).stdout.startswith("READY" if number < 3 else "HOLD")


def test_watch_needs_a_clipboard(cli):
    done = cli("watch", "kept")
    assert (done.returncode, "no clipboard" in done.stderr) == (2, True)
