"""Lists what the operator can do after a pre-flight. The first action never loses an approval."""

from cbg_paste.app.request import FRONT_END, Delivery, Request, Result
from cbg_paste.app.upload import place_for
from cbg_paste.judge.events import unexplained_signs
from cbg_paste.model import Source
from cbg_paste.present.parts import the_chat, with_an_encoding
from cbg_paste.present.view import Action
from cbg_paste.recovery.backups import route
from cbg_paste.recovery.entries import text_of
from cbg_paste.recovery.handover import LONGEST_PASTE
from cbg_paste.recovery.questions import ABOUT_THE_HEAD, KINDS, Question
from cbg_paste.recovery.records import Record
from cbg_paste.recovery.requests import chat_to_ask
from cbg_paste.recovery.verdict import ALL, Preflight
from cbg_paste.wording import backup_name, chat_name, date_of, day, listing, quote

_SCOPE = "Rebuild the record from the evidence at hand"


def next_steps(result: Result, preflight: Preflight) -> list[Action]:
    request = result.request
    same = request.with_its_answers()
    if request.command == "next" and preflight.record and result.is_saved:
        # All is kept now, so the command needs neither the chat nor the answers. Copying it replaces the chat anyway.
        same = Request("next", clipboard=True, project=preflight.record.id, save=request.save)
    if result.failed:
        return _after_a_failure(result.failed, request, same._replace(purpose=request.purpose, scope=request.scope))
    if request.purpose == "ask-again" and result.deliveries:
        has_files = request.sources and FRONT_END not in request.sources
        then = request.again(request.command) if has_files else Request(request.command)
        then = then._replace(clipboard=True, save=request.save)
        return [Action("preflight", "When it has answered, go to its end, copy it all, and run", then)]
    if result.deliveries and not result.refusals:
        is_long = request.purpose == "paste" and len(result.message or "") > LONGEST_PASTE
        if preflight.block and is_long and not request.state:
            return [Action("upload", "To upload the record instead", same._replace(state=place_for(preflight)))]
        return []
    if preflight.block:
        label = "To copy the message" if preflight.route == "paste" else "To write the file to upload"
        return [Action("hand-over", label, hand_over(same, preflight))]
    if preflight.choices and preflight.candidate:
        return choosing_a_record(same._replace(copy=request.copy), preflight.choices)
    steps = _after_a_hold(preflight, same) if preflight.candidate else _with_no_backup(preflight, same)
    return with_an_encoding(result) + steps


def hand_over(request: Request, preflight: Preflight) -> Request:
    """Return the request that hands the record over as it stands, by the route that works."""
    block = preflight.mended or preflight.candidate
    if block and route(block) == "upload":
        return request._replace(state=place_for(preflight))
    return request._replace(copy=True)


def _after_a_failure(failed: Delivery, request: Request, same: Request) -> list[Action]:
    code = failed.error and failed.error.code
    if code == "record-exists":
        return [Action("preflight", "To see what the clipboard holds", Request("preflight"))]
    printed = same._replace(state=FRONT_END) if failed.what == "state" else same._replace(message=FRONT_END)
    steps = [Action("print", "To print it instead", printed)]
    if code == "file-exists":
        steps.append(Action("replace", "To replace it", request._replace(force=True)))
    return steps


def choosing_a_record(request: Request, records: tuple[Record, ...]) -> list[Action]:
    steps = [Action("project", f"To go on with {about(one)}", request._replace(project=one.id)) for one in records]
    return [*steps, Action("join", "If they are all one record", request._replace(as_one=True))]


def about(record: Record) -> str:
    """Return what tells a record from the others."""
    if record.head is None:
        return f"“{record.name}” (no usable backup)"
    when = date_of(record.head.original)
    facts = [f"number {record.head.seq}", day(when) if when else ""]
    return f"“{record.name}” ({', '.join(filter(None, facts))})"


def asking_again(preflight: Preflight, request: Request) -> Action:
    chat = chat_to_ask(preflight)
    label = f"If {the_chat(chat)} still answers, ask it for a new backup"
    return Action("ask-again", label, request._replace(purpose="ask-again", copy=True))


def _after_a_hold(preflight: Preflight, request: Request) -> list[Action]:
    questions = preflight.questions
    kinds = {question.kind for question in questions}
    steps = [_widened(request, preflight)] if "left-out" in kinds else []
    if "unread" in kinds:
        steps.append(Action("retry", "Once it can be read", request))
    keeping = _keeping_everything(request, questions)
    steps += [step for step in keeping if not step.loses]
    if any(KINDS[kind].request for kind in kinds):
        steps.append(asking_again(preflight, request))
    steps += [step for step in keeping if step.loses]
    assert preflight.candidate
    as_it_stands = hand_over(request._replace(accept=(*request.accept, ALL)), preflight)
    label = f"To go on from {backup_name(preflight.candidate.highest_seq)} as it stands"
    steps.append(
        Action("accept", label, as_it_stands, listing(dict.fromkeys(filter(None, map(loss, questions))), 4) or None)
    )
    return steps + _going_back(preflight, request, kinds)


def _keeping_everything(request: Request, questions: tuple[Question, ...]) -> list[Action]:
    """Return the action that restores all that can be, if anything can. It says what even that would lose."""
    if not any(question.can_restore for question in questions):
        return []
    restoring = request._replace(restore=(*request.restore, ALL), copy=True)
    if all(question.can_restore for question in questions):
        is_cut = any(question.kind == "unusable" for question in questions)
        losses = ["whatever cannot be read of that backup"] if is_cut else []
        losses += [quote(text_of(question.now), 60) for question in questions if question.now and not question.was]
        loses = listing(losses, 4) or None
        words = KINDS[questions[0].kind].restore.lower() if len(questions) == 1 else "mend all of that"
        return [Action("restore", f"To {words}, and copy the message", restoring, loses)]
    rest = dict.fromkeys(filter(None, (loss(question) for question in questions if not question.can_restore)))
    restoring = restoring._replace(accept=(*request.accept, ALL))
    return [Action("restore", "To put back all that can be read", restoring, listing(rest, 4) or "nothing else")]


def loss(question: Question) -> str | None:
    """Return what is given up by accepting."""
    if question.was:
        what = "this form of " if question.now else ""
        return f"{what}{quote(text_of(question.was), 60)}"
    if isinstance(question.about, Source):
        return f"whatever was not read of {question.about.path}"
    if question.kind in ("sign", "decided", "left-out"):
        return f"whatever was decided in {chat_name(question.origin) if question.origin else 'that chat'}"
    if question.kind in ("unusable", "other-branch", "lower-seq"):
        return f"whatever is new in {backup_name(question.seq)}"
    return None


def _going_back(preflight: Preflight, request: Request, kinds: set[str]) -> list[Action]:
    """Return the way back to the backup before the head, if the head itself may be no true backup."""
    head = preflight.record.head if preflight.record else None
    if head is None or head.parent is None or kinds.isdisjoint(ABOUT_THE_HEAD):
        return []
    before = preflight._replace(candidate=head.parent.block, mended=None)
    going_back = hand_over(request._replace(pick=head.parent.block.id), before)
    loses = f"the decision {quote(head.original.summary, 60)}" if head.original.summary else "what it changed"
    return [Action("pick", f"To go back to {backup_name(head.parent.seq)}", going_back, loses)]


def _widened(request: Request, preflight: Preflight) -> Action:
    """Return the action that counts all of this record, or else everything."""
    project = preflight.record.id if preflight.record and (request.conversation or request.since) else None
    wider = request._replace(project=project, conversation=None, since=None)
    return Action("widen", "To count what was left out", wider)


def _with_no_backup(preflight: Preflight, request: Request) -> list[Action]:
    report = preflight.report
    if report.unread:
        return [Action("retry", "Once it can be read", request)]
    is_narrowed = bool(report.left_out or unexplained_signs(report.left_out_events))
    steps = [_widened(request, preflight)] if is_narrowed else []
    if report.left_out and not report.blocks:
        return steps
    if preflight.choices:
        return [*choosing_a_record(request, preflight.choices)[:-1], *steps]
    if report.events:
        steps.insert(0, asking_again(preflight, request))
    not_live = [block for block in report.blocks if block.accepted]
    if not_live:
        newest = max(not_live, key=lambda block: block.raw_state["state_seq"])
        picking = hand_over(request._replace(pick=newest.id), preflight._replace(candidate=newest))
        steps.append(Action("pick", f"If you did approve {backup_name(newest.highest_seq)}", picking))
    steps.append(Action("export", "With an export (put in its name)", Request("scan", ("export.zip",))))
    if not (report.blocks or report.signs or is_narrowed):
        fresh = Request("preflight", purpose="fresh-install", copy=True)
        steps.append(Action("fresh-install", "If there never was a record", fresh))
    rebuilding = request._replace(purpose="authorize-l1a", scope=_SCOPE, copy=True)
    return [*steps, Action("authorize-l1a", "To authorise a rebuild (edit the scope)", rebuilding)]
