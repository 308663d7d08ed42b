"""Times as blocks and exports write them."""

from datetime import UTC, datetime
from functools import lru_cache


@lru_cache(maxsize=1 << 14)
def instant(spelling: str) -> float | None:
    """Return the seconds since 1970 of an ISO-8601 time, or else None. One without a zone is taken as UTC."""
    if spelling.upper().strip("0123456789TWZ:.,+- "):  # Python takes any character between the date and the time
        return None
    try:
        time = datetime.fromisoformat(spelling.upper())
    except ValueError:
        return None
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
