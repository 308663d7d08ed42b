"""Lists the files of a path or a folder."""

import os
import stat
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO

from cbg_paste.model import Source
from cbg_paste.sources.base import File, chunks_of
from cbg_paste.store.atomic import UNFINISHED


def describe(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def files_at(paths: Sequence[str], seen: set[tuple[int, int]]) -> Iterator[File | Source]:
    """A folder's in order of name. What cannot be read, is no file or was `seen` is given as a Source that says so."""
    stack = [(path, True) for path in reversed(paths)]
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
                yield Source(path, error=describe(error))


def _chunks(path: str) -> Iterator[bytes]:
    with _open(path) as stream:
        yield from chunks_of(stream)


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")
