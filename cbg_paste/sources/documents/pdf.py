"""A printed chat. Extraction can change characters, so whatever is found here carries a doubt."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import pypdf

from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import Opened, Read, Unreadable, damage_reported, inner_file

_MARGIN = 3  # lines at each end of a page that may be its header or footer
_PAUSE = 3  # lines of talk in a row, after which no block is still open
_OF_A_BLOCK = re.compile(r'[{}\[\]]|":|",|```').search
_NO_TEXT = "it holds only pictures of text; copy the chat's text instead"
_CAPTION = 3  # lines: a page with no more may be a picture under a title, or with a scanner's stamp
_LEAST_PICTURE = 0.05  # of a page's area: a logo or an icon is smaller
_LEAST_CURVES = 1000  # a line or two of letters, if they are drawn as outlines


def read(it: Opened) -> Read:
    path = it.file.path
    with damage_reported("PDF"), _losses() as losses:
        try:
            document = pypdf.PdfReader(io.BytesIO(it.joined(it.chunks)))
            texts = [page.extract_text().splitlines() for page in document.pages]
        except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
            raise Unreadable("password", "it has a password or a lock; open it, and copy the chat's text") from None
        pages = _without_margins(texts)
        pictures = [number for number, lines in enumerate(pages, 1) if _is_a_picture(document.pages[number - 1], lines)]
        files = [
            inner_file(it.file, name, data, None) for name, copies in document.attachments.items() for data in copies
        ]
    for number, text in _by_page(pages):
        yield Message(text, Origin(path, path, doubt="extracted", place=f"page {number}"))
    if files:
        yield [file._replace(is_incidental=True) for file in files]
    if losses:
        raise Unreadable("damaged", "a part of the PDF is corrupt; print the chat again, or copy its text")
    if not any(texts):
        raise Unreadable("not-text", _NO_TEXT)
    if pictures:
        which = f"page {pictures[0]} is only a picture"
        if len(pictures) > 1:
            which = f"{len(pictures)} of its pages, from page {pictures[0]} on, are only pictures"
        raise Unreadable("not-text", f"{which}, which cannot be read; copy the chat's text instead")
    yield Source(path, "pdf")


def _is_a_picture(page: pypdf.PageObject, lines: list[str]) -> bool:
    """Return whether a page shows much that is not text, and next to no text. A blank page does not."""
    if sum(bool(line.strip()) for line in lines) > _CAPTION:
        return False
    area = 0.0
    curves = 0

    def measure(operator: bytes, _operands: object, matrix: list[float], _text_matrix: object) -> None:
        nonlocal area, curves
        if operator in (b"Do", b"INLINE IMAGE"):  # a picture fills the unit square, which the matrix stretches
            area += abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])
        elif operator in (b"c", b"v", b"y"):
            curves += 1

    page.extract_text(visitor_operand_before=measure)
    return area >= _LEAST_PICTURE * abs(page.mediabox.width * page.mediabox.height) or curves >= _LEAST_CURVES


@contextmanager
def _losses() -> Iterator[list[str]]:
    """pypdf goes on past damage, and only logs it. Most of what it logs, such as a wrong index, costs no text."""
    losses: list[str] = []

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.name == "pypdf.filters" or re.search("not (defined|found)|Invalid", record.getMessage()):
                losses.append(record.getMessage())

    logger, listener = logging.getLogger("pypdf"), Listener()
    logger.addHandler(listener)
    try:
        yield losses
    finally:
        logger.removeHandler(listener)


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """A header or footer is a line at the edge of every page that has text, the same but for its numbers."""

    def shape(line: str) -> str:
        return re.sub("[0-9]+", "0", line)

    edges = Counter(one for lines in pages for one in {shape(line) for line in lines[:_MARGIN] + lines[-_MARGIN:]})
    with_text = sum(map(bool, pages))
    repeated = {line for line, times in edges.items() if times == with_text > 1 and _is_talk(line)}
    return [
        [line for at, line in enumerate(lines) if _MARGIN <= at < len(lines) - _MARGIN or shape(line) not in repeated]
        for lines in pages
    ]


def _is_talk(line: str) -> bool:
    return not _OF_A_BLOCK(line) and not has_marker(line)


def _by_page(pages: list[list[str]]) -> Iterator[tuple[int, str]]:
    """A page's text starts at its first pause in plain talk, or with the talk before its first label.

    So a block stays whole, on its first page.
    """
    first, talk = 1, 0  # how many of the last lines are talk
    text: list[str] = []
    for number, lines in enumerate(pages, 1):
        for line in lines:
            is_talk, is_a_label = _is_talk(line), line.lstrip().startswith("[") and has_marker(line)
            if number > first and (is_a_label or (is_talk and talk >= _PAUSE)):
                cut = max(0, len(text) - min(talk, _PAUSE)) if is_a_label else len(text)
                yield first, "\n".join(text[:cut])
                first, text = number, text[cut:]
            talk = talk + 1 if is_talk else 0
            text.append(line)
    yield first, "\n".join(text)
