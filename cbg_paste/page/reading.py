"""Reads each batch of sources once, so that one more file or paste does not have an export read again."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from cbg_paste.api import check
from cbg_paste.model import Json, Report


class Batch(NamedTuple):
    """Sources that were given together, and so are read together, as the parts of an export must be."""

    version: str  # it changes whenever one of its files does
    paths: tuple[str, ...]
    encoding: str | None

    @classmethod
    def from_json(cls, fields: Json, encoding: str | None) -> "Batch":
        return cls(fields["version"], tuple(fields["paths"]), None if fields["is_a_paste"] else encoding)


class Reader:
    def __init__(self, progress: Callable[[int, int], None] | None) -> None:
        self._progress = progress
        self._reports: dict[Batch, Report] = {}

    def read(self, files: list[Batch], pastes: list[Batch]) -> Report:
        """Return one report on all the batches, and drop what was read of any others."""
        batches = [*files, *pastes]
        needed = list(batches)
        if len(files) > 1 and any(self._lacks_a_part(batch) for batch in files):
            batches = [_as_one(files), *pastes]  # the part may have come later
        report = reduce(Report.joined, map(self.report_on, batches), Report())
        self._reports = {batch: self._reports[batch] for batch in (*needed, *batches) if batch in self._reports}
        return report

    def report_on(self, batch: Batch) -> Report:
        if batch not in self._reports:
            self._reports[batch] = check(*batch.paths, encoding=batch.encoding, progress=self._progress)
        return self._reports[batch]

    def _lacks_a_part(self, batch: Batch) -> bool:
        return any(source.code == "missing-part" for source in self.report_on(batch).unread)


def _as_one(batches: list[Batch]) -> Batch:
    paths = tuple(path for batch in batches for path in batch.paths)
    return Batch(" ".join(batch.version for batch in batches), paths, batches[0].encoding)
