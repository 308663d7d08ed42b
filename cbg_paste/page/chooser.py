"""An export's Projects as cards. An export gives a Project no name, so each is known by its chats' titles.

A kept folder has no titles, so there the decisions stand in for them.
"""

from datetime import datetime

from cbg_paste import Block
from cbg_paste.app.request import Request
from cbg_paste.model import Json
from cbg_paste.page.drawing import spans
from cbg_paste.page.offers import button, step_of
from cbg_paste.present import parts
from cbg_paste.present.buttons import Words
from cbg_paste.recovery.narrowing import NO_PROJECT
from cbg_paste.recovery.survey import Group, last_active
from cbg_paste.wording import count, inert, shorten


def project_cards(request: Request, groups: tuple[Group, ...], with_single_chats: bool) -> list[Json]:
    start = Request("preflight", encoding=request.encoding)
    return [_card(group, start, with_single_chats) for group in groups]


def _card(group: Group, start: Request, with_single_chats: bool) -> Json:
    is_kept = not any(blocks[0].origin.conversation and blocks[0].origin.conversation.id for blocks in group.chats)
    chats = count(len(group.chats), "file" if is_kept else "chat")
    step = step_of(start._replace(project=group.record.id if group.record else NO_PROJECT))
    label = f"Go on with {'this Project' if group.project else 'what is in no Project'}"
    return {
        "title": f"A Project with {chats}" if group.project else "In no Project",
        "word": spans([parts.verdict(group.answer)])[0],
        "sentence": inert(parts.in_a_sentence(group.answer)),
        "chats": [_chat(chat, start if with_single_chats and len(group.chats) > 1 else None) for chat in group.chats],
        "button": button(Words(label), "go", step=step),
    }


def _chat(blocks: list[Block], start: Request | None) -> Json:
    origin, time, top = blocks[0].origin, last_active(blocks), parts.highest_seq(blocks)
    chat = origin.conversation if origin.conversation and origin.conversation.id else None
    facts = [
        datetime.fromtimestamp(time).strftime("%Y-%m-%d") if time else "",
        count(len(blocks), "block"),
        "" if top is None else f"up to seq {top}",
    ]
    only = start and chat and button(Words("Only this chat"), "go", step=step_of(start._replace(conversation=chat.id)))
    title = (chat.title or "Untitled") if chat else (origin.project and blocks[-1].summary) or origin.path
    return {"title": inert(shorten(title, 120)), "facts": " · ".join(filter(None, facts)), "button": only}
