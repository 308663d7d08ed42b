"""What every reader of a source shares."""

from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from cbg_paste import limits
from cbg_paste.model import Message, Source

Item = Message | Source
Attachments = dict[str, list[Message]]  # by file id, each attached file of an export: its text, if that has a marker

FIRST_CHUNK = 1 << 16
CHUNK = 1 << 20


class Unreadable(Exception):
    """A source cannot be read, or not to its end. The message says why, and what to do."""


class File(NamedTuple):
    """Anything that gives bytes. `open` is set if they can be read in any order, as a zip needs."""

    path: str
    size: int
    chunks: Callable[[], Iterator[bytes]]
    open: Callable[[], IO[bytes]] | None = None
    is_named: bool = False  # by the user, and not just met in a folder or zip
    zip_depth: int = 0
    repeats_conversations: bool = False  # if it is an export's own chat.html, that is

    @property
    def name(self) -> str:
        return self.path.replace("\\", "/").rpartition("/")[2].lower()

    @property
    def folder(self) -> str:
        return self.path.replace("\\", "/").rpartition("/")[0]


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    """The first chunk is small: it is all that we read of a picture."""
    size = FIRST_CHUNK
    while chunk := stream.read(size):
        yield chunk
        size = CHUNK


def too_large(what: str) -> Unreadable:
    return Unreadable(f"{what} is larger than the limit of {limits.TEXT_BYTES // limits.MIB} MiB")


def read_whole(chunks: Iterator[bytes], size: int) -> bytearray:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if max(size, len(data)) > limits.TEXT_BYTES:
            raise too_large("the file")
    return data
