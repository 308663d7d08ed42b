"""Chooses between the two sides of a copy, and sees that nothing on the other side is lost.

The HTML side of a chat says who spoke, and has the whole text of each code box. The plain side of the same selection
normally shows nothing more, and to read it too would only add the boxes' drawn parts as broken backups. So the sides
are compared line by line, and the plain side is read only for what the HTML side lacks.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from cbg_paste.encoding import to_bytes
from cbg_paste.markers import has_marker
from cbg_paste.model import Message, Origin, Source
from cbg_paste.sources.base import OpenFile, Reader, ReaderOutput, Unreadable
from cbg_paste.sources.clipboard.copies import Copy
from cbg_paste.sources.pages import chatgpt_markup
from cbg_paste.sources.pages.gaps import require_whole
from cbg_paste.sources.pages.reading import messages_of
from cbg_paste.sources.pages.visible_text import Page, parse_page

# Chromium and Safari write a space that stands next to a tag in this way. Left as it is, it would change a value.
_CONVERTED_SPACE = r'<span(?: class="Apple-converted-space")?>(?:\xa0|&nbsp;)</span>'
_TAG = r'<(?:[^<>"]++|"[^"]*+")*+>'
_JSON_MEMBER = r'"\w+"\s*:'
_MARKS_OF_A_CHAT = {"turn", "user", "assistant", "code"}


def reader_of(copy: Copy) -> Reader | None:
    """Return a reader for the copy's HTML side, or None if the plain side is the one to read."""
    if copy.plain.strip() == copy.html.strip():  # an owner that has only HTML may give that when asked for text
        copy = Copy(html=copy.html)
    has_plain_side = bool(copy.plain.strip())
    if has_plain_side and not any(attribute in copy.html for attribute in chatgpt_markup.ATTRIBUTES):
        return None
    try:
        page = parse_page(to_bytes(re.sub(_CONVERTED_SPACE, " ", copy.html)))
    except Unreadable:  # it is nested too deep
        return None
    if has_plain_side and not page.meanings & _MARKS_OF_A_CHAT:
        return None
    return partial(_read_both_sides, copy, page)


def _read_both_sides(copy: Copy, page: Page, opened: OpenFile) -> ReaderOutput:
    path = opened.path
    data = opened.read()
    shown = "\n".join(passage.text for passage in page.passages)
    only_plain = _lines_lacking(copy.plain, shown, _all_text(copy.html))

    if _has_recovery_material(only_plain):
        yield from _messages_of_both(copy, page, shown, path)
    else:
        yield from messages_of(page, path)
        if only_plain:
            yield Message("\n".join(only_plain), Origin(path, path, place="the plain text"))
    require_whole(page, data)
    yield Source(path, "html")


def _messages_of_both(copy: Copy, page: Page, shown: str, path: str) -> Iterator[Message]:
    """Yield all of the plain side, as a backup needs its labels around it, and the HTML side if that adds anything."""
    has_asides = any(passage.place.aside and has_marker(passage.text) for passage in page.passages)
    only_html = _lines_lacking(shown, copy.plain, copy.plain)
    if has_asides or "code" in page.meanings or _has_recovery_material(only_html):
        yield from messages_of(page, path)
    # The plain side cannot tell reasoning from a reply.
    yield Message(copy.plain, Origin(path, f"{path}#plain", doubt="unknown-layout" if has_asides else None))


def _all_text(source: str) -> str:
    """Return all the text of some HTML that a browser might copy: also that of buttons, and the names of pictures."""

    def text_of(tag: re.Match[str]) -> str:
        named = re.search(r' (?:alt|value)="([^"]*)"', tag[0])
        return named[1] if named else ""

    return html.unescape(re.sub(_TAG, text_of, source))


def _lines_lacking(text: str, other: str, all_of_other: str) -> list[str]:
    """Return the lines that a text has more often than the other side has them.

    Most are lines of `other` too. The few that are not, such as a button's, are looked for anywhere in `all_of_other`.
    """
    lines = [(line, _key(line)) for line in text.splitlines()]
    counts = Counter(key for _, key in lines if key)
    unmatched = counts - Counter(map(_key, other.splitlines()))
    letters = _letters(all_of_other)
    lacking = {key for key in unmatched if letters.count(key) < counts[key]}
    return [line for line, key in lines if key in lacking]


def _key(line: str) -> str:
    """Return what both sides have of a line. They differ in spaces, in Markdown's marks and in a list's numbers."""
    return _letters(re.sub(r"^\s*(?:[0-9]+[.)] |```\w*)", "", line))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _has_recovery_material(lines: list[str]) -> bool:
    text = "\n".join(lines)
    return has_marker(text) or bool(re.search(_JSON_MEMBER, text))
