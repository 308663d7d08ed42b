"""Runs one command, and turns each way of ending into an exit status."""

import errno
import io
import os
import stat
import sys
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import IO, NoReturn, cast

from cbg_paste import Refused, Report
from cbg_paste.app import running
from cbg_paste.app.request import FRONT_END, Request, Result
from cbg_paste.cli.arguments import parse
from cbg_paste.cli.dialogue import chosen, confirmed, someone_is_there
from cbg_paste.cli.names import matches
from cbg_paste.cli.progress import progress_bar
from cbg_paste.cli.terminal import Terminal, complain
from cbg_paste.present.view import Action, View

_STATUS = {"yes": 0, "no": 1, "trouble": 2}
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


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
    try:
        request, output = parse(words)
        status = _watch(str(request.save)) if request.command == "watch" else _answer(_with_a_source(request), output)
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


def _with_a_source(request: Request) -> Request:
    """With none named: a pipe if there is one, else the clipboard. A fresh install needs none."""
    if request.sources:
        return request
    if _kind_of_input() in (stat.S_IFIFO, stat.S_IFREG, stat.S_IFSOCK):
        return request._replace(sources=(FRONT_END,))
    return request._replace(clipboard=request.clipboard or request.purpose != "fresh-install")


def _kind_of_input() -> int | None:
    with suppress(OSError):
        return stat.S_IFMT(os.fstat(0).st_mode) if sys.stdin else None
    return None


def _read(request: Request) -> Report:
    """Patterns are matched only here, so that a suggested command keeps them, and stays short."""
    request = request._replace(sources=tuple(found for name in request.sources for found in matches(name)))
    stream = sys.stdin.buffer if sys.stdin else io.BytesIO()
    with ExitStack() as stack:
        if os.name == "nt" and FRONT_END in request.sources and _kind_of_input() == stat.S_IFIFO:
            from cbg_paste.app.piped import Pipe

            pipe = Pipe(stream)
            return pipe.checked(running.read(request, cast(IO[bytes], pipe), progress_bar(stack)))
        return running.read(request, stream, progress_bar(stack))


def _answer(request: Request, output: str, report: Report | None = None) -> int:
    """`report` is what the same sources gave a moment ago."""
    if report is None:
        report = _read(request)
    can_ask = output == "text" and someone_is_there()
    try:
        result = running.decide(request, report)
        if can_ask and (request := confirmed(result)) != result.request:
            result = running.decide(request, report)
    except Refused as refusal:
        for source in report.unread:
            complain(f"could not read {source.path}: {source.error}")
        complain(str(refusal))
        return 2
    result = running.carry_out(result)
    view = import_module(f"cbg_paste.present.{request.command}_view").view_of(result)
    offers_choices = (
        can_ask
        and request.copy
        and request.purpose == "paste"
        and bool(result.answer and result.answer.verdict == "hold")
    )
    _write(result, view, output, offers_choices)
    if offers_choices and (choice := chosen(view)):
        is_read_anew = choice.encoding != request.encoding or choice == request.again("preflight")._replace(
            save=request.save
        )
        return _answer(choice._replace(copy=choice.copy or not choice.state), output, None if is_read_anew else report)
    return _STATUS[result.outcome]


def _write(result: Result, view: View, output: str, numbered: bool) -> None:
    for delivery in result.deliveries:
        if delivery.to == FRONT_END:
            _write_data(delivery.text)
    stream = sys.stderr if FRONT_END in (result.request.message, result.request.state) else sys.stdout
    if output == "json":
        from cbg_paste.present.as_json import json_lines

        stream.writelines(json_lines(result, view))
    elif output == "markdown":
        from cbg_paste.present.as_markdown import markdown_lines

        _write_data("".join(markdown_lines(view)))
    else:
        Terminal(stream).draw(view, numbered)


def _write_data(text: str) -> None:
    """As UTF-8 whatever the locale: it is not a report."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def _watch(folder: str) -> int:
    import signal

    from cbg_paste.app.watcher import Event, Watcher
    from cbg_paste.present.watch_view import view_of
    from cbg_paste.sources.clipboard import NoClipboard, NoWatching

    def tell(event: Event) -> None:
        terminal.draw(view_of(event, folder))
        sys.stdout.flush()

    terminal = Terminal(sys.stdout)
    try:
        watcher = Watcher(folder, tell)
    except OSError as error:
        complain(f"cannot keep blocks in {folder}: {error.strerror}")
        return 2
    for stop in (signal.SIGINT, signal.SIGTERM):  # also as a background job, or at log-out: take a last look
        signal.signal(stop, lambda *_: setattr(watcher, "is_stopping", True))
    try:
        watcher.watch()
    except NoWatching as error:
        complain(str(error))
        instead = Action("preflight", "Instead, after each copy, run", Request("preflight", save=folder))
        Terminal(sys.stderr).draw(View(actions=[instead]))
        return 2
    except NoClipboard as error:
        complain(str(error).partition(";")[0])
        return 2
    return 0
