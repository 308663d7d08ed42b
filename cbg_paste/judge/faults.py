"""The record that each step of judging gives."""

from typing import NamedTuple

Path = tuple[str | int, ...]  # the keys and indexes that lead to a value


class Fault(NamedTuple):
    """A finding before it has a line. Its place is `offset` in the block's text or, if that is None, `path`."""

    code: str
    message: str
    path: Path = ()
    offset: int | None = None
