"""HTML: the visible text of a saved page, and the JSON inside an export's chat.html."""

import html
import json
import re
from collections.abc import Mapping

from cbg_paste.encoding import to_text, to_texts
from cbg_paste.model import UNDECODABLE
from cbg_paste.sources.base import CHUNK

_HIDDEN = {"script", "style", "template", "noscript", "title", "svg"}
_OWN_LINE = set(
    """address article aside blockquote br button dd details div dt figcaption footer h1 h2 h3 h4 h5 h6 header hr li
    main nav ol p pre section summary table tr ul""".split()  # noqa: SIM905
)
_CARRIER = "\ufdd0"  # a noncharacter, which takes an undecodable byte's place on its way through the parser


class _VisibleText:
    """A target for lxml's parser. It builds no tree, so depth costs nothing."""

    def __init__(self) -> None:
        self.parts = ["\n"]
        self.hidden_parts: list[str] = []
        self.hidden = 0  # how deep we are inside something that is not shown

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self.hidden or tag in _HIDDEN or (attributes and _hide(attributes)):
            self.hidden += 1
        elif tag in _OWN_LINE:
            self._break_line(tag)

    def end(self, tag: str) -> None:
        if self.hidden:
            self.hidden -= 1
        elif tag in _OWN_LINE:
            self._break_line(None)
            if tag == "p":
                self.parts.append("\n")

    def data(self, text: str) -> None:
        (self.hidden_parts if self.hidden else self.parts).append(text)

    def close(self) -> str:
        return "".join(self.parts)[1:]

    def _break_line(self, tag: str | None) -> None:
        if tag == "br" or not self.parts[-1].endswith("\n"):
            self.parts.append("\n")


def _hide(attributes: Mapping[str, str]) -> bool:
    return "hidden" in attributes or "display:none" in attributes.get("style", "").replace(" ", "")


def visible_and_hidden_text(page: bytearray) -> tuple[str, str]:
    from lxml import etree

    target = _VisibleText()
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    for text in to_texts(page[at : at + CHUNK] for at in range(0, len(page), CHUNK)):
        parser.feed(text.replace(UNDECODABLE, _CARRIER).encode())
    return str(parser.close()).replace(_CARRIER, UNDECODABLE), "".join(target.hidden_parts)


def start_of_json_data(head: bytes) -> int | None:
    """Where chat.html's list of conversations starts."""
    found = re.search(rb"\bjsonData\s*=\s*(?=\[)", head)
    is_in_a_script = found and head.rfind(b"<script", 0, found.start()) > head.rfind(b"</script", 0, found.start())
    return found.end() if found and is_in_a_script else None


def without_entities(record: memoryview) -> memoryview:
    """In some years chat.html escapes its strings as HTML. Then no string has a quote but as an entity."""
    if not re.search(rb"&(?:quot|#34|#x22);", record) or re.search(rb'(?<!\\)(?:\\\\)*\\"', record):
        return record
    return memoryview(
        re.sub(rb"&#?\w{1,30};", lambda entity: json.dumps(html.unescape(to_text(entity[0])))[1:-1].encode(), record)
    )
