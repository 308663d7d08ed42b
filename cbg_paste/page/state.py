"""What the person has chosen so far in a visit, and all that a screen is drawn from."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cbg_paste.app.request import Result
from cbg_paste.model import Answer, Json, Report
from cbg_paste.recovery.records import Record
from cbg_paste.recovery.verdict import Preflight

Tab = Literal["next", "record", "history", "records"]


class State(NamedTuple):
    """The scripts keep this as JSON. A button's `changes` name its fields."""

    tab: Tab = "next"
    record: str | None = None  # the id of the one that was chosen
    pick: str | None = None
    encoding: str | None = None
    purpose: Literal["rebuild", "fresh-install"] | None = None
    scope: str | None = None  # of a rebuild, once the form has been sent
    add: str = ""  # the approvals of a rebuild, one to a line
    is_apart: bool = False  # the remembered records are left out, and nothing is remembered
    answers: tuple[tuple[Answer, ...], ...] = ()  # what each click answered, so that Undo takes back one click

    @classmethod
    def from_json(cls, fields: Json) -> "State":
        clicks = tuple(_answers_from_json(click) for click in fields.get("answers", ()))
        return cls(**fields)._replace(answers=clicks)

    @property
    def all_answers(self) -> tuple[Answer, ...]:
        return tuple(answer for click in self.answers for answer in click)

    def click_that_answered(self, question_id: str) -> int | None:
        """Return the number of the last click that answered a question, or None if this visit has none."""
        for number, click in reversed(list(enumerate(self.answers))):
            if any(question_id in answer.ids for answer in click):
                return number
        return None


def _answers_from_json(rows: Sequence[list[object]]) -> tuple[Answer, ...]:
    answers = map(Answer._make, rows)
    return tuple(answer._replace(ids=tuple(answer.ids)) for answer in answers)


class Visit(NamedTuple):
    state: State
    whole: Report  # on all the sources, the remembered files and the answers
    records: list[Record]  # all that it has, where the pre-flight may leave some out; or else none
    result: Result  # the core's decision, on the chosen record alone

    @property
    def preflight(self) -> Preflight:
        assert self.result.preflight
        return self.result.preflight


def lines_of(text: str) -> tuple[str, ...]:
    """Return the lines that were typed into a field, without the empty ones."""
    return tuple(line.strip() for line in text.splitlines() if line.strip())
