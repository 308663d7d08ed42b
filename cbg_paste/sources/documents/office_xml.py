"""Streams the XML of a Word or OpenDocument file past a reader that knows some of its elements."""

from collections.abc import Callable, Iterator
from xml.parsers import expat

from cbg_paste import limits
from cbg_paste.sources.base import Unreadable, too_deep
from cbg_paste.sources.documents.document import Document, Styles

Attributes = dict[str, str]
Handler = Callable[..., None]  # at an element's start, it is given the attributes


class XmlReader:
    """A subclass fills `starts` and `ends` with what to do at each element, by its name without a prefix."""

    def __init__(self, styles: Styles) -> None:
        self.document = Document()
        self.styles = styles
        self.starts: dict[str, Handler] = {}
        self.ends: dict[str, Handler] = {}
        self.open: list[str] = []  # the elements around the present point, with their prefixes
        self._skipped_at = 0
        self._parser = expat.ParserCreate()

    def read(self, chunks: Iterator[bytes]) -> Document:
        self._on_start = _ByFullName(self.starts)
        self._on_end = _ByFullName(self.ends)
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = _refuse_a_doctype
        self._listen()
        for chunk in chunks:
            self._parser.Parse(chunk)
        self._parser.Parse(b"", True)
        return self.document

    def text(self, text: str) -> None:
        """Take the characters between two tags."""

    def outer(self, levels: int) -> str:
        """Return the name of the element that many levels around the present one."""
        return self.open[-1 - levels].rpartition(":")[2] if levels < len(self.open) else ""

    def skip(self, _: Attributes) -> None:
        """Pass over the element that has just started, with all that is in it."""
        self._skipped_at = len(self.open)
        self._parser.StartElementHandler = self._start_of_skipped
        self._parser.EndElementHandler = self._end_of_skipped
        self._parser.CharacterDataHandler = None

    def _listen(self) -> None:
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self.text

    def _start(self, name: str, attributes: Attributes) -> None:
        self.open.append(name)
        if len(self.open) > limits.MARKUP_DEPTH:
            raise too_deep()
        handler = self._on_start[name]
        if handler:
            handler(attributes)

    def _end(self, name: str) -> None:
        handler = self._on_end[name]
        if handler:
            handler()
        self.open.pop()

    def _start_of_skipped(self, name: str, _: Attributes) -> None:
        self.open.append(name)
        if len(self.open) > limits.MARKUP_DEPTH:
            raise too_deep()

    def _end_of_skipped(self, _: str) -> None:
        if len(self.open) == self._skipped_at:
            self._listen()
        self.open.pop()


class _ByFullName(dict[str, Handler | None]):
    """Gives the handler of "p" for "w:p", and remembers it."""

    def __init__(self, handlers: dict[str, Handler]) -> None:
        self._handlers = handlers

    def __missing__(self, name: str) -> Handler | None:
        self[name] = self._handlers.get(name.rpartition(":")[2])
        return self[name]


def attribute(attributes: Attributes, name: str) -> str:
    """Return the attribute of that name, whatever its prefix, or "" if there is none."""
    for key, value in attributes.items():
        if key.rpartition(":")[2] == name:
            return value
    return ""


def _refuse_a_doctype(*_: object) -> None:
    """With no DOCTYPE there is no entity to expand or to fetch."""
    raise Unreadable("damaged", "the document is not as a word processor writes it; open it, and copy the chat's text")
