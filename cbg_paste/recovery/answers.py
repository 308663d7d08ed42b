"""Applies what the operator says to the questions, and gives it the form in which a kept folder remembers it."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from cbg_paste.judge.stand_ins import is_stand_in
from cbg_paste.model import Answer, Refused, Said
from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.doubts import new_approval
from cbg_paste.recovery.entries import plain
from cbg_paste.recovery.order import Timeline
from cbg_paste.recovery.questions import Question, Reply, question_id
from cbg_paste.recovery.records import Record
from cbg_paste.recovery.talk import Talk
from cbg_paste.recovery.trail import Trail
from cbg_paste.wording import quote

ALL = "all"  # in place of an id: every question that is left

_REPLIES = ("accept", "restore", "decided")


class Replies(NamedTuple):
    """What the operator says in one call. An id is a question's, a step's, or ALL."""

    pick: str | None = None
    accept: Sequence[str] = ()
    restore: Sequence[str] = ()
    add: Sequence[str] = ()
    decided: bool | None = None  # whether something was decided in the talk since the head


def remembered_replies(answers: list[Answer]) -> tuple[dict[str, Reply], set[str]]:
    """Return the latest reply to each question, and the talk in which something was decided."""
    latest = {identity: answer.kind for answer in answers for identity in answer.ids if answer.kind in _REPLIES}
    replies: dict[str, Reply] = {}
    for identity, kind in latest.items():
        if kind != "decided":
            replies[identity] = "accept" if kind == "accept" else "restore"
    return replies, latest.keys() - replies.keys()


def answer_about_the_talk(talk: Talk, decided: bool | None, earlier: Sequence[Answer], now: float) -> list[Answer]:
    """Return the answer about the talk. A no never takes back an earlier yes, for a script may give it unseen."""
    answered = {identity for answer in earlier for identity in answer.ids}
    turns = [turn for turn in talk.last_turns if turn.fingerprint not in answered]
    if decided and not turns:
        # The operator takes back a no. That is about the chat in hand, if there is one.
        turns = [turn for turn in talk.last_turns if turn.text] or list(talk.last_turns)
    if decided is None or not turns:
        return []
    return [Answer("decided" if decided else "accept", tuple(turn.fingerprint for turn in turns), time=now)]


def cover_the_talk(answered: list[Question], talk: Talk, unanswered: list[Said]) -> bool:
    """Return whether the operator has seen each of their turns in these chats in a question that they answered."""
    threads = {turn.origin.thread for turn in unanswered}
    own = [turn.text for turn in talk.turns if turn.role != "assistant" and turn.origin.thread in threads]
    is_all_here = all(turn.text for turn in unanswered)
    return bool(own) and is_all_here and {question.prompt for question in answered}.issuperset(own)


def answers_that_add(head: Backup, texts: Sequence[str], now: float) -> list[Answer]:
    answers = []
    for text in texts:
        if not any(letter.isalnum() for letter in text) or is_stand_in(text):
            raise Refused("not-an-approval", f"{quote(text)} does not say what you approved")
        answers.append(Answer("add", (head.block.id,), text.strip(), now))
        answers.append(Answer("restore", (_typed_id(text),), time=now))
    return answers


def _typed_id(text: str) -> str:
    return question_id("typed", plain(text))


def typed_approvals(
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


def with_replies(questions: list[Question], replies: Replies, now: float) -> tuple[list[Question], list[Answer]]:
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


def answers_for_a_pick(record: Record, timeline: Timeline, overruled: list[Question], now: float) -> list[Answer]:
    """Return what a folder must remember of a pick: the backups that it sets aside, and the questions that it ends."""
    on_the_path = set(timeline.path)
    others = [backup.block.id for backup in record.backups if backup not in on_the_path]
    answers = [Answer("pick", (timeline.head.block.id, *others), time=now)] if others or record.set_aside else []
    if overruled:
        answers.append(Answer("accept", tuple(question.id for question in overruled), time=now))
    return answers
