"""Asks about each change to the record that no decision accounts for.

Each backup on the way to the head is compared with its parent. A change to an existing entry is accounted for if the
step's decision names that entry's id. What another branch added or changed is asked about if the head never had it.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from cbg_paste.judge.garbling import damage_in
from cbg_paste.model import Block, Json
from cbg_paste.recovery import order
from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.entries import (
    OPERATORS_LISTS,
    id_of,
    is_live,
    is_retargeted,
    is_revoked,
    list_of,
    meaning,
    names_id,
    paired,
    plain,
    says_the_same,
    shared_words,
    text_of,
    tokens,
    words_of,
)
from cbg_paste.recovery.questions import Question, Reply, copy_of, question_id
from cbg_paste.recovery.records import Record

MIN_SHARED_WORDS = 0.4

_NO_ENTRIES: Json = {entry_list.key: [] for entry_list in OPERATORS_LISTS}


class EntryChange(NamedTuple):
    """One entry before and after a step. It is None on one side if it came or went."""

    backup: Backup
    before: Json | None
    after: Json | None

    @property
    def is_named(self) -> bool:
        entry = self.before or self.after
        return entry is not None and names_id(self.backup.decision, entry, even_a_number=bool(self.backup.mends))


def changes_in(backup: Backup) -> list[EntryChange]:
    old_state = backup.parent.state if backup.parent else _NO_ENTRIES
    pairs = (pair for entry_list in OPERATORS_LISTS for pair in paired(entry_list, old_state, backup.state))
    return [EntryChange(backup, before, after) for before, after in pairs]


def kind_of_change(before: Json | None, after: Json | None) -> str | None:
    """Return the kind of question that a change to an existing entry calls for, or None if it is harmless."""
    if before is None:
        return None
    if after is None:
        return "removed" if is_live(before) else None
    if "delta_id" not in before:
        return None  # a conflict or a question that is still there
    if is_revoked(after):
        return None if is_revoked(before) else "revoked"
    if is_revoked(before):
        return "revived"
    if words_of(before) != words_of(after):
        return "reworded"
    return "retargeted" if is_retargeted(before, after) else None


def is_explained(change: EntryChange) -> bool:
    """Return whether a step's decision accounts for a change to an existing entry.

    "Amend AD-2" explains a new wording of AD-2. "Sort the list" does not.
    """
    if not change.is_named:
        return False
    if change.before is None or change.after is None or change.backup.mends:
        return True
    # A model sometimes gives an old id to a new approval, which loses the old one.
    return _are_alike(change.before, change.after)


def _are_alike(one: Json, other: Json) -> bool:
    return words_of(one) == words_of(other) or shared_words(text_of(one), text_of(other)) >= MIN_SHARED_WORDS


def _is_in_the_decision(entry: Json, backup: Backup) -> bool:
    """Return whether a step's decision has most of an entry's words."""
    words = set(tokens(text_of(entry)))
    return len(words.intersection(tokens(backup.decision))) * 2 > len(words)


class Trail:
    """The changes on the way to the head, and on every other branch of its record."""

    def __init__(self, record: Record, path: list[Backup], set_aside: set[Backup]) -> None:
        self.head, self._path = path[-1], path
        self.steps = [changes_in(backup) for backup in path]
        self._position = {backup: index for index, backup in enumerate(path)}
        self._prompts = {id(one.event): one.prompt for chat in record.chats for one in chat if one.backup}
        others = [one for one in record.backups if one not in self._position and one not in set_aside]
        self.side_changes = [change for backup in others for change in changes_in(backup)]

    @cached_property
    def _last_had(self) -> dict[str, int]:
        """For each entry's meaning, the position of the last backup on the way to the head that has it."""
        last = {meaning(one.before): at - 1 for at, step in enumerate(self.steps) for one in step if one.before}
        return last | {meaning(entry): len(self.steps) for entry in self._heads_entries}

    @cached_property
    def _heads_entries(self) -> list[Json]:
        return [entry for entry_list in OPERATORS_LISTS for entry in self.head.state[entry_list.key]]

    @cached_property
    def _heads_index(self) -> dict[Hashable, Json]:
        by_id: dict[Hashable, Json] = {("id", list_of(one), id_of(one)): one for one in self._heads_entries}
        live_last = sorted(self._heads_entries, key=is_live)
        return by_id | {("words", list_of(one), words_of(one)): one for one in live_last}

    def has_had(self, entry: Json, after: Backup | None = None) -> bool:
        """Return whether the head or a backup before it has an entry. `after` leaves out all up to where it parted."""
        return self._last_had.get(meaning(entry), -1) > self._parted_at(after)

    def left_behind_by(self, backup: Backup | None) -> Backup | None:
        """Return the first backup on the way to the head that went on without what followed this one, if any did."""
        position = self._parted_at(backup) + 1
        return self._path[position] if backup and position < len(self._path) else None

    def _parted_at(self, backup: Backup | None) -> int:
        """Return the position of the last backup on the way to the head from which this one descends, or -1."""
        passed = []
        while backup is not None and backup not in self._position:
            passed.append(backup)
            backup = backup.parent
        position = -1 if backup is None else self._position[backup]
        self._position.update(dict.fromkeys(passed, position))
        return position

    def counterpart(self, entry: Json) -> Json | None:
        """Return the head's entry with the same words, or else with the same id and much the same words."""
        same_words = self._heads_index.get(("words", list_of(entry), words_of(entry)))
        if same_words:
            return same_words
        same_id = self._heads_index.get(("id", list_of(entry), id_of(entry)))
        return same_id if same_id and _are_alike(same_id, entry) else None

    def question(self, identity: str, kind: str, backup: Backup, was: Json | None, now: Json | None) -> Question:
        """Return a question about one of a backup's steps, with what the operator needs in order to answer it."""
        block: Block = backup.original
        prompt = self._prompts.get(id(block))
        return Question(
            id=identity,
            kind=kind,
            step=block.id,
            was=copy_of(was),
            now=copy_of(now),
            about=block,
            origin=block.origin,
            seq=backup.seq,
            decision=block.summary,
            prompt=prompt.text if prompt else None,
        )


def questions_about_changes(trail: Trail, replies: Mapping[str, Reply]) -> list[Question]:
    """Return the questions about every branch. Those that `replies` answer have their answer."""
    review = _Review(trail, replies)
    for step in trail.steps[1:]:
        review.read(step)
    return [*review.questions(), *_questions_about_forks(trail)]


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
        was_garbled, is_garbled = damage_in(before["scope"]), damage_in(after["scope"])
        if is_garbled and not was_garbled:
            self._ask("garbled", backup, before, after, is_garbled)
        elif was_garbled and not is_garbled and _ascii_letters(before) == _ascii_letters(after):
            return  # the true letters are back
        elif not _are_alike(before, after) and self._is_a_new_approval(change, after):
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
        if not (revoked or is_a_repeat or is_passed_over) or words_of(entry) in plain(backup.decision):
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
            self._keep(question._replace(now=copy_of(after)), raised_by)
        elif was is None:
            if after and not is_revoked(after) and not change.is_named:
                self._ask("added", raised_by, None, after)
        elif after and says_the_same(was, after):
            # The operator may have ordered the first rewording, so undoing it needs their word too.
            is_a_correction = change.is_named or order.is_reprint(change.backup) or question.answer == "restore"
            if question.kind == "reworded" and not is_a_correction:
                self._ask("reworded", change.backup, before, after)
        elif not (change.is_named and (after is None or is_revoked(after))):
            kind = kind_of_change(was, after)
            if kind:
                self._ask(kind, raised_by if change.is_named else change.backup, was, after)
            if kind and before and after is None and _place(None, was) in self._open:
                self._open[_place(None, before)] = self._open[_place(None, was)]  # it may come back in either wording

    def _ask(self, kind: str, backup: Backup, was: Json | None, now: Json | None, detail: str = "") -> None:
        first_id = id_of_a_change(kind, was, now)
        self._times_asked[first_id] += 1
        identity = id_of_a_change(kind, was, now, self._times_asked[first_id])
        question = self._trail.question(identity, kind, backup, was, now)
        self._keep(question._replace(detail=detail, answer=self._replies.get(identity)), backup)

    def _keep(self, question: Question, raised_by: Backup) -> None:
        if question.answer != "accept":
            self._open[_place(question.now, question.was)] = len(self._asked), raised_by
        self._asked.append(question)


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


def id_of_a_fork(was: Json | None, now: Json | None) -> str:
    """Return the id of the question about another branch's entry, or about one that it took out."""
    if was:
        return question_id("fork", meaning(was), was.get("target"))
    return question_id("fork without", meaning(now or {}))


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


def _questions_about_forks(trail: Trail) -> Iterator[Question]:
    """Give a question for each thing that another branch did, and that the head has not done too."""
    undone = {meaning(one.before) for one in trail.side_changes if one.before and _replaces_its_entry(one)}
    # Restoring an entry also answers what its branch did to it afterwards with no word from the operator.
    sequels = {
        meaning(one.before): id_of_a_fork(one.after, None) for one in trail.side_changes if one.before and one.after
    }
    for change in trail.side_changes:
        backup, before, after = change
        if after is None:
            assert before
            was, now = None, trail.counterpart(before)
            is_missing = now is not None and is_live(now) and change.is_named
        else:
            was, now = after, trail.counterpart(before) if before else _with_the_same_words(trail, after)
            is_missing = meaning(after) not in undone and _is_missing(trail, change, after, now)
        if is_missing:
            identity = id_of_a_fork(was, now)
            question = trail.question(identity, "rival" if backup.seq == trail.head.seq else "fork", backup, was, now)
            sequel = sequels.get(meaning(was)) if was and is_live(was) and now is None else None
            yield question._replace(also=(sequel,)) if sequel else question


def _replaces_its_entry(change: EntryChange) -> bool:
    """Return whether a branch has itself moved on from an entry, with nothing to ask about."""
    if change.before and change.after and meaning(change.before) == meaning(change.after):
        return False
    return kind_of_change(change.before, change.after) is None or is_explained(change)


def _with_the_same_words(trail: Trail, entry: Json) -> Json | None:
    """Return the head's entry with these very words. Two chats give the same id to different new entries."""
    found = trail.counterpart(entry)
    return found if found and words_of(found) == words_of(entry) else None


def _is_missing(trail: Trail, change: EntryChange, entry: Json, now: Json | None) -> bool:
    if change.before and meaning(change.before) == meaning(entry):
        return now is not None and is_retargeted(change.before, entry) and is_retargeted(entry, now)
    if trail.has_had(entry, after=change.backup):
        return False
    return not is_spent(entry) or (now is not None and is_live(now))


def is_spent(entry: Json) -> bool:
    """Return whether an entry only says that something is over. A record that lacks it altogether lacks nothing."""
    return entry.get("status") in ("revoked", "resolved")
