"""Says what was handed over, or why not, and what to do with it."""

import os

from cbg_paste import Preflight
from cbg_paste.app.request import FRONT_END, Delivery, Result
from cbg_paste.codes import CODES
from cbg_paste.present.parts import the_chat
from cbg_paste.present.view import Styled, View
from cbg_paste.recovery.handover import LONGEST_PASTE, l1a_evidence
from cbg_paste.recovery.requests import chat_to_ask
from cbg_paste.wording import backup_name, chat_name, listing

_STATE = ("the state", "Upload it as SESSION_STATE.json, before the first message of the next chat.")
_MESSAGES = {
    "paste": ("the paste message", "Paste it as the first message of the next chat."),
    "ask-again": ("the request", "Paste it there."),
    "authorize-l1a": ("your L1A authorisation", "Read it, then paste it into the next chat."),
    "fresh-install": ("a fresh-install declaration", "Paste it as the first message of the new chat."),
}
_IS_LONG = "It is long, so ChatGPT may turn it into an attachment. If so, send that with its first line typed above."


def show(view: View, result: Result, preflight: Preflight) -> None:
    view.section("outcome")
    for what, refusal in result.refusals:
        if refusal.code != "not-ready":  # the headline says so
            view.line(Styled(f"No {what} was made: ", "bad"), f"{refusal}.")
    rescued = result.rescued
    if rescued and not rescued.error:
        view.line(f"The clipboard held blocks that this message does not carry. They are kept in {rescued.folder}")
    for delivery in result.deliveries:
        thing, to, error = _thing_and_step(result, delivery)[0], delivery.to, delivery.error
        where = {None: "the clipboard", FRONT_END: "standard output"}.get(to, to)
        if to and to != FRONT_END and result.request.command == "next":
            where = os.path.abspath(to)
        if error:
            view.line(Styled(f"Could not {'write' if to else 'copy'} {thing} to {where}: ", "bad"), f"{error}.")
            view.advise(CODES[error.code].remedy)
        else:
            view.line(Styled(f"{'Wrote' if to else 'Copied'} {thing} to {where}.", "good"))
    for sentence in advice(result, preflight):
        view.line(sentence)
    if result.request.copy and result.message is None and preflight.report.events:
        view.line("The clipboard is as it was.")


def advice(result: Result, preflight: Preflight) -> list[str]:
    """Return the sentences that say what to do with all that was delivered."""
    delivered = [delivery for delivery in result.deliveries if not delivery.error]
    steps = list(dict.fromkeys(_thing_and_step(result, delivery)[1] for delivery in delivered))
    if any(delivery.what == "message" for delivery in delivered):
        if result.request.purpose == "authorize-l1a":
            steps.insert(0, _about_the_evidence(preflight))
        elif result.request.purpose == "ask-again":
            steps.insert(0, f"It is for {the_chat(chat_to_ask(preflight))}.")
        if len(result.message or "") > LONGEST_PASTE:
            steps.append(_IS_LONG)
    return steps


def _about_the_evidence(preflight: Preflight) -> str:
    blocks = l1a_evidence(preflight)
    if not blocks:
        return "It carries no evidence. Attach the old chat, or whatever you saved of it, to that message."
    names = (f"{backup_name(block.highest_seq)} from {chat_name(block.origin)}" for block in blocks)
    usable = " The first is usable, and all of it stands, so you need no rebuild." if preflight.candidate else ""
    return f"It carries, as evidence: {listing(names, 1000)}.{usable}"


def _thing_and_step(result: Result, delivery: Delivery) -> tuple[str, str]:
    return _MESSAGES[result.request.purpose] if delivery.what == "message" else _STATE
