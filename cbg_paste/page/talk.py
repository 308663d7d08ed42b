"""What was said since the backup, and the form in which a person writes down what they approved there."""

import re
from collections.abc import Sequence

from cbg_paste.model import Json, Said
from cbg_paste.page.elements import Child, buttons, element, folded, quoted
from cbg_paste.page.phrases import chat_of
from cbg_paste.protocol import APPROVES_NOTHING
from cbg_paste.recovery.entries import tokens
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import ending

_SPEAKERS = {"user": "You", "assistant": "ChatGPT"}
_FEWEST_WORDS = 3  # of a line to tick. "Yes, approved." does not say what was
_LONGEST_TICK = 200  # characters; a longer line is offered sentence by sentence


def own_turns(turns: Sequence[Said]) -> list[Said]:
    """Return the turns that are, or may be, the person's own. Our own request is none of them."""
    return [turn for turn in turns if turn.role != "assistant" and turn.text and APPROVES_NOTHING not in turn.text]


def what_was_said(preflight: Preflight) -> Json:
    """Return all of the person's turns since the backup, whole, and how the chat ends."""
    turns, own = preflight.said_since, own_turns(preflight.said_since)
    is_theirs = all(turn.role == "user" for turn in own)
    parts: list[Child] = []
    if own:
        parts.append(element("p", f"After that backup, {'you said' if is_theirs else 'this was said'}:"))
        parts += [quoted(turn.text, selector="blockquote") for turn in own]
    if own and turns[-1].role == "assistant":
        last_words = element("bdi", ending(turns[-1].text, "…"))
        parts.append(element("p.faint.small", "The chat ends with: “", last_words, "”"))
    if len(turns) > len(own):
        parts.append(whole_talk(turns))
    for chat in dict.fromkeys(chat_of(turn.origin) for turn in preflight.unanswered_talk if not turn.text):
        parts.append(element("p", f"After that backup, you said more in {chat}. Talk is never kept, so look there."))
    return element("div.talk", parts)


def whole_talk(turns: Sequence[Said]) -> Json:
    rows = [element("div.turn", element("b", _SPEAKERS.get(turn.role or "")), quoted(turn.text)) for turn in turns]
    return folded("Read it with ChatGPT’s replies", rows)


def approvals_form(turns: Sequence[Said], send: Json, typed: str = "", more: Child = None) -> Json:
    """Return a form for approvals. Ticking one of the person's lines puts it in the field, to be edited there."""
    own = own_turns(turns)
    own = [turn for turn in own if turn.role == "user"] or own  # what stands outside a chat's turns is its menus
    lines = dict.fromkeys(line for turn in own for line in _lines_to_tick(turn.text))
    ticks = [element("label.tick", element("input", line=line), quoted(line, selector="span")) for line in lines]
    field = element("textarea", name="add", value=typed, rows=3, dir="auto")
    return element(
        "form",
        bool(ticks) and element("fieldset", element("legend", "Tick what you approved"), ticks),
        len(turns) > len(own_turns(turns)) and whole_talk(turns),
        element(
            "label.field",
            element("b", "What you approved, one to a line"),
            element("span.faint.small", "It is recorded word for word, so each line must make sense by itself."),
            field,
        ),
        more,
        buttons(send),
    )


def _lines_to_tick(text: str) -> list[str]:
    lines: list[str] = []
    for line in text.splitlines():
        lines += re.split(r"(?<=[.!?])\s+|(?<=。)", line) if len(line) > _LONGEST_TICK else [line]
    return [line.strip() for line in lines if len(tokens(line)) >= _FEWEST_WORDS]
