"""What every reader of a source shares."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, NamedTuple

from cbg_paste import limits
from cbg_paste.encoding import as_utf8, declared_encoding, marked_encoding
from cbg_paste.model import Message, Source
from cbg_paste.sources.exports.attachments import Attachments

Item = Message | Source

REPEATS = "repeats the conversations"  # why an export's chat.html is passed over

FIRST_CHUNK = 1 << 16
CHUNK = 1 << 19  # small enough to stay in the processor's cache while it is searched
_END = 16  # how many of a file's last bytes are kept


class Unreadable(Exception):
    """A source cannot be read, or not to its end. The message says why, and what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def of(self, path: str) -> Source:
        return Source(path, error=str(self), code=self.code)


class File(NamedTuple):
    """Anything that gives bytes. `open` is set if they can be read in any order, as a zip needs."""

    path: str
    size: int
    chunks: Callable[[], Iterator[bytes]]
    open: Callable[[], IO[bytes]] | None = None
    is_named: bool = False  # by the user, and not just met in a folder or zip
    depth: int = 0  # how many zips and mails it lies in
    encoding: str | None = None  # if something outside its bytes says so
    is_beside_an_export: bool = False
    is_incidental: bool = False  # it only came along: an upload in an export, or a lesser part of a document
    media_type: str | None = None  # such as "text/html", if a mail says so

    @property
    def name(self) -> str:
        return self.path.replace("\\", "/").rpartition("/")[2].lower()

    @property
    def folder(self) -> str:
        return self.path.replace("\\", "/").rpartition("/")[0]


Read = Iterator[Item | list[File | Source]]  # what a reader gives: texts, the files inside a file, and its Source


class Opened:
    """A file of which the first chunk has been read, to tell its format. The rest can be read once."""

    def __init__(self, file: File, chunks: Iterator[bytes], attachments: Attachments) -> None:
        self.file, self.name, self.attachments = file, file.name, attachments
        self.first_bytes = next(chunks, b"")
        self.encoding = marked_encoding(self.first_bytes) or file.encoding
        self.head = next(as_utf8(iter([self.first_bytes]), self.encoding), b"")  # the same, as UTF-8
        self.chunks = self._noting_the_end(chain([self.first_bytes], chunks))
        self.last_bytes = b""  # of what has been read so far

    def _noting_the_end(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.last_bytes = (self.last_bytes + chunk[-_END:])[-_END:]
            yield chunk

    def utf8(self) -> Iterator[bytes]:
        return as_utf8(self.chunks, self.encoding)

    def joined(self, chunks: Iterator[bytes]) -> bytes:
        pieces, size = [], 0
        for chunk in chunks:
            pieces.append(chunk)
            if max(self.file.size, size := size + len(chunk)) > limits.TEXT_BYTES:
                raise too_large("the file")
        return b"".join(pieces)


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    """The first chunk is small: it is all that we read of a picture."""
    size = FIRST_CHUNK
    while chunk := stream.read(size):
        yield chunk
        size = CHUNK


def too_large(what: str) -> Unreadable:
    limit = f"the limit of {limits.TEXT_BYTES // limits.MIB} MiB"
    return Unreadable("past-limit", f"{what} is larger than {limit}; copy the end of the chat instead")


def too_deep() -> Unreadable:
    cause = f"it is nested more than the limit of {limits.MARKUP_DEPTH:,} deep"
    return Unreadable("past-limit", f"{cause}; open it, and copy the chat's text")


def depth_inside(file: File) -> int:
    if file.depth >= limits.ZIP_DEPTH:
        cause = f"zips and mails are nested more than the limit of {limits.ZIP_DEPTH} deep"
        raise Unreadable("past-limit", f"{cause}; unpack the outer one")
    return file.depth + 1


def inner_file(outer: File, name: str, data: bytes, charset: str | None) -> File:
    depth, encoding = depth_inside(outer), declared_encoding(charset)
    return File(f"{outer.path}/{name}", len(data), lambda: chunks_of(io.BytesIO(data)), depth=depth, encoding=encoding)


@contextmanager
def damage_reported(what: str) -> Iterator[None]:
    """Turn whatever a library raises on a corrupt file into our own words. Its words are meant for programmers."""
    try:
        yield
    except Unreadable:
        raise
    except (RecursionError, MemoryError):
        raise Unreadable("past-limit", f"the {what} is too deep or too large; copy the chat's text instead") from None
    except NotImplementedError as error:
        cause = f"the {what} was saved in a way that cannot be read here"
        raise Unreadable("unknown-format", f"{cause}; open it, and copy the chat's text") from error
    except Exception as error:
        raise Unreadable("damaged", f"the {what} is cut short or corrupt; save or download it again") from error
