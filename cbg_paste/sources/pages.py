"""HTML: the visible text of a saved page, and the JSON inside an export's chat.html."""

import html
import json
import re
from collections.abc import Mapping
from itertools import chain

from cbg_paste.encoding import to_text, to_texts
from cbg_paste.markers import has_marker
from cbg_paste.model import UNDECODABLE, Message, Origin, Source
from cbg_paste.sources import markup
from cbg_paste.sources.base import CHUNK, Opened, Read

_NOT_SHOWN = "only its visible text was read, but its scripts or hidden parts name recovery material too"
_HIDDEN = {"script", "style", "template", "noscript", "title", "svg"}
_OWN_LINE = set(
    """address article aside blockquote br button dd details div dt figcaption footer h1 h2 h3 h4 h5 h6 header hr li
    main nav ol p pre section summary table tr ul""".split()  # noqa: SIM905
)
_CARRIER = "\ufdd0"  # a noncharacter, which takes an undecodable byte's place on its way through the parser


class _VisibleText:
    """A target for the parser. It builds no tree, so depth costs nothing."""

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

    def close(self) -> None:
        pass

    def _break_line(self, tag: str | None) -> None:
        if tag == "br" or not self.parts[-1].endswith("\n"):
            self.parts.append("\n")


def _hide(attributes: Mapping[str, str]) -> bool:
    return "hidden" in attributes or "display:none" in attributes.get("style", "").replace(" ", "")


def read(it: Opened) -> Read:
    if (start := _start_of_json_data(it.head)) is not None:
        from cbg_paste.sources import exports, records

        if it.file.repeats_conversations:
            yield Source(it.file.path, skipped="repeats the conversations")
            return
        if it.file.name.startswith("chat") or re.search(exports.TURNS_KEY, it.head):
            chunks = it.utf8()
            data = records.Records(chain([next(chunks)[start:]], chunks), only_one_list=True)
            yield from exports.read_export(it, data, unescaped=_without_entities)
            return
    page, target = it.whole(it.utf8()), _VisibleText()
    texts = to_texts(page[at : at + CHUNK] for at in range(0, len(page), CHUNK))
    markup.parse((text.replace(UNDECODABLE, _CARRIER) for text in texts), target)
    yield Message("".join(target.parts)[1:].replace(_CARRIER, UNDECODABLE), Origin(it.file.path, it.file.path))
    yield Source(it.file.path, "html", note=_NOT_SHOWN if has_marker("".join(target.hidden_parts)) else None)


def _start_of_json_data(head: bytes) -> int | None:
    """Where chat.html's list of conversations starts."""
    found = re.search(rb"\bjsonData\s*=\s*(?=\[)", head)
    is_in_a_script = found and head.rfind(b"<script", 0, found.start()) > head.rfind(b"</script", 0, found.start())
    return found.end() if found and is_in_a_script else None


def _without_entities(record: memoryview) -> memoryview:
    """In some years chat.html escapes its strings as HTML. Then no string has a quote but as an entity."""
    if not re.search(rb"&(?:quot|#34|#x22);", record) or re.search(rb'(?<!\\)(?:\\\\)*\\"', record):
        return record
    return memoryview(
        re.sub(rb"&#?\w{1,30};", lambda entity: json.dumps(html.unescape(to_text(entity[0])))[1:-1].encode(), record)
    )
