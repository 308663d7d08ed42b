"""Reads a printed chat. Extraction can change characters, so whatever is found here carries a doubt."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import pypdf

from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import Entry, File, OpenFile, ReaderOutput, Unreadable, damage_reported, inner_file

Lines = list[str]  # of one page

_MARGIN = 3  # lines at each end of a page that may be its header or footer
_PAUSE = 3  # lines of talk in a row, after which no block is still open
_CAPTION = 3  # lines: a page with no more may be a picture under a title, or with a scanner's stamp
_LEAST_PICTURE = 0.05  # of a page's area: a logo or an icon is smaller
_LEAST_CURVES = 1000  # a line or two of letters, if they are drawn as outlines
_PART_OF_A_BLOCK = re.compile(r'[{}\[\]]|":|",|```')


def read(opened: OpenFile) -> ReaderOutput:
    path = opened.path
    with damage_reported("PDF"), _logged_losses() as losses:
        try:
            pdf = pypdf.PdfReader(io.BytesIO(opened.read()))
            whole_pages = [page.extract_text().splitlines() for page in pdf.pages]
        except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
            raise Unreadable("password", "it has a password or a lock; open it, and copy the chat's text") from None
        pages = _without_margins(whole_pages)
        pictures = [index + 1 for index, lines in enumerate(pages) if _is_a_picture(pdf.pages[index], lines)]
        attachments = list(_attachments(pdf, opened.file))

    for number, text in _texts_by_page(pages):
        yield Message(text, Origin(path, path, doubt="extracted", place=f"page {number}"))
    if attachments:
        yield attachments

    if losses:
        raise Unreadable("damaged", "a part of the PDF is corrupt; print the chat again, or copy its text")
    if not any(whole_pages):
        raise Unreadable("not-text", "it holds only pictures of text; copy the chat's text instead")
    if pictures:
        raise _has_pictures(pictures)
    yield Source(path, "pdf")


def _attachments(pdf: pypdf.PdfReader, file: File) -> Iterator[Entry]:
    for name, copies in pdf.attachments.items():
        for data in copies:
            yield inner_file(file, name, data)._replace(is_incidental=True)


@contextmanager
def _logged_losses() -> Iterator[list[str]]:
    """Gather pypdf's warnings of lost text. It goes on past damage, and tells of that only in its log.

    Most of what it logs, such as a wrong index, costs no text.
    """
    losses: list[str] = []

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.name == "pypdf.filters" or re.search("not (defined|found)|Invalid", record.getMessage()):
                losses.append(record.getMessage())

    logger = logging.getLogger("pypdf")
    listener = Listener()
    logger.addHandler(listener)
    try:
        yield losses
    finally:
        logger.removeHandler(listener)


# Pages that are pictures


def _is_a_picture(page: pypdf.PageObject, lines: Lines) -> bool:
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
    page_area = abs(page.mediabox.width * page.mediabox.height)
    return area >= _LEAST_PICTURE * page_area or curves >= _LEAST_CURVES


def _has_pictures(numbers: list[int]) -> Unreadable:
    if len(numbers) == 1:
        which = f"page {numbers[0]} is only a picture"
    else:
        which = f"{len(numbers)} of its pages, from page {numbers[0]} on, are only pictures"
    return Unreadable("not-text", f"{which}, which cannot be read; copy the chat's text instead")


# Blocks that run over the end of a page


def _without_margins(pages: list[Lines]) -> list[Lines]:
    """Return the pages without headers and footers: lines of talk that stand at the edge of every page with text."""
    pages_with_text = sum(map(bool, pages))
    if pages_with_text < 2:
        return pages
    at_an_edge: Counter[str] = Counter()
    for lines in pages:
        at_an_edge.update({_without_numbers(line) for line in lines[:_MARGIN] + lines[-_MARGIN:]})
    repeated = {line for line, times in at_an_edge.items() if times == pages_with_text and _is_talk(line)}
    return [_without_lines_at_its_edges(lines, repeated) for lines in pages]


def _without_lines_at_its_edges(lines: Lines, unwanted: set[str]) -> Lines:
    middle = range(_MARGIN, len(lines) - _MARGIN)
    return [line for index, line in enumerate(lines) if index in middle or _without_numbers(line) not in unwanted]


def _without_numbers(line: str) -> str:
    """Return a line with 0 for each number, so that "Page 9" and "Page 10" are the same."""
    return re.sub("[0-9]+", "0", line)


def _is_talk(line: str) -> bool:
    return not _PART_OF_A_BLOCK.search(line) and not has_marker(line)


def _texts_by_page(pages: list[Lines]) -> Iterator[tuple[int, str]]:
    """Yield each page's number and text, cut so that a block stays whole, with the page on which it starts.

    A page's text starts at its first pause in plain talk, or with the talk before its first label.
    """
    text: list[str] = []
    page_of_text = 1
    talk_lines = 0  # how many of the last lines are talk
    for number, lines in enumerate(pages, 1):
        for line in lines:
            is_talk = _is_talk(line)
            is_a_label = line.lstrip().startswith("[") and has_marker(line)
            is_a_pause = is_talk and talk_lines >= _PAUSE
            if number > page_of_text and (is_a_label or is_a_pause):
                carried_over = min(talk_lines, _PAUSE, len(text)) if is_a_label else 0
                cut = len(text) - carried_over
                yield page_of_text, "\n".join(text[:cut])
                page_of_text, text = number, text[cut:]
            talk_lines = talk_lines + 1 if is_talk else 0
            text.append(line)
    yield page_of_text, "\n".join(text)
