"""The system's clipboard, with a time limit on every call, and a name for each way in which it fails."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Self

from cbg_paste.encoding import as_utf8, marked_encoding, to_text
from cbg_paste.markers import has_marker
from cbg_paste.sources.base import Unreadable
from cbg_paste.sources.clipboard import helper
from cbg_paste.sources.clipboard.copies import Copy

TIME_LIMIT = 3.0  # seconds, for one call
_TIME_TO_ARRIVE = 1.0  # seconds, for a text that we copied

NO_TEXT = "the clipboard is empty or holds no text (an image, say), or the display cannot be reached"
_FROZEN = "the program that owns the clipboard does not answer; it may be frozen, so copy again from another one"
_ABSENT = "there is no clipboard here (Linux needs a desktop, and xclip or wl-clipboard); name a file instead"
_INTRUSIVE = "watching the clipboard here would take the keyboard from you (on GNOME, installing xclip mends that)"
_NOT_TEXT = "the clipboard holds an image or other data, not text; copy the chat's text"
_FAILED = "the clipboard could not be used; it may hold an image, or another program may have locked it"
_NOT_ARRIVED = "the text did not arrive on the clipboard; is the display reachable?"


class NoClipboard(Unreadable):
    """This machine has no clipboard, so trying again will not help."""


class NoWatching(NoClipboard):
    """This desktop has a clipboard, but each look at it takes the keyboard focus."""


class Clipboard:
    """A context manager, which keeps one helper process for all of its calls."""

    def __init__(self, is_watched: bool = False) -> None:
        """A clipboard that is watched is only read, and never in a way that disturbs whoever is typing."""
        self._is_watched = is_watched
        self._last_copy: Copy | None = None
        self._process: subprocess.Popen[bytes] | None = self._start_helper()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_helper(with_children=self._is_watched)

    def paste(self) -> Copy:
        """Return both sides of what was copied.

        The HTML side may be many times larger, so a watched clipboard fetches it only when the text has changed.
        """
        plain = self._plain_side()
        if self._is_watched:
            if not plain:  # it is not yet known whether a look would take the keyboard
                return Copy()
            if self._last_copy and self._last_copy.plain == plain:
                return self._last_copy
        try:
            self._last_copy = Copy(plain, self._html_side())
        except Unreadable:  # the plain side must do, and a watcher tries again at its next look
            return Copy(plain)
        return self._last_copy

    def copy(self, text: str) -> None:
        """Put a text on the clipboard, and wait until it can be read back, since a copy may fail without a sign."""
        data = text.encode()
        self._ask("copy", data)
        deadline = time.monotonic() + _TIME_TO_ARRIVE
        while not self._holds(data):
            if time.monotonic() > deadline:
                raise Unreadable("clipboard-failed", _NOT_ARRIVED)
            time.sleep(0.05)

    def _holds(self, data: bytes) -> bool:
        _, held = self._ask("paste")
        return held.replace(b"\r\n", b"\n").rstrip() == data.rstrip()

    def _plain_side(self) -> str:
        status, data = self._ask("peek" if self._is_watched else "paste")
        if status == "bytes":  # it is not UTF-8, but may be a chat with a few bad bytes
            if b"\0" in data[:4096] or not has_marker(data):
                raise Unreadable("clipboard-empty", _NOT_TEXT)
        return to_text(data)

    def _html_side(self) -> str:
        _, data = self._ask("html")
        chunks = as_utf8(iter([data]), marked_encoding(data))  # an older Firefox gives UTF-16
        return to_text(b"".join(chunks))

    def _ask(self, request: str, data: bytes = b"") -> tuple[str, bytes]:
        """Return the status and the data of the helper's reply. Raise Unreadable if the status is a failure."""
        status, reply = self._exchange(request, data)
        if status == "absent":
            raise NoClipboard("no-clipboard", _ABSENT)
        if status == "intrusive":
            raise NoWatching("no-clipboard", _INTRUSIVE)
        if status in ("failed", helper.GONE):
            raise Unreadable("clipboard-failed", _FAILED)
        return status, reply

    def _exchange(self, request: str, data: bytes) -> tuple[str, bytes]:
        """Send a request and return the reply. A thread does the waiting, as a pipe has no time limit on Windows."""
        process = self._process = self._process or self._start_helper()
        reply = (helper.GONE, b"")

        def send_and_receive() -> None:
            nonlocal reply
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):
                helper.send(process.stdin, request, data)
                reply = helper.receive(process.stdout)

        thread = threading.Thread(target=send_and_receive, daemon=True)
        thread.start()
        try:
            thread.join(TIME_LIMIT)
        finally:  # also on Ctrl-C, or the next request would get this one's reply
            is_stuck = thread.is_alive()
            if is_stuck or reply[0] == helper.GONE:
                self._stop_helper(with_children=True)
        if is_stuck:
            raise Unreadable("clipboard-failed", _FROZEN)
        return reply

    def _start_helper(self) -> "subprocess.Popen[bytes]":
        environment = dict(os.environ)
        if sys.platform == "darwin":  # pbcopy and pbpaste follow the locale, and pyperclip assumes UTF-8
            environment["LC_ALL"] = "en_US.UTF-8"
        if self._is_watched and _is_gnome_with_xclip():
            # GNOME shows its clipboard to X programs whoever has the keyboard. Elsewhere they might miss a copy.
            environment.pop("WAYLAND_DISPLAY", None)
        return subprocess.Popen(
            [sys.executable, "-P", helper.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,  # this and the next keep Ctrl-C from it, on POSIX and on Windows
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def _stop_helper(self, with_children: bool) -> None:
        """End the helper. After a copy its children must live on, for one of them keeps the text on the clipboard."""
        process, self._process = self._process, None
        if process is None:
            return
        with suppress(OSError), process:
            if with_children and sys.platform != "win32":
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()


def _is_gnome_with_xclip() -> bool:
    if "GNOME" not in os.environ.get("XDG_CURRENT_DESKTOP", ""):
        return False
    return "DISPLAY" in os.environ and shutil.which("xclip") is not None
