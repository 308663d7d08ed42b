"""From sources to a report. `recovery/verdict.py` goes on from there to the pre-flight."""

from cbg_paste.judge.reporting import report_on
from cbg_paste.model import Report
from cbg_paste.sources.copies import Copy
from cbg_paste.sources.files import Given
from cbg_paste.sources.reader import Progress, read_copy, read_sources, read_text


def check(
    *sources: Given, clipboard: bool = False, encoding: str | None = None, progress: Progress | None = None
) -> Report:
    """Find and judge every block in files, folders, zips, binary streams and the clipboard.

    A source that cannot be read raises nothing: it is in the report, with its error.
    """
    return report_on(read_sources(sources, clipboard, encoding, progress))


def check_text(text: str | bytes, name: str = "text") -> Report:
    """The same for a text in hand. `name` stands as its path."""
    return report_on(read_text(text, name))


def check_copy(copy: Copy, name: str) -> Report:
    """The same for a copy from the clipboard, whose two sides are one source."""
    return report_on(read_copy(copy, name))
