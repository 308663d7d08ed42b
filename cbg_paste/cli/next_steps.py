"""The commands that a pre-flight report ends with."""

import os
from argparse import Namespace
from typing import NamedTuple

from cbg_paste import Block, Preflight
from cbg_paste.cli.commands import Suggestion, source_words, spell, suggest, with_value
from cbg_paste.cli.delivery import Delivery
from cbg_paste.model import projects_of
from cbg_paste.recovery.situation import best, route

_STATE = "SESSION_STATE.json"


class Outcome(NamedTuple):
    """What came of the hand-over options."""

    purpose: str  # "paste", or the option that made the message something else
    deliveries: list[Delivery]
    refusals: dict[str, str]  # why the "message" or the "state" was not made


def next_steps(answer: Preflight, outcome: Outcome, options: Namespace) -> list[Suggestion]:
    picked = with_value("--pick", options.pick) if options.pick else []
    if failed := next((one for one in outcome.deliveries if one.error), None):
        purpose = [] if outcome.purpose == "paste" else [f"--{outcome.purpose}"]
        purpose = with_value(purpose[0], options.authorize_l1a) if options.authorize_l1a else purpose
        return [("To print it instead", suggest(options, "preflight", *picked, *purpose, f"--{failed.what}", "-"))]
    if outcome.purpose == "ask-again" and outcome.deliveries:
        return [("When it has answered, copy the whole chat and run", spell("preflight"))]
    if outcome.deliveries and not outcome.refusals:
        return [("To keep each delta that you copy from now on", spell("watch", "cbg-deltas"))]
    if answer.block:
        when = "To copy the message" if answer.route == "paste" else "To write the file to upload"
        return [(when, suggest(options, "preflight", *picked, *_hand_over(answer.block)))]
    return _after_a_hold(answer, answer.candidate, options) if answer.candidate else _ways_out(answer, options)


def _hand_over(block: Block) -> list[str]:
    if route(block) == "paste":
        return ["--copy"]
    is_taken = os.path.lexists(_STATE)
    return ["--state", f"SESSION_STATE-seq{block.seq}-{block.id}.json" if is_taken else _STATE]


def _pick(options: Namespace, block: Block) -> str:
    return suggest(options, "preflight", "--pick", block.id, *_hand_over(block))


def _ask_again(answer: Preflight, options: Namespace) -> list[Suggestion]:
    command = suggest(options, "preflight", "--ask-again", "--copy")
    return [("If that chat is still open", command)] if answer.maybe_newer else []


def _after_a_hold(answer: Preflight, candidate: Block, options: Namespace) -> list[Suggestion]:
    codes = {found.code for found in answer.findings}
    accepted = [block for block in answer.report.live if block.accepted]
    if "several-projects" in codes:
        projects = projects_of(accepted)
        return [("To see what each Project holds", suggest(options, "scan"))] + [
            (f"To go on with Project {number}", suggest(options, "preflight", "--project", project))
            for number, project in enumerate(projects, 1)
        ]
    steps = _ask_again(answer, options)
    own = candidate.origin.project
    if own and any(block.origin.project not in (None, own) for block in answer.maybe_newer):
        steps.append(("To leave other Projects out", suggest(options, "preflight", "--project", own)))
    if codes & {"conflict", "entries-lost", "out-of-order"}:
        steps.append(("To compare the snapshots", suggest(options, "history")))
    if "conflict" in codes:
        rivals = {block.id: block for block in accepted if block.seq == candidate.seq and block.id != candidate.id}
        steps += [(f"To go on from {block.id}", _pick(options, block)) for block in list(rivals.values())[:5]]
    elif codes & {"unsure-origin", "approval-pending"}:
        earlier = (block for block in accepted if block.seq != candidate.seq)
        if sure := [block for block in earlier if not (block.origin.doubt or block.has("approval-pending"))]:
            steps.append((f"If you never approved it, go on from seq {best(sure).seq}", _pick(options, best(sure))))
    which = candidate.id if "conflict" in codes else f"seq {candidate.seq} anyway"
    return [*steps, (f"To go on from {which}", _pick(options, candidate))]


def _ways_out(answer: Preflight, options: Namespace) -> list[Suggestion]:
    report = answer.report
    if report.unread:
        return [("Once it can be read", suggest(options, "preflight"))]
    everything = [("To see what narrowing left out", spell("scan", *source_words(options)))]
    if report.left_out and not report.blocks:
        return everything
    steps = _ask_again(answer, options)
    if aside := [block for block in report.blocks if block.accepted]:
        steps.append((f"If you did approve seq {best(aside).seq}", _pick(options, best(aside))))
    if report.left_out:
        steps += everything
    steps.append(("With an export (put in its name)", spell("scan", "export.zip")))
    if not (report.blocks or report.left_out):
        steps.append(("If there never was a record", spell("preflight", "--fresh-install", "--copy")))
    scope = "Rebuild the record from the evidence at hand"
    return [
        *steps,
        ("To authorise a rebuild (edit the scope)", suggest(options, "preflight", "--authorize-l1a", scope, "--copy")),
    ]
