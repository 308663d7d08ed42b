"""Actions as buttons. One that hands something over carries its text, since a browser copies only during a click."""

from cbg_paste import Report
from cbg_paste.app import running
from cbg_paste.app.request import Request, Result
from cbg_paste.model import Json
from cbg_paste.page.drawing import spans
from cbg_paste.present.buttons import Words, words_for
from cbg_paste.present.glossary import Explainer
from cbg_paste.present.outcome import advice
from cbg_paste.present.view import Action
from cbg_paste.wording import inert

STATE = "SESSION_STATE.json"
_STEP = ("command", "encoding", "project", "conversation", "pick", "purpose", "scope", "accept", "restore", "as_one")
_SHOWN_FIRST = ("pick", "fresh-install", "authorize-l1a")  # these may lose something, so each has a screen of its own
_COME_BACK = "When it has answered, go to the end of that chat, select all, copy, and paste it here."


def step_of(request: Request) -> Json:
    """What the page sends back to get that request's screen."""
    return {field: getattr(request, field) for field in _STEP}


def button(words: Words, does: str, **more: object) -> Json:
    loses = f"You would lose {words.loses}." if words.loses else ""
    hint = spans([words.hint], Explainer())
    return {"label": inert(words.label), "hint": hint, "loses": inert(loses), "does": does, **more}


def offers(action: Action, result: Result, whole: Report) -> list[Json]:
    """`whole` is the report before any narrowing."""
    request, words = action.request, words_for(action)
    if action.kind == "retry":
        return _for_what_is_unread(result, words)
    if action.kind == "export":
        return [button(words, "choose", paths=[])]
    if action.kind == "authorize-l1a":
        return [button(words, "ask-scope", step=step_of(request))]
    if action.kind in _SHOWN_FIRST or not (request.copy or request.state):
        return [button(words, "go", step=step_of(request))]
    return [handing_over(words, request, whole)]


def handing_over(words: Words, request: Request, whole: Report) -> Json:
    request = request._replace(copy=not request.state, state=request.state and STATE)
    result = running.decide(request, whole)
    if not result.deliveries or not result.answer:
        why = "; ".join(str(refusal) for _, refusal in result.refusals)
        return button(Words(words.label, f"This cannot be done: {why}."), "nothing")
    then = advice(result, result.answer) + [_COME_BACK] * (request.purpose == "ask-again")
    text, does = result.deliveries[0].text, "download" if request.state else "copy"
    return button(words, does, text=text, file=request.state, advice=list(map(inert, then)))


def _for_what_is_unread(result: Result, again: Words) -> list[Json]:
    """Only a file that was given by itself can be replaced or left out from here."""
    unread = dict.fromkeys(one.path for one in result.report.unread if one.code != "missing-part")
    own = [path for path in unread if path in result.request.sources]
    if not own:
        add = Words("Add a file", "The part that is missing, or a copy that can be read.")
        return [button(add, "choose", paths=[]), button(again, "retry")]
    what, it = (own[0], "it") if len(own) == 1 else ("the files that were not read", "them")
    return [
        button(Words(f"Replace {what}", "Choose a copy that can be read."), "choose", paths=own),
        button(Words(f"Leave out {what}", loses=f"whatever is in {it}"), "remove", paths=own),
    ]
