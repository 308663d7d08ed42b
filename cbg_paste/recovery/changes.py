"""Asks about each change to the record that no decision accounts for.

Each backup on the way to the head is compared with its parent. A change to an existing entry is accounted for if the
step's decision names that entry's id.
"""

from collections import Counter
from collections.abc import Hashable, Mapping

from cbg_paste.judge.garbling import garbling_in
from cbg_paste.model import Json
from cbg_paste.recovery import order
from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.entries import (
    id_of,
    is_revoked,
    list_of,
    meaning,
    plain,
    says_the_same,
    text_of,
    tokens,
    words_of,
)
from cbg_paste.recovery.forks import questions_about_forks
from cbg_paste.recovery.questions import Question, Reply, copy_of, question_id
from cbg_paste.recovery.trail import EntryChange, Trail, are_alike, is_explained, kind_of_change


def questions_about_changes(trail: Trail, replies: Mapping[str, Reply]) -> list[Question]:
    """Return the questions about every branch. Those that `replies` answer have their answer."""
    review = _Review(trail, replies)
    for step in trail.steps[1:]:
        review.read(step)
    return [*review.questions(), *questions_about_forks(trail)]


class _Review:
    """Walks the steps to the head, and keeps one open question at most for each entry."""

    def __init__(self, trail: Trail, replies: Mapping[str, Reply]) -> None:
        self._trail, self._replies = trail, replies
        self._asked: list[Question | None] = []  # None where a later step has ended the question
        self._open: dict[Hashable, tuple[int, Backup]] = {}  # by the entry as it now stands
        self._times_asked: Counter[str] = Counter()
        self._dropped_revoked: dict[str, Json] = {}  # by their words
        elsewhere = (one for one in trail.side_changes if one.before is None or is_explained(one))
        self._done_elsewhere = {_meanings(one.before, one.after) for one in elsewhere}

    def questions(self) -> list[Question]:
        return [question for question in self._asked if question]

    def read(self, step: list[EntryChange]) -> None:
        passed_over = _passed_over_additions(step)
        # All are looked up first, since renumbering may give one entry the place that another had.
        earlier = [self._take_open_question(change) for change in step] if self._open else [None] * len(step)
        for change, open_question in zip(step, earlier, strict=True):
            if open_question:
                self._follow_up(change, *open_question)
            elif change.before:
                self._read_edit(change, change.before)
            elif change.after and "delta_id" in change.after:
                self._read_addition(change, change.after, change in passed_over)

    def _take_open_question(self, change: EntryChange) -> tuple[Question, Backup] | None:
        found = self._open.pop(_place(change.before, change.after), None)
        if found is None:
            return None
        index, backup = found
        question, self._asked[index] = self._asked[index], None
        return (question, backup) if question else None

    def _read_edit(self, change: EntryChange, before: Json) -> None:
        backup, after = change.backup, change.after
        if after is None and is_revoked(before):
            self._dropped_revoked[words_of(before)] = before
        kind = kind_of_change(before, after)
        if kind is None or is_explained(change):
            return
        if after is None or kind == "retargeted":
            self._ask(kind, backup, before, after)
        elif _meanings(before, after) in self._done_elsewhere:
            return  # the step merges what was decided in another chat
        elif kind != "reworded":
            self._ask(kind, backup, before, after)
        else:
            self._read_rewording(change, before, after)

    def _read_rewording(self, change: EntryChange, before: Json, after: Json) -> None:
        backup = change.backup
        was_garbled, is_garbled = garbling_in(before["scope"]), garbling_in(after["scope"])
        if is_garbled and not was_garbled:
            self._ask("garbled", backup, before, after, is_garbled)
        elif was_garbled and not is_garbled and _ascii_letters(before) == _ascii_letters(after):
            return  # the true letters are back
        elif not are_alike(before, after) and self._is_a_new_approval(change, after):
            self._ask("removed", backup, before, None)  # the new one has only taken its id, and may stay
        else:
            self._ask("reworded", backup, before, after)

    def _is_a_new_approval(self, change: EntryChange, entry: Json) -> bool:
        """Return whether something shows that the operator approved these words: this decision, or another chat."""
        if change.is_named or _is_in_the_decision(entry, change.backup):
            return True
        return _meanings(None, entry) in self._done_elsewhere

    def _read_addition(self, change: EntryChange, entry: Json, is_passed_over: bool) -> None:
        backup = change.backup
        if is_revoked(entry) or backup.parent is None:
            return
        revoked = self._dropped_revoked.pop(words_of(entry), None)
        is_a_repeat = words_of(entry) in backup.parent.words_in_force
        is_odd = revoked or is_a_repeat or is_passed_over
        if not is_odd or words_of(entry) in plain(backup.decision):
            return
        if revoked and not change.is_named:
            self._ask("revived", backup, revoked, entry)
        elif is_a_repeat and backup.decision and not backup.mends:
            self._ask("added", backup, None, entry)
        elif is_passed_over and order.follows_at_once(backup):
            # The step before may have decided it, and failed to record it.
            was_decided = _is_in_the_decision(entry, backup) or _is_in_the_decision(entry, backup.parent)
            if not was_decided and _meanings(None, entry) not in self._done_elsewhere:
                self._ask("added", backup, None, entry)

    def _follow_up(self, change: EntryChange, question: Question, raised_by: Backup) -> None:
        """Read a change to an entry that has an open question. That question ends, or goes on with the new entry."""
        before, after, was = change.before, change.after, question.was
        if before and after and says_the_same(before, after):
            # It was only renumbered or restamped.
            self._keep(question._replace(now=copy_of(after)), raised_by)
        elif was is None:
            # It was added without a word, and is now reworded. If it goes instead, nothing is left to ask.
            if after and not is_revoked(after) and not change.is_named:
                self._ask("added", raised_by, None, after)
        elif after and says_the_same(was, after):
            # It is back as it was. But the operator may have ordered a rewording, so undoing that needs their word too.
            is_a_correction = change.is_named or order.is_reprint(change.backup) or question.answer == "restore"
            if question.kind == "reworded" and not is_a_correction:
                self._ask("reworded", change.backup, before, after)
        else:
            self._ask_anew(change, was, raised_by)

    def _ask_anew(self, change: EntryChange, was: Json, raised_by: Backup) -> None:
        """Ask about an entry that has changed a second time, beside its last form that nobody doubted."""
        is_over = change.after is None or is_revoked(change.after)
        if is_over and change.is_named:
            return
        kind = kind_of_change(was, change.after)
        if kind:
            self._ask(kind, raised_by if change.is_named else change.backup, was, change.after)
        if kind == "removed" and _place(None, was) in self._open:
            # It was reworded and then removed, so it may come back in either wording.
            self._open[_place(None, change.before or was)] = self._open[_place(None, was)]

    def _ask(self, kind: str, backup: Backup, was: Json | None, now: Json | None, detail: str = "") -> None:
        first_id = id_of_a_change(kind, was, now)
        self._times_asked[first_id] += 1
        occurrence = self._times_asked[first_id]
        identity = first_id if occurrence == 1 else id_of_a_change(kind, was, now, occurrence)
        question = self._trail.question(identity, kind, backup, was, now)
        self._keep(question._replace(detail=detail, answer=self._replies.get(identity)), backup)

    def _keep(self, question: Question, raised_by: Backup) -> None:
        if question.answer != "accept":
            self._open[_place(question.now, question.was)] = len(self._asked), raised_by
        self._asked.append(question)


def _is_in_the_decision(entry: Json, backup: Backup) -> bool:
    """Return whether a step's decision has most of an entry's words."""
    words = set(tokens(text_of(entry)))
    return len(words.intersection(tokens(backup.decision))) * 2 > len(words)


def _passed_over_additions(step: list[EntryChange]) -> list[EntryChange]:
    """Return the new approvals that a decision does not name, if it names others.

    "G-09 to G-16" names all between them, in whatever language it says "to".
    """
    additions = [one for one in step if one.before is None and one.after and "delta_id" in one.after]
    named = [at for at, addition in enumerate(additions) if addition.is_named] if len(additions) > 1 else []
    return additions[: named[0]] + additions[named[-1] + 1 :] if named else []


def id_of_a_change(kind: str, was: Json | None, now: Json | None, occurrence: int = 1) -> str:
    """Return the id of the question about a change. If the same change happens again, it is asked about again."""
    sides = [entry and (meaning(entry), kind == "retargeted" and entry.get("target")) for entry in (was, now)]
    return question_id("change", *sides, occurrence)


def _meanings(before: Json | None, after: Json | None) -> tuple[str | None, str | None]:
    return meaning(before) if before else None, meaning(after) if after else None


def _place(present: Json | None, absent: Json | None) -> Hashable:
    """Return the key of an entry that a state has, or else of one that it lacks."""
    if present:
        return list_of(present).key, words_of(present), id_of(present)
    assert absent
    return list_of(absent).key, words_of(absent)


def _ascii_letters(entry: Json) -> str:
    from html import unescape

    return "".join(letter for letter in unescape(entry["scope"]) if letter.isascii() and letter.isalnum()).casefold()
