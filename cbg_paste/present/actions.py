"""What to do after a pre-flight."""

import os

from cbg_paste import Block, Preflight
from cbg_paste.app.request import FRONT_END, Request, Result
from cbg_paste.model import projects_of
from cbg_paste.present.parts import with_an_encoding
from cbg_paste.present.view import Action
from cbg_paste.recovery.situation import best, route

_STATE = "SESSION_STATE.json"


def next_steps(result: Result, answer: Preflight) -> list[Action]:
    request, again = result.request, result.request.again("preflight")
    if failed := result.failed:
        same = again._replace(pick=request.pick, purpose=request.purpose, scope=request.scope)
        printed = same._replace(state=FRONT_END) if failed.what == "state" else same._replace(message=FRONT_END)
        replace = [Action("replace", "To replace it", request._replace(force=True))]
        return [
            Action("print", "To print it instead", printed),
            *replace * bool(failed.error and failed.error.code == "file-exists"),
        ]
    if request.purpose == "ask-again" and result.deliveries:
        return [Action("preflight", "When it has answered, copy the whole chat and run", Request("preflight"))]
    if result.deliveries and not result.refusals:
        return [Action("watch", "To keep each delta that you copy from now on", Request("watch", save="cbg-deltas"))]
    if answer.block:
        label = "To copy the message" if answer.route == "paste" else "To write the file to upload"
        return [Action("hand-over", label, _hand_over(again._replace(pick=request.pick), answer.block))]
    steps = _after_a_hold(answer, answer.candidate, again) if answer.candidate else _ways_out(answer, again)
    return [*with_an_encoding(result), *steps]


def _hand_over(request: Request, block: Block) -> Request:
    if route(block) == "paste":
        return request._replace(copy=True)
    return request._replace(
        state=f"SESSION_STATE-seq{block.seq}-{block.id}.json" if os.path.lexists(_STATE) else _STATE
    )


def _pick(label: str, request: Request, block: Block) -> Action:
    return Action("pick", label, _hand_over(request._replace(pick=block.id), block))


def _ask_again(answer: Preflight, request: Request) -> list[Action]:
    action = Action("ask-again", "If that chat is still open", request._replace(purpose="ask-again", copy=True))
    return [action] if answer.maybe_newer else []


def _after_a_hold(answer: Preflight, candidate: Block, request: Request) -> list[Action]:
    codes = {found.code for found in answer.findings}
    accepted = [block for block in answer.report.live if block.accepted]
    if "several-projects" in codes:
        return [Action("scan", "To see what each Project holds", request.again("scan"))] + [
            Action("project", f"To go on with Project {number}", request._replace(project=project))
            for number, project in enumerate(projects_of(accepted), 1)
        ]
    steps = _ask_again(answer, request)
    own = candidate.origin.project
    if own and any(block.origin.project not in (None, own) for block in answer.maybe_newer):
        steps.append(Action("project", "To leave other Projects out", request._replace(project=own)))
    if codes & {"conflict", "entries-lost", "out-of-order"}:
        steps.append(Action("history", "To compare the snapshots", request.again("history")))
    if "conflict" in codes:
        rivals = {block.id: block for block in accepted if block.seq == candidate.seq and block.id != candidate.id}
        steps += [_pick(f"To go on from {block.id}", request, block) for block in list(rivals.values())[:5]]
    elif codes & {"unsure-origin", "approval-pending"}:
        earlier = (block for block in accepted if block.seq != candidate.seq)
        if sure := [block for block in earlier if not (block.origin.doubt or block.has("approval-pending"))]:
            steps.append(_pick(f"If you never approved it, go on from seq {best(sure).seq}", request, best(sure)))
    which = candidate.id if "conflict" in codes else f"seq {candidate.seq} anyway"
    return [*steps, _pick(f"To go on from {which}", request, candidate)]


def _ways_out(answer: Preflight, request: Request) -> list[Action]:
    report = answer.report
    if report.unread:
        return [Action("preflight", "Once it can be read", request)]
    whole = Request("scan", request.sources, request.clipboard, request.encoding)
    everything = [Action("scan", "To see what narrowing left out", whole)] if report.left_out else []
    if report.left_out and not report.blocks:
        return everything
    steps = _ask_again(answer, request)
    if aside := [block for block in report.blocks if block.accepted]:
        steps.append(_pick(f"If you did approve seq {best(aside).seq}", request, best(aside)))
    steps += [*everything, Action("export", "With an export (put in its name)", Request("scan", ("export.zip",)))]
    if not (report.blocks or report.left_out):
        fresh = Request("preflight", purpose="fresh-install", copy=True)
        steps.append(Action("fresh-install", "If there never was a record", fresh))
    rebuild = request._replace(purpose="authorize-l1a", scope="Rebuild the record from the evidence at hand", copy=True)
    return [*steps, Action("authorize-l1a", "To authorise a rebuild (edit the scope)", rebuild)]
