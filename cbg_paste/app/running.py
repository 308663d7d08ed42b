"""The three steps of a request: read, decide, and carry out. Only the first and the last touch the world."""

import os
from collections.abc import Callable
from typing import IO, Literal

import cbg_paste
from cbg_paste import Preflight, Refused, Report
from cbg_paste.app.request import FRONT_END, Delivery, Request, Result


def read(request: Request, stream: IO[bytes], progress: Callable[[int, int], None] | None = None) -> Report:
    """`stream` is the front end's own input. A pre-flight reads the folder that it saves in, too."""
    folder = request.save if request.command == "preflight" and request.save and os.path.lexists(request.save) else None
    names = [name for name in dict.fromkeys(request.sources) if not folder or not _is_the_same(name, folder)]
    sources = [stream if name == FRONT_END else name for name in names]
    report = cbg_paste.check(*sources, clipboard=request.clipboard, encoding=request.encoding, progress=progress)
    if request.clipboard and not report.blocks and not report.unread:
        from cbg_paste.app.delivery import with_a_word_on_the_clipboard

        report = with_a_word_on_the_clipboard(report)
    if folder:
        from cbg_paste.app.memory import in_copy_order

        report = in_copy_order(cbg_paste.check(folder), report)
    return report


def _is_the_same(path: str, other: str) -> bool:
    return os.path.realpath(path) == os.path.realpath(other)


def decide(request: Request, report: Report) -> Result:
    """Raises Refused if the request names a Project or a block that is not there."""
    result = Result(request, report := cbg_paste.narrow(report, request.project, request.conversation, request.since))
    if request.command == "scan":
        from cbg_paste.recovery.groups import by_project

        return result._replace(groups=by_project(report))
    if request.command == "history":
        return result._replace(steps=cbg_paste.history(report))
    if request.command == "check" and result.outcome != "yes":
        return result
    return _with_hand_over(result, cbg_paste.preflight(report, request.pick))


def _with_hand_over(result: Result, answer: Preflight) -> Result:
    request = result.request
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

    message, destinations = None, [None] * request.copy + [request.message] * bool(request.message)
    if destinations or request.purpose != "paste":
        message = make("message", lambda: _message(request, answer), destinations)
    if request.state:
        make("state", lambda: cbg_paste.state_file(answer), [request.state])
    return result._replace(answer=answer, message=message, deliveries=tuple(deliveries), refusals=tuple(refusals))


def _message(request: Request, answer: Preflight) -> str:
    match request.purpose:
        case "ask-again":
            return cbg_paste.ask_again_message(answer)
        case "authorize-l1a":
            return cbg_paste.l1a_message(answer, request.scope or "")
        case "fresh-install":
            return cbg_paste.fresh_install_message(answer.report)
    return cbg_paste.paste_message(answer)


def carry_out(result: Result) -> Result:
    """Saves, writes and copies. What goes to the front end's own output is left to it."""
    request = result.request
    if request.save:
        from cbg_paste.app.memory import save_a_result

        result = result._replace(saved=save_a_result(result, request.save))
    if result.deliveries:
        from cbg_paste.app.delivery import delivered

        result = delivered(result)
    return result
