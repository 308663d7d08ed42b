"""Reads the XML of Word's .docx.

A paragraph (p) holds its own formatting (pPr), and then runs (r). A run holds its formatting (rPr) and its text (t).
The mark that ends a paragraph is formatted like a run, by an rPr inside the pPr.
"""

from functools import partial

from cbg_paste.sources.documents.document import OBJECT, Look, Styles, is_a_drawing_field, is_a_symbol_font
from cbg_paste.sources.documents.office_xml import Attributes, XmlReader, attribute

# The elements that stand for a character.
_CHARACTERS = {
    **dict.fromkeys(("drawing", "pict", "object", "contentPart", "oMath", "pgNum"), OBJECT),
    **dict.fromkeys(("dayShort", "dayLong", "monthShort", "monthLong", "yearShort", "yearLong"), OBJECT),
    "br": "\n",
    "cr": "\n",
    "tab": "\t",
    "ptab": "\t",
    "noBreakHyphen": "\u2011",
    "softHyphen": "\xad",
}
_NOT_TEXT = ("tabs", "rPrChange", "pPrChange", "rt")  # tab stops, earlier formatting, and a reading aid above a word
_OFF = ("0", "false", "off")


class WordReader(XmlReader):
    """Reads the body, a header or the comments, with tracked changes as if accepted. It reads the styles too."""

    def __init__(self, styles: Styles) -> None:
        super().__init__(styles)
        self._paragraph: Look = {}
        self._run: Look = {}
        self._ends_its_line = True  # the mark that ends a paragraph may itself be hidden or deleted
        self._style = self._based_on = ""  # of the style that is being defined
        self._size_at_choice = 0  # of the body, where Word last began to offer two forms of one thing
        self.starts = {
            **{tag: partial(self._character, text) for tag, text in _CHARACTERS.items()},
            **dict.fromkeys(_NOT_TEXT, self.skip),
            "r": self._start_a_run,
            "del": self._deleted,
            "moveFrom": self._deleted,
            "sym": self._symbol,
            "symEx": self._symbol,
            "fldSimple": self._field,
            "AlternateContent": self._start_a_choice,
            "Fallback": self._fallback,
            "vanish": self._vanish,
            "rFonts": self._fonts,
            "style": self._start_a_style,
            "basedOn": self._base_the_style,
        }
        if styles.bear_on_the_text:
            self.starts |= {"pStyle": self._paragraph_style, "rStyle": self._run_style}
        self.ends = {"p": self._end_a_paragraph, "style": self._end_a_style}

    def text(self, text: str) -> None:
        element = self.open[-1]
        if element.endswith(":t") or element == "t":
            self.document.add(text, self._run)
        elif element.endswith("instrText") and is_a_drawing_field(text):
            self.document.add(OBJECT, self._run)

    def _start_a_run(self, _: Attributes) -> None:
        self._run = self._paragraph

    def _end_a_paragraph(self) -> None:
        self.document.add("\n", {} if self._ends_its_line else {"hidden": True})
        self._paragraph = self._run = {}
        self._ends_its_line = True

    def _character(self, text: str, _: Attributes) -> None:
        self.document.add(text, self._run)

    def _symbol(self, attributes: Attributes) -> None:
        character = chr(int(attribute(attributes, "char"), 16))
        font = attribute(attributes, "font")
        self.document.add(character, self._run | {"symbol font": is_a_symbol_font(font)})

    def _field(self, attributes: Attributes) -> None:
        if is_a_drawing_field(attribute(attributes, "instr")):
            self.document.add(OBJECT, self._paragraph)

    def _deleted(self, attributes: Attributes) -> None:
        if self._is_about_the_paragraph_mark():
            self._ends_its_line = False
        self.skip(attributes)

    def _is_about_the_paragraph_mark(self) -> bool:
        return self.outer(2) == "pPr"

    def _start_a_choice(self, _: Attributes) -> None:
        self._size_at_choice = len(self.document.body)

    def _fallback(self, attributes: Attributes) -> None:
        """Skip the form for old programs, in which Word repeats newer content, unless the first gave us nothing."""
        if len(self.document.body) > self._size_at_choice:
            self.skip(attributes)

    def _vanish(self, attributes: Attributes) -> None:
        is_hidden = attribute(attributes, "val") not in _OFF
        if is_hidden and self._is_about_the_paragraph_mark():
            self._ends_its_line = False
        self._format({"hidden": is_hidden})

    def _fonts(self, attributes: Attributes) -> None:
        font = attribute(attributes, "ascii") or attribute(attributes, "hAnsi")
        if font:
            self._format({"symbol font": is_a_symbol_font(font)})

    def _paragraph_style(self, attributes: Attributes) -> None:
        self._paragraph = self.styles.look_of(attribute(attributes, "val"))

    def _run_style(self, attributes: Attributes) -> None:
        self._format(self.styles.look_of(attribute(attributes, "val")))

    def _format(self, look: Look) -> None:
        if self.outer(2) in ("r", "style"):
            self._run = self._run | look

    def _start_a_style(self, attributes: Attributes) -> None:
        self._style = attribute(attributes, "styleId")
        self._based_on = ""
        if self._style:  # a shape has a style too, which is another thing
            self._run = {}

    def _base_the_style(self, attributes: Attributes) -> None:
        self._based_on = attribute(attributes, "val")

    def _end_a_style(self) -> None:
        if self._style:
            self.styles.define(self._style, self._based_on, self._run)
