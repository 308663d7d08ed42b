"""The text that a browser would show of a page, turn by turn where the page names its speakers."""

import re
from collections.abc import Iterator, Mapping

from cbg_paste import limits
from cbg_paste.encoding import to_texts
from cbg_paste.model import UNDECODABLE
from cbg_paste.sources import markup
from cbg_paste.sources.base import CHUNK

_HIDDEN = {"script", "style", "template", "noscript", "title", "svg"}
_OWN_LINE = set(
    """address article aside blockquote br button dd details div dt figcaption footer h1 h2 h3 h4 h5 h6 header hr li
    main nav ol p pre section summary table tr ul""".split()  # noqa: SIM905
)
_KEEPS_LINES = re.compile(r"white-?space(?:-|: *)(?:pre|break)").search  # in a class or a style
_SOURCE_LINE_BREAK = re.compile(r"(?<![ \t\r\n])[ \t]*+[\r\n][ \t\r\n]*").sub
_CARRIER = "\ufdd0"  # a noncharacter, which takes an undecodable byte's place on its way through the parser


class VisibleText:
    """A target for the parser. It builds no tree: each `_..._at` is the depth of an open element, or 0."""

    def __init__(self, page: bytes) -> None:
        self.ends_undrawn = False  # ChatGPT leaves an empty element for each turn that is far from the window
        self._parts = ["\n"]
        self._turns: list[tuple[str | None, list[str]]] = [(None, self._parts)]
        self._depth = self._hidden_at = self._pre_at = self._role_at = self._turn_at = 0
        texts = to_texts(page[at : at + CHUNK] for at in range(0, len(page), CHUNK))
        markup.parse((text.replace(UNDECODABLE, _CARRIER) for text in texts), self)

    def turns(self) -> Iterator[tuple[str | None, str]]:
        for role, parts in self._turns:
            text, parts[:] = "".join(parts[1:]), []  # the first is only there to be looked back at
            yield role, text.replace(_CARRIER, UNDECODABLE)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > limits.MARKUP_DEPTH:
            raise markup.too_deep()
        if self._hidden_at:
            return
        if tag in _HIDDEN:
            self._hidden_at = self._depth
        elif tag in ("pre", "textarea"):
            self._pre_at = self._pre_at or self._depth
        elif tag == "img" and self._turn_at:
            self.ends_undrawn = False
        if attributes and (len(attributes) > 1 or "whitespace" in attributes.get("class", "whitespace")):
            self._look_at(attributes)
        if not self._hidden_at:
            if tag in _OWN_LINE and (tag == "br" or self._parts[-1][-1] != "\n"):
                self._parts.append("\n")
            elif tag in ("td", "th"):
                self._parts.append("\t")

    def _look_at(self, attributes: Mapping[str, str]) -> None:
        style = attributes.get("style", "")
        if "hidden" in attributes or "display:none" in style.replace(" ", ""):
            self._hidden_at = self._depth
            return
        if _KEEPS_LINES(f"{style} {attributes.get('class')}"):
            self._pre_at = self._pre_at or self._depth
        if attributes.get("data-testid", "").startswith("conversation-turn-"):
            self._turn_at, self.ends_undrawn = self._depth, True
        if (role := attributes.get("data-message-author-role")) and not self._role_at:
            self._role_at = self._depth
            self._start_turn(role if role in ("user", "assistant") else "tool")

    def end(self, tag: str) -> None:
        depth, self._depth = self._depth, self._depth - 1
        if depth == self._pre_at:
            self._pre_at = 0
        if self._hidden_at:
            self._hidden_at = 0 if depth == self._hidden_at else self._hidden_at
            return
        if tag in _OWN_LINE and self._parts[-1][-1] != "\n":
            self._parts.append("\n")
        if tag == "p":
            self._parts.append("\n")
        if depth == self._turn_at:
            self._turn_at = 0
        if depth == self._role_at:
            self._role_at = 0
            self._start_turn(None)

    def data(self, text: str) -> None:
        """A line break of the page's source is a space. Other spaces stay, for they may be part of a value."""
        if self._hidden_at:
            return
        if not self._pre_at and "\n" in text:
            text = _SOURCE_LINE_BREAK(" ", text)
            text = text.lstrip(" ") if self._parts[-1][-1] in " \n" else text
        if text:
            self._parts.append(text)
            if self._turn_at and not text.isspace():
                self.ends_undrawn = False

    def close(self) -> None:
        pass

    def _start_turn(self, role: str | None) -> None:
        self._parts = ["\n"]
        self._turns.append((role, self._parts))
