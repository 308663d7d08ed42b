"""Lists what each backup changed beside its parent, and says whether its decision accounts for that."""

from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from cbg_paste.model import Block, Json
from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.entries import (
    NO_ENTRIES,
    OPERATORS_LISTS,
    id_of,
    is_retargeted,
    is_revoked,
    is_standing,
    list_of,
    meaning,
    names_id,
    paired,
    shared_words,
    text_of,
    words_of,
)
from cbg_paste.recovery.questions import Question, copy_of
from cbg_paste.recovery.records import Record

MIN_SHARED_WORDS = 0.4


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
    old_state = backup.parent.state if backup.parent else NO_ENTRIES
    pairs = (pair for entry_list in OPERATORS_LISTS for pair in paired(entry_list, old_state, backup.state))
    return [EntryChange(backup, before, after) for before, after in pairs]


def kind_of_change(before: Json | None, after: Json | None) -> str | None:
    """Return the kind of question that a change to an existing entry calls for, or None if it is harmless."""
    if before is None:
        return None
    if after is None:
        return "removed" if is_standing(before) else None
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
    return are_alike(change.before, change.after)


def are_alike(one: Json, other: Json) -> bool:
    return words_of(one) == words_of(other) or shared_words(text_of(one), text_of(other)) >= MIN_SHARED_WORDS


class Trail:
    """The changes on the way to the head, and on every other branch of its record."""

    def __init__(self, record: Record, path: list[Backup], set_aside: set[Backup]) -> None:
        self.head, self._path = path[-1], path
        self.steps = [changes_in(backup) for backup in path]
        # For each backup, the position at which its branch leaves the path. Those off the path are added as needed.
        self._parting = {backup: index for index, backup in enumerate(path)}
        self._prompts = {id(one.event): one.prompt for chat in record.chats for one in chat if one.backup}
        others = [one for one in record.backups if one not in self._parting and one not in set_aside]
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
        live_last = sorted(self._heads_entries, key=is_standing)
        return by_id | {("words", list_of(one), words_of(one)): one for one in live_last}

    def has_had(self, entry: Json, after: Backup | None = None) -> bool:
        """Return whether the head or a backup before it has an entry.

        With `after`, only those count that come after the point where its branch left the way to the head.
        """
        return self._last_had.get(meaning(entry), -1) > self._parted_at(after)

    def left_behind_by(self, backup: Backup | None) -> Backup | None:
        """Return the first backup on the way to the head that went on without what followed this one, if any did."""
        position = self._parted_at(backup) + 1
        return self._path[position] if backup and position < len(self._path) else None

    def _parted_at(self, backup: Backup | None) -> int:
        """Return the position of the last backup on the way to the head from which this one descends, or -1."""
        passed = []
        while backup is not None and backup not in self._parting:
            passed.append(backup)
            backup = backup.parent
        position = -1 if backup is None else self._parting[backup]
        self._parting.update(dict.fromkeys(passed, position))
        return position

    def counterpart(self, entry: Json) -> Json | None:
        """Return the head's entry with the same words, or else with the same id and much the same words."""
        same_words = self._heads_index.get(("words", list_of(entry), words_of(entry)))
        if same_words:
            return same_words
        same_id = self._heads_index.get(("id", list_of(entry), id_of(entry)))
        return same_id if same_id and are_alike(same_id, entry) else None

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
