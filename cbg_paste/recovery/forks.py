"""Asks about what another branch of the record added or changed, if the head never had that."""

from collections.abc import Iterator

from cbg_paste.model import Json
from cbg_paste.recovery.entries import (
    is_retargeted,
    is_spent,
    is_standing,
    meaning,
    words_of,
)
from cbg_paste.recovery.questions import Question, question_id
from cbg_paste.recovery.trail import EntryChange, Trail, is_explained, kind_of_change


def questions_about_forks(trail: Trail) -> Iterator[Question]:
    """Give a question for each thing that another branch did, and that the head has not done too."""
    edits = [(one.before, one) for one in trail.side_changes if one.before]
    replaced = {meaning(before) for before, change in edits if _replaces_its_entry(change)}
    later_forms = {meaning(before): change.after for before, change in edits if change.after}
    for change in trail.side_changes:
        if change.after is None:
            yield from _about_a_removal(trail, change)
        elif meaning(change.after) not in replaced:
            yield from _about_an_entry(trail, change, change.after, later_forms.get(meaning(change.after)))


def _about_a_removal(trail: Trail, change: EntryChange) -> Iterator[Question]:
    """Ask about an entry that another branch took out by name, if the head still has it."""
    in_the_head = trail.counterpart(change.before) if change.before else None
    if in_the_head and is_standing(in_the_head) and change.is_named:
        yield _question(trail, change, None, in_the_head)


def _about_an_entry(trail: Trail, change: EntryChange, entry: Json, later_form: Json | None) -> Iterator[Question]:
    """Ask about an entry that another branch added or changed, if the head lacks it."""
    in_the_head = trail.counterpart(change.before) if change.before else _with_the_same_words(trail, entry)
    if not _is_missing(trail, change, entry, in_the_head):
        return
    question = _question(trail, change, entry, in_the_head)
    if later_form and is_standing(entry) and in_the_head is None:
        # Restoring the entry also answers what its branch did to it afterwards, with no word from the operator.
        question = question._replace(also=(id_of_a_fork(later_form, None),))
    yield question


def _question(trail: Trail, change: EntryChange, was: Json | None, now: Json | None) -> Question:
    kind = "rival" if change.backup.seq == trail.head.seq else "fork"
    return trail.question(id_of_a_fork(was, now), kind, change.backup, was, now)


def id_of_a_fork(was: Json | None, now: Json | None) -> str:
    """Return the id of the question about another branch's entry, or about one that it took out."""
    if was:
        return question_id("fork", meaning(was), was.get("target"))
    return question_id("fork without", meaning(now or {}))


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
    return not is_spent(entry) or (now is not None and is_standing(now))
