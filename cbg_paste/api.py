"""From sources to a report."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import IO

from cbg_paste.encoding import to_bytes
from cbg_paste.extract.parser import parser
from cbg_paste.judge.messages import judged_blocks
from cbg_paste.model import Message, Report, Source
from cbg_paste.sources.base import File, Item, Unreadable, chunks_of
from cbg_paste.sources.bundle import holds_conversations
from cbg_paste.sources.files import files_at
from cbg_paste.sources.reader import Progress, Reader

CLIPBOARD = "clipboard"


def check(
    *sources: str | os.PathLike[str] | IO[bytes],
    clipboard: bool = False,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Find and judge every block in files, folders, zips, binary streams and the clipboard.

    A source that cannot be read raises nothing: it is in the report, with its error.
    """
    if encoding is not None:
        "".encode(encoding)  # raises LookupError unless it is a text encoding
    return _report(_items(sources, clipboard, Reader(encoding, progress)))


def check_text(text: str | bytes, name: str = "text") -> Report:
    """The same for a text in hand. `name` stands as its path."""
    stream = io.BytesIO(to_bytes(text) if isinstance(text, str) else text)
    return _report(Reader(None, None).read_all([_stream(name, stream)]))


def _stream(name: str, stream: IO[bytes]) -> File:
    return File(name, 0, partial(chunks_of, stream), is_named=True)


def _items(sources: Sequence[str | os.PathLike[str] | IO[bytes]], clipboard: bool, reader: Reader) -> Iterator[Item]:
    paths = [os.fspath(source) for source in sources if isinstance(source, str | os.PathLike)]
    seen: set[tuple[int, int]] = set()
    # An export's files belong together, even when a shell's * names them one by one.
    is_an_export = any(holds_conversations(os.path.basename(path).lower()) for path in paths)
    if is_an_export:
        yield from reader.read_all(files_at(paths, seen))
    for number, source in enumerate(sources, 1):
        if not isinstance(source, str | os.PathLike):
            name = getattr(source, "name", None)
            yield from reader.read_all([_stream(name if isinstance(name, str) else f"<stream {number}>", source)])
        elif not is_an_export:
            yield from reader.read_all(files_at([os.fspath(source)], seen))
    if clipboard:
        yield from _clipboard()


def _clipboard() -> Iterator[Item]:
    from cbg_paste.clipboard import NO_TEXT, Clipboard

    try:
        with Clipboard() as board:
            parser()  # while the helper starts
            data = board.paste()
    except Unreadable as error:
        yield Source(CLIPBOARD, error=str(error))
        return
    if data.strip():
        yield from Reader(None, None).read_all([_stream(CLIPBOARD, io.BytesIO(data))])
    else:
        yield Source(CLIPBOARD, error=f"{NO_TEXT}; copy the chat, or name a file")


def _report(items: Iterable[Item]) -> Report:
    sources = []

    def messages() -> Iterator[Message]:
        for item in items:
            if isinstance(item, Source):
                sources.append(item)
            else:
                yield item

    blocks = tuple(judged_blocks(messages()))
    return Report(blocks, tuple(sources))
