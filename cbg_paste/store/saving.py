"""Adds what is new to a kept folder: one log for each record that has news, and the block files that it lists."""

import errno
import json
import os
import time
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from cbg_paste.encoding import to_bytes
from cbg_paste.model import Answer, Block, Event, Json, Report, Said, Sign, Source
from cbg_paste.recovery import order
from cbg_paste.recovery.doubts import question_about_a_source
from cbg_paste.recovery.order import Chat, Timeline
from cbg_paste.recovery.records import Record, read_again_since_saved, records_in, records_to_choose_from
from cbg_paste.recovery.talk import talk_since
from cbg_paste.store import block_files, earlier_versions, logs
from cbg_paste.store.atomic import write_atomically
from cbg_paste.store.reading import Folder
from cbg_paste.wording import file_name

_NOT_WORTH_REMEMBERING = ("no-clipboard", "clipboard-empty", "clipboard-failed")


class Kept(NamedTuple):
    block: Block
    path: str
    is_new: bool


def make_folder(folder: str | os.PathLike[str]) -> None:
    os.makedirs(folder, mode=0o700, exist_ok=True)


def keep(
    blocks: Iterable[Block] | Report, folder: str | os.PathLike[str], answers: Iterable[Answer] = ()
) -> tuple[Kept, ...]:
    """Save each live block that the folder lacks, and return where each one is. Raises OSError if it cannot.

    Of a whole report, this also saves its signs, and what was not read.
    """
    if isinstance(blocks, Report):
        report = blocks
    else:
        given = tuple(blocks)
        report = Report(given, events=given)
    kept = Folder(os.fspath(folder), report)
    return save(kept, kept.report, tuple(answers))[0]


def save(
    folder: Folder, report: Report, answers: Sequence[Answer] = (), meant: Record | None = None
) -> tuple[tuple[Kept, ...], list[Record]]:
    """Save what a report has beside the folder's own files, and return where its blocks are and which records it has.

    `meant` is the record that the answers are about.
    """
    if folder.has_a_later_version:
        raise OSError(errno.EPERM, "a later release of cbg-paste wrote this folder; upgrade cbg-paste")
    make_folder(folder.path)
    plan = _Plan(folder)
    news = [answer for answer in (*report.answers, *answers) if answer not in folder.answers]
    report = report._replace(answers=(*report.answers, *answers))
    records = records_in(report)
    choices = records_to_choose_from(records)
    if meant and meant.backups:
        choices = [record for record in records if meant.backups[0].block.id in record.by_block]
    chosen = choices[0] if len(choices) == 1 else None

    decided = {identity for answer in report.answers if answer.kind == "decided" for identity in answer.ids}
    for record in records:
        talk = _talk_to_remember(record) | decided
        plan.add_chats(record, record.chats, talk)
        plan.add_earlier_files(record)
        if record is chosen:
            plan.add_chats(record, [chat for chat in record.loose_chats if not chat[0].event.origin.project], talk)
    if chosen is None or chosen.head is None:
        plan.add_chats(None, _chats_of_no_record(report, records), decided)

    read_again = read_again_since_saved(report, choices)
    if read_again:
        news.append(Answer("accept", tuple(question_about_a_source(one).id for one in read_again), time=time.time()))
    plan.add_facts(chosen, [source for source in report.unread if _is_worth_remembering(source)], news)
    plan.write()
    return tuple(plan.kept), records


def _talk_to_remember(record: Record) -> set[str]:
    """Return the fingerprints of the turns by which the folder knows that talk followed the head."""
    if record.head is None:
        return set()
    return {turn.fingerprint for turn in talk_since(record, Timeline(record.backups, record.head)).last_turns}


def _chats_of_no_record(report: Report, records: list[Record]) -> list[Chat]:
    at_home = {chat[0].event.origin.thread for record in records for chat in record.chats}
    return order.follow_chats([event for event in report.events if event.origin.thread not in at_home], [])


def _is_worth_remembering(source: Source) -> bool:
    """Return whether something may be in an unread source. An empty clipboard and a mistyped name hold nothing."""
    if source.code in _NOT_WORTH_REMEMBERING or (source.sent and source.sent.save):
        return False
    return source.code != "cannot-open" or os.path.lexists(source.path)


class _Plan:
    """Gathers the logs and the files of one save, and then writes them."""

    def __init__(self, folder: Folder) -> None:
        self.kept: list[Kept] = []
        self._folder = folder
        self._contents: dict[str | None, Json] = {}  # of each log, by the id of its record's head
        self._new_files: dict[str, str] = {}  # each one's text, by its name
        self._planned: dict[str, Block] = {}
        own_logs = [log for path, log in folder.logs.items() if path == self._path(file_name(path))]
        self._earlier = {file_name(file.path) for file in folder.earlier_files}
        self._stored_chats = {json.dumps(chat) for log in own_logs for chat in log.content["chats"]}
        self._stored_unread = [unread for log in own_logs for unread in log.content["unread"]]

    def _path(self, name: str) -> str:
        return os.path.join(self._folder.path, name)

    def _content(self, record: Record | None) -> Json:
        head = record.backups[-1].block.id if record and record.backups else None
        return self._contents.setdefault(head, logs.empty_content(head))

    def add_chats(self, record: Record | None, chats: list[Chat], talk: set[str]) -> None:
        for chat in chats:
            if self._folder.holds(chat[0].event.origin):
                continue
            events = _worth_keeping(chat, talk)
            names = {id(event): self._file_for(event) for event in events if isinstance(event, Block)}
            stored = logs.stored_chat(events, names) if events else None
            is_new = stored is not None and json.dumps(stored) not in self._stored_chats
            if is_new:
                self._stored_chats.add(json.dumps(stored))
                self._content(record)["chats"].append(stored)
            for name in names.values():
                self._list(record, name, is_new)

    def add_earlier_files(self, record: Record) -> None:
        """List a record's files of versions 1 and 2, so that their loss shows too."""
        if self._earlier and record.is_given:
            paths = {placed.event.origin.path for chat in record.chats for placed in chat}
            for name in sorted(name for name in self._earlier if self._path(name) in paths):
                self._list(record, name, is_needed=False)

    def _list(self, record: Record | None, name: str, is_needed: bool) -> None:
        """List a file in its record's log, if the log needs it or no other log has its hash."""
        text = self._new_files[name] if name in self._new_files else self._folder.texts[self._path(name)]
        digest = block_files.hash_of(text)
        if is_needed or digest not in self._folder.listed[self._path(name)]:
            is_earlier = name in self._earlier and name not in self._new_files
            self._content(record)["earlier_files" if is_earlier else "files"][name] = digest

    def add_facts(self, record: Record | None, unread: list[Source], answers: list[Answer]) -> None:
        stored_unread = [one for one in map(logs.stored_unread, unread) if one not in self._stored_unread]
        if stored_unread or answers:
            self._content(record).update(unread=stored_unread, answers=[logs.stored_answer(one) for one in answers])

    def _file_for(self, block: Block) -> str:
        """Return the name of the file that has this block, or is to have it. A damaged one is mended."""
        stem = block_files.stem_of(block)
        for number in count(1):
            name = f"{stem}.txt" if number == 1 else f"{stem}.{number}.txt"
            held = self._planned.get(name) or self._held_in(name, block)
            if held is None or _is_the_same(held, block):
                break  # or else it is another block: an id is short, so two may share one
        if held is None:
            self._new_files[name] = block_files.text_of(block)
        self._planned[name] = block
        if block.origin.live:
            self.kept.append(Kept(block, self._path(name), held is None))
        return name

    def _held_in(self, name: str, block: Block) -> Block | None:
        """Return the block of a file that is as it was saved."""
        path = self._path(name)
        if path not in self._folder.texts or (self._folder.listed[path] and not self._folder.is_intact(path)):
            return None
        # The file may be of an earlier version. One of today's reads as such a file with no footer.
        found = earlier_versions.read_file(self._folder.texts[path], path).blocks
        if self._folder.is_intact(path) and not block.accepted:
            return block  # its frame may have changed how it is cut out, but its name is that of this block
        return next((one for one in found if one.id == block.id), None)

    def write(self) -> None:
        """Write in the order by which a save that is stopped shows what it lacks."""
        known = {log.id for log in self._folder.logs.values()}
        new_logs = [logs.new_log(content, time.time()) for content in self._contents.values()]
        new_logs = [log for log in new_logs if log.id not in known]
        for log in new_logs:
            write_atomically(self._path(log.mark_name), b"")
        for log in new_logs:
            write_atomically(self._path(log.name), log.text.encode())
        for name, text in self._new_files.items():
            write_atomically(self._path(name), to_bytes(text))


def _worth_keeping(chat: Chat, talk: set[str]) -> list[Event]:
    """Return a chat's live blocks, its signs, what overtook its live branch, and the fact that it had certain talk."""
    overtaking = order.overtaking_blocks(chat)
    events: list[Event] = []
    for placed in chat:
        event = placed.event
        if isinstance(event, Said):
            is_wanted = event.fingerprint in talk
        else:
            is_wanted = isinstance(event, Sign) or event.origin.live or placed in overtaking
        if is_wanted:
            events.append(event)
    return events


def _is_the_same(one: Block, other: Block) -> bool:
    return one.data == other.data and (one.data is not None or one.text == other.text)
