"""The one answer: ready, hold or recovery-mode."""

import time
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Literal, NamedTuple

from cbg_paste.codes import finding
from cbg_paste.judge.remarks import is_remark
from cbg_paste.model import Answer, Block, Finding, Refused, Report, Said, Source
from cbg_paste.recovery import order
from cbg_paste.recovery.backups import Backup, Route, route
from cbg_paste.recovery.changes import Trail, questions_about_changes
from cbg_paste.recovery.doubts import Doubts, new_approval, question_about_a_source, questions_about_the_head
from cbg_paste.recovery.echoes import is_the_template
from cbg_paste.recovery.entries import meaning, plain
from cbg_paste.recovery.garbling import damage_in
from cbg_paste.recovery.notes import notes_on, notes_on_other_branches
from cbg_paste.recovery.order import Timeline
from cbg_paste.recovery.questions import KINDS, Question, Reply, question_id
from cbg_paste.recovery.records import Record, records_in, records_to_choose_from, unread_sources
from cbg_paste.recovery.talk import Talk, talk_since
from cbg_paste.wording import count, listing, quote

Verdict = Literal["ready", "hold", "recovery-mode"]

ALL = "all"  # in place of an id: every question that is left

_REPLIES = ("accept", "restore", "decided")
_OVERRULED_BY_BLOCK = ("unusable", "rival", "lower-seq", "not-recorded", "pending", "no-sources")


class Replies(NamedTuple):
    """What the operator says in one call. An id is a question's, a step's, or ALL."""

    pick: str | None = None
    accept: Sequence[str] = ()
    restore: Sequence[str] = ()
    add: Sequence[str] = ()
    decided: bool | None = None  # whether something was decided in the talk since the head


class Preflight(NamedTuple):
    """`block` and `route` are None unless the verdict is ready. `candidate` is the head, on a hold too."""

    verdict: Verdict
    findings: tuple[Finding, ...]
    report: Report
    candidate: Block | None = None
    mended: Block | None = None  # with all that has been restored or added so far
    questions: tuple[Question, ...] = ()  # those that are open
    answered: tuple[Question, ...] = ()
    overruled: tuple[Question, ...] = ()  # by the pick of this very call
    said_since: tuple[Said, ...] = ()
    talk: Talk = Talk()
    unanswered_talk: tuple[Said, ...] = ()  # the last turn of each chat about which the operator has not been asked
    record: Record | None = None
    choices: tuple[Record, ...] = ()  # where there are several records
    new_answers: tuple[Answer, ...] = ()  # those of this call, as a kept folder is to remember them

    @property
    def block(self) -> Block | None:
        """What is handed over."""
        return self.mended or self.candidate if self.verdict == "ready" else None

    @property
    def route(self) -> Route | None:
        return route(self.block) if self.block else None

    @property
    def maybe_newer(self) -> tuple[Block, ...]:
        """The rejected blocks that are asked about. With no candidate, it is all of them."""
        if self.candidate is None:
            return tuple(one for one in self.report.live if not one.has("placeholder") and not is_the_template(one))
        unusable = [one.about for one in (*self.questions, *self.overruled) if one.kind == "unusable"]
        return tuple({block.key: block for block in unusable if isinstance(block, Block)}.values())


def preflight(
    report: Report,
    pick: str | None = None,
    *,
    accept: Iterable[str] = (),
    restore: Iterable[str] = (),
    add: Iterable[str] = (),
    decided: bool | None = None,
    as_one: bool = False,
) -> Preflight:
    """Return what to start the next chat with, given the operator's answers.

    Raises Refused if an id names no block or question.
    """
    replies = Replies(pick, _listed(accept), _listed(restore), _listed(add), decided)
    if pick is not None:
        report = _with_a_live_copy(report, _picked(report, pick))
    records = records_in(report)
    joins = as_one_record(records_to_choose_from(records)) if as_one else ()
    if joins:
        report = report._replace(answers=(*report.answers, *joins))
        records = records_in(report)
    choices = records_to_choose_from(records)
    if pick is not None:
        choices = [record for record in records if pick.strip().lower() in record.by_block]
    answer = preflight_among(report, records, choices, replies)
    return answer._replace(new_answers=(*joins, *answer.new_answers))


def _listed(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def as_one_record(records: Sequence[Record]) -> tuple[Answer, ...]:
    """Return the answer that makes several records one, or nothing if there are not several."""
    ids = tuple(record.backups[0].block.id if record.backups else record.id for record in records)
    return (Answer("join", ids, time=time.time()),) if len(ids) > 1 else ()


def preflight_among(report: Report, records: list[Record], choices: Sequence[Record], replies: Replies) -> Preflight:
    """Return the pre-flight of the one record in `choices`, or a hold if there are several."""
    heads = [record.head for record in choices if record.head]
    if not heads:
        return _recovery_mode(report, choices)
    if len(choices) == 1:
        return _review(report, choices[0], unread_sources(report, choices, records), replies)
    names = listing(quote(record.name) for record in choices)
    holds = [_as_a_hold(question_about_a_source(source)) for source in report.unread]
    holds.append(finding("several-projects", f"the backups are of {count(len(choices), 'record')}: {names}"))
    return Preflight("hold", tuple(holds), report, order.most_recent(heads).block, choices=tuple(choices))


def _recovery_mode(report: Report, choices: Sequence[Record]) -> Preflight:
    holds = [_as_a_hold(question_about_a_source(source)) for source in report.unread]
    findings = (*holds, *notes_on_other_branches(list(report.blocks), None))
    return Preflight("recovery-mode", findings, report, choices=tuple(choices) if len(choices) > 1 else ())


def _review(report: Report, record: Record, unread: list[Source], replies: Replies) -> Preflight:
    now = time.time()
    head = record.by_block[replies.pick.strip().lower()] if replies.pick else record.head
    assert head
    timeline = Timeline(record.backups, head)
    trail = Trail(record, timeline.path, set() if replies.pick else record.set_aside)
    talk = talk_since(record, timeline)
    new_answers = [*_about_the_talk(talk, replies.decided, report.answers, now), *_additions(head, replies.add, now)]
    answers = sorted((*report.answers, *new_answers), key=lambda answer: answer.time)
    remembered, decided = _remembered(answers)
    settled = {identity for backup in timeline.path for identity in backup.answered}

    questions = _all_questions(report, record, timeline, trail, unread, remembered, decided, settled)
    questions += _typed_approvals(record, trail, answers, remembered, settled)
    questions, given = _with_replies(questions, replies, now)
    new_answers += given
    open_questions = [question for question in questions if question.answer is None]
    answered = [question for question in questions if question.answer]

    overruled: list[Question] = []
    if replies.pick:
        overruled, open_questions = open_questions, []
        new_answers += _pick_answers(record, timeline, overruled, now)
    mended = _mended(head, [*answered, *overruled])
    picked = next((copy for copy in head.copies if copy.id == replies.pick), None)
    findings = [
        *map(_as_a_hold, open_questions),
        *(_as_a_hold(question)._replace(severity="note") for question in overruled),
        *map(_as_settled, answered),
        *notes_on(record, timeline.path, trail, mended.record if mended else head.state),
        *notes_on_other_branches(record.blocks, head),
    ]
    is_answered = remembered.keys() | decided
    return Preflight(
        verdict="hold" if open_questions else "ready",
        findings=tuple(findings),
        report=report,
        candidate=picked if picked and picked.id != head.block.id else head.block,
        mended=mended,
        questions=tuple(open_questions),
        answered=tuple(answered),
        overruled=tuple(overruled),
        said_since=talk.turns,
        talk=talk,
        unanswered_talk=tuple(turn for turn in talk.last_turns if turn.fingerprint not in is_answered),
        record=record,
        new_answers=tuple(new_answers),
    )


def _all_questions(
    report: Report,
    record: Record,
    timeline: Timeline,
    trail: Trail,
    unread: list[Source],
    remembered: dict[str, Reply],
    decided: set[str],
    settled: set[str],
) -> list[Question]:
    """Return each question once, with the answer that is remembered for it, apart from those that are `settled`."""
    replies: dict[str, Reply] = {**remembered, **dict.fromkeys(settled, "accept")}
    changes = questions_about_changes(trail, replies)
    found = [
        *(question_about_a_source(one) for one in unread if not order.was_sent_before(one, timeline.head)),
        *_about_what_was_left_out(report, timeline.head),
        *Doubts(record, timeline, trail, decided).questions(),
        *changes,
        *questions_about_the_head(timeline, trail, changes),
    ]
    by_subject: dict[object, Question] = {}
    for question in found:
        # A pick in a kept folder of version 2 names a block, and not each question about it.
        block_id = question.step if question.kind in _OVERRULED_BY_BLOCK else ""
        question = question._replace(answer=replies.get(question.id) or replies.get(block_id))
        sides = tuple(entry and meaning(entry) for entry in (question.was, question.now))
        is_one_of_many = question.can_restore and question.answer is None and question.kind != "added"
        if question.id not in settled:
            by_subject.setdefault(sides if is_one_of_many else question.id, question)
    return list(by_subject.values())


def _about_what_was_left_out(report: Report, head: Backup) -> list[Question]:
    """Put back what narrowing left out of this record, and ask if that would have changed the answer."""
    if not report.left_out_events:
        return []
    whole = Report(events=(*report.events, *report.left_out_events), answers=report.answers)
    record = next(record for record in records_in(whole) if head.block.id in record.by_block)
    assert record.head
    threads = {event.origin.thread for event in report.left_out_events}
    origins = [record.head.block.origin] if record.head is not record.by_block[head.block.id] else []
    ids = [record.head.block.id]
    for question in _review(whole, record, [], Replies()).questions:
        may_be_newer = KINDS[question.kind].request != "compare" or question.kind in ("fork", "rival")
        if may_be_newer and question.origin and question.origin.thread in threads:
            origins.append(question.origin)
            ids.append(question.id)
    identity = question_id("left-out", *sorted(ids))
    return [Question(identity, "left-out", identity, origin=origins[0])] if origins else []


# The operator's answers


def _remembered(answers: list[Answer]) -> tuple[dict[str, Reply], set[str]]:
    """Return the latest reply to each question, and the talk in which something was decided."""
    latest = {identity: answer.kind for answer in answers for identity in answer.ids if answer.kind in _REPLIES}
    replies: dict[str, Reply] = {}
    for identity, kind in latest.items():
        if kind != "decided":
            replies[identity] = "accept" if kind == "accept" else "restore"
    return replies, latest.keys() - replies.keys()


def _about_the_talk(talk: Talk, decided: bool | None, earlier: Sequence[Answer], now: float) -> list[Answer]:
    """Return the answer about the talk. A no never takes back an earlier yes, for a script may give it unseen."""
    turns = [turn.fingerprint for turn in talk.last_turns]
    if decided is False:
        answered = {identity for answer in earlier for identity in answer.ids}
        turns = [turn for turn in turns if turn not in answered]
    if decided is None or not turns:
        return []
    return [Answer("decided" if decided else "accept", tuple(turns), time=now)]


def _additions(head: Backup, texts: Sequence[str], now: float) -> list[Answer]:
    answers = []
    for text in texts:
        if not any(letter.isalnum() for letter in text) or is_remark(text):
            raise Refused("not-an-approval", f"{quote(text)} does not say what you approved")
        answers.append(Answer("add", (head.block.id,), text.strip(), now))
        answers.append(Answer("restore", (_typed_id(text),), time=now))
    return answers


def _typed_id(text: str) -> str:
    return question_id("typed", plain(text))


def _typed_approvals(
    record: Record, trail: Trail, answers: list[Answer], replies: dict[str, Reply], settled: set[str]
) -> list[Question]:
    """Return the approvals that the operator added and no backup has yet, as questions that are answered."""
    typed: dict[str, Question] = {}
    for answer in answers:
        added_to = record.by_block.get(answer.ids[0]) if answer.kind == "add" else None
        identity = _typed_id(answer.text)
        if added_to is None or replies.get(identity) != "restore":
            continue
        entry = new_approval(answer.text, date.fromtimestamp(answer.time).isoformat(), trail.head.approvals)
        is_recorded = trail.has_had(entry, after=added_to) or (identity in settled and added_to is not trail.head)
        if not is_recorded:
            typed[identity] = Question(identity, "typed", identity, was=entry, answer="restore")
    return list(typed.values())


def _with_replies(questions: list[Question], replies: Replies, now: float) -> tuple[list[Question], list[Answer]]:
    """Return the questions with this call's answers, and those answers. The narrower of two ids decides."""
    given: dict[str, Reply] = {}
    asked: list[tuple[Reply, str]] = [("accept", one.strip().lower()) for one in replies.accept]
    asked += [("restore", one.strip().lower()) for one in replies.restore]
    for reply, name in asked:
        _check_the_reply(questions, reply, name, asked)
    for question in questions:
        names = [question.id, question.step] + ([ALL] if question.answer is None else [])
        possible: list[Reply] = ["restore", "accept"] if question.can_restore else ["accept"]
        chosen = next((reply for name in names for reply in possible if (reply, name) in asked), None)
        if chosen:
            given[question.id] = chosen
    answers = [Answer(reply, (identity,), time=now) for identity, reply in given.items()]
    return [one._replace(answer=given.get(one.id, one.answer)) for one in questions], answers


def _check_the_reply(questions: list[Question], reply: Reply, name: str, asked: list[tuple[Reply, str]]) -> None:
    if name == ALL:
        return
    named = [question for question in questions if name in (question.id, question.step)]
    if not named:
        raise Refused("no-such-question", f"no question has the id {quote(name)}; look at the report again")
    if reply == "restore" and not any(question.can_restore for question in named):
        raise Refused(
            "nothing-to-restore", f"question {name} has nothing to put back; accept it, and add what is missing"
        )
    if reply == "restore" and ("accept", name) in asked and any(question.id == name for question in named):
        raise Refused("no-such-question", f"question {name} cannot be both accepted and restored")


def _pick_answers(record: Record, timeline: Timeline, overruled: list[Question], now: float) -> list[Answer]:
    """Return what a folder must remember of a pick: the backups that it sets aside, and the questions that it ends."""
    on_the_path = set(timeline.path)
    others = [backup.block.id for backup in record.backups if backup not in on_the_path]
    answers = [Answer("pick", (timeline.head.block.id, *others), time=now)] if others or record.set_aside else []
    if overruled:
        answers.append(Answer("accept", tuple(question.id for question in overruled), time=now))
    return answers


def _mended(head: Backup, answered: list[Question]) -> Block | None:
    if not any(question.answer == "restore" for question in answered):
        return None
    from cbg_paste.recovery.mending import mended_backup

    # The operator has seen these very words, so they are not to be asked about as garbled later.
    seen = [one.was["scope"] for one in answered if one.answer == "restore" and one.was and "scope" in one.was]
    return mended_backup(head, answered, [question_id("garbled", words) for words in seen if damage_in(words)])


def _as_a_hold(question: Question) -> Finding:
    return finding(question.code, question.message)._replace(severity="error", hint=question.remedy)


def _as_settled(question: Question) -> Finding:
    kind = KINDS[question.kind]
    return finding(
        "settled", f"{question.message} You said: {kind.restore if question.answer == 'restore' else kind.accept}."
    )


# Picks


def _picked(report: Report, pick: str) -> Block:
    named = [block for block in report.blocks if block.id == pick.strip().lower()]
    accepted = [block for block in named if block.accepted]
    if not named:
        why = f"no block has the id {quote(pick)}; if the chat came from the clipboard, copy it again"
        raise Refused("no-such-block", why)
    if not accepted:
        why = f"{pick} is L1 recovery text ({listing(named[0].errors)}); only an accepted block can be picked"
        raise Refused("not-accepted", why)
    if any(block.data != accepted[0].data for block in accepted):
        why = f"two different blocks have the id {pick}; name only the source that holds the right one"
        raise Refused("ambiguous-id", why)
    return max(accepted, key=lambda block: block.origin.live)


def _with_a_live_copy(report: Report, block: Block) -> Report:
    """Return the report with a block that was not live counted too, as if the operator had pasted it."""
    if block.origin.live:
        return report
    origin = block.origin._replace(thread=f"{block.origin.thread}#picked", aside=None, role="user")
    return report._replace(events=(*report.events, block._replace(origin=origin)))
