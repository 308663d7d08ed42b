"""What a person copied: one selection, which the clipboard holds both as plain text and as HTML.

Our web page hands each paste over as a file. `page/web/sources.js` packs one that has both sides into a JSON object.
"""

import json
from typing import NamedTuple

from cbg_paste.encoding import to_text
from cbg_paste.sources.base import OpenFile, damage_reported

_PACKED_START = b'{"format":"cbg-paste copy",'


class Copy(NamedTuple):
    """The two sides of one copy. A side that the clipboard lacks is empty."""

    plain: str = ""
    html: str = ""

    @property
    def is_empty(self) -> bool:
        return not self.plain.strip() and not self.html.strip()


def is_packed(opened: OpenFile) -> bool:
    return opened.head.startswith(_PACKED_START)


def unpack(opened: OpenFile) -> Copy:
    with damage_reported("saved paste"):
        sides = json.loads(to_text(opened.read(opened.encoding)))
        return Copy(str(sides["plain"]), str(sides["html"]))
