"""What a person copied: one selection, which the clipboard holds both as plain text and as HTML."""

from typing import NamedTuple


class Copy(NamedTuple):
    """The two sides of one copy. A side that the clipboard lacks is empty."""

    plain: str = ""
    html: str = ""

    @property
    def is_empty(self) -> bool:
        return not self.plain.strip() and not self.html.strip()
