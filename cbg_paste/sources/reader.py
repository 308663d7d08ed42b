"""Reads every source to its end, and goes on past any that fails."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress

from cbg_paste.encoding import to_bytes
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Source
from cbg_paste.sources import links
from cbg_paste.sources.base import REPEATS, File, Item, Opened, Read, Unreadable
from cbg_paste.sources.clipboard import copies
from cbg_paste.sources.clipboard.copies import Copy
from cbg_paste.sources.completeness import NOT_READ_WHOLE, Net
from cbg_paste.sources.exports.attachments import Attachments, is_named_like_a_state
from cbg_paste.sources.exports.contents import is_a_part, sort_out
from cbg_paste.sources.files import Given, cannot_open, files_of, stream_file
from cbg_paste.sources.formats import read
from cbg_paste.wording import CLIPBOARD

Progress = Callable[[int, int], None]  # bytes read, and bytes known of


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
    return _Reader("utf-8" if isinstance(text, str) else None, None).read_all([stream_file(name, stream)])


def read_copy(copy: Copy, name: str) -> Iterator[Item]:
    """Yield the texts of a copy, and its one Source, whose format is "html" if the HTML side was used."""
    read_sides = None
    if copy.html:
        from cbg_paste.sources.clipboard.sides import reader_of

        read_sides = reader_of(copy)
    if read_sides:
        file = stream_file(name, io.BytesIO(to_bytes(copy.html)))
        items = _Reader("utf-8", None).read_file(file, Attachments(), Net(), read_sides)
    else:
        items = read_text(copy.plain, name)
    for item in items:
        if isinstance(item, Source) and item.path == name and not item.format:
            item = item._replace(format="html" if read_sides else "text")
        yield item


def _clipboard() -> Iterable[Item]:
    from cbg_paste.sources.clipboard.system import NO_TEXT, Clipboard

    try:
        with Clipboard() as board:
            copy = board.paste()
    except Unreadable as error:
        return [error.of(CLIPBOARD)]
    if copy.is_empty:
        return [Unreadable("clipboard-empty", f"{NO_TEXT}; copy the chat, or name a file").of(CLIPBOARD)]
    return read_copy(copy, CLIPBOARD)


class _Reader:
    def __init__(self, encoding: str | None, progress: Progress | None) -> None:
        self._encoding, self._progress = encoding, progress
        self._done = self._total = 0

    def read_all(self, entries: Iterable[File | Source]) -> Iterator[Item]:
        """Files that came together. An export's attachments are read first, and given where they were sent."""
        with ExitStack() as stack:
            entries = [inner for entry in entries for inner in _unpacked(entry, stack)]
            self._total += sum(entry.size for entry in entries if isinstance(entry, File))
            bundle = sort_out(entries)
            attachments = Attachments(bundle.catalogue)
            for file_id, file in bundle.attached:
                is_a_state = is_named_like_a_state(bundle.catalogue.get(file_id, {}).get("file_name", file.name))
                items = list(self._read_incidental(file, is_a_state))
                yield from (item for item in items if isinstance(item, Source) and not item.error)
                attachments.add(file_id, [item for item in items if isinstance(item, Message) or item.error])
            for entry in bundle.others:
                if isinstance(entry, Source):
                    yield entry
                elif entry.is_incidental:
                    yield from self._read_incidental(entry)
                else:
                    yield from self.read_file(entry, attachments, Net())
            yield from attachments.left_over()

    def _read_incidental(self, file: File, matters: bool = False) -> Iterator[Item]:
        """A file that only came along. That it is broken matters only if it shows a marker."""
        net, sources = Net(), []
        for item in self.read_file(file._replace(is_incidental=True), Attachments(), net):
            if isinstance(item, Source):
                sources.append(item)
            elif has_marker(item.text):
                matters = True
                yield item
        for source in sources:
            is_harmless = source.error and not (matters or net.shown or source.code == NOT_READ_WHOLE.code)
            yield Source(source.path, skipped="cannot be read, and shows no block") if is_harmless else source

    def read_file(
        self, file: File, attachments: Attachments, net: Net, reader: Callable[[Opened], Read] = read
    ) -> Iterator[Item]:
        """The file's own Source comes last, when the net has seen all."""
        done, source = self._done, Source(file.path)
        file = file if file.encoding or not self._encoding else file._replace(encoding=self._encoding)
        try:
            opened = Opened(file, net.under(self._counted(file.chunks())), attachments)
            if copies.is_packed(opened):
                yield from read_copy(copies.unpack(opened), file.path)
                return
            links.refuse_shortcut(opened)
            for item in reader(opened):
                if isinstance(item, list):  # the files inside it count in its place, and each has its own net
                    self._total -= file.size
                    yield from self.read_all(item)
                    net.shown.clear()
                elif isinstance(item, Source) and item.path == file.path:
                    source = item
                else:
                    if isinstance(item, Message):
                        links.refuse_bare_link(item)
                        net.account_for(item.text)
                    yield item
        except Unreadable as error:
            source = error.of(file.path)
        except OSError as error:
            source = cannot_open(file.path, error)
        except UnicodeError as error:  # a codec that refuses the file as a whole
            cause = f"it is not {file.encoding} ({error}); save it as UTF-8"
            source = Unreadable("wrong-encoding", cause).of(file.path)
        if not source.error and source.skipped != REPEATS and net.caught():
            source = NOT_READ_WHOLE.of(file.path)._replace(format=source.format)
        yield source._replace(size=max(file.size, self._done - done)) if source.error else source
        self._done = max(self._done, done + file.size)

    def _counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._done += len(chunk)
            if self._progress:
                self._progress(self._done, max(self._done, self._total))
            yield chunk


def _unpacked(entry: File | Source, stack: ExitStack) -> list[File | Source]:
    """The zips of an export in several parts are opened together: one has the chats, and the others their files."""
    if isinstance(entry, File) and is_a_part(entry):
        from cbg_paste.sources import zips

        with suppress(Unreadable, OSError):  # it is then read alone, which says what is wrong
            if entry.open:
                return [*zips.members(entry, stack.enter_context(entry.open())), Source(entry.path, "zip")]
    return [entry]
