"""A result as one screen of the page."""

import re

from cbg_paste import Preflight, Report
from cbg_paste.app import running
from cbg_paste.app.request import Command, Request, Result
from cbg_paste.codes import CODES
from cbg_paste.model import Json
from cbg_paste.page.archive import FOLDER
from cbg_paste.page.chooser import project_cards
from cbg_paste.page.drawing import drawn, spans, timeline
from cbg_paste.page.offers import STATE, button, handing_over, offers, step_of
from cbg_paste.present import check_view, history_view, preflight_view, scan_view, show_view
from cbg_paste.present.as_markdown import markdown_lines
from cbg_paste.present.buttons import Words, words_for
from cbg_paste.present.glossary import Explainer
from cbg_paste.present.view import Action, View
from cbg_paste.recovery.survey import by_record
from cbg_paste.wording import count, inert, listing, quote

_TABS: dict[Command, str] = {
    "preflight": "Next step",
    "show": "Record",
    "history": "History",
    "check": "Blocks",
    "scan": "Chats",
}
_VIEWS = {
    "preflight": preflight_view,
    "show": show_view,
    "history": history_view,
    "check": check_view,
    "scan": scan_view,
}
_SPEAKERS = {"user": "You", "assistant": "ChatGPT"}
_MOST_TURNS, _LONGEST_TURN = 200, 20_000
_REBUILD = "Start the next chat with your authorisation to rebuild."
_PURPOSES = {
    "authorize-l1a": "Read it below first. Then paste it as the first message of a new chat.",
    "fresh-install": "Only if there never was a record: it tells the next chat to start an empty one.",
}


def screen_of(result: Result, whole: Report) -> Json:
    """`whole` is the report before any narrowing."""
    request, explainer = result.request, Explainer()
    shown = running.decide(Request("scan"), whole) if request.command == "scan" else result  # to choose among them all
    view: View = _VIEWS[request.command].view_of(shown)
    screen = {
        "command": request.command,
        "verdict": result.answer.verdict if result.answer and request.command == "preflight" else None,
        "word": spans([view.word or " "])[0],
        "sentence": spans([_without_its_code(view.sentence)], explainer),
        "tabs": _tabs(request, whole),
        "choices": _choices_made(request, whole),
        "after_a_paste": step_of(request.again("preflight")),
        "keep": _keep(result.report),
        **{key: [] for key in ("main", "others", "projects", "talk")},
        **dict.fromkeys(("question", "said", "preview")),
    }
    sections = [section for section in view.sections if section.name != "said" or not _has_talk(result.answer)]
    if request.command == "history":
        return screen | {"sections": timeline(sections, result.steps, explainer)}
    if request.command == "scan":
        sections = [section for section in sections if section.name not in ("project", "legend")]
        screen["projects"] = project_cards(request, shown.groups, with_single_chats=True)
    elif request.command == "show" and result.answer and result.answer.candidate:
        text = "".join(markdown_lines(view))
        screen["others"] = [button(Words("Download as Markdown"), "download", text=text, file="record.md", advice=[])]
    elif request.command == "preflight" and result.answer:
        screen |= _next_step(result, result.answer, view, whole)
        if request.purpose == "authorize-l1a" and screen["preview"]:
            screen["sentence"] = spans([_REBUILD], explainer)
        if screen["projects"] or screen["preview"]:  # the holds come of taking Projects as one, or were given up
            sections = [section for section in sections if section.name in ("unread", "reading")]
    return screen | {"sections": [drawn(one, None if request.command == "show" else explainer) for one in sections]}


def _without_its_code(sentence: str) -> str:
    return re.sub(rf" \((?:{'|'.join(CODES)})\)", "", sentence)


def _next_step(result: Result, answer: Preflight, view: View, whole: Report) -> Json:
    request = result.request
    if request.purpose != "paste" and result.message:
        words = words_for(Action("hand-over", "", request))._replace(hint=_PURPOSES[request.purpose])
        return {"main": [handing_over(words, request._replace(copy=True), whole)], "preview": result.message}
    if answer.choices:
        return {"projects": project_cards(request, by_record(whole), with_single_chats=False)}
    has_talk = _has_talk(answer)
    buttons = [one for action in view.actions for one in offers(action, result, whole)]
    main, others = (buttons[:1], buttons[1:]) if buttons and not buttons[0]["loses"] else ([], buttons)
    if answer.route == "paste":
        what = "If your answer is no: the" if has_talk else "The"
        upload = Words(f"Download {STATE}", f"{what} same record as a file, to upload instead.")
        others.append(handing_over(upload, request._replace(state=STATE), whole))
    if not has_talk:
        return {"main": main, "others": others}
    no = main[0] | {"label": f"No: {main[0]['label'][0].lower()}{main[0]['label'][1:]}"}
    asking = request._replace(purpose="ask-again")
    yes = handing_over(Words("Yes: copy a request for a new backup"), asking, whole)
    return {
        "main": [no, yes],
        "others": others,
        "question": "Was anything approved, revoked or refused there?",
        "said": next((drawn(section) for section in view.sections if section.name == "said"), None),
        "talk": _talk(answer),
    }


def _has_talk(answer: Preflight | None) -> bool:
    return bool(answer and answer.block and answer.unanswered_talk)


def _talk(answer: Preflight) -> list[Json]:
    """All that was said since the delta. What is too long to show is said to be missing."""
    earlier = len(answer.said_since) - _MOST_TURNS
    turns = [{"who": "", "text": f"({count(earlier, 'earlier turn')} not shown.)"}] if earlier > 0 else []
    for said in answer.said_since[-_MOST_TURNS:]:
        text = said.text[:_LONGEST_TURN].strip() + "\n(The rest is not shown.)" * (len(said.text) > _LONGEST_TURN)
        lines = map(inert, text.expandtabs(4).splitlines())
        turns.append({"who": _SPEAKERS.get(said.role or "", ""), "text": "\n".join(lines)})
    return turns


def _tabs(request: Request, whole: Report) -> list[Json]:
    has_chats = any(source.conversations for source in whole.sources)
    return [
        {
            "label": label,
            "step": step_of(request.again(command)._replace(pick=request.pick)),
            "is_current": command == request.command,
        }
        for command, label in _TABS.items()
        if whole.blocks and (has_chats or command != "scan")
    ]


def _choices_made(request: Request, whole: Report) -> list[Json]:
    """Each with the way to take it back."""
    chats = (block.origin.conversation for block in whole.blocks if block.origin.conversation)
    title = next((chat.title for chat in chats if chat.id == request.conversation), None)
    only = "Of the export, only"
    made: list[tuple[object, str, Request]] = [
        (request.encoding, f"The files are read as {request.encoding}.", request._replace(encoding=None)),
        (request.project, "You chose one record.", request._replace(project=None)),
        (request.conversation, f"{only} one chat counts: {quote(title)}.", request._replace(conversation=None)),
        (request.pick, f"You picked a state yourself ({request.pick}).", request),
        (request.purpose == "authorize-l1a", "You chose to authorise a rebuild.", request),
        (request.purpose == "fresh-install", "You chose a fresh install.", request),
    ]
    return [
        button(Words("Undo", text), "go", step=step_of(without.again("preflight")))
        for is_made, text, without in made
        if is_made
    ]


def _keep(report: Report) -> Json | None:
    if not report.live:
        return None
    lacks = ["what could not be read"] * bool(report.unread) + ["the chats that you left out"] * bool(report.left_out)
    hint = f"The zip will lack {listing(lacks)}." if lacks else ""
    return button(Words("Download the blocks", hint), "keep", file=f"{FOLDER}.zip")
