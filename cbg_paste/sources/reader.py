"""Reads every source to its end, and goes on past any that fails."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack

from cbg_paste.encoding import to_bytes
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Source
from cbg_paste.sources import formats, links
from cbg_paste.sources.base import REPEATS_THE_EXPORT, Entry, File, Item, OpenFile, Reader, Unreadable
from cbg_paste.sources.clipboard import copies
from cbg_paste.sources.clipboard.copies import Copy
from cbg_paste.sources.completeness import NOT_READ_WHOLE, CompletenessCheck
from cbg_paste.sources.exports.attachments import Attachments
from cbg_paste.sources.exports.contents import is_a_part, sort_out
from cbg_paste.sources.files import Given, cannot_open, files_of, stream_file
from cbg_paste.wording import CLIPBOARD

Progress = Callable[[int, int], None]  # bytes read, and bytes known of


def read_sources(
    sources: Sequence[Given], clipboard: bool = False, encoding: str | None = None, progress: Progress | None = None
) -> Iterator[Item]:
    """Yield every text to search, and a Source for each file that says how far it was read."""
    if encoding is not None:
        "".encode(encoding)  # raises LookupError unless it is a text encoding
    yield from _Run(encoding, progress).read_all(files_of(sources))
    if clipboard:
        yield from _read_clipboard()


def read_text(text: str | bytes, name: str) -> Iterator[Item]:
    """Read a text in hand as if it were a file of that name."""
    if isinstance(text, str):
        return _Run("utf-8").read_all([_in_memory(name, to_bytes(text))])
    return _Run().read_all([_in_memory(name, text)])


def read_copy(copy: Copy, name: str) -> Iterator[Item]:
    """Yield the texts of a copy, and its one Source, whose format is "html" if the HTML side was used."""
    html_reader = None
    if copy.html:
        from cbg_paste.sources.clipboard.sides import reader_of

        html_reader = reader_of(copy)
    if html_reader:
        file = _in_memory(name, to_bytes(copy.html))
        items = _Run("utf-8").read_file(file, Attachments(), CompletenessCheck(), html_reader)
    else:
        items = read_text(copy.plain, name)
    for item in items:
        if isinstance(item, Source) and item.path == name and not item.format:
            item = item._replace(format="html" if html_reader else "text")
        yield item


def _in_memory(name: str, data: bytes) -> File:
    return stream_file(name, io.BytesIO(data))


def _read_clipboard() -> Iterable[Item]:
    from cbg_paste.sources.clipboard.system import NO_TEXT, Clipboard

    try:
        with Clipboard() as clipboard:
            copy = clipboard.paste()
    except Unreadable as error:
        return [error.as_source(CLIPBOARD)]
    if copy.is_empty:
        return [Unreadable("clipboard-empty", f"{NO_TEXT}; copy the chat, or name a file").as_source(CLIPBOARD)]
    return read_copy(copy, CLIPBOARD)


class _Run:
    """One reading of some files, and of all the files inside them. It counts the bytes for the progress bar."""

    def __init__(self, encoding: str | None = None, progress: Progress | None = None) -> None:
        self._encoding = encoding
        self._progress = progress
        self._bytes_done = 0
        self._bytes_known = 0

    def read_all(self, entries: Iterable[Entry]) -> Iterator[Item]:
        """Read files that came together. An export's attachments are read first, and yielded where they were sent."""
        with ExitStack() as open_zips:
            entries = [inner for entry in entries for inner in _unpacked_if_a_part(entry, open_zips)]
            self._bytes_known += sum(entry.size for entry in entries if isinstance(entry, File))
            contents = sort_out(entries)

            attachments = Attachments(contents.catalogue)
            for file_id, file in contents.attached:
                yield from self._read_attachment(file_id, file, attachments)
            for entry in contents.others:
                if isinstance(entry, Source):
                    yield entry
                elif entry.is_incidental:
                    yield from self._read_incidental(entry)
                else:
                    yield from self.read_file(entry, attachments, CompletenessCheck())
            yield from attachments.left_over()

    def _read_attachment(self, file_id: str, file: File, attachments: Attachments) -> Iterator[Source]:
        """Leave a file's texts and errors with the attachments, and yield only its sources that have no error."""
        kept: list[Item] = []
        for item in self._read_incidental(file, matters=attachments.is_a_state_file(file_id, file.name)):
            if isinstance(item, Source) and not item.error:
                yield item
            else:
                kept.append(item)
        attachments.add(file_id, kept)

    def _read_incidental(self, file: File, matters: bool = False) -> Iterator[Item]:
        """Read a file that only came along. That it is broken is an error only if it matters, or shows a marker."""
        check = CompletenessCheck()
        sources = []
        for item in self.read_file(file._replace(is_incidental=True), Attachments(), check):
            if isinstance(item, Source):
                sources.append(item)
            elif has_marker(item.text):
                matters = True
                yield item
        matters = matters or bool(check.in_bytes)
        for source in sources:
            if matters or source.code in (None, NOT_READ_WHOLE.code):
                yield source
            else:
                yield Source(source.path, skipped="cannot be read, and shows no block")

    def read_file(
        self, file: File, attachments: Attachments, check: CompletenessCheck, reader: Reader = formats.read
    ) -> Iterator[Item]:
        """Yield all that a file holds. Its own Source comes last, when it is known whether anything was missed."""
        if self._encoding and not file.encoding:
            file = file._replace(encoding=self._encoding)
        done_before = self._bytes_done
        source = Source(file.path)
        try:
            opened = OpenFile(file, check.watching(self._counted(file.chunks())), attachments)
            if copies.is_packed(opened):
                yield from read_copy(copies.unpack(opened), file.path)
                return
            links.refuse_shortcut(opened)
            for output in reader(opened):
                if isinstance(output, Message):
                    links.refuse_bare_link(output)
                    check.add_text(output.text)
                    yield output
                elif isinstance(output, list):
                    # The files inside it count in its place, and each has a check of its own.
                    self._bytes_known -= file.size
                    yield from self.read_all(output)
                    check.in_bytes.clear()
                elif output.path == file.path:
                    source = output  # what the reader says of this very file, and not of a part that it lacks
                else:
                    yield output
        except Unreadable as error:
            source = error.as_source(file.path)
        except OSError as error:
            source = cannot_open(file.path, error)
        except UnicodeError:  # some codecs refuse a file as a whole, as UTF-16 does if it has no byte-order mark
            advice = f"it cannot be read as {file.encoding}; name the encoding that it has, or save it as UTF-8"
            source = Unreadable("wrong-encoding", advice).as_source(file.path)

        should_be_whole = not source.error and source.skipped != REPEATS_THE_EXPORT
        if should_be_whole and check.has_missed_a_state():
            source = NOT_READ_WHOLE.as_source(file.path)._replace(format=source.format)
        if source.error:
            source = source._replace(size=max(file.size, self._bytes_done - done_before))
        yield source
        self._bytes_done = max(self._bytes_done, done_before + file.size)

    def _counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._bytes_done += len(chunk)
            if self._progress:
                self._progress(self._bytes_done, max(self._bytes_done, self._bytes_known))
            yield chunk


def _unpacked_if_a_part(entry: Entry, open_zips: ExitStack) -> list[Entry]:
    """Return the members of a zip that is one part of an export, or else the entry itself.

    Such parts are read together, since one has the chats, and the others have their files.
    """
    if isinstance(entry, Source) or not entry.open or not is_a_part(entry):
        return [entry]
    from cbg_paste.sources import zips

    try:
        stream = open_zips.enter_context(entry.open())
        return [*zips.members(entry, stream), Source(entry.path, "zip")]
    except (Unreadable, OSError):
        return [entry]  # it is then read alone, which says what is wrong
