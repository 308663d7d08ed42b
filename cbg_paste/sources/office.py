"""Word's .docx and OpenDocument's .odt: zips whose text is XML. Each paragraph becomes a line."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from cbg_paste import limits
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import File, Opened, Read, Unreadable, damage_reported, too_large
from cbg_paste.sources.markup import too_deep
from cbg_paste.sources.net import NOT_READ_WHOLE, Net

_BODY = r"word/document[0-9]*\.xml"
_OTHER_TEXTS = r"word/(?:header|footer|footnotes|endnotes|comments)[0-9]*\.xml|styles\.xml"
_STANDS_FOR = {"br": "\n", "cr": "\n", "line-break": "\n", "tab": "\t", "s": " ", "noBreakHyphen": "-"}
_NOT_SHOWN = {"del", "moveFrom", "tracked-changes", "Fallback", "pPr", "instrText", "binary-data"}

NOT_READABLE = Unreadable(
    "unknown-format", "it is a kind of document or archive that cannot be read; open it, and copy the chat's text"
)
HAS_A_PASSWORD = Unreadable("password", "it has a password; open it, and copy the chat's text")


def read_package(it: Opened, members: dict[str, File | Source]) -> Read:
    """The body first. Headers, notes and comments stand in no order with it, and a pasted page is a file of its own."""
    path = it.file.path
    body = next((name for name in members if re.fullmatch(_BODY, name)), None)
    if not body and b"opendocument.text" in _head(members.get("mimetype")):
        body = "content.xml"
    if body not in members:
        raise NOT_READABLE
    if b"encryption-data" in _head(members.get("META-INF/manifest.xml")):
        raise HAS_A_PASSWORD
    yield Message(_text(members.pop(body)), Origin(path, path), is_alone=True)
    for name in [name for name in members if re.fullmatch(_OTHER_TEXTS, name)]:
        if has_marker(text := _text(members.pop(name))):
            yield Message(text, Origin(path, f"{path}/{name}", place="a header, note or comment"))
    yield [
        file._replace(is_incidental=True)
        for name, file in members.items()
        if isinstance(file, File) and _may_be_a_chat(name)
    ]
    yield Source(path, "odt" if body == "content.xml" else "docx")


def _may_be_a_chat(name: str) -> bool:
    return not name.endswith((".xml", ".rels", ".rdf", "mimetype", ".png", ".jpeg", "layout-cache"))


def _head(member: File | Source | None) -> bytes:
    return next(member.chunks(), b"") if isinstance(member, File) else b""


def _text(member: File | Source) -> str:
    if isinstance(member, Source):
        raise Unreadable(str(member.code), str(member.error))
    if member.size > limits.TEXT_BYTES:
        raise too_large("the document")
    net = Net()
    with damage_reported("document"):
        text = _Paragraphs().of(net.under(member.chunks()))
    net.account_for(text)
    if net.caught():
        raise NOT_READ_WHOLE
    return text


class _Paragraphs:
    """The two formats share no element name with another meaning, so one reader serves both."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._open: list[str] = []
        self._hidden_at = self._spaces = 0

    def of(self, chunks: Iterator[bytes]) -> str:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._refuse
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._data
        for chunk in chunks:
            parser.Parse(chunk)
        parser.Parse(b"", True)
        return "".join(self._parts)

    def _refuse(self, *_: object) -> None:
        """With no DOCTYPE there is no entity to expand or to fetch."""
        raise ValueError("it has a DOCTYPE, which no word processor writes")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(name)
        if len(self._open) > limits.MARKUP_DEPTH:
            raise too_deep()
        if self._hidden_at:
            return
        if (tag := name.rpartition(":")[2]) in _NOT_SHOWN:
            self._hidden_at = len(self._open)
        elif tag in _STANDS_FOR:
            times = max(0, int(attributes.get("text:c", 1)))
            self._spaces += times
            if self._spaces > limits.ZIP_MEMBER_BYTES:
                raise Unreadable("past-limit", "its spaces expand past the limit; open it, and copy the chat's text")
            self._parts.append(_STANDS_FOR[tag] * times)

    def _end(self, name: str) -> None:
        if not self._hidden_at and name.endswith((":p", ":h")):
            self._parts.append("\n")
        elif self._hidden_at == len(self._open):
            self._hidden_at = 0
        self._open.pop()

    def _data(self, text: str) -> None:
        if not self._hidden_at and (self._open[-1].endswith(":t") or self._open[-1].startswith("text:")):
            self._parts.append(text)
