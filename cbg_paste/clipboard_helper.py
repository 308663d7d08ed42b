"""Calls pyperclip on behalf of `clipboard.py`, in a process of its own, because a call may never return.

A request and a reply are each a line `WORD SIZE`, then that many bytes.
"""

import os
import sys
from typing import IO


def send(stream: IO[bytes], word: str, data: bytes = b"") -> None:
    stream.write(f"{word} {len(data)}\n".encode() + data)
    stream.flush()


def receive(stream: IO[bytes]) -> tuple[str, bytes]:
    """The word is empty once the other side has gone."""
    word, _, size = stream.readline().decode().partition(" ")
    return word, stream.read(int(size or 0))


def _answer(request: str, data: bytes) -> tuple[str, bytes]:
    import pyperclip

    try:
        if request == "copy":
            pyperclip.copy(data.decode())
            return "text", b""
        return "text", (pyperclip.paste() or "").encode(errors="backslashreplace")
    except UnicodeDecodeError as error:
        return "bytes", bytes(error.object)
    except pyperclip.PyperclipException as error:
        return "absent" if "mechanism" in str(error) else "failed", b""
    except Exception:  # each backend fails in its own way
        return "failed", b""


def main() -> None:
    # xclip lives on after a copy, with the standard streams that it was given. It must not hold our pipe open.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    while (request := receive(sys.stdin.buffer))[0]:
        send(replies, *_answer(*request))


if __name__ == "__main__":
    main()
