"""Writes a file whole or not at all, for its owner alone."""

import os
from contextlib import suppress

from cbg_paste.sources.files import UNFINISHED


def write_atomically(path: str, data: bytes) -> None:
    folder = os.path.dirname(path) or "."
    temporary = os.path.join(folder, f".{os.urandom(8).hex()}{UNFINISHED}")
    try:
        if not _write_unnamed(folder, temporary, data):
            with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _write_unnamed(folder: str, name: str, data: bytes) -> bool:
    """Write a file that gets its name after its content, and return whether that worked. Only Linux can do it.

    That way even a kill leaves no half of a file.
    """
    if not hasattr(os, "O_TMPFILE"):
        return False
    try:
        with open(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            os.link(f"/proc/self/fd/{file.fileno()}", name, src_dir_fd=file.fileno(), follow_symlinks=True)
    except OSError:  # not on this file system; any other cause will show again on the ordinary way
        return False
    return True
