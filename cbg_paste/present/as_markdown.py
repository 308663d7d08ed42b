"""Writes a view as Markdown, in which chat text is only ever text."""

import re
from collections.abc import Iterator

from cbg_paste.present.view import Line, Part, View, text_of
from cbg_paste.wording import inert


def markdown_lines(view: View) -> Iterator[str]:
    """Give a view's headline, titles and lines as Markdown."""
    yield f"# {_escaped(view.word or '')}\n\n{_escaped(view.sentence)}\n"
    for section in view.sections:
        if section.name == "reading":
            continue  # which files were read is no part of a document
        yield f"\n## {_escaped(section.title)}\n\n" if section.title else "\n"
        yield from (
            f"- {''.join(map(_escaped, item.parts)).strip()}\n" for item in section.items if isinstance(item, Line)
        )


def _escaped(part: Part) -> str:
    """Return a text with a backslash before all that could start markup, a link, a list or an entity."""
    text = inert(text_of(part))
    return re.sub(r"[\\`*_\[\]<>&#|~$!@]|:(?=//)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )", r"\\\g<0>", text)
