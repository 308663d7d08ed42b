"""The clipboard, with a time limit on every call, and a name for each way in which it fails."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Self

from cbg_paste.encoding import marked_encoding, to_text, to_texts
from cbg_paste.markers import has_marker
from cbg_paste.sources.base import Unreadable
from cbg_paste.sources.clipboard import helper as clipboard_helper
from cbg_paste.sources.clipboard.copies import Copy
from cbg_paste.sources.clipboard.helper import receive, send

PATIENCE = 3.0  # seconds

NO_TEXT = "the clipboard is empty or holds no text (an image, say), or the display cannot be reached"
_FROZEN = "the program that owns the clipboard does not answer; it may be frozen, so copy again from another one"
_ABSENT = "there is no clipboard here (Linux needs a desktop, and xclip or wl-clipboard); name a file instead"
_INTRUSIVE = "watching the clipboard here would take the keyboard from you (on GNOME, installing xclip mends that)"
_NOT_TEXT = "the clipboard holds an image or other data, not text; copy the chat's text"
_FAILED = "the clipboard could not be used; it may hold an image, or another program may have locked it"


class NoClipboard(Unreadable):
    """This machine has none, so trying again will not help."""


class NoWatching(NoClipboard):
    """This desktop has one, but each look takes the keyboard focus."""


def _is_gnome_with_x() -> bool:
    """GNOME shows its clipboard to X programs whoever has the keyboard. On other desktops they might miss a copy."""
    return (
        "GNOME" in os.environ.get("XDG_CURRENT_DESKTOP", "") and "DISPLAY" in os.environ and bool(shutil.which("xclip"))
    )


class Clipboard:
    def __init__(self, is_watched: bool = False) -> None:
        """One that is watched is only read, and never in a way that disturbs whoever is typing."""
        self._is_watched = is_watched
        self._last_copy: Copy | None = None
        self._helper: subprocess.Popen[bytes] | None = self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop(with_children=self._is_watched)

    def paste(self) -> Copy:
        """Return both sides of what was copied.

        The HTML side may be many times larger, so a watched clipboard fetches it only when the text has changed.
        """
        plain = self._plain_side()
        if self._is_watched and not plain:  # it is not yet known whether a look would take the keyboard
            return Copy()
        if self._is_watched and self._last_copy and self._last_copy.plain == plain:
            return self._last_copy
        try:
            self._last_copy = Copy(plain, self._html_side())
        except Unreadable:  # the plain side must do, and a watcher tries again at its next look
            return Copy(plain)
        return self._last_copy

    def _plain_side(self) -> str:
        word, data = self._ask("peek" if self._is_watched else "paste")
        if word == "bytes" and (b"\0" in data[:4096] or not has_marker(data)):
            raise Unreadable("clipboard-empty", _NOT_TEXT)
        return to_text(data)

    def _html_side(self) -> str:
        _, data = self._ask("html")
        return "".join(to_texts([data], marked_encoding(data) or "utf-8"))  # an older Firefox gives UTF-16

    def copy(self, text: str) -> None:
        """Returns only once the text can be read back: a copy may fail without a sign."""
        data = text.encode()
        self._ask("copy", data)
        deadline = time.monotonic() + 1
        while self._ask("paste")[1].replace(b"\r\n", b"\n").rstrip() != data.rstrip():
            if time.monotonic() > deadline:
                raise Unreadable(
                    "clipboard-failed", "the text did not arrive on the clipboard; is the display reachable?"
                )
            time.sleep(0.05)

    def _ask(self, request: str, data: bytes = b"") -> tuple[str, bytes]:
        helper = self._helper = self._helper or self._start()
        replies: list[tuple[str, bytes]] = []

        def converse() -> None:
            assert helper.stdin and helper.stdout
            with suppress(OSError, ValueError):
                send(helper.stdin, request, data)
                replies.append(receive(helper.stdout))

        conversation = threading.Thread(target=converse, daemon=True)
        conversation.start()
        try:
            conversation.join(PATIENCE)
        finally:
            is_stuck = conversation.is_alive()
            if is_stuck or not replies or not replies[0][0]:
                self._stop(with_children=True)
        if not self._helper:
            raise Unreadable("clipboard-failed", _FROZEN if is_stuck else _FAILED)
        if replies[0][0] == "absent":
            raise NoClipboard("no-clipboard", _ABSENT)
        if replies[0][0] == "intrusive":
            raise NoWatching("no-clipboard", _INTRUSIVE)
        if replies[0][0] == "failed":
            raise Unreadable("clipboard-failed", _FAILED)
        return replies[0]

    def _start(self) -> "subprocess.Popen[bytes]":
        environment = dict(os.environ)
        if sys.platform == "darwin":  # pbcopy and pbpaste follow the locale, and pyperclip assumes UTF-8
            environment["LC_ALL"] = "en_US.UTF-8"
        if self._is_watched and _is_gnome_with_x():
            environment.pop("WAYLAND_DISPLAY", None)
        return subprocess.Popen(
            [sys.executable, "-P", clipboard_helper.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,  # this and the next keep Ctrl-C from it, on POSIX and on Windows
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def _stop(self, with_children: bool) -> None:
        """After a copy, a child of the helper is what keeps the text on the clipboard. A stuck one must go."""
        helper, self._helper = self._helper, None
        if helper:
            with suppress(OSError), helper:
                if with_children and sys.platform != "win32":
                    os.killpg(helper.pid, signal.SIGKILL)
                helper.kill()
