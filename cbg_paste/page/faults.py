"""What to say and offer about a backup that cannot be used, and about a file that could not be read."""

from cbg_paste.codes import CODES
from cbg_paste.model import Block, Json, Source
from cbg_paste.page.elements import Child, button, element, folded, go_button
from cbg_paste.page.state import Visit
from cbg_paste.present.parts import first_errors
from cbg_paste.wording import place, sentence

# What a person can do alone, in the chat's page. The other faults need a new backup from the chat.
_MENDED_BY_HAND = ("wrapped", "not-json", "wrong-label", "state-in-chat")
_COPY_BUTTON = "If it is whole in the chat, press the Copy button under that reply, and paste that here too."


def advice_on(block: Block) -> str:
    code = block.errors[0]
    if code == "truncated":
        return _COPY_BUTTON
    return CODES[code].remedy if code in _MENDED_BY_HAND else ""


def details_of(block: Block) -> Json:
    rows = [f"{place(block.origin, fault.line)}: {fault.message} ({fault.code})" for fault in first_errors(block)]
    return folded("Details", [element("p.technical", row) for row in rows])


def why_unread(source: Source) -> Json:
    return element("p", sentence(source.error or ""))


def ways_to_read(visit: Visit, about: object) -> list[Child]:
    """Return the buttons that may get a file or a backup read after all."""
    may_be_encoded = visit.state.encoding is None
    if isinstance(about, Block):
        is_undecodable = may_be_encoded and about.has("undecodable")
        return [is_undecodable and go_button("Read it as Western ANSI", encoding="cp1252")]
    if not isinstance(about, Source) or (about.sent and about.sent.save):
        return []
    if about.code == "missing-part":
        return [button("Add the missing file", "choose")]
    is_utf_16 = may_be_encoded and about.code == "wrong-encoding"
    return [
        is_utf_16 and go_button("Read it as UTF-16", encoding="utf-16-le"),
        button("Choose a good copy", "choose", replacing=about.path),
    ]
