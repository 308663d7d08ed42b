"""Finds the edits that a chat made to a state in a canvas, which is a document beside the chat.

An export has a canvas's first text, and then only the model's orders to search and replace. Those are patterns, and we
cannot be sure to apply them as ChatGPT did. So the text after such an edit is a part that the export lacks.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeVar

from cbg_paste.markers import shows_a_state

Place = TypeVar("Place")


class CanvasStep(NamedTuple):
    """What one turn did to a canvas. A "receipt" is the tool's answer, which says which canvas the last step was on."""

    action: Literal["create", "rewrite", "edit", "receipt"]
    canvas_id: str | None = None
    text: str = ""  # all of the canvas, after it was created or rewritten

    @property
    def writes_a_state(self) -> bool:
        return shows_a_state(self.text.encode(errors="replace"))


def last_edits_of_states(steps: Iterable[tuple[Place, CanvasStep]]) -> list[Place]:
    """Return where each canvas that holds a state was last edited, unless it was written out whole after that."""
    holds_a_state: dict[str, bool] = {}
    edited_at: dict[str, Place] = {}
    canvas = ""  # a step that names no canvas is on the same one as the step before it
    for number, (place, step) in enumerate(_with_ids(steps)):
        if step.canvas_id or step.action == "create":
            canvas = step.canvas_id or f"unnamed {number}"
        if step.action != "edit":
            holds_a_state[canvas] = step.writes_a_state
            edited_at.pop(canvas, None)
        elif holds_a_state.get(canvas, any(holds_a_state.values())):  # one that we do not know may be any of them
            edited_at[canvas] = place
    return list(edited_at.values())


def _with_ids(steps: Iterable[tuple[Place, CanvasStep]]) -> list[tuple[Place, CanvasStep]]:
    """Return the steps without the receipts, each with the id from its receipt."""
    named: list[tuple[Place, CanvasStep]] = []
    for place, step in steps:
        if step.action != "receipt":
            named.append((place, step))
        elif named:
            last_place, last = named[-1]
            named[-1] = (last_place, last._replace(canvas_id=last.canvas_id or step.canvas_id))
    return named
