"""A screen as data: elements, and the buttons that act. `web/shapes.d.ts` has the same shapes."""

import re
from collections.abc import Iterable, Iterator

from cbg_paste.model import Json
from cbg_paste.wording import inert

Child = Json | str | bool | None | Iterable["Child"]  # None and False stand for a part that is left out

# A browser needs line breaks, tabs and the three marks that order right-to-left text. They hide nothing.
_NOT_LAYOUT = re.compile("[^\n\t\u200e\u200f\u061c]+")


def element(selector: str, *children: Child, **attributes: object) -> Json:
    """Return an element. Its selector is a tag with its classes, such as "p.faint"."""
    tag, *classes = selector.split(".")
    return {"tag": tag, "classes": classes, "children": list(_flattened(children)), **attributes}


def _flattened(children: Iterable[Child]) -> Iterator[Json | str]:
    for child in children:
        if not child or child is True:
            continue
        if isinstance(child, str):
            yield _visible(child)
        elif isinstance(child, dict):
            yield child
        else:
            yield from _flattened(child)


def _visible(text: str) -> str:
    """Return a text with each character spelt out that would hide or reorder others."""
    if text.isprintable():
        return text
    return _NOT_LAYOUT.sub(lambda found: inert(found[0]), text.replace("\r\n", "\n"))


def quoted(*children: Child, selector: str = "p") -> Json:
    """Return a chat's own words, with their line breaks and in their own direction."""
    return element(f"{selector}.quoted", *children, dir="auto")


def folded(summary: str, *children: Child, is_open: bool = False) -> Json:
    return element("details", element("summary", summary), *children, is_open=is_open)


def facts(*rows: tuple[str, Child]) -> Json | None:
    """Return a list of labelled facts, without those that are empty."""
    pairs = [(element("dt", label), element("dd", value)) for label, value in rows if value]
    return element("dl.facts", pairs) if pairs else None


def headline(tone: str, word: str, heading: str, *lines: Child, verdict: str | None = None) -> Json:
    """Return the top of a screen, with the one line to trust."""
    title = element("h1", _with_numbers_unbroken(heading))
    return element(f"div.top.is-{tone}", element("p.word", word), title, lines, verdict=verdict)


def _with_numbers_unbroken(text: str) -> list[Child]:
    """Keep each number on one line with the next word, so that "number 3, of 8 October" never reads as 3 of 8."""
    pieces = re.split(r"(\b\d+ \w{1,12}\b)", text)
    return [element("span.unbroken", piece) if number % 2 else piece for number, piece in enumerate(pieces)]


def button(label: Child, does: str, look: str = "plain", **details: object) -> Json:
    """Return a button. `web/main.js` has what each kind of action does."""
    return element(f"button.button.{look}", label, action={"does": does, **details})


def go_button(label: Child, look: str = "plain", **changes: object) -> Json:
    """Return a button that changes the state. Inside a form, the form's fields are changes too."""
    return button(label, "go", look, changes=changes)


def reply_button(label: str, look: str = "plain", **reply: object) -> Json:
    """Return a button that answers, with fields of a Request. Inside a form, the form's fields are sent too."""
    return button(label, "reply", look, reply=reply)


def undo_button(click: int) -> Json:
    return button("Undo", "undo", "quiet", click=click)


def buttons(*children: Child) -> Json:
    """Return a row of buttons. What came of a press is shown after the row."""
    return element("div.buttons", *children)


def notice(*children: Child) -> Json:
    return element("div.notice", *children)
