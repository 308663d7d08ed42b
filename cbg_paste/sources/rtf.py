"""Rich text, as WordPad and TextEdit save it."""

import re

from striprtf.striprtf import rtf_to_text

from cbg_paste.encoding import joined_halves
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import Opened, Read, Unreadable, damage_reported


def read(it: Opened) -> Read:
    source = it.joined(it.chunks).decode("latin-1")
    source = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", source)  # so that its code page counts
    source = re.sub(r"\\(?:\\|fldinst|(?:deleted|mvf)1?(?![a-z0-9]) ?)", _for_striprtf, source)
    with damage_reported("document"):
        text = joined_halves(rtf_to_text(source, errors="replace"))  # type: ignore[no-untyped-call]
    yield Message(text, Origin(it.file.path, it.file.path), is_alone=True)
    groups = re.sub(r"\\[\\{}]", "", source)
    if groups.count("{") > groups.count("}"):
        raise Unreadable("damaged", "the document is cut short; save or download it again")
    yield Source(it.file.path, "rtf")


def _for_striprtf(word: re.Match[str]) -> str:
    """It would add each link's address to its text, and keep what a tracked change deleted or moved away."""
    return {"\\\\": word[0], "\\fldinst": f"{word[0]} "}.get(word[0], "\\*")
