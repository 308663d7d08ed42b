"""Backups, entries and their changes, in the words that several screens share."""

from datetime import date

from cbg_paste.model import Block, Json, Origin
from cbg_paste.page.elements import Child, element, quoted
from cbg_paste.present.review import difference
from cbg_paste.present.view import Part
from cbg_paste.recovery.differences import Change
from cbg_paste.recovery.entries import id_of, is_revoked, list_of, text_of
from cbg_paste.wording import chat_name, count, date_of, day

_NOUNS = {
    "approval": "Approval",
    "conflict": "Conflict",
    "decision": "Question",
    "source": "Source",
    "artifact": "File",
}
_EVENTS = {
    "persisted": "saved",
    "pending_persistence": "not yet saved",
    "restamped": "given another date",
    "vanished": "gone",
    "lost": "gone",
}
_ALARMING = ("revoked", "lost", "vanished")


def day_of(block: Block) -> str:
    when = date_of(block)
    return day(when) if when else ""


def number_and_day(block: Block) -> str:
    """Return "number 18, of 10 September 2026"."""
    when = day_of(block)
    return f"number {block.highest_seq}" + (f", of {when}" if when else "")


def approvals_in(block: Block) -> str:
    return count(sum(not is_revoked(entry) for entry in block.raw_state["authorized_deltas"]), "approval")


def chat_of(origin: Origin) -> str:
    """Return what a person knows a chat by. A paste of an earlier visit is known by its day, and not by its number."""
    has_a_title = origin.conversation is not None and bool(origin.conversation.title)
    if origin.save and origin.save.time and not has_a_title:
        return f"a chat that was remembered on {day(date.fromtimestamp(origin.save.time))}"
    return chat_name(origin)


def noun_of(entry: Json) -> str:
    return _NOUNS[list_of(entry).noun]


def name_of(entry: Json) -> str:
    """Return "Approval AD-2"."""
    return f"{noun_of(entry)} {id_of(entry)}"


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def marked_difference(before: Json, after: Json) -> Json:
    """Return an entry's words with those that went struck out, and those that came underlined."""
    return quoted(map(_marked, difference(before, after)))


def _marked(part: Part) -> Child:
    if isinstance(part, str):
        return part
    return element("del" if part.tone == "removed" else "ins", part.text)


def change_list(changes: list[Change]) -> Json | None:
    return element("ul.changes", map(_change, changes)) if changes else None


def _change(change: Change) -> Json:
    before, after = change.before, change.after
    entry = after or before
    assert entry
    event = _EVENTS.get(change.event, change.event)
    if before and after and is_revoked(before) and not is_revoked(after):
        event = "brought back"
    elif before is None and is_revoked(entry):
        event = "revoked"
    words = marked_difference(before, after) if before and after and event == "changed" else quoted(text_of(entry))
    is_alarming = event == "revoked" or change.event in _ALARMING
    label = element("span.tag.is-bad" if is_alarming else "span.tag", f"{_NOUNS[change.subject]} {event}")
    return element("li.struck" if is_alarming else "li", label, words)
