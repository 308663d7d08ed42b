"""The ways in which a page shows that it does not hold its chat to the end. Each makes it an unread source."""

import re
from collections.abc import Callable

from cbg_paste.encoding import to_bytes
from cbg_paste.markers import has_marker
from cbg_paste.sources.base import Unreadable
from cbg_paste.sources.completeness import state_signatures
from cbg_paste.sources.pages.visible_text import Page, Passage

_TAIL = 1 << 16  # bytes. An extension may have added this much after the end of a page


def require_whole(page: Page, data: bytes) -> None:
    """Raise Unreadable if a part of the chat that could hold a newer backup is not in the page's text."""
    for is_found, code, message in _GAPS:
        if is_found(page):
            raise Unreadable(code, message)
    if _is_cut_short(page, data):
        raise Unreadable("damaged", "the page breaks off before its end; save it again, or copy the chat")


def _is_cut_short(page: Page, data: bytes) -> bool:
    """Return whether a page ends inside a tag or a turn. Other elements may stay open in a page that is whole."""
    tail = data[-_TAIL:]
    if tail.endswith((b"<", b"</")):
        return True
    # The parser in lxml's wheels for Windows reads nothing after the closing tag, so it cannot tell where the end is.
    ends_outside_a_tag = tail.rfind(b"<") < tail.rfind(b">")
    if ends_outside_a_tag and re.search(rb"(?i)</(?:body|html)>", tail):
        return False
    if page.place_of_end is None:
        return True
    if re.search(rb"(?i)<body", data[:_TAIL]) and tail[-1:].isalnum():
        return True  # a whole document that stops in a word
    return bool(page.place_of_end.role or page.place_of_end.turn)


def _is_being_written(page: Page) -> bool:
    return "unfinished" in page.meanings


def _ends_undrawn(page: Page) -> bool:
    """Return whether the last turn is an empty element, as ChatGPT used to leave for each turn far from the window."""
    passages = _in_view(page)
    last_turn = max((passage.place.turn for passage in passages), default=0)
    if last_turn == 0:
        return False
    last = [passage for passage in passages if passage.place.turn == last_turn]
    return not any(map(_shows_anything, last))


def _shows_anything(passage: Passage) -> bool:
    return bool(passage.text.strip()) or passage.has_picture or passage.has_unsaved_frame


def _ends_in_a_frame(page: Page) -> bool:
    """Return whether the last reply has a frame whose content was not saved, as a research report is."""
    for passage in reversed(_in_view(page)):
        role, _, turn = passage.place
        is_in_the_chat = bool(turn or role)
        if is_in_the_chat and passage.has_unsaved_frame:
            return True
        if role == "assistant" and passage.text.strip():
            return False
        if turn and has_marker(passage.text):
            return False
    return False


def _ends_in_reasoning(page: Page) -> bool:
    """Return whether the last thing that the model wrote is reasoning with a backup in it, and no reply follows."""
    for passage in reversed(_in_view(page)):
        if passage.place.role == "assistant" and passage.text.strip():
            return passage.place.aside == "reasoning" and has_marker(passage.text)
    return False


def _has_a_backup_in_a_frame(page: Page) -> bool:
    """Return whether an `<iframe srcdoc>` holds recovery material, other than states that the page also shows."""
    in_frames = [state_signatures(to_bytes(frame)) for frame in page.inline_frames if has_marker(frame)]
    if not in_frames:
        return False
    shown = _states_in(_in_view(page))
    return any(not states or states - shown for states in in_frames)


def _hides_a_newer_chat(page: Page) -> bool:
    """Return whether a chat that the page keeps hidden has a state that is not older than one in view."""
    hidden = _states_in([passage for passage in page.passages if passage.place.aside == "abandoned"])
    if not hidden:
        return False
    shown = _states_in(_in_view(page))
    outdated = {state for state in hidden if any(_is_older(state, other) for other in shown)}
    return bool(hidden - shown - outdated)


def _is_older(state: bytes, other: bytes) -> bool:
    """Return whether one state's signature has a lower seq than another's, and no later time."""
    seq, _, time = state.partition(b" ")
    other_seq, _, other_time = other.partition(b" ")
    return int(seq or 0) < int(other_seq or 0) and time <= other_time


def _in_view(page: Page) -> list[Passage]:
    return [passage for passage in page.passages if passage.place.aside != "abandoned"]


def _states_in(passages: list[Passage]) -> set[bytes]:
    return state_signatures(to_bytes("\n".join(passage.text for passage in passages)))


_GAPS: tuple[tuple[Callable[[Page], bool], str, str], ...] = (
    (
        _is_being_written,
        "not-read-whole",
        "ChatGPT was still writing a reply; wait until it has finished, then copy the chat again",
    ),
    (
        _ends_in_reasoning,
        "not-read-whole",
        "the chat ends in ChatGPT's reasoning about a backup, with no reply after it; ask the chat for a new backup",
    ),
    (
        _has_a_backup_in_a_frame,
        "not-read-whole",
        "it holds recovery material in a frame inside the page; open the page, and copy the text in that frame",
    ),
    (
        _ends_in_a_frame,
        "missing-part",
        "the chat's last reply is in a frame, whose text is not in the page; copy that reply by itself, "
        "or ask the chat for a new backup",
    ),
    (
        _ends_undrawn,
        "missing-part",
        "the chat's last turns were not on the page when it was saved or copied; "
        "go to the end of the chat, then copy it",
    ),
    (
        _hides_a_newer_chat,
        "not-read-whole",
        "the page also holds a hidden chat that was open before, with a backup that may be newer; "
        "open the chat that you worked in last, load the page again, then copy it",
    ),
)
