"""From sources to a report."""

from collections.abc import Iterable, Iterator

from cbg_paste.judge.messages import judged_blocks
from cbg_paste.model import Message, Report, Source
from cbg_paste.sources.files import Given
from cbg_paste.sources.reader import CLIPBOARD as CLIPBOARD
from cbg_paste.sources.reader import Progress, read_sources, read_text


def check(
    *sources: Given, clipboard: bool = False, encoding: str | None = None, progress: Progress | None = None
) -> Report:
    """Find and judge every block in files, folders, zips, binary streams and the clipboard.

    A source that cannot be read raises nothing: it is in the report, with its error.
    """
    return _report(read_sources(sources, clipboard, encoding, progress))


def check_text(text: str | bytes, name: str = "text") -> Report:
    """The same for a text in hand. `name` stands as its path."""
    return _report(read_text(text, name))


def _report(items: Iterable[Message | Source]) -> Report:
    sources = []

    def messages() -> Iterator[Message]:
        for item in items:
            if isinstance(item, Source):
                sources.append(item)
            else:
                yield item

    blocks = tuple(judged_blocks(messages()))
    return Report(blocks, tuple(sources))
