"""Does for a file's name what a shell may have left undone."""

import os
import sys
from argparse import ArgumentTypeError

from cbg_paste.app.request import FRONT_END


def path(name: str) -> str:
    """Return the path that a word means. `~` is the home folder, unless something here has that name."""
    if not _can_be_a_name(name):
        raise ArgumentTypeError(f"no file can be named {name!r}")
    if sys.platform == "win32":
        # There, "my chats\" arrives with its closing quote, and with every word that followed it.
        name = name.removesuffix('"')
        if '"' in name:
            raise ArgumentTypeError(f"{name} is not a name; leave out the \\ before its closing quote")
    starts_at_home = name[:2] in ("~", "~/", f"~{os.sep}") and not os.path.lexists("~")
    return os.path.expanduser(name) if starts_at_home else name


def _can_be_a_name(name: str) -> bool:
    try:
        return b"\0" not in os.fsencode(name)
    except UnicodeError:
        return False


def matches(name: str) -> list[str]:
    """Return the paths that a name stands for. On Windows the shell leaves `*` and `?` to the program.

    A pattern that fits nothing stays as it is, to be reported as not read.
    """
    has_a_wildcard = "*" in name or "?" in name
    if sys.platform != "win32" or not has_a_wildcard or os.path.lexists(name):
        return [name]
    from glob import glob

    paths = sorted(glob(name.replace("[", "[[]"), include_hidden=True))  # brackets are no wildcards there
    return [os.path.join(".", path) if path == FRONT_END else path for path in paths] or [name]
