"""A view's sections as data for the page. Every text is made inert on the way."""

import re
from collections.abc import Iterable, Sequence

from cbg_paste import Step
from cbg_paste.model import Json
from cbg_paste.present.glossary import Explainer
from cbg_paste.present.view import Excerpt, Item, Line, Option, Part, Section, Styled, Table
from cbg_paste.wording import inert

_OUR_WORD = re.compile("(the|an?|narrowing|approval) ")
_STOPS = ("snapshot", "rejected", "gap", "fork", "restart")


def spans(parts: Iterable[Part], explainer: Explainer | None = None) -> list[Json]:
    found = []
    for part in parts:
        text, tone = (part, None) if isinstance(part, str) else part
        if tone in ("removed", "added") and text.startswith(" "):  # the space is no part of the difference
            found.append({"text": " ", "tone": None, "meaning": None})
            text = text[1:]
        is_quoted = tone in ("removed", "added") or text.startswith("“")
        for piece, term in explainer.split(inert(text)) if explainer and not is_quoted else [(inert(text), None)]:
            found.append({"text": piece, "tone": tone, "meaning": term and term.meaning})
    return [span for span in found if span["text"]]


def drawn(section: Section, explainer: Explainer | None = None) -> Json:
    items = [_item(_as_a_sentence(item) if section.name == "hold" else item, explainer) for item in section.items]
    return {"name": section.name, "title": inert(section.title), "items": items}


def _as_a_sentence(item: Item) -> Item:
    """A case of a hold is worded to follow a headline."""
    if isinstance(item, Line) and item.parts and isinstance(first := item.parts[0], str) and _OUR_WORD.match(first):
        return item._replace(parts=(first[0].upper() + first[1:], *item.parts[1:]))
    return item


def _item(item: Item, explainer: Explainer | None) -> Json:
    if isinstance(item, Excerpt):
        return {"is": "excerpt", "number": item.number, "before": inert(item.before), "after": inert(item.after)}
    if isinstance(item, Option):
        return _item(Line(()), None)
    if isinstance(item, Table):
        return {"is": "table", "rows": [[spans([cell], explainer) for cell in row] for row in item.rows]}
    marker = item.marker.text.replace("-", "−") if isinstance(item.marker, Styled) else item.marker.replace("-", "•")
    return {"is": "line", "indent": item.indent, "marker": marker, "spans": spans(item.parts, explainer)}


def timeline(sections: Sequence[Section], steps: Sequence[Step], explainer: Explainer) -> list[Json]:
    """The history has a section for each step. Of the states of a fork, one lies on the line and the rest beside it."""
    followed = {step.since.id for step in steps if step.since}
    on_the_line: dict[tuple[str | None, int | None], Step] = {}
    for step in sorted((one for one in steps if one.is_fork), key=lambda one: _id(one) not in followed):
        on_the_line.setdefault((step.project, step.seq), step)
    remaining, found = iter(steps), []
    for section in sections:
        found.append(drawn(section, explainer))
        if section.name in _STOPS:
            step = next(remaining)
            is_beside = step.is_fork and on_the_line[step.project, step.seq] is not step
            found[-1]["lane"] = "beside" if is_beside else "on"
    return found


def _id(step: Step) -> str | None:
    return step.block.id if step.block else None
