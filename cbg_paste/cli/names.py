"""Does for a file's name what a shell may have left undone."""

import os
import sys
from argparse import ArgumentTypeError

from cbg_paste.app.request import FRONT_END


def path(name: str) -> str:
    """With `~` as the home folder, unless something here has that name."""
    try:
        is_possible = b"\0" not in os.fsencode(name)
    except UnicodeError:
        is_possible = False
    if not is_possible:
        raise ArgumentTypeError(f"no file can be named {name!r}")
    if sys.platform == "win32":  # there "my chats\" arrives with a quote, and with all that followed it
        if '"' in (name := name.removesuffix('"')):
            raise ArgumentTypeError(f"{name} is not a name; leave out the \\ before its closing quote")
    is_at_home = name[:2] in ("~", "~/", f"~{os.sep}") and not os.path.lexists("~")
    return os.path.expanduser(name) if is_at_home else name


def matches(name: str) -> list[str]:
    """On Windows `*` and `?` can only be wildcards. A pattern that fits nothing stays, to be reported as not read."""
    if sys.platform == "win32" and ("*" in name or "?" in name) and not os.path.lexists(name):
        from glob import glob

        found = sorted(glob(name.replace("[", "[[]"), include_hidden=True))
        return [os.path.join(".", one) if one == FRONT_END else one for one in found] or [name]
    return [name]
