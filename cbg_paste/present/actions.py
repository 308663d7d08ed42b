"""What to do after a pre-flight. The first action never loses an approval."""

import os
from collections.abc import Iterator

from cbg_paste import Block, Preflight, Report
from cbg_paste.app.request import FRONT_END, Delivery, Request, Result
from cbg_paste.model import projects_of
from cbg_paste.present.parts import with_an_encoding
from cbg_paste.present.view import Action, Question
from cbg_paste.recovery.asking import MENDED_BY_A_SOURCE
from cbg_paste.recovery.choices import choices
from cbg_paste.recovery.handover import LONGEST_PASTE
from cbg_paste.recovery.lineage import route
from cbg_paste.recovery.narrowing import titles_by_project
from cbg_paste.wording import listing, name, quote, seq_of

_STATE = "SESSION_STATE.json"
_MENDED_BY_A_REBUILD = {"newer-rejected", "entries-lost", "entries-rewritten", "conflict"}
_SCOPE = "Rebuild the record from the evidence at hand"


def next_steps(result: Result, answer: Preflight) -> list[Action]:
    request = result.request
    again = request.again("preflight")._replace(save=request.save)
    same = again._replace(pick=request.pick, yes=request.yes)
    if result.failed:
        return _after_a_failure(result.failed, request, same._replace(purpose=request.purpose, scope=request.scope))
    if request.purpose == "ask-again" and result.deliveries:
        has_files = request.sources and FRONT_END not in request.sources
        then = (again if has_files else Request("preflight", save=request.save))._replace(clipboard=True)
        return [Action("preflight", "When it has answered, go to its end, copy it all, and run", then)]
    if result.deliveries and not result.refusals:
        is_long = request.purpose == "paste" and len(result.message or "") > LONGEST_PASTE
        if answer.block and is_long and not request.state:
            return [Action("upload", "To upload the record instead", _to_a_file(same, answer.block))]
        return []
    if answer.block:
        label = "To copy the message" if answer.route == "paste" else "To write the file to upload"
        return [Action("hand-over", label, _hand_over(same, answer.block))]
    return with_an_encoding(result) + (_after_a_hold(answer, again) if answer.candidate else _ways_out(answer, again))


def _after_a_failure(failed: Delivery, request: Request, same: Request) -> list[Action]:
    code = failed.error and failed.error.code
    if code == "record-exists":
        return [Action("preflight", "To see what the clipboard holds", Request("preflight"))]
    printed = same._replace(state=FRONT_END) if failed.what == "state" else same._replace(message=FRONT_END)
    steps = [Action("print", "To print it instead", printed)]
    if code == "file-exists":
        steps.append(Action("replace", "To replace it", request._replace(force=True)))
    return steps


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


def _pick(label: str, request: Request, block: Block, loses: str | None = None) -> Action:
    return Action("pick", label, _hand_over(request._replace(pick=block.id), block), loses)


def _widened(request: Request, project: str | None) -> Action:
    """To the candidate's whole Project; or to everything, if that is what was asked for already."""
    is_whole = project == request.project and not request.conversation and not request.since
    wider = request._replace(project=None if is_whole else project, conversation=None, since=None)
    return Action("widen", "To count what was left out", wider)


def _after_a_hold(answer: Preflight, request: Request) -> list[Action]:
    codes, report = {hold.code for hold in answer.holds}, answer.report
    if "several-projects" in codes:
        return list(_one_for_each_project(report, request))
    own = answer.candidate.origin.project if answer.candidate else None
    steps = [_widened(request, own)] if "left-out" in codes else []
    if "unread-source" in codes:
        steps.append(Action("retry", "Once it can be read", request))
    if own and any(block.origin.project not in (None, own) for block in answer.maybe_newer):
        steps.append(Action("project", "To leave other Projects out", request._replace(project=own)))
    if codes.difference(MENDED_BY_A_SOURCE):
        steps.append(_ask("To copy a request that mends this, for the old chat", request))
    options = choices(answer)
    for block, losses in options:
        is_a_twin = sum(seq_of(other.block) == seq_of(block) for other in options) > 1
        label = f"To go on from {name(block) if is_a_twin else seq_of(block)} anyway"
        steps.append(_pick(label, request, block, listing(losses, 4) or None))
    if codes & _MENDED_BY_A_REBUILD and len(projects_of(report.live)) < 2:
        steps.append(_rebuild("If that chat is gone, to authorise a rebuild (edit the scope)", request))
    return steps


def _one_for_each_project(report: Report, request: Request) -> Iterator[Action]:
    titles = titles_by_project(report)
    for project in projects_of(block for block in report.live if block.accepted):
        known_as = listing(map(quote, titles[project]), 2) or project
        yield Action("project", f"To go on with {known_as}", request._replace(project=project))


def _rebuild(label: str, request: Request) -> Action:
    return Action("authorize-l1a", label, request._replace(purpose="authorize-l1a", scope=_SCOPE, copy=True))


def _ways_out(answer: Preflight, request: Request) -> list[Action]:
    report = answer.report
    if report.unread:
        return [Action("retry", "Once it can be read", request)]
    steps = [_widened(request, None)] if report.left_out or report.left_out_signs else []
    if report.left_out and not report.blocks:
        return steps
    if answer.maybe_newer or report.signs:
        steps.insert(0, _ask("If that chat is still open, to copy a request for it", request))
    if aside := [block for block in report.blocks if block.accepted]:
        newest = max(aside, key=lambda block: block.record["state_seq"])
        steps.append(_pick(f"If you did approve {seq_of(newest)}", request, newest))
    steps.append(Action("export", "With an export (put in its name)", Request("scan", ("export.zip",))))
    if not (report.blocks or report.left_out or report.signs or report.left_out_signs):
        fresh = Request("preflight", purpose="fresh-install", copy=True)
        steps.append(Action("fresh-install", "If there never was a record", fresh))
    return [*steps, _rebuild("To authorise a rebuild (edit the scope)", request)]
