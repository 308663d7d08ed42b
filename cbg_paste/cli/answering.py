"""Answers a request: reads its sources, asks what must be asked, and writes the report."""

import io
import os
import re
import stat
import sys
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import IO, cast

from cbg_paste import Refused, Report
from cbg_paste.app import running
from cbg_paste.app.request import FRONT_END, Request, Result
from cbg_paste.cli.names import matches
from cbg_paste.cli.progress import progress_bar
from cbg_paste.cli.terminal import Terminal, complain, someone_is_there
from cbg_paste.folders import usual_folder
from cbg_paste.present.view import View

_STATUS = {"yes": 0, "no": 1, "trouble": 2}


def answer(request: Request, output: str) -> int:
    """Return the exit status. A person at a terminal is asked what is open before anything is handed over."""
    try:
        request = _with_a_source(_with_a_kept_record(request))
        if request.command == "records" and (request.name or request.same_as):
            request = _after_editing(request)
        reading = running.with_its_folder(request, _read(request))
    except Refused as refusal:
        complain(str(refusal))
        return _STATUS["trouble"]
    try:
        result = running.decide(request, reading.report, reading.is_idle)
        if output == "text" and _is_worth_a_dialogue(result):
            from cbg_paste.cli.dialogue import Dialogue

            result = Dialogue(reading).settle(result)
    except Refused as refusal:
        for source in reading.report.unread:
            complain(f"could not read {source.path}: {source.error}")
        complain(str(refusal))
        return _STATUS["trouble"]
    result = running.carry_out(result, reading.folder)
    _write(result, import_module(f"cbg_paste.present.{request.command}_view").view_of(result), output)
    return _STATUS[result.outcome]


def _is_worth_a_dialogue(result: Result) -> bool:
    request = result.request
    hands_over = request.copy or request.message or request.state
    if not request.is_a_preflight or request.purpose != "paste":
        return False
    return bool(hands_over) and someone_is_there()


def _with_a_kept_record(request: Request) -> Request:
    """Return a `show` or `history` with the usual folder as its source, if it names a record there and no file."""
    if request.command not in ("show", "history") or request.clipboard or len(request.sources) > 1:
        return request
    name = request.sources[0] if request.sources else None
    if name is None:
        is_meant = bool(request.find or request.project) and not _is_piped()
    else:
        is_meant = name != FRONT_END and not request.project and not os.path.lexists(matches(name)[0])
    if not is_meant:
        return request
    try:
        folder = usual_folder()
    except ValueError as error:
        raise Refused("cannot-open", str(error)) from None
    looks_like_a_file = bool(name and re.search(r"[/\\]|\.[A-Za-z]{2,5}$", name))
    if not os.path.isdir(folder) or looks_like_a_file:
        return request
    return request._replace(sources=(folder,), project=name or request.project)


def _after_editing(request: Request) -> Request:
    """Rename or join a kept record, and return the request that lists the records as they then are."""
    from cbg_paste.app.memory import edit_a_record

    saved = edit_a_record(str(request.save), str(request.project), request.name, request.same_as)
    if saved.error:
        raise Refused("cannot-write", f"could not save that in {saved.folder}: {saved.error}")
    return Request("records", save=request.save)


def _with_a_source(request: Request) -> Request:
    """Return the request with a pipe or else the clipboard, if it names no source. A fresh install needs none."""
    if request.sources or request.command == "records":
        return request
    if _is_piped():
        return request._replace(sources=(FRONT_END,))
    return request._replace(clipboard=request.clipboard or request.purpose != "fresh-install")


def _is_piped() -> bool:
    return _kind_of_input() in (stat.S_IFIFO, stat.S_IFREG, stat.S_IFSOCK)


def _kind_of_input() -> int | None:
    with suppress(OSError):
        return stat.S_IFMT(os.fstat(0).st_mode) if sys.stdin else None
    return None


def _read(request: Request) -> Report:
    """Return the report on a request's sources. Wildcards are matched only here, so a suggested command keeps them."""
    request = request._replace(sources=tuple(found for name in request.sources for found in matches(name)))
    stream = sys.stdin.buffer if sys.stdin else io.BytesIO()
    with ExitStack() as stack:
        if os.name == "nt" and FRONT_END in request.sources and _kind_of_input() == stat.S_IFIFO:
            from cbg_paste.app.piped import Pipe

            pipe = Pipe(stream)
            return pipe.checked(running.read(request, cast(IO[bytes], pipe), progress_bar(stack)))
        return running.read(request, stream, progress_bar(stack))


def _write(result: Result, view: View, output: str) -> None:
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
        Terminal(stream).draw(view)


def _write_data(text: str) -> None:
    """Write a message or a document as UTF-8, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
