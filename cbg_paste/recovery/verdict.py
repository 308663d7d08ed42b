"""Runs the pre-flight: it gathers the questions, applies the answers, and says ready, hold or recovery-mode."""

import time
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from cbg_paste.codes import finding
from cbg_paste.judge.garbling import garbling_in
from cbg_paste.model import Answer, Block, Finding, Refused, Report, Said, Source
from cbg_paste.recovery import answers, order
from cbg_paste.recovery.answers import ALL, Replies
from cbg_paste.recovery.backups import Backup, Route, route
from cbg_paste.recovery.changes import questions_about_changes
from cbg_paste.recovery.doubts import Doubts, question_about_a_source, questions_about_sources, questions_about_the_head
from cbg_paste.recovery.entries import meaning
from cbg_paste.recovery.notes import notes_on, notes_on_other_branches
from cbg_paste.recovery.order import Timeline
from cbg_paste.recovery.questions import KINDS, Question, Reply, question_id
from cbg_paste.recovery.records import Record, records_in, records_to_choose_from, unread_sources
from cbg_paste.recovery.repeats import is_the_template
from cbg_paste.recovery.talk import Talk, talk_since
from cbg_paste.recovery.trail import Trail
from cbg_paste.wording import count, listing, quote

__all__ = ["ALL", "Preflight", "Replies", "as_one_record", "preflight", "preflight_among"]

Verdict = Literal["ready", "hold", "recovery-mode"]

_OVERRULED_BY_BLOCK = ("unusable", "rival", "lower-seq", "not-recorded", "pending", "no-sources")


class Preflight(NamedTuple):
    """The outcome of a pre-flight. `block` and `route` are None unless the verdict is ready.

    `candidate` is the block of the record's head, or of the backup that this call picked. It is there on a hold too.
    """

    verdict: Verdict
    findings: tuple[Finding, ...]
    report: Report
    candidate: Block | None = None
    mended: Block | None = None  # with all that has been restored or added so far
    questions: tuple[Question, ...] = ()  # those that are open
    answered: tuple[Question, ...] = ()
    overruled: tuple[Question, ...] = ()  # by the pick of this very call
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
    def said_since(self) -> tuple[Said, ...]:
        return self.talk.turns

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
    pick = None if pick is None else pick.strip().lower()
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
        choices = [record for record in records if pick in record.by_block]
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
    head = record.by_block[replies.pick] if replies.pick else record.head
    assert head
    timeline = Timeline(record.backups, head)
    trail = Trail(record, timeline.path, set() if replies.pick else record.set_aside)
    talk = talk_since(record, timeline)
    new_answers = [
        *answers.answer_about_the_talk(talk, replies.decided, report.answers, now),
        *answers.answers_that_add(head, replies.add, now),
    ]
    all_answers = sorted((*report.answers, *new_answers), key=lambda answer: answer.time)
    remembered, decided = answers.remembered_replies(all_answers)
    answered_by_mending = {identity for backup in timeline.path for identity in backup.answered}

    questions = _all_questions(report, record, timeline, trail, unread, remembered, decided, answered_by_mending)
    questions += answers.typed_approvals(record, trail, all_answers, remembered, answered_by_mending)
    questions, given = answers.with_replies(questions, replies, now)
    new_answers += given
    open_questions = [question for question in questions if question.answer is None]
    answered = [question for question in questions if question.answer]

    overruled: list[Question] = []
    if replies.pick:
        overruled, open_questions = open_questions, []
        new_answers += answers.answers_for_a_pick(record, timeline, overruled, now)
    mended = _mended(head, [*answered, *overruled])
    picked = next((copy for copy in head.copies if copy.id == replies.pick), None)
    findings = [
        *map(_as_a_hold, open_questions),
        *(_as_a_hold(question)._replace(severity="note") for question in overruled),
        *map(_as_settled, answered),
        *notes_on(record, timeline.path, trail, mended.raw_state if mended else head.state),
        *notes_on_other_branches(record.blocks, head),
    ]
    is_answered = remembered.keys() | decided
    unanswered_talk = [turn for turn in talk.last_turns if turn.fingerprint not in is_answered]
    if answers.cover_the_talk([*answered, *overruled], talk, unanswered_talk):
        new_answers.append(Answer("accept", tuple(sorted(turn.fingerprint for turn in unanswered_talk)), time=now))
        unanswered_talk = []
    return Preflight(
        verdict="hold" if open_questions else "ready",
        findings=tuple(findings),
        report=report,
        candidate=picked if picked and picked.id != head.block.id else head.block,
        mended=mended,
        questions=tuple(open_questions),
        answered=tuple(answered),
        overruled=tuple(overruled),
        talk=talk,
        unanswered_talk=tuple(unanswered_talk),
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
    answered_by_mending: set[str],
) -> list[Question]:
    """Return each question once, with its remembered answer, unless a mended backup answers it."""
    replies: dict[str, Reply] = {**remembered, **dict.fromkeys(answered_by_mending, "accept")}
    changes = questions_about_changes(trail, replies)
    found = [
        *questions_about_sources([one for one in unread if not order.was_sent_before(one, timeline.head)]),
        *_about_what_was_left_out(report, timeline.head),
        *Doubts(record, timeline, trail, decided).questions(),
        *changes,
        *questions_about_the_head(timeline, trail, changes),
    ]
    answered = []
    for question in found:
        # A pick in a kept folder of version 2 names a block, and not each question about it.
        block_id = question.step if question.kind in _OVERRULED_BY_BLOCK else ""
        if question.id not in answered_by_mending and answered_by_mending.isdisjoint(question.also):
            answered.append(question._replace(answer=replies.get(question.id) or replies.get(block_id)))
    return _one_for_each_entry(answered)


def _one_for_each_entry(questions: list[Question]) -> list[Question]:
    """Return the questions without those that ask the same as another, as when a doubt and a fork show one entry."""
    merged: dict[str, Question] = {}
    first_about: dict[tuple[object, ...], Question] = {}
    for question in questions:
        sides = tuple(entry and meaning(entry) for entry in (question.was, question.now))
        first = first_about.setdefault(sides, question) if question.can_restore else question
        # Two of one kind are different entries with the same words, such as a repeated approval. Each is asked about.
        is_the_same = first.id == question.id or first.kind != question.kind
        key = first.id if is_the_same else question.id
        kept = merged.setdefault(key, question)
        if kept is not question:
            # An entry that could be read says more than one that is made of a decision's words.
            better = question if kept.offers_a_decision and not question.offers_a_decision else kept
            also = (*kept.also, question.id, *question.also)
            merged[key] = better._replace(id=kept.id, answer=kept.answer or question.answer, also=also)
    return list(merged.values())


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


def _mended(head: Backup, answered: list[Question]) -> Block | None:
    if not any(question.answer == "restore" for question in answered):
        return None
    from cbg_paste.recovery.mending import mended_backup

    # The operator has seen these very words, so they are not to be asked about as garbled later.
    seen = [one.was["scope"] for one in answered if one.answer == "restore" and one.was and "scope" in one.was]
    return mended_backup(head, answered, [question_id("garbled", words) for words in seen if garbling_in(words)])


def _as_a_hold(question: Question) -> Finding:
    return finding(question.code, question.message)._replace(severity="error", hint=question.remedy)


def _as_settled(question: Question) -> Finding:
    return finding("settled", f"{question.message} {question.reply_in_words}")


# Picks


def _picked(report: Report, pick: str) -> Block:
    named = [block for block in report.blocks if block.id == pick]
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
