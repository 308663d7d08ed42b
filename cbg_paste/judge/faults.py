"""A finding before it has a line: it knows its place as a path, or as an offset in the block's text."""

from typing import NamedTuple

Path = tuple[str | int, ...]


class Fault(NamedTuple):
    code: str
    message: str
    path: Path = ()
    offset: int | None = None
