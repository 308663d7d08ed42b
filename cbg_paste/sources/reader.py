"""Reads every source to its end, and goes on past any that fails."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from cbg_paste.encoding import as_utf8
from cbg_paste.extract.markers import markers
from cbg_paste.model import Message, Source
from cbg_paste.sources.base import Attachments, File, Item, Unreadable, read_whole
from cbg_paste.sources.content import holds_conversations, read_content
from cbg_paste.sources.files import describe

Progress = Callable[[int, int], None]  # bytes read, and bytes known of

_NOT_CHATS = {
    *("user.json", "user_settings.json", "message_feedback.json", "model_comparisons.json", "sora.json"),
    *("shared_conversations.json", "export_manifest.json", "conversation_asset_file_names.json", "shopping.json"),
    *("library_files.json", "users.json", "projects.json", "memories.json"),
}
_DOCUMENT_NAMES = (".pdf", ".docx", ".doc", ".odt", ".pages", ".rtf", ".xlsx", ".pptx", ".mht", ".mhtml", ".webarchive")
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
        exports = {file.folder for file in files if holds_conversations(file.name)}
        attachments: Attachments = {}
        others = []
        for file in files:
            if file.folder in exports and file.name == "chat.html":
                yield Source(file.path, skipped="repeats the conversations")
            elif file.folder in exports and file.name in _NOT_CHATS:
                yield Source(file.path, skipped="account data, not chats")
            elif exports and (file_id := re.match("file[-_][0-9A-Za-z]+", file.path[-len(file.name) :])):
                for item in self._read(file, {}):
                    if isinstance(item, Source):
                        yield item
                    elif markers(item.text):
                        attachments.setdefault(file_id[0], []).append(item)
            else:
                others.append(file)
        given = set()
        for item in chain.from_iterable(self._read(file, attachments) for file in others):
            if attachments and isinstance(item, Message):
                given.add(item.origin.path)
            yield item
        yield from (message for message in chain(*attachments.values()) if message.origin.path not in given)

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


def _is_document(file: File, head: bytes) -> bool:
    is_office_zip = head.startswith(_ZIP_STARTS) and head[30:].startswith((b"[Content_Types].xml", b"mimetype"))
    return is_office_zip or head.startswith(_DOCUMENT_STARTS) or file.name.endswith(_DOCUMENT_NAMES)
