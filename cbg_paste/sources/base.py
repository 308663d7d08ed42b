"""What all readers share: the file that they are given, what they yield, and the error that they raise."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, NamedTuple

from cbg_paste import limits
from cbg_paste.encoding import as_utf8, declared_encoding, marked_encoding
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.exports.attachments import Attachments

REPEATS_THE_EXPORT = "repeats the conversations"  # why an export's chat.html is passed over

FIRST_CHUNK = 1 << 16  # small, since it is all that we read of a picture
CHUNK = 1 << 19  # small enough to stay in the processor's cache while it is searched
_LAST_BYTES = 16


class Unreadable(Exception):
    """A source cannot be read, or not to its end. The message says why, and what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def as_source(self, path: str, sent: Origin | None = None) -> Source:
        """Return the source that has this error. For a part of an export, `sent` is where it belongs."""
        return Source(path, error=str(self), code=self.code, sent=sent)


class File(NamedTuple):
    """Anything that gives bytes: a file on disk, a stream, a member of a zip or a part of a mail."""

    path: str
    size: int  # 0 if it is not known
    chunks: Callable[[], Iterator[bytes]]
    open: Callable[[], IO[bytes]] | None = None  # if its bytes can be read in any order, as a zip needs
    is_named: bool = False  # by the user, and not just met in a folder or zip
    depth: int = 0  # how many zips and mails it lies in
    encoding: str | None = None  # if something outside its bytes says so
    is_beside_an_export: bool = False
    is_incidental: bool = False  # it only came along: an upload in an export, or a lesser part of a document
    media_type: str | None = None  # such as "text/html", if a mail says so

    @property
    def name(self) -> str:
        """The last part of its path, in lower case."""
        return self.name_as_written.lower()

    @property
    def name_as_written(self) -> str:
        return self.path.replace("\\", "/").rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.replace("\\", "/").rpartition("/")[0]


class OpenFile:
    """A file of which the first chunk has been read, to tell its format. All of it can then be read, but only once."""

    def __init__(self, file: File, chunks: Iterator[bytes], attachments: Attachments) -> None:
        self.file = file
        self.path = file.path
        self.name = file.name
        self.attachments = attachments  # of the export that it came with
        self.first_bytes = next(chunks, b"")
        self.last_bytes = b""  # of what has been read so far
        self.encoding = marked_encoding(self.first_bytes) or file.encoding
        self.head = next(as_utf8(iter([self.first_bytes]), self.encoding), b"")  # the first chunk, as UTF-8
        self.chunks = self._noting_the_last_bytes(chain([self.first_bytes], chunks))

    def utf8_chunks(self) -> Iterator[bytes]:
        return as_utf8(self.chunks, self.encoding)

    def read(self, encoding: str | None = None) -> bytes:
        """Return all of the file: as it is, or turned into UTF-8 from the given encoding."""
        pieces = []
        size = 0
        for chunk in as_utf8(self.chunks, encoding):
            pieces.append(chunk)
            size += len(chunk)
            if max(size, self.file.size) > limits.TEXT_BYTES:
                raise too_large("the file")
        return b"".join(pieces)

    def _noting_the_last_bytes(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.last_bytes = (self.last_bytes + chunk[-_LAST_BYTES:])[-_LAST_BYTES:]
            yield chunk


Item = Message | Source
Entry = File | Source  # of a folder, zip or mail. It is a Source if we know already that it will not be read
ReaderOutput = Iterator[Item | list[Entry]]  # a file's texts, the files inside it, and last its Source
Reader = Callable[[OpenFile], ReaderOutput]


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    size = FIRST_CHUNK
    while chunk := stream.read(size):
        yield chunk
        size = CHUNK


def inner_file(outer: File, name: str, data: bytes, charset: str | None = None) -> File:
    """Return a file that lies inside another, as an attachment does in a mail."""
    return File(
        path=f"{outer.path}/{name}",
        size=len(data),
        chunks=lambda: chunks_of(io.BytesIO(data)),
        depth=depth_inside(outer),
        encoding=declared_encoding(charset),
    )


def depth_inside(file: File) -> int:
    """Return the depth of the files inside this one. Raise Unreadable if that is past the limit."""
    if file.depth >= limits.ZIP_DEPTH:
        cause = f"zips and mails are nested more than the limit of {limits.ZIP_DEPTH} deep"
        raise Unreadable("past-limit", f"{cause}; unpack the outer one")
    return file.depth + 1


def too_large(what: str) -> Unreadable:
    limit = f"the limit of {limits.TEXT_BYTES // limits.MIB} MiB"
    return Unreadable("past-limit", f"{what} is larger than {limit}; copy the end of the chat instead")


def too_deep() -> Unreadable:
    cause = f"it is nested more than the limit of {limits.MARKUP_DEPTH:,} deep"
    return Unreadable("past-limit", f"{cause}; open it, and copy the chat's text")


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
