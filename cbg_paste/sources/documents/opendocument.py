"""Reads the XML of OpenDocument's .odt. Paragraphs and spans nest, and each names a style that gives its look."""

from functools import partial

from cbg_paste import limits
from cbg_paste.sources.base import Unreadable
from cbg_paste.sources.documents.document import OBJECT, Look, Styles, is_a_symbol_font
from cbg_paste.sources.documents.office_xml import Attributes, XmlReader

# The elements that stand for a character.
_CHARACTERS = {"line-break": "\n", "tab": "\t", "frame": OBJECT, "custom-shape": OBJECT}
_NOT_TEXT = ("tracked-changes", "binary-data", "note-citation", "ruby-text", "number", "script")


class OpenDocumentReader(XmlReader):
    """Reads content.xml, or styles.xml, which also has the headers. Tracked changes are read as if accepted."""

    def __init__(self, styles: Styles) -> None:
        super().__init__(styles)
        self._looks: list[Look] = [{}]  # that of the present point comes last
        self._style = self._based_on = ""  # of the style that is being defined
        self._spaces = 0
        self.starts = {
            **{tag: partial(self._character, text) for tag, text in _CHARACTERS.items()},
            **dict.fromkeys(_NOT_TEXT, self.skip),
            **dict.fromkeys(("p", "h", "span", "a"), self._start_styled_text),
            **dict.fromkeys(("section", "hidden-text"), self._start_text_that_may_be_hidden),
            **dict.fromkeys(("annotation", "note-body"), self._start_an_aside),
            "s": self._run_of_spaces,
            "style": self._start_a_style,
            "text-properties": self._format_the_style,
        }
        self.ends = {
            **dict.fromkeys(("p", "h"), self._end_a_paragraph),
            **dict.fromkeys(("span", "a", "section", "hidden-text", "annotation", "note-body"), self._end_a_look),
        }

    def text(self, text: str) -> None:
        if self.open[-1].startswith("text:"):
            self.document.add(text, self._looks[-1])

    def _character(self, text: str, _: Attributes) -> None:
        self.document.add(text, self._looks[-1])

    def _run_of_spaces(self, attributes: Attributes) -> None:
        count = max(0, int(attributes.get("text:c", 1)))
        self._spaces += count
        if self._spaces > limits.ZIP_MEMBER_BYTES:
            raise Unreadable("past-limit", "its spaces expand past the limit; open it, and copy the chat's text")
        self.document.add(" " * count, self._looks[-1])

    def _start_styled_text(self, attributes: Attributes) -> None:
        look = self._looks[-1]
        if self.styles.bear_on_the_text:
            look = look | self.styles.look_of(attributes.get("text:style-name", ""))
        self._looks.append(look)

    def _start_text_that_may_be_hidden(self, attributes: Attributes) -> None:
        is_hidden = attributes.get("text:display") == "none" or attributes.get("text:is-hidden") == "true"
        self._looks.append({"hidden": True} if is_hidden else self._looks[-1])

    def _start_an_aside(self, _: Attributes) -> None:
        self._looks.append({"aside": True})

    def _end_a_paragraph(self) -> None:
        self.document.add("\n", self._looks.pop())

    def _end_a_look(self) -> None:
        self._looks.pop()

    def _start_a_style(self, attributes: Attributes) -> None:
        self._style = attributes.get("style:name", "")
        self._based_on = attributes.get("style:parent-style-name", "")
        self.styles.define(self._style, self._based_on, {})

    def _format_the_style(self, attributes: Attributes) -> None:
        if self.outer(1) != "style":  # a list's bullet has a font too
            return
        look: Look = {}
        if "text:display" in attributes:
            look["hidden"] = attributes["text:display"] == "none"
        font = attributes.get("style:font-name") or attributes.get("fo:font-family")
        if font:
            look["symbol font"] = is_a_symbol_font(font)
        self.styles.define(self._style, self._based_on, look)
