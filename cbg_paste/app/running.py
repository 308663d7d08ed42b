"""Takes a request through its three steps: read, decide, and carry out. Only the last changes anything."""

import os
from collections.abc import Callable
from typing import IO, TYPE_CHECKING, Literal, NamedTuple

import cbg_paste
from cbg_paste.app.request import FRONT_END, Delivery, Request, Result
from cbg_paste.judge.garbling import garbled_values
from cbg_paste.model import Refused, Report, Said

if TYPE_CHECKING:
    from cbg_paste.recovery.verdict import Preflight
    from cbg_paste.store.reading import Folder


class Reading(NamedTuple):
    report: Report
    folder: "Folder | None" = None  # if the report includes the folder to save in
    is_idle: bool = False  # `next` found nothing of use on the clipboard


def read(request: Request, stream: IO[bytes], progress: Callable[[int, int], None] | None = None) -> Report:
    """Return the report on a request's own sources. `stream` is the front end's input."""
    names = list(dict.fromkeys(request.sources))
    if request.is_a_preflight and request.save:
        names = [name for name in names if os.path.realpath(name) != os.path.realpath(request.save)]
    sources = [stream if name == FRONT_END else name for name in names]
    report = cbg_paste.check(*sources, clipboard=request.clipboard, encoding=request.encoding, progress=progress)
    if request.clipboard and not report.blocks and not report.unread:
        from cbg_paste.app.delivery import with_a_word_on_the_clipboard

        report = with_a_word_on_the_clipboard(report)
    return report


def with_its_folder(request: Request, report: Report) -> Reading:
    """Return the reading with the folder in it, for a command that goes by what is kept there."""
    if not request.save or not (request.is_a_preflight or request.command == "records"):
        return Reading(report)
    from cbg_paste.store.reading import Folder

    is_idle = request.command == "next" and not request.sources and _is_of_no_use(report)
    only_related = request.command == "next" and request.project is None and not request.as_one
    folder = Folder(request.save, Report() if is_idle else report, only_related)
    if is_idle and not folder.report.blocks:
        return Reading(report, folder)  # with no record either, the report says what the clipboard lacks
    return Reading(folder.report, folder, is_idle)


def _is_of_no_use(report: Report) -> bool:
    """Return whether the clipboard holds no chat: nothing, or a text with no speakers and none of CBG's marks."""
    if any(source.code not in ("clipboard-empty", "no-clipboard") for source in report.unread):
        return False
    return all(isinstance(event, Said) and event.role is None for event in report.events)


def decide(request: Request, report: Report, is_idle: bool = False) -> Result:
    """Return what a request comes to. Raises Refused if it names a record, a block or a question that is not there."""
    if request.project is not None or request.conversation is not None or request.since is not None:
        report = cbg_paste.narrow(report, request.project, request.conversation, request.since)
    elif request.command == "next":
        from cbg_paste.recovery.narrowing import to_what_was_given

        report = to_what_was_given(report)
    result = Result(request, report, is_idle=is_idle and not _says_what_it_wants(request))
    if request.command in ("scan", "records") or result.is_idle:
        from cbg_paste.recovery.overview import by_record

        result = result._replace(groups=by_record(report))
    if request.command == "history":
        return _with_history(result)
    if request.command in ("scan", "records"):
        return result
    if request.command == "check" and (result.outcome != "yes" or _is_one_sound_backup(report)):
        return result  # it runs the pre-flight only to warn of a hold
    preflight = _preflight(request, report)
    return result._replace(preflight=preflight) if result.is_idle else _with_hand_over(result, preflight)


def _is_one_sound_backup(report: Report) -> bool:
    """Return whether a report is one flawless block and talk. That cannot hold, and is the usual paste."""
    marks = [event for event in report.events if not isinstance(event, Said)]
    if len(marks) != 1 or report.left_out_events or report.answers:
        return False
    (block,) = report.blocks
    return not (block.findings or block.origin.doubt or garbled_values(block))


def _says_what_it_wants(request: Request) -> bool:
    """Return whether a request names a record, gives an answer or asks for a text, and so needs no list."""
    return request != Request("next", clipboard=True, save=request.save, copy=True)


def _with_history(result: Result) -> Result:
    if result.request.find is None:
        return result._replace(steps=cbg_paste.history(result.report))
    from cbg_paste.recovery.search import search

    return result._replace(matches=search(result.report, result.request.find))


def _preflight(request: Request, report: Report) -> "Preflight":
    preflight = cbg_paste.preflight(
        report,
        request.pick,
        accept=request.accept,
        restore=request.restore,
        add=request.add,
        decided=request.decided if request.decided or request.yes else None,
        as_one=request.as_one,
    )
    if request.name and preflight.record:
        from cbg_paste.app.memory import naming

        preflight.record.name = " ".join(request.name.split())
        return preflight._replace(new_answers=(*preflight.new_answers, naming(preflight.record, request.name)))
    return preflight


def _with_hand_over(result: Result, preflight: "Preflight") -> Result:
    request = result.request
    would_copy_the_paste = request.copy and request.purpose == "paste"
    if request.command == "next" and would_copy_the_paste and preflight.route == "upload":
        from cbg_paste.app.upload import place_for

        request = request._replace(copy=False, state=request.state or place_for(preflight))
        result = result._replace(request=request)
    deliveries: list[Delivery] = []
    refusals: list[tuple[str, Refused]] = []

    def make(what: Literal["message", "state"], text: Callable[[], str], destinations: list[str | None]) -> str | None:
        try:
            made = text()
        except Refused as refusal:
            refusals.append((what, refusal))
            return None
        deliveries.extend(Delivery(what, to, made) for to in destinations)
        return made

    message = None
    destinations: list[str | None] = [None] if request.copy else []
    destinations += [request.message] if request.message else []
    if destinations or request.purpose != "paste":
        message = make("message", lambda: _message(request, preflight), destinations)
    if request.state:
        make("state", lambda: cbg_paste.state_file(preflight), [request.state])
    return result._replace(preflight=preflight, message=message, deliveries=tuple(deliveries), refusals=tuple(refusals))


def _message(request: Request, preflight: "Preflight") -> str:
    match request.purpose:
        case "ask-again":
            return cbg_paste.ask_again_message(preflight)
        case "authorize-l1a":
            return cbg_paste.l1a_message(preflight, request.scope or "", request.add)
        case "fresh-install":
            return cbg_paste.fresh_install_message(preflight.report)
    return cbg_paste.paste_message(preflight)


def carry_out(result: Result, folder: "Folder | None" = None) -> Result:
    """Save, write and copy. What goes to the front end's own output is left to it."""
    request = result.request
    if request.save and request.command != "records" and not result.is_idle:
        from cbg_paste.app import memory

        if folder is None:
            result = result._replace(saved=memory.save_beside(request.save, result.report))
        elif result.report.events or not folder.is_new or request.command != "next":
            result = result._replace(saved=memory.save_a_preflight(result, folder))
    if result.deliveries:
        from cbg_paste.app.delivery import delivered

        result = delivered(result)
    return result
