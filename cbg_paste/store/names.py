"""Tells a kept folder's files from all others. Every reading asks this, so it imports none of the folder's code."""

import re
from collections.abc import Iterable, Iterator

from cbg_paste.model import Message, Source
from cbg_paste.wording import file_name

SIGNATURE = "Kept by cbg-paste:"  # it starts a log, and each of the last lines of a file of versions 1 and 2

BLOCK_NAME = r"seq-(?P<seq>[0-9]{4,}|unknown)-(?P<id>[0-9a-f]{8})(?P<errors>-[a-z-]+)?(?:\.[0-9]+)?\.txt"
LOG_NAME = r"log-[0-9a-f]{12}\.txt"
MARK_NAME = r"log-(?P<log>[0-9a-f]{12})\.begun"
_EARLIER_NAME = r"(?:sign-(?:number|name|label|safe)[a-f0-9-]*|pick-[0-9]+-[0-9a-f]{8})(?:\.[0-9]+)?\.txt"
_ANY_NAME = f"{BLOCK_NAME}|{LOG_NAME}|{MARK_NAME}|{_EARLIER_NAME}"
_PLACEHOLDER = rf"\.?(?P<real>{_ANY_NAME})\.(?:icloud|cloudf?|nextcloud|owncloud|rsls)"


def is_kept_name(name: str) -> bool:
    return name.startswith(("seq-", "log-", "sign-", "pick-")) and bool(re.fullmatch(_ANY_NAME, name))


def stands_for(path: str) -> str | None:
    """Return the path of the kept file for which a sync program left this placeholder, if it is one."""
    name = file_name(path)
    found = re.fullmatch(_PLACEHOLDER, name) if ".txt." in name else None
    return path.removesuffix(name) + found["real"] if found else None


def _is_kept_file(message: Message) -> bool:
    """Return whether a text is a kept file, by its name or its signature. Several that were joined are only a text."""
    text = message.text
    if not message.is_alone:
        return False
    if is_kept_name(file_name(message.origin.path)) or text.startswith(f"{SIGNATURE} log"):
        return True
    if SIGNATURE not in text[-2000:]:
        return False
    last_lines = text[text.index(SIGNATURE) :].splitlines()
    return all(line.startswith(SIGNATURE) or not line.strip() for line in last_lines)


def apart_from_kept_files(items: Iterable[Message | Source], kept: dict[str, str]) -> Iterator[Message | Source]:
    """Give the items of all other files, and put the text of each kept file into `kept`, by its path."""
    for item in items:
        if isinstance(item, Message) and _is_kept_file(item):
            kept[item.origin.path] = item.text
        else:
            yield item
