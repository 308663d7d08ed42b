"""Uses the clipboard on behalf of `system.py`, in a process of its own, because a call may never return.

A request and a reply are each a line `WORD SIZE`, then that many bytes. The words of a request are:

    copy, paste   as usual
    peek          a paste that may not take the keyboard focus
    html          a paste of the HTML side

Those of a reply are:

    text          it was done, and any data is text
    bytes         the clipboard holds this data, which is not UTF-8
    absent        there is no clipboard
    intrusive     a peek would take the keyboard focus
    failed        anything else went wrong

pyperclip knows only plain text, so the HTML side comes from the system's own tools.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import IO

GONE = ""  # the word that is received once the other side has ended

_MACOS_SCRIPT = """
ObjC.import("AppKit");
ObjC.unwrap($.NSPasteboard.generalPasteboard.stringForType("public.html")) || "";
"""


def send(stream: IO[bytes], word: str, data: bytes = b"") -> None:
    stream.write(f"{word} {len(data)}\n".encode() + data)
    stream.flush()


def receive(stream: IO[bytes]) -> tuple[str, bytes]:
    word, _, size = stream.readline().decode().partition(" ")
    return word, stream.read(int(size or 0))


@cache
def _wayland_trial() -> "subprocess.Popen[bytes]":
    """Start a process that shows, by how it ends, whether wl-paste can read without taking the keyboard focus.

    That needs the data-control protocol. Without it, wl-paste's watch mode fails at once. With it, the trial ends by
    SIGTERM as soon as there is anything on the clipboard.
    """
    trial = subprocess.Popen(["wl-paste", "--watch", "sh", "-c", "kill $PPID"], stdin=subprocess.DEVNULL)
    with suppress(subprocess.TimeoutExpired):
        trial.wait(0.5)
    return trial


def _output_of(*command: str) -> bytes:
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False).stdout


def _html_on_x11() -> bytes:
    """Return the HTML side, if one is listed. Some owners, such as xclip, answer for any type with their text."""
    read = ("xclip", "-selection", "clipboard", "-out", "-target")
    if b"text/html" not in _output_of(*read, "TARGETS").split():
        return b""
    return _output_of(*read, "text/html")


def _html_on_wayland() -> bytes:
    return _output_of("wl-paste", "--no-newline", "--type", "text/html")


def _html_on_macos() -> bytes:
    return _output_of("osascript", "-l", "JavaScript", "-e", _MACOS_SCRIPT)


def _html_on_windows() -> bytes:
    """Return the clipboard's "HTML Format", which is UTF-8, without the lines of offsets that it starts with."""
    if sys.platform != "win32":  # for the type checker
        return b""
    import ctypes
    from ctypes.wintypes import HANDLE, LPVOID

    user32, kernel32 = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
    user32.GetClipboardData.restype = HANDLE
    kernel32.GlobalLock.restype = LPVOID
    kernel32.GlobalSize.restype = ctypes.c_size_t

    html_format = user32.RegisterClipboardFormatW("HTML Format")
    if not user32.IsClipboardFormatAvailable(html_format):
        return b""
    while not user32.OpenClipboard(None):  # another program has it open; our caller sets the time limit
        time.sleep(0.01)
    try:
        handle = HANDLE(user32.GetClipboardData(html_format))
        address = kernel32.GlobalLock(handle)
        if not address:
            raise ctypes.WinError()
        data = ctypes.string_at(address, kernel32.GlobalSize(handle))
        kernel32.GlobalUnlock(handle)
    finally:
        user32.CloseClipboard()
    _header, bracket, rest = data.partition(b"\0")[0].partition(b"<")
    return bracket + rest


# By the name of the function that pyperclip chose, so that both sides come from the same clipboard.
_HTML_READERS = {
    "paste_xclip": _html_on_x11,
    "paste_wl": _html_on_wayland,
    "paste_osx_pbcopy": _html_on_macos,
    "paste_osx_pyobjc": _html_on_macos,
    "paste_windows": _html_on_windows,
}


def _answer(request: str, data: bytes, copy: Callable[[str], None], paste: Callable[[], str]) -> tuple[str, bytes]:
    import pyperclip

    backend = getattr(paste, "__name__", "")
    try:
        if request == "html":
            read_html = _HTML_READERS.get(backend)
            return "text", read_html() if read_html else b""
        if request == "copy":
            copy(data.decode())
            return "text", b""
        if request == "peek" and backend == "paste_wl":
            status = _wayland_trial().poll()
            if status is None:  # it is still waiting, so the clipboard is empty
                return "text", b""
            if status != -signal.SIGTERM:
                return "intrusive", b""
        return "text", (paste() or "").encode(errors="backslashreplace")
    except UnicodeDecodeError as error:
        return "bytes", bytes(error.object)
    except pyperclip.PyperclipException as error:
        has_no_backend = "mechanism" in str(error)
        return ("absent" if has_no_backend else "failed"), b""
    except Exception:  # each backend fails in its own way
        return "failed", b""


def main() -> None:
    import pyperclip

    # xclip lives on after a copy, with the standard streams that it was given. It must not hold our pipe open.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    copy, paste = pyperclip.determine_clipboard()
    while True:
        request, data = receive(sys.stdin.buffer)
        if request == GONE:
            return
        send(replies, *_answer(request, data, copy, paste))


if __name__ == "__main__":
    main()
