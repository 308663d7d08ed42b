"""Runs one command, and turns each way of ending into an exit status."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import NoReturn, TextIO

from cbg_paste.app.request import Request
from cbg_paste.cli.answering import answer
from cbg_paste.cli.arguments import parse
from cbg_paste.cli.terminal import complain

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def run_and_exit() -> NoReturn:
    """Run the command that this process was called with."""
    sys.stdout = _prepared(sys.stdout)
    sys.stderr = _prepared(sys.stderr)
    try:
        status = main(sys.argv[1:])
    except SystemExit as stop:  # help, the version or a wrong call
        status = int(stop.code or 0)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)  # taking the interpreter apart would only cost time


def _prepared(stream: TextIO | None) -> TextIO:
    """Return a stream that takes any character, even if the process was started with none."""
    if stream is None:
        stream = open(os.devnull, "w")  # noqa: SIM115
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace", write_through=False)
    return stream


def main(words: list[str]) -> int:
    """Run a command, and return its exit status."""
    try:
        status = _run(*parse(words))
        sys.stdout.flush()
    except KeyboardInterrupt:
        complain("stopped before the end, so there is no verdict")
        return 130
    except OSError as error:
        if error.errno in _CLOSED_PIPE:
            return 141  # what a shell reports for a program that a closed pipe has ended
        complain(f"cannot write the output: {error.strerror}")
        return 2
    except MemoryError:
        complain("there is not enough memory for this input, so there is no verdict")
        return 2
    return status


def _run(request: Request, output: str) -> int:
    if request.command == "watch":
        from cbg_paste.cli.watching import watch

        return watch(str(request.save))
    if request.command == "forget":
        from cbg_paste.cli.forgetting import forget

        return forget(request)
    return answer(request, output)
