"""Gathers the text that a browser would show of a page, cut into passages wherever the page says who speaks.

No tree is built. Each element inherits a context from its parent, and only a few kinds of element change it. The
parser calls `start`, `data` and `end` for every element of a page, so each does as little as it can for the others.
"""

import codecs
import re
from collections.abc import Mapping
from typing import NamedTuple

from cbg_paste import limits
from cbg_paste.encoding import to_text
from cbg_paste.model import UNDECODABLE, Aside
from cbg_paste.sources.base import too_deep
from cbg_paste.sources.pages import chatgpt_markup, markup
from cbg_paste.sources.pages.chatgpt_markup import Meaning
from cbg_paste.sources.reasoning import is_title_of_reasoning

_END_OF_PAGE = "cbg-paste-end"  # an element that we add. It arrives as one only if the page ends outside every tag
_CARRIER = "\ufdd0"  # a noncharacter, which takes an undecodable byte's place on its way through the parser

_HIDDEN = {"script", "style", "template", "noscript", "title", "svg", "iframe"}
_OWN_LINE = set(
    """address article aside blockquote button dd details div dt figcaption footer h1 h2 h3 h4 h5 h6 header hr li
    main nav ol p pre section summary table tr ul""".split()  # noqa: SIM905
)
_SEPARATORS = {"br": "\n", "td": "\t", "th": "\t"}
_NOTABLE_TAGS = {*_HIDDEN, *_SEPARATORS, "pre", "textarea", "img", "details", _END_OF_PAGE}
_NOTABLE_ATTRIBUTES = {"hidden", "style", chatgpt_markup.SPEAKER_HEADING, *chatgpt_markup.ATTRIBUTES}

_KEEPS_LINES = re.compile(r"white-?space(?:-|(?:-collapse)?: *)(?:pre|break)")  # in a class or a style


class Place(NamedTuple):
    """Where in a chat a passage stands."""

    role: str | None = None
    aside: Aside | None = None  # "abandoned" is for a chat that was open before, and that the page keeps hidden
    turn: int = 0  # counts the page's elements for turns, from 1. It is 0 outside them


class Passage:
    """A run of text that has one place."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.text = ""
        self.has_picture = False
        self.has_unsaved_frame = False


class Page:
    """What a page shows, and what it says of itself."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.meanings: set[Meaning] = set()  # those of ChatGPT's marks that the chat in view has
        self.inline_frames: list[str] = []  # the HTML of each `<iframe srcdoc>`
        self.place_of_end: Place | None = None  # None if the page ends inside a tag, a comment or a script


def parse_page(data: bytes) -> Page:
    """Return the visible text of a page that is in UTF-8."""
    builder = _PageBuilder()
    markup.parse([_as_valid_utf8(data), f"<{_END_OF_PAGE}>".encode()], builder)
    return builder.finish()


def _as_valid_utf8(data: bytes) -> bytes:
    """Return the page with a carrier for each undecodable byte. Most have none, and are not copied."""
    try:
        for _ in codecs.iterdecode(markup.pieces_of(data), "utf-8"):
            pass
    except UnicodeDecodeError:
        return to_text(data).replace(UNDECODABLE, _CARRIER).encode()
    return data


def _on_one_line(text: str) -> str:
    """Return the text with one space in place of each line break and the blanks around it."""
    first, *middle, last = text.replace("\r", "\n").split("\n")
    filled = filter(None, [line.strip(" \t") for line in middle])
    return " ".join([first.rstrip(" \t"), *filled, last.lstrip(" \t")])


def _keeps_lines(tag: str, attributes: Mapping[str, str]) -> bool:
    """Return whether an element shows the line breaks of the page's source, by its tag, its style or its class."""
    if tag in ("pre", "textarea"):
        return True
    return bool(_KEEPS_LINES.search(f"{attributes.get('style')} {attributes.get('class')}"))


class _Context:
    """What an element inherits. It is never changed, and is no tuple only because slots are quicker to read."""

    __slots__ = ("is_hidden", "keeps_lines", "place")

    def __init__(self, place: Place, is_hidden: bool = False, keeps_lines: bool = False) -> None:
        self.place = place
        self.is_hidden = is_hidden
        self.keeps_lines = keeps_lines


class _PageBuilder:
    """Builds a Page from the parser's events."""

    def __init__(self) -> None:
        self._page = Page()
        self._context = _Context(Place())
        self._outer_contexts: list[_Context] = []
        self._turns = 0
        self._passage = Passage(Place())
        self._parts = ["\n"]  # of the passage. The first is only there to be looked back at
        self._title_start: int | None = None  # in the parts, while a `<details>` waits for the end of its summary

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._outer_contexts.append(self._context)
        if len(self._outer_contexts) > limits.MARKUP_DEPTH and tag != _END_OF_PAGE:
            raise too_deep()
        if tag in _NOTABLE_TAGS:
            self._start_notable(tag, attributes)
        elif attributes:
            if "whitespace" in attributes.get("class", "") or not _NOTABLE_ATTRIBUTES.isdisjoint(attributes):
                self._start_notable(tag, attributes)
        if tag in _OWN_LINE and self._parts[-1][-1] != "\n" and not self._context.is_hidden:
            self._parts.append("\n")

    def data(self, text: str) -> None:
        """Add text. A line break of the page's source is a space. Other spaces stay, as they may be in a value."""
        if self._context.is_hidden:
            return
        if "\n" in text and not self._context.keeps_lines:
            text = _on_one_line(text)
            if self._parts[-1][-1] in " \n":
                text = text.lstrip(" ")
        if text:
            self._parts.append(text)

    def end(self, tag: str) -> None:
        context = self._context
        if tag in _OWN_LINE and not context.is_hidden:
            is_at_line_start = self._parts[-1][-1] == "\n"
            if tag == "p":
                self._parts.append("\n" if is_at_line_start else "\n\n")
            elif not is_at_line_start:
                self._parts.append("\n")
            if tag == "summary":
                self._end_summary()
        outer = self._outer_contexts.pop()
        if outer is not context:
            self._enter(outer)

    def close(self) -> None:
        pass

    def finish(self) -> Page:
        self._start_passage(Place())
        return self._page

    def _start_notable(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Start an element that may change the context, or stand for some text."""
        context = self._context
        if tag == _END_OF_PAGE:
            self._page.place_of_end = context.place
        if context.is_hidden:
            return
        meanings = chatgpt_markup.meanings_of(attributes)
        if "other chat" not in meanings and self._is_hidden(attributes, meanings):
            self._context = _Context(context.place, is_hidden=True)
            return

        place = self._place_inside(meanings) if meanings else context.place
        hides_its_content = tag in _HIDDEN or "code" in meanings
        keeps_lines = context.keeps_lines or _keeps_lines(tag, attributes)
        self._enter(_Context(place, hides_its_content, keeps_lines))
        if place.aside != "abandoned":
            self._page.meanings |= meanings

        if "code" in meanings:  # its whole text stands in for the lines that it drew
            self._parts.append(f"\n{attributes[chatgpt_markup.CODE_ATTRIBUTE]}\n")
        elif tag in _SEPARATORS:
            self._parts.append(_SEPARATORS[tag])
        elif tag == "img":
            self._passage.has_picture = True
        elif tag == "iframe":
            self._note_frame(attributes)
        elif tag == "details":
            self._title_start = len(self._parts)

    def _is_hidden(self, attributes: Mapping[str, str], meanings: set[Meaning]) -> bool:
        if "hidden" in attributes or "not content" in meanings:
            return True
        if chatgpt_markup.SPEAKER_HEADING in attributes and self._context.place.role:
            return True
        return "display:none" in attributes.get("style", "").replace(" ", "")

    def _place_inside(self, meanings: set[Meaning]) -> Place:
        """Return the place of an element's content. The outermost role or aside holds for all that is inside."""
        role, aside, turn = self._context.place
        if "turn" in meanings:
            self._turns += 1
            turn = self._turns
        is_reasoning = "reasoning" in meanings
        if role is None:
            is_reasoning = is_reasoning or "reasoning outside a reply" in meanings
            role = next((one for one in ("user", "assistant", "tool") if one in meanings), None)
        if "other chat" in meanings:
            aside = "abandoned"
        elif is_reasoning and role != "user":
            aside = aside or "reasoning"
        return Place(role, aside, turn)

    def _note_frame(self, attributes: Mapping[str, str]) -> None:
        if attributes.get("srcdoc"):
            self._page.inline_frames.append(attributes["srcdoc"])
        elif not attributes.get("src", "").startswith(markup.SAVED_FRAME):
            self._passage.has_unsaved_frame = True

    def _end_summary(self) -> None:
        """If the summary is the title of reasoning, set the rest of its `<details>` aside."""
        start, self._title_start = self._title_start, None
        if start is not None and is_title_of_reasoning("".join(self._parts[start:])):
            details = self._outer_contexts[-1]
            place = details.place._replace(aside=details.place.aside or "reasoning")
            self._outer_contexts[-1] = _Context(place, details.is_hidden, details.keeps_lines)

    def _enter(self, context: _Context) -> None:
        if context.place != self._context.place:
            self._start_passage(context.place)
        self._context = context

    def _start_passage(self, place: Place) -> None:
        self._passage.text = "".join(self._parts[1:]).replace(_CARRIER, UNDECODABLE)
        self._page.passages.append(self._passage)
        self._passage = Passage(place)
        self._parts = ["\n"]
