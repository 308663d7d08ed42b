"""Answers "what did we decide about this, when, and in which chat?" by following each entry through its record."""

from typing import NamedTuple

from cbg_paste.model import Block, Json, Report
from cbg_paste.recovery import order
from cbg_paste.recovery.backups import Backup
from cbg_paste.recovery.entries import list_of, meaning, text_of, words_of
from cbg_paste.recovery.narrowing import folded
from cbg_paste.recovery.records import Record, records_in
from cbg_paste.recovery.trail import changes_in


class Version(NamedTuple):
    """An entry as one backup first had it."""

    entry: Json
    block: Block


class Match(NamedTuple):
    record: str  # its name
    versions: tuple[Version, ...]  # the newest first
    today: Json | None  # the entry in the newest backup, or None if that lacks it


def search(report: Report, words: str) -> tuple[Match, ...]:
    """Return each entry that has all of these words in one of its versions."""
    wanted = folded(words).split()
    matches = []
    for record in records_in(report):
        for match in reversed(_entries_of(record)):
            texts = map(_searchable_text, match.versions)
            if any(all(word in text for word in wanted) for text in texts):
                matches.append(match)
    return tuple(matches)


def _searchable_text(version: Version) -> str:
    """Return an entry's words and target. An approval is also found by the decision that made it."""
    decision = version.block.summary if "delta_id" in version.entry else None
    return folded(f"{text_of(version.entry)} {version.entry.get('target', '')} {decision or ''}")


def _entries_of(record: Record) -> list[Match]:
    """Return every entry that a record has ever had, the oldest first. The way to the head is read last."""
    if record.head is None:
        return []
    path = order.ancestry(record.head)
    on_the_path = set(path)
    histories: list[list[Version]] = []
    by_words: dict[tuple[str, str], list[Version]] = {}
    for backup in (*(one for one in record.backups if one not in on_the_path), *path):
        for _, before, after in changes_in(backup):
            if after is None or (before and meaning(before) == meaning(after)):
                continue
            versions = by_words.get(_key(before or after))
            if versions is None:
                versions = []
                histories.append(versions)
            if not versions or meaning(versions[-1].entry) != meaning(after):
                versions.append(Version(dict(after), backup.original))
            by_words[_key(after)] = versions
    today = _by_words(record.head)
    return [Match(record.name, tuple(versions[::-1]), today.get(_key(versions[-1].entry))) for versions in histories]


def _key(entry: Json) -> tuple[str, str]:
    return list_of(entry).key, words_of(entry)


def _by_words(backup: Backup) -> dict[tuple[str, str], Json]:
    lists = (entries for entries in backup.state.values() if isinstance(entries, list))
    return {_key(entry): dict(entry) for entries in lists for entry in entries}
