"""From sources to a report. `recovery/verdict.py` goes on from there to the pre-flight."""

from collections.abc import Iterable

from cbg_paste.judge.events import report_on
from cbg_paste.model import Message, Report, Source
from cbg_paste.sources.clipboard.copies import Copy
from cbg_paste.sources.files import Given
from cbg_paste.sources.reader import Progress, read_copy, read_sources, read_text
from cbg_paste.store.names import apart_from_kept_files, stands_for


def check(
    *sources: Given, clipboard: bool = False, encoding: str | None = None, progress: Progress | None = None
) -> Report:
    """Find and judge every block in files, folders, zips, binary streams and the clipboard.

    A source that cannot be read raises nothing: it is in the report, with its error.
    """
    return _report(read_sources(sources, clipboard, encoding, progress))


def check_text(text: str | bytes, name: str = "text") -> Report:
    """Do the same for a text in hand. `name` stands as its path."""
    return _report(read_text(text, name))


def check_copy(copy: Copy, name: str) -> Report:
    """Do the same for a copy from the clipboard, whose two sides are one source."""
    return _report(read_copy(copy, name))


def _report(items: Iterable[Message | Source]) -> Report:
    kept_texts: dict[str, str] = {}
    report = report_on(apart_from_kept_files(items, kept_texts))
    if not kept_texts and not any(stands_for(source.path) for source in report.sources):
        return report
    from cbg_paste.store.reading import KeptFiles

    return KeptFiles(kept_texts, report).report
