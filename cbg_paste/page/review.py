"""A hold, as a list of cards: what changed, why we ask, and a button for each answer. An answered card has Undo."""

from collections.abc import Sequence
from itertools import groupby

from cbg_paste.model import Block, Json, Said, Source
from cbg_paste.page import faults, talk
from cbg_paste.page.elements import (
    Child,
    buttons,
    element,
    facts,
    folded,
    go_button,
    headline,
    quoted,
    reply_button,
    undo_button,
)
from cbg_paste.page.glossary import term
from cbg_paste.page.handing import asking_the_old_chat
from cbg_paste.page.phrases import (
    approvals_in,
    chat_of,
    day_of,
    dotted,
    marked_difference,
    name_of,
    noun_of,
    number_and_day,
)
from cbg_paste.page.state import Visit
from cbg_paste.recovery.entries import id_of, plain, text_of, words_of
from cbg_paste.recovery.questions import ABOUT_THE_HEAD, KINDS, MAY_BE_NEWER, ONLY_ADDS, Question
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import chat_name, count

# An approval may be missing that we cannot read, so the person may type it.
_MAY_BE_TYPED = ("unusable", "sign", "other-branch", "unread", "not-recorded")
_LONGEST_PROMPT = 400  # characters; a longer one is folded


def screen(visit: Visit) -> list[Child]:
    preflight = visit.preflight
    answered_now = [one for one in preflight.answered if visit.state.click_that_answered(one.id) is not None]
    questions = [*preflight.questions, *answered_now]
    risky = next(filter(_may_lose_something, preflight.questions), None)
    asking = asking_the_old_chat(preflight, "primary" if risky else "plain")
    if risky and asking:
        # An answer here may lose something, so the way that loses nothing comes first, after the reason for it.
        others = len({question.says for question in preflight.questions}) - 1
        heading = risky.says + (f" And {count(others, 'more thing')} to settle." if others else "")
        return [
            element("div.headline", _top(preflight, heading), asking),
            element("h2.divider", "Or settle it here, without that chat"),
            _cards(visit, questions, is_titled=len({question.step for question in questions}) > 1 or others > 0),
            earlier_answers(visit),
        ]
    left = len(preflight.questions)
    heading = f"{'One thing' if left == 1 else count(left, 'thing')} to settle before the next chat."
    top = element("div.headline", _top(preflight, heading))
    return [top, _cards(visit, questions), _keeping_everything(preflight), asking, earlier_answers(visit)]


def _top(preflight: Preflight, heading: str) -> Json:
    assert preflight.candidate
    newest = f" is {number_and_day(preflight.candidate)}, with {approvals_in(preflight.candidate)}."
    line = element("p", "Your newest usable ", term("backup"), newest)
    return headline("warn", "On hold", heading, line, verdict=preflight.verdict)


def _keeping_everything(preflight: Preflight) -> Json | None:
    """Return the one button that restores all that the cards ask about, where there are several."""
    questions = preflight.questions
    if len({question.step for question in questions}) < 2 or not all(question.was for question in questions):
        return None
    keeping = reply_button("Keep everything", restore=[question.id for question in questions])
    return buttons(keeping, element("span.faint.small", "This puts back all of the above."))


def _may_lose_something(question: Question) -> bool:
    if question.kind == "unusable":
        return True
    return not question.can_restore and KINDS[question.kind].request is not None


def _place_in_the_list(question: Question) -> tuple[object, ...]:
    """Return a key that keeps a card in its place, whether it is answered or not."""
    step = (question.kind != "unread", question.seq is None, question.seq or 0, question.step)
    entry = question.was or question.now
    name = id_of(entry) if entry else ""
    return *step, question.says, len(name), name, question.id  # by its length too, so that AD-9 comes before AD-10


def _cards(visit: Visit, questions: Sequence[Question], is_titled: bool = True) -> list[Json]:
    """Return one card for each step."""
    steps = groupby(sorted(questions, key=_place_in_the_list), key=lambda question: question.step)
    return [_card(visit, list(step), is_titled) for _, step in steps]


def _card(visit: Visit, step: list[Question], is_titled: bool) -> Json:
    still_open = [question for question in step if question.answer is None]
    if not still_open:
        return element("section.card.settled", [_settled(visit, question, is_titled=True) for question in step])
    parts: list[Child] = []
    for number, (says, alike) in enumerate(groupby(step, key=lambda question: question.says)):
        parts += [is_titled and element("h2", says), number == 0 and _context(step[0])]
        parts += [_settled(visit, one) if one.answer else _open(visit, one) for one in alike]
    return element("section.card", parts, _for_all(still_open), _other_ways(visit, still_open))


def _context(question: Question) -> list[Child]:
    """Return where and why it happened."""
    about, origin = question.about, question.origin
    if isinstance(about, Source):
        return [faults.why_unread(about)]
    is_named_above = origin is None or chat_name(origin) in question.says
    chat = chat_of(origin) if origin and (origin.save or not is_named_above) else ""
    when = day_of(about) if isinstance(about, Block) else ""
    prompt = (question.prompt or "").strip()
    said = folded(f"{prompt[:80]}…", quoted(prompt)) if len(prompt) > _LONGEST_PROMPT else prompt and quoted(prompt)
    is_shown_below = question.was is not None and words_of(question.was) == plain(question.decision or "")
    decision = question.decision and not is_shown_below and quoted(question.decision)
    return [
        facts(("You had said", said), ("The decision", decision), ("Where" if chat else "When", dotted(chat, when)))
    ]


def _subject(question: Question) -> Json | None:
    """Return the words that a question is about."""
    earlier, later = question.in_order
    if earlier and later:
        return marked_difference(earlier, later)
    entry = earlier or later
    if entry:
        return quoted(text_of(entry))
    return quoted(question.excerpt) if question.excerpt and question.kind != "unread" else None


def _open(visit: Visit, question: Question) -> Json:
    kind, subject = KINDS[question.kind], _subject(question)
    if question.kind == "decided":
        return _decided_in_talk(visit, question)
    return element(
        "div.question",
        subject and element("div.subject", element("p.caption", _caption(question)), subject),
        question.offers_a_decision and element("p.faint.small", ONLY_ADDS),
        buttons(
            faults.ways_to_read(visit, question.about),
            question.can_restore and reply_button(kind.restore, restore=[question.id]),
            reply_button(kind.accept, accept=[question.id]),
        ),
        id=question.id,
    )


def _caption(question: Question) -> str:
    """Return where an entry stands. One that is in the record is named by its id, as a decision would name it."""
    was, now = question.was, question.now
    if was and now:
        is_from_elsewhere = question.in_order[0] is now
        return f"{name_of(now)} changed" + (" there, but not in your record" if is_from_elsewhere else "")
    if question.offers_a_decision:
        return "Its decision, which no approval in your record has"
    if was:
        return f"{noun_of(was)} missing from your record"
    return f"{name_of(now)}, now in your record" if now else "In the chat"


def _decided_in_talk(visit: Visit, question: Question) -> Json:
    adding = reply_button("Add to my record", accept=[question.id])
    only_approvals = element("p.faint.small", "If you revoked something, go on here, and tell the next chat so.")
    form = talk.approvals_form(visit.preflight.said_since, adding, more=only_approvals)
    going_on = reply_button(KINDS[question.kind].accept, accept=[question.id])
    click = visit.state.click_that_answered(question.step)
    return element(
        "div.question",
        form,
        buttons(
            going_on, click is not None and element("span.faint.small", "You answered “Yes”. ", undo_button(click))
        ),
        id=question.id,
    )


def _for_all(questions: list[Question]) -> Json | None:
    """Return the buttons that give one answer to all the questions of a step."""
    if len(questions) < 2:
        return None
    restorable = [question.id for question in questions if question.can_restore]
    kinds = {(KINDS[question.kind].restore, KINDS[question.kind].accept) for question in questions}
    restore, accept = kinds.pop() if len(kinds) == 1 else ("Put it all back", "It is right as it stands")
    return element(
        "div.for-all",
        element("p.caption", f"For all {len(questions)}"),
        buttons(
            len(restorable) == len(questions) and reply_button(restore, restore=restorable),
            reply_button(accept, accept=[question.id for question in questions]),
        ),
    )


def _other_ways(visit: Visit, questions: list[Question]) -> list[Child]:
    first, about = questions[0], questions[0].about
    ways: list[Child] = []
    is_unusable = first.kind == "unusable"
    if is_unusable and isinstance(about, Block):
        is_partial = first.can_restore and "That is all that can be read of it, and it may hold more. "
        ways.append(element("p.faint", is_partial, faults.advice_on(about)))
    if first.kind == "not-restored":
        ways.append(element("p.faint", "That chat does not have your record. Start another one with the backup."))
    if first.kind == "left-out":
        ways.append(buttons(go_button("Count that chat too", record=None)))
    if first.kind == "unsure":
        ways.append(element("p.faint", "The Record tab shows all that is in it."))
    if first.kind in _MAY_BE_TYPED:
        unreadable = [question.id for question in questions if not question.can_restore]
        adding = reply_button("Add to my record", accept=unreadable)
        # With nothing to restore, typing is the only answer here that keeps what was decided.
        said = [Said("user", first.prompt, first.origin, "")] if first.prompt and first.origin else []
        form = talk.approvals_form(said, adding)
        ways.append(folded("Type what I approved", form, is_open=first.kind == "sign"))
    if any(question.kind in ABOUT_THE_HEAD for question in questions):
        ways.append(_going_back(visit))
    if is_unusable and isinstance(about, Block):
        ways.append(faults.details_of(about))
    return ways


def _going_back(visit: Visit) -> Json | None:
    head = visit.preflight.record.head if visit.preflight.record else None
    if head is None or head.parent is None:
        return None
    decision = head.original.summary
    loses = ["You would lose “", element("bdi", decision), "”."] if decision else "You would lose what came after it."
    going_back = go_button(f"Go back to backup number {head.parent.seq}", pick=head.parent.block.id)
    return buttons(going_back, element("span.faint.small", loses))


# What has been answered


def _settled(visit: Visit, question: Question, is_titled: bool = False) -> Json:
    kind = KINDS[question.kind]
    click = visit.state.click_that_answered(question.id)
    said = kind.restore if question.answer == "restore" else kind.accept
    if click is None:
        way_back = _the_other_answer(question)
    else:
        way_back = undo_button(click)
        if question.kind != "typed" and any(answer.kind == "add" for answer in visit.state.answers[click]):
            said = "I typed what I approved"
    words = element("div", is_titled and element("p.faint.small", question.says), _subject(question))
    return element("div.answered", words, element("p.said", element("b", said), way_back), id=question.id)


def _the_other_answer(question: Question) -> Json | None:
    """Return the button that changes an answer of an earlier visit."""
    kind = KINDS[question.kind]
    if question.answer == "restore":
        return reply_button(f"Change to “{kind.accept}”", "quiet", accept=[question.id])
    if question.can_restore:
        return reply_button(f"Change to “{kind.restore}”", "quiet", restore=[question.id])
    return None


def own_answers(visit: Visit) -> Json | None:
    """Return what was answered in this visit."""
    own = [one for one in visit.preflight.answered if visit.state.click_that_answered(one.id) is not None]
    return element("section.answers", element("h2", "Your answers"), _cards(visit, own)) if own else None


def earlier_answers(visit: Visit) -> Json | None:
    """Return the remembered answers. They are folded, unless one passes over something that may be newer."""
    earlier = [one for one in visit.preflight.answered if visit.state.click_that_answered(one.id) is None]
    if not earlier:
        return None
    summary = f"This goes by {count(len(earlier), 'answer')} that you gave earlier"
    has_passed_over = any(one.kind in MAY_BE_NEWER and one.answer == "accept" for one in earlier)
    return folded(summary, element("div.answers", _cards(visit, earlier))) | {"is_open": has_passed_over}


def overruled(visit: Visit) -> Json | None:
    """Return the questions that a pick passes over."""
    rows = [element("li", element("p", one.says), _subject(one)) for one in visit.preflight.overruled]
    if not rows:
        return None
    return element("section.card", element("h2", "By picking it, you go on despite this"), element("ul.notes", rows))
