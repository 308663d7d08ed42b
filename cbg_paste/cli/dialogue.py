"""Asks a person at a terminal what is open, one step at a time.

All is answered by number, since copying a suggested command would replace the chat on the clipboard.
"""

import sys
from collections.abc import Callable, Sequence

from cbg_paste.app import running
from cbg_paste.app.request import Request, Result
from cbg_paste.cli.terminal import Terminal, read_a_line
from cbg_paste.model import Refused
from cbg_paste.present import actions, next_view, parts, preflight_view, review
from cbg_paste.present.view import Action, Styled, View
from cbg_paste.recovery.questions import KINDS, Question
from cbg_paste.recovery.verdict import Preflight

Choice = tuple[str, Callable[[], Request | None]]  # its words, and what gives the request to go on with

_MAY_BE_TYPED = ("unusable", "sign", "decided", "other-branch", "unread", "not-recorded")


class Dialogue:
    def __init__(self, reading: running.Reading) -> None:
        self._reading = reading
        self._terminal = Terminal(sys.stdout)

    def settle(self, result: Result) -> Result:
        """Return the result once nothing is open, or the person has stopped. What they answered so far is in it."""
        while result.request.purpose == "paste":
            request = self._next_request(result)
            if request is None:
                break
            try:
                result = running.decide(request, self._reading.report, self._reading.is_idle)
            except Refused as refusal:
                self._terminal.line(Styled(f"That cannot be done: {refusal}.", "bad"))
        return result

    def _next_request(self, result: Result) -> Request | None:
        preflight, request = result.preflight, result.request
        assert preflight
        if result.is_idle:
            view = next_view.view_of(result)
            return self._choose(View(view.word, view.sentence), _as_choices(view.actions))
        if preflight.choices and preflight.candidate:
            view = View(parts.verdict(preflight), parts.in_a_sentence(preflight))
            return self._choose(view, _as_choices(actions.choosing_a_record(request, preflight.choices)))
        if preflight.questions:
            return self._about_a_step(request, preflight, review.by_step(preflight.questions)[0])
        if preflight.block and preflight.unanswered_talk and not preflight.overruled:
            return self._about_the_talk(request, preflight)
        has_a_chat_to_ask = preflight.report.events and not preflight.report.unread and not preflight.choices
        if preflight.candidate is None and has_a_chat_to_ask:
            view = View(parts.verdict(preflight), parts.in_a_sentence(preflight))
            return self._choose(view, _as_choices([actions.asking_again(preflight, request)]))
        return None

    def _about_a_step(self, request: Request, preflight: Preflight, step: Sequence[Question]) -> Request | None:
        left = len(review.by_step(preflight.questions))
        view = View(parts.verdict(preflight), "One thing to settle." if left == 1 else f"{left:,} things to settle.")
        if step[0].kind == "unread":
            parts.show_unread(view, preflight.report)
        review.show_step(view, preflight, step)
        return self._choose(view, self._choices_for(request, preflight, step))

    def _choices_for(self, request: Request, preflight: Preflight, step: Sequence[Question]) -> list[Choice]:
        """Return the answers to one step, those that lose nothing first."""
        kinds = [KINDS[question.kind] for question in step]
        restorable = tuple(question.id for question in step if question.can_restore)
        accepted = request._replace(accept=(*request.accept, *(question.id for question in step)))
        choices: list[Choice] = []
        if restorable:
            words = kinds[0].restore if len(step) == 1 else "Keep all of it"
            choices.append((words, lambda: request._replace(restore=(*request.restore, *restorable))))
        typing: Choice = ("Type what I approved", lambda: self._with_typed_approvals(request, accepted))
        may_be_typed = step[0].kind in _MAY_BE_TYPED
        if may_be_typed and not restorable:
            choices.append(typing)
        choices.append(
            (kinds[0].accept if len(step) == 1 else "The newest backup is right as it stands", lambda: accepted)
        )
        if may_be_typed and restorable and len(step) == 1:
            choices.append(typing)  # what can be read may be only a heading, such as "Bread prices"
        if len(step) > 1:
            choices.append(("Ask me about each", lambda: self._about_each(request, preflight, step)))
        others = actions.next_steps(Result(request.with_its_answers(), preflight.report), preflight)
        wanted = [
            one for one in others if one.kind in ("widen", "pick") or (one.kind == "ask-again" and kinds[0].request)
        ]
        return choices + _as_choices(wanted)

    def _about_each(self, request: Request, preflight: Preflight, step: Sequence[Question]) -> Request | None:
        for question in step:
            view = View()
            review.show_entry(view, question)
            own_answers = self._choices_for(request, preflight, [question])[:2]  # the rest are for a whole step
            answered = self._choose(view, own_answers)
            if answered is None:
                break
            request = answered
        return request

    def _about_the_talk(self, request: Request, preflight: Preflight) -> Request:
        view = View(Styled("ONE QUESTION", "warn"), "Your newest backup is complete, but you went on talking.")
        preflight_view.show_what_was_said(view, preflight)
        self._terminal.draw(view)
        reply = ""
        while reply not in ("y", "yes", "n", "no"):
            reply = read_a_line("Was anything approved, revoked or refused there? (y/n)").lower()
        print()
        return request._replace(decided=True) if reply.startswith("y") else request._replace(yes=True)

    def _with_typed_approvals(self, request: Request, accepted: Request) -> Request:
        """Return the request with the approvals that the person types. With none, the question stays open."""
        self._terminal.line("Only new approvals can be added here. To revoke or change one, say so in the next chat.")
        typed = []
        while words := read_a_line("Type one approval in full, or just Enter when there is no more:"):
            typed.append(words)
        print()
        return accepted._replace(add=(*request.add, *typed)) if typed else request

    def _choose(self, view: View, choices: Sequence[Choice]) -> Request | None:
        self._terminal.draw(view)
        self._terminal.line()
        numbers = [str(number) for number in range(1, len(choices) + 1)]
        for number, (words, _) in zip(numbers, choices, strict=True):
            self._terminal.line(Styled(f"{number}. ", "strong"), words)
        reply = read_a_line("Type a number, or just Enter to stop:")
        while reply and reply.rstrip(".") not in numbers:
            reply = read_a_line("Type one of those numbers, or just Enter to stop:")
        print()
        return choices[numbers.index(reply.rstrip("."))][1]() if reply else None


def _as_choices(offered: Sequence[Action]) -> list[Choice]:
    def choice(action: Action) -> Choice:
        request = action.request._replace(
            copy=action.request.copy or not (action.request.state or action.request.message)
        )
        return action.label + (f", losing {action.loses}" if action.loses else ""), lambda: request

    return [choice(action) for action in offered]
