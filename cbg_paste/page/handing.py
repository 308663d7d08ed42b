"""The buttons that hand a text over. Each carries its text, since a browser copies only during a click."""

from cbg_paste.app.upload import STATE_FILE
from cbg_paste.model import Json, Refused
from cbg_paste.page.elements import button, buttons, element
from cbg_paste.page.phrases import chat_of
from cbg_paste.recovery.handover import LONGEST_PASTE, paste_message, state_file
from cbg_paste.recovery.requests import ask_again_message, chat_to_ask
from cbg_paste.recovery.verdict import Preflight

FIRST_MESSAGE = "Start a new chat in your Project, and paste it as the first message."
_UPLOAD = f"Start a new chat in your Project, and upload it before the first message. Its name must be {STATE_FILE}."
_IS_LONG = "It is long, so ChatGPT may turn it into an attachment. If so, send that with its first line typed above."
_COME_BACK = "When it has answered, go to the end of that chat, select all, copy, and paste it here."


def copy_button(label: str, text: str, advice: list[str], look: str = "primary", **details: object) -> Json:
    """Return a button that copies a text, and then shows the advice on what to do with it."""
    if len(text) > LONGEST_PASTE:
        advice = [*advice, _IS_LONG]
    return button(label, "copy", look, text=text, advice=advice, **details)


def hand_over_button(preflight: Preflight, says_no: bool = False) -> Json:
    """Return the button for a backup that is ready. With `says_no`, it also answers that the talk decided nothing."""
    reply = {"yes": True} if says_no else None
    if preflight.route == "paste":
        label = "No: copy the message" if says_no else "Copy the message"
        return copy_button(label, paste_message(preflight), [FIRST_MESSAGE], reply=reply)
    label = f"No: download {STATE_FILE}" if says_no else f"Download {STATE_FILE}"
    return button(
        label, "download", "primary", file=STATE_FILE, text=state_file(preflight), advice=[_UPLOAD], reply=reply
    )


def state_file_button(preflight: Preflight) -> Json:
    text = state_file(preflight)
    return button(f"Download {STATE_FILE}", "download", file=STATE_FILE, text=text, advice=[_UPLOAD])


def asking_the_old_chat(preflight: Preflight, look: str) -> Json | None:
    """Return the offer to ask a chat for a new backup, or None if no chat can help."""
    try:
        request = ask_again_message(preflight)
    except Refused:
        return None
    origin = chat_to_ask(preflight)
    conversation = origin.conversation if origin else None
    chat = chat_of(origin) if origin and conversation and conversation.title else "the old chat"
    address = conversation.url if conversation else None
    copying = copy_button(
        "Copy a request for the old chat",
        request,
        ["Paste it into the old chat.", _COME_BACK],
        look,
        awaits_a_paste=True,
    )
    return element(
        "section.way",
        element("h2", f"If {chat} still answers, ask it for a new backup"),
        element("p.faint", "The request approves nothing.", address and f" That chat is at {address}"),
        buttons(copying),
    )
