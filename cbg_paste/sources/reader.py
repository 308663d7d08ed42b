"""Reads every source to its end, and goes on past any that fails."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from cbg_paste.encoding import to_bytes
from cbg_paste.markers import has_marker
from cbg_paste.model import Conversation, Message, Source
from cbg_paste.sources.base import Attachments, File, Item, Opened, Unreadable
from cbg_paste.sources.bundle import sort_out
from cbg_paste.sources.files import Given, cannot_open, files_of, stream_file
from cbg_paste.sources.formats import read

Progress = Callable[[int, int], None]  # bytes read, and bytes known of

CLIPBOARD = "clipboard"


def read_sources(
    sources: Sequence[Given], clipboard: bool = False, encoding: str | None = None, progress: Progress | None = None
) -> Iterator[Item]:
    """Every text to search, and a Source for each file that says how far it was read."""
    if encoding is not None:
        "".encode(encoding)  # raises LookupError unless it is a text encoding
    yield from _Reader(encoding, progress).read_all(files_of(sources))
    if clipboard:
        yield from _clipboard()


def read_text(text: str | bytes, name: str) -> Iterator[Item]:
    stream = io.BytesIO(to_bytes(text) if isinstance(text, str) else text)
    return _Reader(None, None).read_all([stream_file(name, stream)])


def _clipboard() -> Iterable[Item]:
    from cbg_paste.clipboard import NO_TEXT, Clipboard

    try:
        with Clipboard() as board:
            data = board.paste()
    except Unreadable as error:
        return [error.of(CLIPBOARD)]
    if not data.strip():
        return [Unreadable("clipboard-empty", f"{NO_TEXT}; copy the chat, or name a file").of(CLIPBOARD)]
    return read_text(data, CLIPBOARD)


class _Reader:
    def __init__(self, encoding: str | None, progress: Progress | None) -> None:
        self._encoding, self._progress = encoding, progress
        self._done = self._total = 0

    def read_all(self, entries: Iterable[File | Source]) -> Iterator[Item]:
        """Files that came together. An export's attachments are read first, and given where they were sent."""
        entries = list(entries)
        files = [entry for entry in entries if isinstance(entry, File)]
        self._total += sum(file.size for file in files)
        bundle = sort_out(files)
        yield from (entry for entry in (*entries, *bundle.not_read) if isinstance(entry, Source))
        attachments: Attachments = {}
        for file_id, file in bundle.attached:
            messages = attachments.setdefault(file_id, [])
            for item in self._read(file, {}):
                if isinstance(item, Source):
                    yield item
                elif has_marker(item.text):
                    messages.append(item)
        given = set()
        for item in chain.from_iterable(self._read(file, attachments) for file in bundle.others):
            if attachments and isinstance(item, Message):
                given.add(item.origin.path)
            yield item
        for message in chain(*attachments.values()):
            if message.origin.path not in given:  # part of the export, but of no chat or Project that we know
                yield message._replace(origin=message.origin._replace(conversation=Conversation()))

    def _read(self, file: File, attachments: Attachments) -> Iterator[Item]:
        done, encoding = self._done, file.encoding or self._encoding
        try:
            for item in read(Opened(file._replace(encoding=encoding), self._counted(file.chunks()), attachments)):
                if isinstance(item, list):  # the members of a zip or a mail count in its place
                    self._total -= file.size
                    yield from self.read_all(item)
                else:
                    yield item
        except Unreadable as error:
            yield error.of(file.path)
        except OSError as error:
            yield cannot_open(file.path, error)
        except UnicodeError as error:  # a codec that refuses the file as a whole
            yield Unreadable("wrong-encoding", f"it is not {encoding} ({error}); save it as UTF-8").of(file.path)
        self._done = max(self._done, done + file.size)

    def _counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._done += len(chunk)
            if self._progress:
                self._progress(self._done, max(self._done, self._total))
            yield chunk
