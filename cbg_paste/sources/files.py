"""Lists the files of the paths, folders and streams that the user gave."""

import os
import stat
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO

from cbg_paste.model import Source
from cbg_paste.sources.base import Entry, File, Unreadable, chunks_of
from cbg_paste.wording import describe

Given = str | os.PathLike[str] | IO[bytes]
Identity = tuple[int, int]  # of a file or folder: its device and inode

UNFINISHED = ".cbg-unfinished"  # the end of a temporary name; no such file is ever read as a source
_NO_SUCH_FILE = "; check the name (one with spaces needs quotes), or leave it out"


def files_of(sources: Sequence[Given]) -> Iterator[Entry]:
    """Yield each file once, however many of the sources lead to it."""
    seen: set[Identity] = set()
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | os.PathLike):
            yield from _files_under(os.fspath(source), seen)
        else:
            name = getattr(source, "name", None)
            yield stream_file(name if isinstance(name, str) else f"<stream {number}>", source)


def stream_file(name: str, stream: IO[bytes]) -> File:
    return File(name, 0, partial(chunks_of, stream), is_named=True)


def cannot_open(path: str, error: OSError) -> Source:
    advice = _NO_SUCH_FILE if isinstance(error, FileNotFoundError) else ""
    return Unreadable("cannot-open", describe(error) + advice).as_source(path)


def _files_under(top: str, seen: set[Identity]) -> Iterator[Entry]:
    """Yield the file at a path, or all that are in the folder there, in order of name."""
    waiting = [top]
    while waiting:
        path = waiting.pop()
        is_named = path == top
        try:
            status = os.stat(path)
            identity = (status.st_dev, status.st_ino)
            if status.st_ino and identity in seen:  # some file systems have no inodes
                yield Source(path, skipped="already read")
            elif stat.S_ISDIR(status.st_mode):
                waiting += [os.path.join(path, name) for name in sorted(os.listdir(path), reverse=True)]
            else:
                yield _entry(path, status, is_named)
            seen.add(identity)
        except OSError as error:
            is_a_dead_link = os.path.islink(path) and not isinstance(error, PermissionError)
            if is_a_dead_link and not is_named:
                yield Source(path, skipped="a link that leads nowhere")
            else:
                yield cannot_open(path, error)


def _entry(path: str, status: os.stat_result, is_named: bool) -> Entry:
    """Return the entry for anything but a folder. A pipe is read only if the user named it, as it may never end."""
    if path.endswith(UNFINISHED):
        return Source(path, skipped="still being written")
    if stat.S_ISREG(status.st_mode):
        return File(path, status.st_size, partial(_chunks, path), partial(_open, path), is_named)
    if is_named:
        return File(path, 0, partial(_chunks, path), is_named=True)
    return Source(path, skipped="not a regular file")


def _chunks(path: str) -> Iterator[bytes]:
    with _open(path) as stream:
        yield from chunks_of(stream)


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")
