"""Reads kept files into a report, and says which of them are missing or not as they were written."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from cbg_paste.encoding import to_text
from cbg_paste.judge.events import report_on, unexplained_signs
from cbg_paste.model import GIVEN_UP, KEPT, Answer, Block, Event, Origin, Report, Save, Source
from cbg_paste.recovery.doubts import question_about_a_source
from cbg_paste.sources.reader import read_sources
from cbg_paste.store import block_files, earlier_versions, logs
from cbg_paste.store.logs import DamagedLog, LaterVersion, Log
from cbg_paste.store.names import LOG_NAME, MARK_NAME, apart_from_kept_files, is_kept_name, stands_for
from cbg_paste.store.unrelated import unrelated_saves
from cbg_paste.wording import file_name

_COPY_AGAIN = "copy that chat again, or go on without it"
_MISSING = f"this kept file is missing; if the folder is synced, wait for that, or else {_COPY_AGAIN}"
_CHANGED = f"this kept file is not as it was saved; {_COPY_AGAIN}"
_UNFINISHED = f"this save was not finished, or its log is gone; {_COPY_AGAIN}"
_LATER = "a later release of cbg-paste wrote this file; upgrade cbg-paste to read it"


class KeptFiles:
    """The files of one or more kept folders, as they are now. `report` is on them and the sources `beside` them.

    With `only_related`, the report may leave out the records that have nothing to do with those sources.
    """

    def __init__(self, texts: dict[str, str], beside: Report, only_related: bool = False) -> None:
        self.texts = texts  # by path
        self.answers: list[Answer] = []
        self.logs: dict[str, Log] = {}  # by path
        self.listed: dict[str, set[str]] = defaultdict(set)  # the hashes that logs give for each path
        self.earlier_files: list[earlier_versions.EarlierFile] = []
        self._faults: dict[str, Source] = {}
        self._blocks: dict[str, Block | None] = {}
        self._read_logs()
        self.report = self._read(beside, self._unrelated_saves(beside) if only_related else set())

    @property
    def has_a_later_version(self) -> bool:
        return any(fault.code == "later-version" for fault in self._faults.values())

    def is_intact(self, path: str) -> bool:
        """Return whether a listed file is there as it was saved."""
        return path in self.texts and block_files.hash_of(self.texts[path]) in self.listed[path]

    def _unrelated_saves(self, beside: Report) -> set[str]:
        """Return the ids of the saves of other records, if the logs of one folder account for every file."""
        marks = (path for path in self.texts if path.endswith(".begun"))
        has_other_files = bool(self.texts.keys() - {*self.logs, *self.listed, *marks})
        folders = {path.removesuffix(file_name(path)) for path in self.logs}
        if has_other_files or len(folders) != 1 or any(log.earlier_files for log in self.logs.values()):
            return set()
        (folder,) = folders

        def text_of(name: str) -> str | None:
            return self.texts[folder + name] if self.is_intact(folder + name) else None

        return unrelated_saves(list(self.logs.values()), beside, text_of)

    def _read(self, beside: Report, passed_over: set[str]) -> Report:
        """Return the report. A block that another source has is not missing here."""
        # A block in the same folder under another name may be that very file, renamed and edited.
        folders = tuple({path.removesuffix(file_name(path)) for path in self.texts} - {""})
        elsewhere = [block for block in beside.blocks if not block.origin.path.startswith(folders)]
        other_copies = {block_files.stem_of(block): block for block in elsewhere}
        events: list[Event] = []
        answers = self.answers
        remembered: list[Source] = []
        for path, log in sorted(self.logs.items(), key=lambda item: (item[1].saved_at, item[1].id)):
            answers += logs.answers_in(log)
            if log.id in passed_over:
                continue
            folder = path.removesuffix(file_name(path))
            for name in (*log.files, *log.earlier_files):
                self._read_listed(folder + name, log, other_copies)
            events += logs.events_in(log, path, partial(self._block_in, folder))
            remembered += logs.unread_in(log, path)
        self._tie_faults_to_records()
        self._read_earlier_files(other_copies)
        events = [*earlier_versions.events_in(self.earlier_files), *events]
        answers += earlier_versions.answers_in(self.earlier_files)
        self._look_for_lost_files(beside)

        blocks = {event.origin.path: event for event in reversed(events) if isinstance(event, Block)}
        in_order = sorted(blocks.values(), key=lambda block: block.origin.path)
        kept = Report(tuple(in_order), (), unexplained_signs(events), tuple(events), tuple(answers))
        return kept.joined(beside)._replace(sources=tuple(self._sources(beside.sources, remembered, answers)))

    def _block_in(self, folder: str, name: str) -> Block | None:
        return self._blocks.get(folder + name)

    def _read_logs(self) -> None:
        for path, text in self.texts.items():
            if not re.fullmatch(LOG_NAME, file_name(path)) and not logs.FIRST_LINE.match(text):
                continue
            try:
                log = self.logs[path] = logs.parse(text)
            except DamagedLog:
                self._fault(path, _CHANGED)
            except LaterVersion:
                self._fault(path, _LATER, "later-version")
            else:
                folder = path.removesuffix(file_name(path))
                for name, digest in (*log.files.items(), *log.earlier_files.items()):
                    self.listed[folder + name].add(digest)

    def _read_listed(self, path: str, log: Log, other_copies: dict[str, Block]) -> None:
        if path in self._blocks:
            return
        if self.is_intact(path):
            text = self.texts[path]
            is_earlier = file_name(path) in log.earlier_files
            found = earlier_versions.read_file(text, path).blocks if is_earlier else block_files.blocks_in(text, path)
            self._blocks[path] = next(iter(found), None)
            if found or is_earlier:
                return
        self._blocks[path] = other_copies.get(file_name(path).partition(".")[0])
        if self._blocks[path] is None:
            self._fault(path, _CHANGED if path in self.texts else _MISSING, log=log)

    def _tie_faults_to_records(self) -> None:
        """Make each lost file name a backup that is left of its save, for the one that it names may be lost too."""
        for path, log in self.logs.items():
            folder = path.removesuffix(file_name(path))
            lost = [folder + name for name in log.files if folder + name in self._faults]
            left = [self._block_in(folder, name) for name in log.files] if lost else []
            backups = [block.id for block in left if block and block.accepted]
            if not backups or log.record in backups:
                continue
            for lost_path in lost:
                save = Save(log.id, log.saved_at, backup_id=backups[-1])
                sent = Origin(lost_path, lost_path, save=save)
                self._faults[lost_path] = self._faults[lost_path]._replace(sent=sent)

    def _read_earlier_files(self, other_copies: dict[str, Block]) -> None:
        written = {path.removesuffix(file_name(path)) + name for path, log in self.logs.items() for name in log.files}
        for path, text in self.texts.items():
            is_a_log = path in self.logs or re.fullmatch(MARK_NAME, file_name(path))
            if is_a_log or path in written or path in self._faults:
                continue
            file = earlier_versions.read_file(text, path)
            if file.is_of_a_later_version:
                self._fault(path, _LATER, "later-version")
            elif file.is_as_written:
                self.earlier_files.append(file)
            elif file_name(path).partition(".")[0] not in other_copies:
                self._fault(path, _CHANGED)

    def _look_for_lost_files(self, beside: Report) -> None:
        """Find the marks that have no log, and the placeholders that a sync program leaves for a file."""
        log_ids = {log.id for log in self.logs.values()}
        for path in self.texts:
            mark = re.fullmatch(MARK_NAME, file_name(path))
            if mark and mark["log"] not in log_ids:
                log_path = path.removesuffix(".begun") + ".txt"
                self._faults.setdefault(log_path, _unread(log_path, _UNFINISHED, "damaged", None))
        for source in beside.sources:
            real_path = stands_for(source.path)
            if real_path and real_path not in self.texts:
                self._faults.setdefault(real_path, _unread(real_path, _MISSING, "damaged", None))

    def _fault(self, path: str, error: str, code: str = "damaged", log: Log | None = None) -> None:
        self._faults[path] = _unread(path, error, code, log)

    def _sources(self, others: Iterable[Source], remembered: list[Source], answers: list[Answer]) -> Iterator[Source]:
        """Give each source once. One that the operator chose to go on without is no longer an error."""
        by_path = {path: Source(path, KEPT) for path in self.texts} | self._faults
        accepted = {identity for answer in answers if answer.kind == "accept" for identity in answer.ids}
        rest = [source for source in others if source.path not in by_path]
        seen = {question_about_a_source(source).id for source in rest if source.error}
        for source in (*by_path.values(), *remembered):
            identity = question_about_a_source(source).id if source.error else None
            if identity not in accepted and identity not in seen:
                yield source
            elif source.path in by_path:
                yield Source(source.path, KEPT, skipped=GIVEN_UP, sent=source.sent)
            seen.update(filter(None, [identity]))
        yield from rest


def _unread(path: str, error: str, code: str, log: Log | None) -> Source:
    save = Save(log.id, log.saved_at, backup_id=log.record) if log else Save("")
    return Source(path, KEPT, error, code=code, sent=Origin(path, path, save=save))


class Folder(KeptFiles):
    """A kept folder on disk, which may not exist yet."""

    def __init__(self, path: str, beside: Report | None = None, only_related: bool = False) -> None:
        self.path = path
        self.is_new = not os.path.lexists(path)
        texts, other_paths = ({}, []) if self.is_new else _own_files(path)
        others = report_on(apart_from_kept_files(read_sources(other_paths), texts))
        self._threads_of_others = {event.origin.thread for event in others.events}
        super().__init__(texts, others.joined(beside or Report()), only_related)

    def holds(self, origin: Origin) -> bool:
        """Return whether an event was read from this very folder."""
        return origin.thread.rpartition("#")[0] in self.texts or origin.thread in self._threads_of_others


def _own_files(folder: str) -> tuple[dict[str, str], list[str]]:
    """Return the text of each file that has one of our names, and so needs no reader, and the paths of the rest."""
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return {}, [folder]
    texts, rest = {}, []
    for name in names:
        path = os.path.join(folder, name)
        text = _text_in(path) if is_kept_name(name) else None
        if text is None:
            rest.append(path)
        else:
            texts[path] = text
    return texts, rest


def _text_in(path: str) -> str | None:
    """Return a file's UTF-8 text, or None if it is something else or cannot be opened."""
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError:
        return None
    return None if b"\0" in data else to_text(data)
