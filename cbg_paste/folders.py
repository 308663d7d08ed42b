"""The user's own folders."""

from contextlib import suppress

from platformdirs import user_cache_dir, user_data_dir


def data_folder() -> str:
    return user_data_dir("cbg-paste", appauthor=False)


def cache_folder() -> str:
    """Empty if there can be none."""
    with suppress(OSError):
        return user_cache_dir("cbg-paste", appauthor=False, ensure_exists=True)
    return ""
