"""Collects a document's text. This is what the readers of Word, OpenDocument and RTF files share.

A reader hands each piece of text to a `Document`, with its look. The document keeps what a person sees in the body
apart from what is hidden and from what stands beside the body, such as a comment. Whatever is seen but is no character
that we can name becomes U+FFFD. So a value that has it is known to be garbled, and is never silently shorter.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from cbg_paste.encoding import join_surrogates, to_bytes
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin
from cbg_paste.sources.completeness import NOT_READ_WHOLE, CompletenessCheck

# The formatting that bears on what a text says. A key that is absent is inherited.
Look = dict[Literal["hidden", "symbol font", "aside"], bool]

LOST = "\ufffd"
OBJECT = "\ufffc"  # a picture, a formula or a field that is drawn, and not written

_SYMBOL_FONT = re.compile(r"(?i)(?:symbol(?: ?mt)?|w[ie](?:ng|b)dings|(?:itc )?zapf ?dingbats|mt extra|marlett)[ \d]*")
_DRAWING_FIELD = re.compile(r"\s*(?:SYMBOL|EQ)\b")
_GLYPH_NUMBER = re.compile("[\uf020-\uf0ff]")  # a place in some symbol font, and no character
_LATIN_1 = re.compile("[!-\xff]")
_IN_QUOTES = re.compile('["“”„«»].*["“”„«»]')


@lru_cache
def is_a_symbol_font(name: str) -> bool:
    """Return whether a font draws other signs than its letters. In Symbol, "m" is drawn as "μ"."""
    return bool(_SYMBOL_FONT.fullmatch(name.strip("'\" ")))


def is_a_drawing_field(instruction: str) -> bool:
    """Return whether a field draws its result, and stores no text of it. SYMBOL does, and HYPERLINK does not."""
    return bool(_DRAWING_FIELD.match(instruction))


class Styles:
    """A document's named styles, each of which may be based on another."""

    def __init__(self) -> None:
        self._defined: dict[str, tuple[str, Look]] = {}
        self._resolved: dict[str, Look] = {}
        self.bear_on_the_text = False  # whether any hides its text or draws it as symbols, which few do

    def define(self, name: str, based_on: str, look: Look) -> None:
        self._defined[name] = (based_on, look)
        self._resolved.clear()
        self.bear_on_the_text |= any(look.values())

    def look_of(self, name: str) -> Look:
        """Return a style's look, with all that it inherits."""
        if name not in self._resolved:
            self._resolved[name] = self._resolve(name)
        return self._resolved[name]

    def _resolve(self, name: str) -> Look:
        look: Look = {}
        visited = set()
        while name in self._defined and name not in visited:
            visited.add(name)
            name, own = self._defined[name]
            look = own | look
        return look


class Document:
    """Collects the text of a document, or of one file in its zip."""

    def __init__(self) -> None:
        self.body: list[str] = []
        self._asides: list[str] = []
        self._hidden: list[str] = []

    def add(self, text: str, look: Look) -> None:
        if not look:  # as nearly always
            self.body.append(text)
            return
        if look.get("hidden"):
            self._hidden.append(text)
            return
        if look.get("symbol font"):
            text = _LATIN_1.sub(LOST, text)
        pieces = self._asides if look.get("aside") else self.body
        pieces.append(text)

    def messages(self, path: str, part: str | None = None) -> Iterator[Message]:
        """Yield the body, and then the asides. If this is a lesser `part` of the document, all of it is an aside."""
        body, asides = _as_seen(self.body), _as_seen(self._asides)
        if part:
            asides = f"{body}\n{asides}"
        else:
            yield Message(body, Origin(path, path), is_alone=True)
        if has_marker(asides):
            yield Message(asides, Origin(path, f"{path}/{part or 'notes'}", place="a header, note or comment"))

    def require_whole(self, check: CompletenessCheck) -> None:
        """Raise Unreadable if the visible text lacks a state that the hidden text has, or that the check has seen."""
        check.add_bytes(to_bytes(_joined(self._hidden)))
        if check.in_bytes:
            check.add_text(_joined(self.body))
            check.add_text(_joined(self._asides))
        if check.has_missed_a_state():
            raise NOT_READ_WHOLE


def _joined(pieces: list[str]) -> str:
    """Return the pieces as one text, which also takes their place: many small strings need much more memory."""
    pieces[:] = ["".join(pieces)]
    return pieces[0]


def _as_seen(pieces: list[str]) -> str:
    """Return the pieces as one text, with U+FFFD for whatever is seen in it but is no character."""
    text = _joined(pieces)
    if text.isascii():
        return text
    text = join_surrogates(text)  # RTF writes an emoji as two halves
    text = _GLYPH_NUMBER.sub(LOST, text)
    if OBJECT in text:
        text = "\n".join(map(_without_objects, text.split("\n")))
    return text


def _without_objects(line: str) -> str:
    """Return the line with each object between quotes marked as lost. Any other, such as a logo, is in no value."""
    if OBJECT not in line:
        return line
    marked = _IN_QUOTES.sub(lambda quoted: quoted[0].replace(OBJECT, LOST), line)
    return marked.replace(OBJECT, "")
