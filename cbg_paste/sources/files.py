"""Lists the files of paths, folders and streams."""

import os
import stat
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO

from cbg_paste.model import Source
from cbg_paste.sources.base import File, Unreadable, chunks_of
from cbg_paste.wording import describe

Given = str | os.PathLike[str] | IO[bytes]

UNFINISHED = ".cbg-unfinished"  # the end of a temporary name; no such file is ever read as a source
_NO_SUCH_FILE = "; check the name (one with spaces needs quotes), or leave it out"


def cannot_open(path: str, error: OSError) -> Source:
    advice = _NO_SUCH_FILE if isinstance(error, FileNotFoundError) else ""
    return Unreadable("cannot-open", describe(error) + advice).of(path)


def stream_file(name: str, stream: IO[bytes]) -> File:
    return File(name, 0, partial(chunks_of, stream), is_named=True)


def files_of(sources: Sequence[Given]) -> Iterator[File | Source]:
    seen: set[tuple[int, int]] = set()
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | os.PathLike):
            yield from _files_at(os.fspath(source), seen)
        else:
            name = getattr(source, "name", None)
            yield stream_file(name if isinstance(name, str) else f"<stream {number}>", source)


def _files_at(path: str, seen: set[tuple[int, int]]) -> Iterator[File | Source]:
    """A folder's in order of name. What cannot be read, is no file or was `seen` is given as a Source that says so."""
    stack = [(path, True)]
    while stack:
        path, is_named = stack.pop()
        try:
            status = os.stat(path)
            if status.st_ino and (status.st_dev, status.st_ino) in seen:
                yield Source(path, skipped="already read")
                continue
            seen.add((status.st_dev, status.st_ino))
            if stat.S_ISDIR(status.st_mode):
                stack += ((os.path.join(path, name), False) for name in sorted(os.listdir(path), reverse=True))
            elif path.endswith(UNFINISHED):
                yield Source(path, skipped="still being written")
            elif stat.S_ISREG(status.st_mode):
                yield File(path, status.st_size, partial(_chunks, path), partial(_open, path), is_named)
            elif is_named:
                yield File(path, 0, partial(_chunks, path), is_named=True)
            else:
                yield Source(path, skipped="not a regular file")
        except OSError as error:
            if not is_named and os.path.islink(path) and not isinstance(error, PermissionError):
                yield Source(path, skipped="a link that leads nowhere")
            else:
                yield cannot_open(path, error)


def _chunks(path: str) -> Iterator[bytes]:
    with _open(path) as stream:
        yield from chunks_of(stream)


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")
