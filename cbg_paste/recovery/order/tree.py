"""Completes a record's tree where its chats show no parent, and ranks its backups."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.disjoint_sets import DisjointSets
from cbg_paste.recovery.entries import names_id, plain
from cbg_paste.recovery.order.comparing import (
    is_later,
    looks_like_a_reset,
    share_no_approval,
)

NEIGHBOURS = 6  # how many backups near an orphan, in seq and in size, are tried as its parent


def complete_tree(backups: Sequence[Backup]) -> list[Backup]:
    """Give a parent to each of a record's backups that can have one. Return them all, the newest last."""
    trees: DisjointSets[Backup] = DisjointSets()
    for backup in backups:
        if backup.parent:
            trees.join(backup.parent, backup)
    orphans = [backup for backup in backups if backup.parent is None]
    if len(orphans) > 1:
        _adopt(orphans, backups, trees)
    for backup in backups:
        if backup.parent:
            backup.parent.children.append(backup)
    descending = [backup for backup in orphans if backup.parent is None]
    for backup in descending:
        for child in backup.children:
            child.rank = max(child.seq, backup.rank + 1)
        descending += backup.children
    return sorted(backups, key=_newness)


def _newness(backup: Backup) -> tuple[object, ...]:
    return backup.rank, backup.printed_at or 0, backup.dated or 0, len(backup.approvals), backup.block.id


def _adopt(orphans: list[Backup], backups: Sequence[Backup], trees: DisjointSets[Backup]) -> None:
    by_block = {copy.id: backup for backup in backups for copy in backup.copies}
    neighbours = [_neighbours(backups, lambda one: one.seq), _neighbours(backups, lambda one: len(one.approvals))]
    for orphan in sorted(orphans, key=lambda one: (one.seq, one.block.id)):
        own_tree = trees.leader(orphan)
        mended = by_block.get(orphan.mends or "")
        nearby = [mended] if mended else dict.fromkeys(one for near in neighbours for one in near(orphan))
        options = [one for one in nearby if trees.leader(one) is not own_tree]
        orphan.parent = _closest(orphan, options) if not mended else next(iter(options), None)
        if orphan.parent:
            trees.join(orphan.parent, orphan)


def _neighbours(backups: Sequence[Backup], measure: Callable[[Backup], int]) -> Callable[[Backup], list[Backup]]:
    """Return a function that gives the few backups just below a given one, by this measure."""
    ordered = sorted(backups, key=lambda one: (measure(one), one.dated or 0, one.block.id))
    measures = [measure(one) for one in ordered]

    def just_below(backup: Backup) -> list[Backup]:
        end = bisect_left(measures, measure(backup))
        return ordered[max(0, end - NEIGHBOURS) : end]

    return just_below


def _closest(orphan: Backup, options: list[Backup]) -> Backup | None:
    """Return the earlier backup that is closest in content. Of equally close ones, it is the one just before in seq."""
    best: Backup | None = None
    least = 0
    for option in sorted(options, key=lambda one: (abs(orphan.seq - 1 - one.seq), one.block.id)):
        if not _may_precede(option, orphan):
            continue
        distance = _distance(option, orphan)
        if best is None or distance < least:
            best, least = option, distance
        if least <= 1 and best.words <= orphan.words and best.seq + 1 == orphan.seq:
            break  # the usual case: the step before, with one approval less
    return best


def _distance(earlier: Backup, later: Backup) -> int:
    """Return how many approvals one backup has and the other lacks, apart from those that the step took out by name."""
    gone = earlier.words - later.words
    unnamed = [entry for entry in earlier.approvals if plain(entry["scope"]) in gone] if gone else []
    return len(later.words - earlier.words) + sum(not names_id(later.decision, entry) for entry in unnamed)


def _may_precede(earlier: Backup, later: Backup) -> bool:
    if share_no_approval(earlier, later):
        return False
    if earlier.seq >= later.seq:
        return _continues(later, earlier)
    if not is_later(earlier, later):
        return True
    return not _continues(earlier, later) and not looks_like_a_reset(earlier, later)


def _continues(later: Backup, earlier: Backup) -> bool:
    has_all = earlier.words_in_force <= later.words
    return has_all and bool(later.words - earlier.words) and is_later(later, earlier)


def ancestry(backup: Backup) -> list[Backup]:
    """Return the backups from the root of its tree down to this one."""
    line = [backup]
    while line[-1].parent:
        line.append(line[-1].parent)
    return line[::-1]


def follows_at_once(backup: Backup) -> bool:
    """Return whether no step is missing between a backup and its parent."""
    return backup.parent is not None and backup.seq <= backup.parent.seq + 1


def is_reprint(backup: Backup) -> bool:
    """Return whether a backup has its parent's seq, as when a chat prints one again to correct it."""
    return backup.parent is not None and backup.seq == backup.parent.seq


def is_restart(backup: Backup) -> bool:
    return backup.parent is not None and backup.seq < backup.parent.seq
