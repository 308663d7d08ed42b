"""Sorts a report's events into records.

A record is a tree of backups, with any other trees that share an approval's words or a ChatGPT Project with it. A chat
belongs to the record of its backups. A chat with no backup belongs to the record that it fits: by its Project, or by
the approvals in its unusable blocks. If it fits none, it is a loose chat, and counts in each record that it
could be about.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from cbg_paste.model import KEPT, Answer, Block, Origin, Report, Said, Sign, Source
from cbg_paste.recovery import order
from cbg_paste.recovery.backups import Backup, backups_of
from cbg_paste.recovery.disjoint_sets import DisjointSets
from cbg_paste.recovery.entries import words_of
from cbg_paste.recovery.legible import legible
from cbg_paste.recovery.order import Chat
from cbg_paste.wording import file_name, shorten

_NAME_WIDTH = 60


class Record:
    """One of the operator's records. That of a Project whose chats have no usable backup has no backups."""

    def __init__(self, backups: list[Backup], chats: list[Chat], answers: tuple[Answer, ...]) -> None:
        self.backups = order.complete_tree(backups)  # the newest last
        self.chats = chats
        self.loose_chats: list[Chat] = []  # those that fit no record, but could be about this one
        self.by_block = {copy.id: backup for backup in backups for copy in backup.copies}
        self._answers = answers

    def told(self, kind: str) -> list[Answer]:
        """Return the answers of one kind that name a backup of this record, the latest last."""
        own = [answer for answer in self._answers if answer.kind == kind and answer.ids[0] in self.by_block]
        return sorted(own, key=lambda answer: answer.time)

    @cached_property
    def set_aside(self) -> set[Backup]:
        """The backups that the operator's last pick passed over."""
        picks = self.told("pick")
        if not picks:
            return set()
        picked, *others = (self.by_block.get(block_id) for block_id in picks[-1].ids)
        return {backup for backup in others if backup and backup is not picked}

    @cached_property
    def head(self) -> Backup | None:
        return next((backup for backup in reversed(self.backups) if backup not in self.set_aside), None)

    @cached_property
    def blocks(self) -> list[Block]:
        """Every block of its own chats. A backup that was pasted into another record's chat counts here too."""
        copies = [copy for backup in self.backups for copy in backup.copies]
        others = [one.event for chat in self.chats for one in chat if one.backup is None]
        return [*copies, *(event for event in others if isinstance(event, Block))]

    @cached_property
    def origins(self) -> list[Origin]:
        """One origin in each of its chats, the most recent chat first."""
        by_thread = {block.origin.thread: block.origin for block in self.blocks}
        for chat in self.chats:
            by_thread.setdefault(chat[0].event.origin.thread, chat[0].event.origin)
        return sorted(by_thread.values(), key=lambda origin: -(origin.time or 0))

    @cached_property
    def projects(self) -> list[str]:
        """Its ChatGPT Projects, the most recent first."""
        return list(dict.fromkeys(origin.project for origin in self.origins if origin.project))

    @cached_property
    def titles(self) -> list[str]:
        """The titles of its chats, the most recent first."""
        chats = [origin.conversation for origin in self.origins if origin.conversation]
        return list(dict.fromkeys(chat.title for chat in chats if chat.title))

    @property
    def id(self) -> str:
        """What chooses this record: its ChatGPT Project, or else the id of its first backup."""
        if len(self.projects) == 1 or not self.backups:
            return self.projects[0]
        return self.backups[0].block.id

    @cached_property
    def name(self) -> str:
        """The name that the operator gave it, or else its first chat's title, or its first decision."""
        given = [answer.text for answer in reversed(self.told("name"))]
        decisions = [backup.original.summary or "" for backup in self.backups[:1]]
        scopes = [backup.approvals[0]["scope"] for backup in self.backups if backup.approvals]
        for name in (*given, *reversed(self.titles), *decisions, *scopes):
            if name.strip():
                return shorten(" ".join(name.split()), _NAME_WIDTH)
        return "Untitled"

    @property
    def is_kept(self) -> bool:
        """Whether a kept folder has some of it."""
        return any(origin.save for origin in self.origins)

    @property
    def is_given(self) -> bool:
        """Whether some of it comes from a source other than a kept folder."""
        return any(not origin.save for origin in self.origins)


def records_in(report: Report) -> list[Record]:
    """Return the report's records, in the order in which it first shows them."""
    accepted = [event for event in report.events if isinstance(event, Block) and event.accepted and event.origin.live]
    backups = backups_of(accepted)
    chats = order.follow_chats(report.events, backups)
    groups = _grouped(backups, chats, report.answers)

    own_backups: dict[Hashable, list[Backup]] = defaultdict(list)
    for backup in backups:
        own_backups[groups.leader(backup)].append(backup)
    own_chats: dict[Hashable, list[Chat]] = defaultdict(list)
    for number, chat in enumerate(chats):
        own_chats[groups.leader(number)].append(chat)

    records, unattached = [], []
    for leader in dict.fromkeys([*own_backups, *own_chats]):
        its_chats = own_chats[leader]
        if own_backups[leader] or _is_a_project_with_marks(its_chats):
            records.append(Record(own_backups[leader], its_chats, report.answers))
        if not own_backups[leader]:
            unattached += its_chats
    _attach_loose_chats(unattached, [record for record in records if record.backups])
    return records


def _grouped(backups: list[Backup], chats: list[Chat], answers: tuple[Answer, ...]) -> DisjointSets[Hashable]:
    """Return the backups and the chats' numbers in one group for each record. What they share is a member too."""
    groups: DisjointSets[Hashable] = DisjointSets()
    for backup in backups:
        if backup.parent:
            groups.join(backup.parent, backup)
        for copy in backup.copies:
            groups.join(backup, ("id", copy.id))
    for words, holders in _holders_of_words(backups).items():
        for backup in holders:
            groups.join(backup, ("words", words))
    for number, chat in enumerate(chats):
        for tie in _ties(chat):
            groups.join(tie, number)
    for answer in answers:
        for name in answer.ids if answer.kind == "join" else ():
            groups.join(("id", answer.ids[0]), ("id", name))
    _join_empty_starts(backups, groups)
    return groups


def _holders_of_words(backups: list[Backup]) -> dict[str, list[Backup]]:
    """Return enough backups for each approval's words to reach every tree that has them.

    Listing every backup under each of its approvals would give the same groups, but slowly: each repeats the last.
    """
    holders: dict[str, list[Backup]] = defaultdict(list)
    entered: dict[Backup | None, frozenset[str]] = {}
    previous: frozenset[str] = frozenset()
    for backup in backups:
        # One approval in common with a backup that is entered already ties this one to all that they share.
        known = entered.get(backup.parent, previous)
        shared = backup.words & known
        for words in (backup.words - known).union([min(shared)] if shared else []):
            holders[words].append(backup)
        previous = entered[backup] = backup.words
    return holders


def _ties(chat: Chat) -> Iterator[Hashable]:
    """Give what a chat shares with its record."""
    origin = chat[0].event.origin
    if origin.project:
        yield "id", origin.project
    standpoints = [one.backup for one in chat if one.backup and one.moves_its_chat]
    yield from standpoints
    if standpoints:
        return
    if origin.save and origin.save.backup_id:
        yield "id", origin.save.backup_id
    for placed in chat:
        if isinstance(placed.event, Block):
            approvals = [entry for entry in legible(placed.event).entries if "scope" in entry]
            yield from (("words", words_of(entry)) for entry in approvals[:1])


def _join_empty_starts(backups: list[Backup], groups: DisjointSets[Hashable]) -> None:
    """Join the backups that have no approval, and so no words to share, to the only record that has some."""
    with_approvals = {groups.leader(backup) for backup in backups if backup.approvals}
    if len(with_approvals) > 1:
        return
    known = next((backup for backup in backups if backup.approvals), None)
    for backup in backups:
        if not backup.approvals and not backup.block.origin.project:
            known = known or backup
            groups.join(known, backup)


def _is_a_project_with_marks(chats: list[Chat]) -> bool:
    events = [placed.event for chat in chats for placed in chat]
    return any(event.origin.project and not isinstance(event, Said) for event in events)


def _attach_loose_chats(chats: list[Chat], records: list[Record]) -> None:
    """Add each chat that fits no record to the loose chats of those that it could be about."""
    outside_projects = [record for record in records if not record.projects]
    by_seq: dict[int | None, list[Record]] = defaultdict(list)
    for record in records:
        by_seq[record.backups[-1].seq].append(record)
    for chat in chats:
        origin = chat[0].event.origin
        if origin.conversation and origin.time and all(isinstance(placed.event, Said) for placed in chat):
            continue  # nothing ties this chat of an export to any record
        if origin.project:
            possible = outside_projects
        elif origin.conversation and len(records) > 1:
            # An export's chat outside any Project is about a Project's record only if it names its newest backup.
            seqs = {placed.event.seq for placed in chat if isinstance(placed.event, Sign)}
            possible = [*outside_projects, *(one for seq in seqs for one in by_seq.get(seq, []) if one.projects)]
        else:
            possible = records
        for record in possible:
            record.loose_chats.append(chat)


def records_to_choose_from(records: list[Record]) -> list[Record]:
    """Return the records that the operator may mean.

    A kept folder may hold many. If what was given beside it belongs to one of them, the others are not meant.
    """
    with_blocks = [record for record in records if record.blocks]
    given = [record for record in with_blocks if record.is_given]
    return given if any(record.is_kept for record in given) else with_blocks


def threads_of(records: Sequence[Record]) -> set[str]:
    """Return the threads of these records' own chats and of their loose_chats."""
    own = {origin.thread for record in records for origin in record.origins}
    return own | {chat[0].event.origin.thread for record in records for chat in record.loose_chats}


def unread_sources(report: Report, chosen: Sequence[Record], records: list[Record]) -> list[Source]:
    """Return the sources that were not read, apart from those that are known to be of other records."""
    if not report.unread:
        return []
    own_ids = {name for record in chosen for name in (*record.by_block, *record.projects)}
    other_ids = {name for record in records for name in (*record.by_block, *record.projects)} - own_ids
    has_projects = any(record.projects for record in chosen)
    threads = threads_of(chosen)
    read_again = read_again_since_saved(report, chosen)

    def matters(source: Source) -> bool:
        sent = source.sent
        if sent is None:
            return True
        if sent.save:
            return sent.save.backup_id not in other_ids and source not in read_again
        if sent.project:
            return sent.project in own_ids or not has_projects
        # CBG runs in a Project, so what was sent in an unrelated chat outside it is no backup, unless its name says so.
        is_unrelated = has_projects and sent.message is not None and sent.thread not in threads
        return not is_unrelated or bool(re.search("(?i)state|delta", file_name(source.path)))

    return [source for source in report.unread if matters(source)]


def read_again_since_saved(report: Report, chosen: Sequence[Record]) -> list[Source]:
    """Return what a kept folder remembers as not read, where a source of that name has now been read whole."""
    remembered = [source for source in report.unread if source.sent and source.sent.save]
    given = [record for record in chosen if record.is_given] if remembered else []
    if not given:
        return []
    read = {file_name(one.path) for one in report.sources if not one.error and not one.skipped and one.format != KEPT}
    anchors = {None, *(block_id for record in given for block_id in record.by_block)}
    own = [one for one in remembered if one.sent and one.sent.save and one.sent.save.backup_id in anchors]
    return [source for source in own if file_name(source.path) in read]
