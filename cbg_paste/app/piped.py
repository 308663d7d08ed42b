"""Notices a pipe of Windows PowerShell 5.1, which puts a ? for each letter that is not ASCII.

What it sends is all ASCII and ends in CR LF. So may a sound file, so only the question marks in the blocks can tell.
"""

import io
import re
from typing import IO

from cbg_paste import Report

_WAY_OUT = "name the file, or use the clipboard, instead of a pipe"
_CHANGED = f"a block has a ? where a letter should be, as PowerShell's pipe puts for accented letters; {_WAY_OUT}"
_PERHAPS = f"a block has a ?, and PowerShell's pipe puts one for each accented letter; if it did, {_WAY_OUT}"

_ADDRESS = r"://[^\s\"]*|\?\w+="
_NOT_A_QUESTION = r"\?[A-Za-z?]|[\s\"(]\?[^\"]"


class Pipe(io.BufferedIOBase):
    """Passes a stream on, and remembers what its bytes were like."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.name, self._stream = stream.name, stream
        self._is_ascii, self._end = True, b""

    def read(self, size: int | None = -1, /) -> bytes:
        data = self._stream.read(-1 if size is None else size)
        self._is_ascii, self._end = self._is_ascii and data.isascii(), (self._end + data[-2:])[-2:]
        return data

    def checked(self, report: Report) -> Report:
        """Return the report without the piped blocks if they were plainly changed, or with a note if they may be."""
        texts = [block.text for block in report.blocks if block.origin.path.startswith(self.name) and "?" in block.text]
        if not (texts and self._is_ascii and self._end == b"\r\n"):
            return report
        is_changed = any(re.search(_NOT_A_QUESTION, re.sub(_ADDRESS, "", text)) for text in texts)
        sources = list(report.sources)
        at = next(at for at, source in enumerate(sources) if source.path.startswith(self.name))
        if not is_changed:
            sources[at] = sources[at]._replace(note="; ".join(filter(None, [sources[at].note, _PERHAPS])))
            return report._replace(sources=tuple(sources))
        sources[at] = sources[at]._replace(error=_CHANGED, code="damaged")
        blocks = (block for block in report.blocks if not block.origin.path.startswith(self.name))
        events = (event for event in report.events if not event.origin.path.startswith(self.name))
        return report._replace(blocks=tuple(blocks), events=tuple(events), sources=tuple(sources))
