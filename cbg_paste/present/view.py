"""What a front end draws. Its texts hold chat text as it was written: the front end keeps that inert."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from cbg_paste.app.request import Request

Tone = Literal["good", "warn", "bad", "strong", "faint"]


class Styled(NamedTuple):
    text: str
    tone: Tone


Part = str | Styled


class Line(NamedTuple):
    parts: tuple[Part, ...]
    indent: int = 0


class Table(NamedTuple):
    rows: Sequence[Sequence[Part]]


class Excerpt(NamedTuple):
    """A line of a block. The fault is where `after` starts."""

    number: int
    before: str
    after: str


class Section(NamedTuple):
    name: str  # what it is about, for a front end that sets some apart
    items: list[Line | Table | Excerpt]


class Action(NamedTuple):
    """Something to do next. `request` does it."""

    kind: str
    label: str
    request: Request


class View:
    """A headline, then sections, then actions: the first is the one to take."""

    def __init__(self, word: Styled | None = None, sentence: str = "", actions: Iterable[Action] = ()) -> None:
        self.word, self.sentence, self.actions = word, sentence, list(actions)
        self._sections = [Section("", [])]

    @property
    def sections(self) -> list[Section]:
        return [section for section in self._sections if section.items]

    def section(self, name: str) -> None:
        self._sections.append(Section(name, []))

    def add(self, item: Line | Table | Excerpt) -> None:
        self._sections[-1].items.append(item)

    def line(self, *parts: Part, indent: int = 0) -> None:
        self.add(Line(parts, indent))

    def table(self, rows: Sequence[Sequence[Part]]) -> None:
        if rows:
            self.add(Table(rows))
