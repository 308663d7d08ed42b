"""Turns HTML into balanced events, with lxml where it is installed, and else with the standard library.

With lxml, a large saved page takes little more than half the time. Our own web page has no lxml.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html.parser import HTMLParser
from typing import Protocol

from cbg_paste.sources.base import CHUNK

SAVED_FRAME = "cid:"  # starts the address of a frame that is another part of the same file

_HEAD = rb"(?i)(?:\s++|<(?:!doctype|html|head|meta|link)\b[^<>]*+>|<title>[^<]*+</title>)*+"
_NEVER_NESTED = {"p", "li", "dd", "dt", "td", "th", "tr", "option"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}


class Target(Protocol):
    """Receives the events. These are the methods that lxml calls."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None: ...
    def end(self, tag: str) -> None: ...
    def data(self, text: str) -> None: ...
    def close(self) -> None: ...


class StandardParser(HTMLParser):
    """The standard library's parser, made to end the elements that a page leaves open, as lxml does."""

    def __init__(self, target: Target) -> None:
        super().__init__()
        self._target = target
        self._open: list[str] = []
        self._counts: Counter[str] = Counter()  # of the open elements, by tag

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _NEVER_NESTED and self._open[-1:] == [tag]:
            self.handle_endtag(tag)
        self._target.start(tag, {name: value or "" for name, value in attrs})
        self._open.append(tag)
        self._counts[tag] += 1
        if tag in _VOID:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        """End the innermost open element with this tag, if there is one, and all that are open inside it."""
        while self._counts[tag]:
            ended = self._open.pop()
            self._counts[ended] -= 1
            self._target.end(ended)
            if ended == tag:
                break

    def handle_data(self, data: str) -> None:
        self._target.data(data)

    def close(self) -> None:
        """Drop a last tag or comment that never ends, as a browser does. Older Pythons would read on inside it."""
        if not self.rawdata.startswith("<"):
            super().close()


def pieces_of(data: bytes) -> Iterator[bytes]:
    return (data[at : at + CHUNK] for at in range(0, len(data), CHUNK))


def parse(parts: Iterable[bytes], target: Target) -> None:
    """Give the target the events of a page, whose parts are valid UTF-8. lxml is fastest if it gets them as bytes."""
    pieces = (piece for part in parts for piece in pieces_of(part))
    try:
        from lxml import etree
    except ImportError:
        _parse_without_lxml(pieces, target)
        return
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True, no_network=True)  # type: ignore[arg-type]
    parser.feed(_without_its_charset(next(pieces, b"")))
    for piece in pieces:
        parser.feed(piece)
    parser.close()


def _without_its_charset(start: bytes) -> bytes:
    """Return a page's start with no charset in its head. lxml for Windows stops at one that it does not know."""
    head = re.match(_HEAD, start)
    assert head  # it may be empty
    return re.sub(rb"(?i)charset", b"decoded", head[0]) + start[head.end() :]


def _parse_without_lxml(pieces: Iterable[bytes], target: Target) -> None:
    parser = StandardParser(target)
    for text in codecs.iterdecode(pieces, "utf-8"):
        parser.feed(text)
    parser.close()
