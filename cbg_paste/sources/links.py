"""A link to a chat is not the chat. We never fetch it, so a file that holds only the link was not read."""

import re

from cbg_paste.encoding import to_text
from cbg_paste.markers import has_marker
from cbg_paste.model import Message
from cbg_paste.sources.base import OpenFile, Unreadable

_HOSTS = ("chatgpt.com/", "chat.openai.com/", "claude.ai/")
_PATH_OF_A_CHAT = r"(?:g/[^/\s]+/)?(?:c|s|share|shared/c|chat|canvas/shared)/[\w-]"
_ANY_LINK = r"(?:https?://|\b(?:chatgpt\.com|chat\.openai\.com|claude\.ai)/)\S+"
_SHORTCUT_NAMES = (".url", ".webloc", ".website", ".desktop")
_LONGEST_TEXT = 20_000
_LONGEST_TITLE = 80

_ONLY_A_LINK = "it is a link to a chat, not the chat itself; open the link, go to the chat's end, select all, and copy"


def refuse_shortcut(opened: OpenFile) -> None:
    """Raise Unreadable if a file is a shortcut to a chat, as is made by dragging its address to the desktop."""
    is_a_shortcut = opened.name.endswith(_SHORTCUT_NAMES) or opened.head.startswith(b"[InternetShortcut]")
    if is_a_shortcut and _has_a_link_to_a_chat(to_text(opened.head)):
        raise Unreadable("missing-part", _ONLY_A_LINK)


def refuse_bare_link(message: Message) -> None:
    """Raise Unreadable if all that a file holds is links, of which one leads to a chat.

    Each link may have a short title, as a phone's Share button adds. A chat that mentions a link has more.
    """
    text = message.text
    is_a_whole_file = message.is_alone and not message.origin.conversation
    if not is_a_whole_file or len(text) > _LONGEST_TEXT:
        return
    if not _has_a_link_to_a_chat(text) or has_marker(text):
        return
    rest, links = re.subn(_ANY_LINK, "", text)
    titles = [line.strip() for line in rest.splitlines() if re.search(r"\w", line)]
    if len(titles) <= links and all(len(title) <= _LONGEST_TITLE for title in titles):
        raise Unreadable("missing-part", _ONLY_A_LINK)


def _has_a_link_to_a_chat(text: str) -> bool:
    return any(host in text and re.search(re.escape(host) + _PATH_OF_A_CHAT, text) for host in _HOSTS)
