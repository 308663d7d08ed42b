"""Calls pyperclip on behalf of `clipboard.py`, in a process of its own, because a call may never return.

A request and a reply are each a line `WORD SIZE`, then that many bytes.
The requests are `copy`, `paste`, and `peek`, which is a paste that may not take the keyboard focus.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import IO


def send(stream: IO[bytes], word: str, data: bytes = b"") -> None:
    stream.write(f"{word} {len(data)}\n".encode() + data)
    stream.flush()


def receive(stream: IO[bytes]) -> tuple[str, bytes]:
    """The word is empty once the other side has gone."""
    word, _, size = stream.readline().decode().partition(" ")
    return word, stream.read(int(size or 0))


@cache
def _wayland_trial() -> "subprocess.Popen[bytes]":
    """Without the data-control protocol, wl-paste takes the keyboard focus to read. Its watch mode fails instead.

    With it, the trial ends by SIGTERM as soon as there is anything on the clipboard.
    """
    trial = subprocess.Popen(["wl-paste", "--watch", "sh", "-c", "kill $PPID"], stdin=subprocess.DEVNULL)
    with suppress(subprocess.TimeoutExpired):
        trial.wait(0.5)
    return trial


def _answer(request: str, data: bytes, copy: Callable[[str], None], paste: Callable[[], str]) -> tuple[str, bytes]:
    import pyperclip

    try:
        if request == "copy":
            copy(data.decode())
            return "text", b""
        if request == "peek" and getattr(paste, "__name__", "") == "paste_wl":
            if (status := _wayland_trial().poll()) != -signal.SIGTERM:
                return "text" if status is None else "intrusive", b""
        return "text", (paste() or "").encode(errors="backslashreplace")
    except UnicodeDecodeError as error:
        return "bytes", bytes(error.object)
    except pyperclip.PyperclipException as error:
        return "absent" if "mechanism" in str(error) else "failed", b""
    except Exception:  # each backend fails in its own way
        return "failed", b""


def main() -> None:
    import pyperclip

    # xclip lives on after a copy, with the standard streams that it was given. It must not hold our pipe open.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    copy, paste = pyperclip.determine_clipboard()
    while (request := receive(sys.stdin.buffer))[0]:
        send(replies, *_answer(*request, copy, paste))


if __name__ == "__main__":
    main()
