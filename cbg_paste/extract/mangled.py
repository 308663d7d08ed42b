"""Deltas that no longer read as an object or a frame: YAML from a web page, or JSON whose quotes were replaced.

They cannot be restored, but passing over one would make an older state look like the newest.
"""

import re
from collections.abc import Iterator

_GAP = r"(?:&#?\w{1,8};|\x1b\[[\d;]{0,12}m|\\[nrt]|\n *\d+\s|[^A-Za-z0-9_&]){1,40}?"  # anything but a word
_NAME = r"CANON\\?_STATE\\?_DELTA"
_THREE_KEYS = rf"(?:(?<![a-z])type{_GAP}{_NAME}{_GAP}|{_NAME}:\n +)seq{_GAP}\d+{_GAP}[a-z_]+(?:{_GAP})?(?<=:)"
_REST = r"(?:.*\n(?=[+>\d]*(?:[ \t]{2}|[ \t]*(?:\x1b\[[\d;]*m)*[}\]])|[a-z_]+:|- )){0,99999}.*"


def mangled_deltas(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The extent of each, between two offsets. Its `type`, its `seq` and one more key must stand in a row."""
    while text.find("seq", start, end) >= 0 and (found := re.compile(_THREE_KEYS).search(text, start, end)):
        rest = re.compile(_REST).match(text, found.end(), end)
        start = rest.end() if rest else found.end()
        yield found.start(), start
