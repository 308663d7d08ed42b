"""The two things that we ask, and only of a person at a terminal."""

import sys
from collections.abc import Container

from cbg_paste.app.request import Request, Result
from cbg_paste.cli.terminal import Terminal
from cbg_paste.present.view import Action, View

_MOST_TURNS = 15  # of those that the question is about: what fits on a screen


def someone_is_there() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def confirmed(result: Result) -> Request:
    """The request to go on with, once the operator has seen what was said since the delta."""
    from cbg_paste.present import actions, parts, preflight_view

    if not result.answer or not result.deliveries or not (question := actions.question(result, result.answer)):
        return result.request
    view = View(parts.verdict(result.answer), "But first, one question.")
    preflight_view.show_what_was_said(view, result.answer, _MOST_TURNS)
    Terminal(sys.stdout).draw(view)
    reply = _ask(f"{question.text} (y/n)", ("y", "yes", "n", "no"))
    return (question.yes if reply.startswith("y") else question.no).request


def calls_for_a_choice(result: Result) -> bool:
    """To copy a suggested command would replace the chat on the clipboard, so the actions are offered by number."""
    is_held = result.answer is not None and result.answer.verdict == "hold"
    return is_held and result.request.copy and result.request.purpose == "paste"


def chosen(view: View) -> Action | None:
    numbers = [str(number) for number in range(1, len(view.actions) + 1)]
    reply = _ask("Type a number, or just Enter to stop:", ("", *numbers))
    return view.actions[int(reply) - 1] if reply else None


def _ask(prompt: str, replies: Container[str]) -> str:
    while True:
        print(f"\n{prompt} ", end="", flush=True)
        if not (line := sys.stdin.readline()):
            raise KeyboardInterrupt
        if (reply := line.strip().lower()) in replies:
            print()
            return reply
