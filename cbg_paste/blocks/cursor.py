"""Offsets in a text, as lines and columns."""


class Cursor:
    """It only moves forward, so the text is counted once. The text itself starts at `line` and `column`."""

    def __init__(self, text: str, line: int, column: int) -> None:
        self._text, self._offset, self._line, self._line_start = text, 0, line, -column

    def move_to(self, offset: int) -> tuple[int, int]:
        if breaks := self._text.count("\n", self._offset, offset):
            self._line += breaks
            self._line_start = self._text.rfind("\n", self._offset, offset)
        self._offset = offset
        return self._line, offset - self._line_start
