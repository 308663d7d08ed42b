"""Runs one command, and turns each way of ending into an exit status."""

import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from cbg_paste.cli.arguments import parse
from cbg_paste.cli.terminal import complain


def main(words: list[str]) -> int:
    options = parse(words)
    try:
        status: int = import_module(f"cbg_paste.cli.{options.command}").run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        if options.command == "watch":
            return 0
        complain("stopped before the end, so there is no verdict")
        return 130
    except BrokenPipeError:
        return 141  # what a shell reports for a program that a closed pipe has ended
    except OSError as error:
        complain(f"cannot write the output: {error.strerror}")
        return 2
    except MemoryError:
        complain("there is not enough memory for this input, so there is no verdict")
        return 2
    return status


def run_and_exit() -> NoReturn:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or open(os.devnull, "w")  # noqa: SIM115
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", write_through=False)
        setattr(sys, name, stream)
    try:
        status = main(sys.argv[1:])
    except SystemExit as stop:  # --help, --version or a wrong call
        status = int(stop.code or 0)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)  # taking the interpreter apart would only cost time
