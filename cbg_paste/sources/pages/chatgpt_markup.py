"""All that we know of the markup of ChatGPT's page. It will change again, so it is one table.

The facts come from the public source of browser extensions. None was checked on the real site.
"""

import re
from collections.abc import Mapping
from typing import Literal

Meaning = Literal[
    "other chat",
    "turn",
    "user",
    "assistant",
    "tool",
    "reasoning",
    "reasoning outside a reply",
    "code",
    "not content",
    "unfinished",
]

CODE_ATTRIBUTE = "data-chatgpt-copy-code"  # it has a code box's whole text, of which the box may draw only a part

# An attribute, a pattern for its whole value, and what an element with that value is.
_MARKS: tuple[tuple[str, str, Meaning], ...] = (
    # Since September 2026
    ("data-app-shell-active-page", "false", "other chat"),
    ("data-turn-key", ".*", "turn"),
    ("data-user-message-bubble", ".*", "user"),
    ("data-chatgpt-search-unit-key", ".*:user", "user"),
    ("data-markdown-text-style", "assistant-message", "assistant"),
    ("data-chatgpt-search-unit-key", ".*:assistant", "assistant"),
    ("data-markdown-text-tone", "(?!user-message$|primary$).*", "reasoning"),
    ("data-markdown-text-tone", "primary", "reasoning outside a reply"),
    (CODE_ATTRIBUTE, ".+", "code"),
    ("data-markdown-copy", "exclude", "not content"),
    ("data-talvt-turn-state", "in_progress", "unfinished"),
    # Before then
    ("data-turn-id-container", ".*", "turn"),
    ("data-testid", "conversation-turn-.*", "turn"),
    ("data-message-author-role", "user", "user"),
    ("data-message-author-role", "assistant", "assistant"),
    ("data-message-author-role", "(?!user$|assistant$).+", "tool"),
    ("data-testid", "stop-button", "unfinished"),
)

ATTRIBUTES = frozenset(attribute for attribute, _, _ in _MARKS)

SPEAKER_HEADING = "data-conversation-role"  # on the "ChatGPT said:" that only a screen reader gets


def meanings_of(attributes: Mapping[str, str]) -> set[Meaning]:
    """Return what an element with these attributes is on ChatGPT's page. Most elements are nothing."""
    if ATTRIBUTES.isdisjoint(attributes):
        return set()
    return {
        meaning
        for attribute, pattern, meaning in _MARKS
        if attribute in attributes and re.fullmatch(pattern, attributes[attribute], re.DOTALL)
    }
