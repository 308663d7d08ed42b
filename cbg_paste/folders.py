"""The user's own folders."""

import os
from contextlib import suppress

from platformdirs import user_cache_dir, user_data_dir

USUAL_FOLDER = "CBG_PASTE_FOLDER"


def data_folder() -> str:
    return user_data_dir("cbg-paste", appauthor=False)


def cache_folder() -> str:
    """Empty if there can be none."""
    with suppress(OSError):
        return user_cache_dir("cbg-paste", appauthor=False, ensure_exists=True)
    return ""


def usual_folder() -> str:
    """Return the kept folder that is meant where none is named. Raises ValueError if the variable is no whole path."""
    named = os.environ.get(USUAL_FOLDER, "").strip('"')  # cmd's `set` keeps the quotes
    if not named:
        return os.path.join(data_folder(), "records")
    folder = os.path.expanduser(named)
    if not os.path.isabs(folder):  # only a whole path means the same folder wherever the command is run
        raise ValueError(f"{USUAL_FOLDER} is {folder}, but must be a whole path, such as {os.path.abspath(folder)}")
    return folder
