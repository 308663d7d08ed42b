"""Defines what a front end draws. Its texts hold chat text as it was written, which the front end must escape."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from cbg_paste.app.request import Request

Tone = Literal["good", "warn", "bad", "strong", "faint", "removed", "added"]


class Styled(NamedTuple):
    text: str
    tone: Tone


Part = str | Styled


def text_of(part: Part) -> str:
    return part if isinstance(part, str) else part.text


class Line(NamedTuple):
    parts: tuple[Part, ...]
    indent: int = 0
    marker: Part = ""  # of a list's item: "-" or "1."


class Table(NamedTuple):
    rows: Sequence[Sequence[Part]]


class Excerpt(NamedTuple):
    """A line of a block. The fault is where `after` starts."""

    number: int
    before: str
    after: str


class Option(NamedTuple):
    """One answer to a question: `field` of a request, set to `value`."""

    label: str
    field: Literal["accept", "restore"]
    value: str


Item = Line | Table | Excerpt | Option


class Section(NamedTuple):
    name: str  # what it is about, for a front end that sets some apart
    title: str
    items: list[Item]


class Action(NamedTuple):
    """Something to do next. `request` does it."""

    kind: str
    label: str
    request: Request
    loses: str | None = None


class View:
    """A headline, then sections, then actions: the first is the one to take."""

    def __init__(self, word: Styled | None = None, sentence: str = "", actions: Iterable[Action] = ()) -> None:
        self.word, self.sentence, self.actions = word, sentence, list(actions)
        self._sections = [Section("", "", [])]
        self._advice: set[str] = set()

    @property
    def sections(self) -> list[Section]:
        return [section for section in self._sections if section.items or section.title]

    def section(self, name: str, title: str = "") -> None:
        self._sections.append(Section(name, title, []))

    def add(self, item: Item) -> None:
        self._sections[-1].items.append(item)

    def line(self, *parts: Part, indent: int = 0, marker: Part = "") -> None:
        self.add(Line(parts, indent, marker))

    def advise(self, advice: str) -> None:
        """Add a piece of advice, unless this view has it already."""
        if advice not in self._advice:
            self._advice.add(advice)
            self.line(Styled(advice, "faint"), indent=1)

    def table(self, rows: Sequence[Sequence[Part]]) -> None:
        """Add rows, to the table before them if nothing stands between."""
        items = self._sections[-1].items
        if items and isinstance(items[-1], Table):
            items[-1] = Table([*items[-1].rows, *rows])
        elif rows:
            self.add(Table(rows))
