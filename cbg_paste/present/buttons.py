"""An action in words for a button. Its own label is worded to stand before a command."""

from typing import NamedTuple

from cbg_paste.present.view import Action


class Words(NamedTuple):
    label: str
    hint: str = ""
    loses: str | None = None


_BY_KIND = {
    "ask-again": Words(
        "Copy a request for the old chat", "If it still answers. This asks for what is missing, and approves nothing."
    ),
    "authorize-l1a": Words(
        "Authorise a rebuild",
        "If the old chat is gone. The next chat rebuilds the record on your word, and marks it L1A.",
        "whatever the evidence at hand does not show",
    ),
    "fresh-install": Words(
        "Declare a fresh install", "Only if there never was a record.", "any earlier record that you have elsewhere"
    ),
    "export": Words("Choose an export or a file", "Or paste the old chat here."),
    "retry": Words("Read it again"),
    "widen": Words("Count what was left out"),
    "preflight": Words("See what to do next"),
}
_ENCODINGS = {"utf-16-le": "UTF-16", "cp1252": "Western ANSI"}
_MESSAGES = {
    "paste": "Copy the message",
    "authorize-l1a": "Copy the authorisation",
    "fresh-install": "Copy the declaration",
}


def words_for(action: Action) -> Words:
    request = action.request
    if action.kind in ("hand-over", "upload"):
        return Words("Download SESSION_STATE.json" if request.state else _MESSAGES[request.purpose])
    if action.kind == "encoding":
        name = _ENCODINGS.get(request.encoding or "", request.encoding)
        return Words(f"Read the files as {name}", "If that is how they were saved.")
    if action.kind in _BY_KIND:
        return _BY_KIND[action.kind]
    label = action.label.removeprefix("To ")
    if action.kind == "pick" and label.startswith("If "):
        return Words(f"{label}, go on from it", loses=action.loses)
    return Words(label[0].upper() + label[1:], loses=action.loses)
