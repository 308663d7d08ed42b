"""Runs one command, and turns each way of ending into an exit status."""

import io
import os
import stat
import sys
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import NoReturn

from cbg_paste import Refused
from cbg_paste.app import running
from cbg_paste.app.request import FRONT_END, Request
from cbg_paste.cli.arguments import parse
from cbg_paste.cli.progress import progress_bar
from cbg_paste.cli.terminal import Terminal, complain

_STATUS = {"yes": 0, "no": 1, "trouble": 2}


def run_and_exit() -> NoReturn:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or open(os.devnull, "w")  # noqa: SIM115
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", write_through=False)
        setattr(sys, name, stream)
    try:
        status = main(sys.argv[1:])
    except SystemExit as stop:  # help, the version or a wrong call
        status = int(stop.code or 0)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)  # taking the interpreter apart would only cost time


def main(words: list[str]) -> int:
    request, output = parse(words)
    try:
        status = _watch(str(request.save)) if request.command == "watch" else _answer(_with_a_source(request), output)
        sys.stdout.flush()
    except KeyboardInterrupt:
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


def _with_a_source(request: Request) -> Request:
    """With none named: a pipe if there is one, else the clipboard. A fresh install needs none."""
    if request.sources:
        return request
    with suppress(OSError):
        if sys.stdin and stat.S_IFMT(os.fstat(0).st_mode) in (stat.S_IFIFO, stat.S_IFREG, stat.S_IFSOCK):
            return request._replace(sources=(FRONT_END,))
    return request._replace(clipboard=request.clipboard or request.purpose != "fresh-install")


def _answer(request: Request, output: str) -> int:
    with ExitStack() as stack:
        report = running.read(request, sys.stdin.buffer if sys.stdin else io.BytesIO(), progress_bar(stack))
    try:
        result = running.carry_out(running.decide(request, report))
    except Refused as refusal:
        for source in report.unread:
            complain(f"could not read {source.path}: {source.error}")
        complain(str(refusal))
        return 2
    for delivery in result.deliveries:
        if delivery.to == FRONT_END:
            sys.stdout.buffer.write(delivery.text.encode())  # UTF-8 whatever the locale: it is data, not a report
            sys.stdout.buffer.flush()
    stream = sys.stderr if FRONT_END in (request.message, request.state) else sys.stdout
    view = import_module(f"cbg_paste.present.{request.command}_view").view_of(result)
    if output == "json":
        from cbg_paste.present.as_json import json_lines

        stream.writelines(json_lines(result, view))
    else:
        Terminal(stream).draw(view)
    return _STATUS[result.outcome]


def _watch(folder: str) -> int:
    import signal

    from cbg_paste.app.watcher import Event, Watcher
    from cbg_paste.clipboard import NoClipboard
    from cbg_paste.present.watch_view import view_of

    def tell(event: Event) -> None:
        terminal.draw(view_of(event, folder))
        sys.stdout.flush()

    terminal = Terminal(sys.stdout)
    try:
        watcher = Watcher(folder, tell)
    except OSError as error:
        complain(f"cannot keep blocks in {folder}: {error.strerror}")
        return 2
    for stop in (signal.SIGINT, signal.SIGTERM):  # also as a background job, or at log-out: say what is unsaved
        signal.signal(stop, signal.default_int_handler)
    try:
        watcher.watch()
    except NoClipboard as error:
        complain(str(error).partition(";")[0])
        return 2
    return 0
