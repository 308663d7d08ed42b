"""The user's own folders. platformdirs is imported late, since many calls need none of them."""

import os

USUAL_FOLDER = "CBG_PASTE_FOLDER"


def data_folder() -> str:
    from platformdirs import user_data_dir

    return user_data_dir("cbg-paste", appauthor=False)


def cache_folder() -> str:
    """Return the folder for what can be made again, or "" if there can be none."""
    from platformdirs import user_cache_dir

    try:
        return user_cache_dir("cbg-paste", appauthor=False, ensure_exists=True)
    except OSError:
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
