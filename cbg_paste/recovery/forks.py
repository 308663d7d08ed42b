"""Asks about what another branch of the record added or changed, if the head never had that."""

from collections.abc import Iterator

from cbg_paste.model import Json
from cbg_paste.recovery.entries import (
    is_live,
    is_retargeted,
    is_spent,
    meaning,
    words_of,
)
from cbg_paste.recovery.questions import Question, question_id
from cbg_paste.recovery.trail import EntryChange, Trail, is_explained, kind_of_change


def questions_about_forks(trail: Trail) -> Iterator[Question]:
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
    return not is_spent(entry) or (now is not None and is_live(now))
