"""`cbg-paste preflight`: what do I start the next chat with?"""

import sys
from argparse import Namespace

import cbg_paste
from cbg_paste import Preflight, Refused
from cbg_paste.cli.as_json import write_json
from cbg_paste.cli.delivery import Delivery, deliver
from cbg_paste.cli.inputs import gather
from cbg_paste.cli.next_steps import Outcome
from cbg_paste.cli.preflight_view import show_preflight
from cbg_paste.cli.terminal import Terminal, complain
from cbg_paste.model import Json


def run(options: Namespace) -> int:
    report = gather(options, needs_a_source=not options.fresh_install)
    try:
        answer = cbg_paste.preflight(report, options.pick)
    except Refused as refusal:
        for source in report.unread:
            complain(f"could not read {source.path}: {source.error}")
        complain(str(refusal))
        return 2
    purpose = _purpose(options)
    destinations: list[str | None] = [None] * options.copy + ([options.message] if options.message else [])
    if purpose != "paste" and not destinations and not options.json and options.state != "-":
        destinations = ["-"]
    deliveries, refusals, message = [], {}, None
    try:
        if destinations or purpose != "paste":
            message = _message(purpose, answer, options)
            deliveries += [Delivery("message", to, message) for to in destinations]
    except Refused as refusal:
        refusals["message"] = str(refusal)
    try:
        if options.state:
            deliveries.append(Delivery("state", options.state, cbg_paste.state_file(answer)))
    except Refused as refusal:
        refusals["state"] = str(refusal)
    outcome = Outcome(purpose, deliver(deliveries, report, options), refusals)

    stream = sys.stderr if "-" in (*destinations, options.state) else sys.stdout
    if options.json:
        write_json(stream, report, preflight=_as_json(answer, outcome, message))
    else:
        show_preflight(Terminal(stream), answer, outcome, options)
    if report.unread or any(delivery.error for delivery in outcome.deliveries):
        return 2
    return 1 if refusals or (purpose == "paste" and answer.verdict != "ready") else 0


def _purpose(options: Namespace) -> str:
    if options.authorize_l1a is not None:
        return "authorize-l1a"
    return "ask-again" if options.ask_again else "fresh-install" if options.fresh_install else "paste"


def _message(purpose: str, answer: Preflight, options: Namespace) -> str:
    match purpose:
        case "ask-again":
            return cbg_paste.ask_again_message(answer)
        case "authorize-l1a":
            return cbg_paste.l1a_message(answer, options.authorize_l1a)
        case "fresh-install":
            return cbg_paste.fresh_install_message(answer.report)
    return cbg_paste.paste_message(answer)


def _as_json(answer: Preflight, outcome: Outcome, message: str | None) -> Json:
    return {
        "verdict": answer.verdict,
        "route": answer.route,
        "block": answer.block and answer.block.id,
        "candidate": answer.candidate and answer.candidate.id,
        "findings": [found._asdict() for found in answer.findings],
        "message": message,
        "delivered": [
            {"what": one.what, "to": one.to or "clipboard", "error": one.error} for one in outcome.deliveries
        ],
        "refused": outcome.refusals,
    }
