"""Reads every source to its end, and goes on past any that fails."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from cbg_paste.encoding import as_utf8
from cbg_paste.extract.markers import markers
from cbg_paste.limits import ZIP_DEPTH
from cbg_paste.model import Conversation, Message, Source
from cbg_paste.sources.base import Attachments, File, Item, Unreadable, read_whole
from cbg_paste.sources.bundle import sort_out
from cbg_paste.sources.content import read_content
from cbg_paste.sources.files import describe

Progress = Callable[[int, int], None]  # bytes read, and bytes known of

_DOCUMENT_NAMES = (".pdf", ".docx", ".doc", ".odt", ".pages", ".rtf", ".xlsx", ".pptx", ".webarchive")
_DOCUMENT_STARTS = (b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")


class Reader:
    def __init__(self, encoding: str | None, progress: Progress | None) -> None:
        self._encoding, self._progress = encoding, progress
        self._done = self._total = 0

    def read_all(self, entries: Iterable[File | Source]) -> Iterator[Item]:
        """The files of one folder or zip. An export's attachments are read first, and given where they were sent."""
        files = []
        for entry in entries:
            if isinstance(entry, Source):
                yield entry
            else:
                files.append(entry)
        self._total += sum(file.size for file in files)
        bundle = sort_out(files)
        yield from bundle.not_read
        attachments: Attachments = {}
        for file_id, file in bundle.attached:
            messages = attachments.setdefault(file_id, [])
            for item in self._read(file, {}):
                if isinstance(item, Source):
                    yield item
                elif markers(item.text):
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
        done = self._done
        try:
            chunks = self._counted(file.chunks())
            head = next(chunks, b"")
            if _is_document(file, head):
                if file.is_named:
                    raise Unreadable("it is a PDF, Word or other document; save it as text, and name that file")
                yield Source(file.path, "binary", skipped="a PDF, Word or other document: save it as text")
            elif head.startswith(_ZIP_STARTS) or (file.name.endswith(".zip") and not file.name.startswith("._")):
                yield from self._read_zip(file, chain([head], chunks))
            elif _is_mail(head) and file.zip_depth < ZIP_DEPTH:
                from cbg_paste.sources import mail

                yield from self.read_all(mail.parts(file, bytes(read_whole(chain([head], chunks), file.size))))
            elif file.repeats_conversations and b"jsonData" in head:
                yield Source(file.path, skipped="repeats the conversations")
            else:
                yield from read_content(file, as_utf8(head, chunks, self._encoding), attachments)
        except Unreadable as error:
            yield Source(file.path, error=str(error))
        except OSError as error:
            yield Source(file.path, error=describe(error))
        except UnicodeError as error:  # a codec that refuses the file as a whole
            yield Source(file.path, error=f"it is not {self._encoding} ({error}); name another --encoding")
        self._done = max(self._done, done + file.size)

    def _read_zip(self, file: File, chunks: Iterator[bytes]) -> Iterator[Item]:
        from cbg_paste.sources import zips

        with file.open() if file.open else io.BytesIO(read_whole(chunks, 0)) as stream:
            try:
                members = zips.members(file, stream)
            except Unreadable:
                if file.zip_depth == 0 and (first := zips.first_member(file, stream)):
                    yield from (item for item in self._read(first, {}) if isinstance(item, Message))
                raise
            self._total -= file.size
            yield from self.read_all(members)
            yield Source(file.path, "zip")

    def _counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._done += len(chunk)
            if self._progress:
                self._progress(self._done, max(self._done, self._total))
            yield chunk


def _is_mail(head: bytes) -> bool:
    headers = head.replace(b"\r\n", b"\n").partition(b"\n\n")[0].lower()
    return b"mime-version: 1" in headers and b"\ncontent-type: " in b"\n" + headers and headers[:1].isalpha()


def _is_document(file: File, head: bytes) -> bool:
    is_office_zip = head.startswith(_ZIP_STARTS) and head[30:].startswith((b"[Content_Types].xml", b"mimetype"))
    return is_office_zip or head.startswith(_DOCUMENT_STARTS) or file.name.endswith(_DOCUMENT_NAMES)
