"""Turns offsets in a text into lines and columns. They are counted nowhere else."""


class Cursor:
    """A place in a text that itself starts at `line` and `column`. It only moves forward, so nothing is read twice."""

    def __init__(self, text: str, line: int, column: int) -> None:
        self._text = text
        self._offset = 0
        self._line = line
        self._last_break = -column  # the offset of the line break before this line

    def move_to(self, offset: int) -> tuple[int, int]:
        """Return the line and column of an offset."""
        breaks = self._text.count("\n", self._offset, offset)
        if breaks:
            self._line += breaks
            self._last_break = self._text.rfind("\n", self._offset, offset)
        self._offset = offset
        return self._line, offset - self._last_break
