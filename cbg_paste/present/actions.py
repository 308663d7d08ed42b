"""What to do after a pre-flight. The first action never loses an approval."""

import os

from cbg_paste import Block, Preflight
from cbg_paste.app.request import FRONT_END, Request, Result
from cbg_paste.model import projects_of
from cbg_paste.present.parts import with_an_encoding
from cbg_paste.present.view import Action, Question
from cbg_paste.recovery.asking import MENDED_BY_A_SOURCE
from cbg_paste.recovery.choices import choices
from cbg_paste.recovery.handover import LONGEST_PASTE
from cbg_paste.recovery.lineage import Snapshot, route
from cbg_paste.recovery.narrowing import titles_by_project
from cbg_paste.wording import listing, name, quote, seq_of

_STATE = "SESSION_STATE.json"
_SCOPE = "Rebuild the record from the evidence at hand"


def next_steps(result: Result, answer: Preflight) -> list[Action]:
    request = result.request
    again = request.again("preflight")._replace(save=request.save)
    same = again._replace(pick=request.pick, yes=request.yes)
    if failed := result.failed:
        if failed.error and failed.error.code == "record-exists":
            return [Action("preflight", "To see what the clipboard holds", Request("preflight"))]
        same = same._replace(purpose=request.purpose, scope=request.scope)
        printed = same._replace(state=FRONT_END) if failed.what == "state" else same._replace(message=FRONT_END)
        replace = [Action("replace", "To replace it", request._replace(force=True))]
        return [
            Action("print", "To print it instead", printed),
            *(replace if failed.error and failed.error.code == "file-exists" else ()),
        ]
    if request.purpose == "ask-again" and result.deliveries:
        files = (
            again if request.sources and FRONT_END not in request.sources else Request("preflight", save=request.save)
        )
        return [
            Action(
                "preflight", "When it has answered, go to its end, copy it all, and run", files._replace(clipboard=True)
            )
        ]
    if result.deliveries and not result.refusals:
        is_long = request.purpose == "paste" and len(result.message or "") > LONGEST_PASTE and not request.state
        upload = (
            answer.block
            and is_long
            and Action("upload", "To upload the record instead", _to_a_file(same, answer.block))
        )
        return [upload] if upload else []
    if answer.block:
        label = "To copy the message" if answer.route == "paste" else "To write the file to upload"
        return [Action("hand-over", label, _hand_over(same, answer.block))]
    return [
        *with_an_encoding(result),
        *(_after_a_hold(answer, again) if answer.candidate else _ways_out(answer, again)),
    ]


def question(result: Result, answer: Preflight) -> Question | None:
    """Only the operator can tell whether the talk since the delta decided something."""
    request = result.request
    if not answer.block or not answer.said_since or request.yes or request.purpose != "paste":
        return None
    if answer.holds:  # a pick has just given up whatever came since
        return None
    go_on = request if result.deliveries else _hand_over(request, answer.block)
    ask = request._replace(purpose="ask-again", pick=None, state=None, copy=go_on.copy or not go_on.message, yes=True)
    return Question(
        "Was anything approved, revoked or refused there?",
        yes=Action("ask-again", "Yes: ask the old chat for a fresh delta", ask),
        no=Action("hand-over", "No: go on", go_on._replace(yes=True)),
    )


def _to_a_file(request: Request, block: Block) -> Request:
    is_taken = os.path.lexists(_STATE)
    return request._replace(state=f"SESSION_STATE-seq{block.highest_seq}-{block.id}.json" if is_taken else _STATE)


def _hand_over(request: Request, block: Block) -> Request:
    return request._replace(copy=True) if route(block) == "paste" else _to_a_file(request, block)


def _ask(label: str, request: Request) -> Action:
    return Action("ask-again", label, request._replace(purpose="ask-again", copy=True))


def _widened(request: Request, block: Block | None) -> list[Action]:
    project = block and block.origin.project
    wider = request._replace(
        project=project if project != request.project or request.conversation or request.since else None
    )
    return [Action("widen", "To count what was left out", wider._replace(conversation=None, since=None))]


def _after_a_hold(answer: Preflight, request: Request) -> list[Action]:
    codes, report = {hold.code for hold in answer.holds}, answer.report
    if "several-projects" in codes:
        titles = titles_by_project(report)
        return [
            Action(
                "project",
                f"To go on with {listing(map(quote, titles[project]), 2) or project}",
                request._replace(project=project),
            )
            for project in projects_of(block for block in report.live if block.accepted)
        ]
    steps = _widened(request, answer.candidate) if "left-out" in codes else []
    if "unread-source" in codes:
        steps.append(Action("retry", "Once it can be read", request))
    own = answer.candidate and answer.candidate.origin.project
    if own and any(block.origin.project not in (None, own) for block in answer.maybe_newer):
        steps.append(Action("project", "To leave other Projects out", request._replace(project=own)))
    if codes.difference(MENDED_BY_A_SOURCE):
        steps.append(_ask("To copy a request that mends this, for the old chat", request))
    options = choices(answer)
    for block, losses in options:
        is_a_twin = sum(seq_of(other.block) == seq_of(block) for other in options) > 1
        label = f"To go on from {name(block) if is_a_twin else seq_of(block)} anyway"
        steps.append(
            Action("pick", label, _hand_over(request._replace(pick=block.id), block), listing(losses, 4) or None)
        )
    if (
        codes & {"newer-rejected", "entries-lost", "entries-rewritten", "conflict"}
        and len(projects_of(report.live)) < 2
    ):
        steps.append(_rebuild("If that chat is gone, to authorise a rebuild (edit the scope)", request))
    return steps


def _rebuild(label: str, request: Request) -> Action:
    return Action("authorize-l1a", label, request._replace(purpose="authorize-l1a", scope=_SCOPE, copy=True))


def _ways_out(answer: Preflight, request: Request) -> list[Action]:
    report = answer.report
    if report.unread:
        return [Action("retry", "Once it can be read", request)]
    steps = _widened(request._replace(project=None), None) if report.left_out else []
    if report.left_out and not report.blocks:
        return steps
    if answer.maybe_newer or report.signs:
        steps.insert(0, _ask("If that chat is still open, to copy a request for it", request))
    if aside := [block for block in report.blocks if block.accepted]:
        newest = max(aside, key=lambda block: Snapshot([block]).seq)
        steps.append(
            Action("pick", f"If you did approve {seq_of(newest)}", _hand_over(request._replace(pick=newest.id), newest))
        )
    steps.append(Action("export", "With an export (put in its name)", Request("scan", ("export.zip",))))
    if not (report.blocks or report.left_out or report.signs):
        steps.append(
            Action(
                "fresh-install", "If there never was a record", Request("preflight", purpose="fresh-install", copy=True)
            )
        )
    return [*steps, _rebuild("To authorise a rebuild (edit the scope)", request)]
