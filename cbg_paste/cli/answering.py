"""Answers a request: reads its sources, asks what must be asked, and writes the report."""

import io
import os
import stat
import sys
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import IO, cast

from cbg_paste import Refused, Report
from cbg_paste.app import running
from cbg_paste.app.request import FRONT_END, Request, Result
from cbg_paste.cli import dialogue
from cbg_paste.cli.names import matches
from cbg_paste.cli.progress import progress_bar
from cbg_paste.cli.terminal import Terminal, complain
from cbg_paste.present.view import View

_STATUS = {"yes": 0, "no": 1, "trouble": 2}


def answer(request: Request, output: str) -> int:
    """The exit status. A person who is offered choices may go on with another request."""
    request = _with_a_source(request)
    report, can_ask = _read(request), output == "text" and dialogue.someone_is_there()
    while result := _carried_out(request, report, can_ask):
        view = import_module(f"cbg_paste.present.{request.command}_view").view_of(result)
        offers_choices = can_ask and dialogue.calls_for_a_choice(result)
        _write(result, view, output, offers_choices)
        if not (choice := offers_choices and dialogue.chosen(view)):
            return _STATUS[result.outcome]
        report = _read(choice.request) if choice.kind in ("retry", "encoding") else report
        request = choice.request._replace(copy=choice.request.copy or not choice.request.state)
    return _STATUS["trouble"]


def _carried_out(request: Request, report: Report, can_ask: bool) -> Result | None:
    """None if it was refused."""
    try:
        result = running.decide(request, report)
        if can_ask and (confirmed := dialogue.confirmed(result)) != request:
            result = running.decide(confirmed, report)
    except Refused as refusal:
        for source in report.unread:
            complain(f"could not read {source.path}: {source.error}")
        complain(str(refusal))
        return None
    return running.carry_out(result)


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
