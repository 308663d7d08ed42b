"""Tells a label that is in use from one that a sentence or a list only mentions."""

import re
from typing import NamedTuple

from cbg_paste.blocks.terminals import LABELS, Terminals
from cbg_paste.blocks.tree import Token
from cbg_paste.markers import has_marker
from cbg_paste.protocol import REJECTING_LABELS

_A_WORD_BEFORE = r"(?<=[a-z] )|(?<=[a-z], )"  # even a fence's language, which the prefilter takes for one
_WITHIN_A_LIST = r"[^\n{]*+(?:\n\s*+[^\n{]*+){0,3}"  # from one label of a list to the next


class Label(NamedTuple):
    """A label, as a token. `name` is its full wording, however the text spells it."""

    type: str
    name: str
    start: int
    end: int
    starts_line: bool
    is_subject: bool  # of a sentence: "[SAFE TO SAVE] means that ..."


class LabelReader:
    """Reads the labels of one message, in their order."""

    def __init__(self, text: str, terminals: Terminals) -> None:
        self.free: list[Label] = []  # those that start or end a line, and are in no list of labels
        self._text = text
        self._terminals = terminals
        self._label_ends: dict[str, int] = {}  # where each label was last seen
        self._list_end = 0  # of the last list of labels

    def read(self, mark: Token, starts_line: bool, ends_line: bool, is_under_a_block: bool) -> Label | None:
        """Return the token for a label, or None if it is only mentioned.

        A label that heads its line is in use. "I took the [DRAFT] off it" is a mention, unless a block is close below.
        """
        if re.compile(_A_WORD_BEFORE).match(self._text, mark.start):
            starts_line = False
        is_subject = self._text[mark.end : mark.end + 9].lstrip(" *`")[:1].islower()
        is_at_an_edge = starts_line or ends_line
        is_free = is_at_an_edge and not self._is_in_a_list(mark, may_start_one=not is_under_a_block)

        is_alone = is_free and starts_line and ends_line
        kind = "INLINE_LABEL" if mark.type == "DELTA_LABEL" and not is_alone else mark.type
        label = Label(kind, LABELS[mark.type], mark.start, mark.end, starts_line, is_subject)
        if is_free:
            self._note(label)

        # In doubt, a label that rejects a block counts, and one that vouches for a block does not.
        rejects = label.name in REJECTING_LABELS
        heads_its_line = starts_line and not is_subject
        if is_free and (rejects or heads_its_line):
            return label
        reach = "OBJECT_NEAR" if rejects or is_at_an_edge else "OBJECT_NEXT"
        return label if self._stands_above_an_object(mark, reach) else None

    def _note(self, label: Label) -> None:
        """Add a label to `free`, unless the same one stands just before it on its line."""
        last_end = self._label_ends.get(label.name)
        is_repeated = last_end and label.start - last_end < 200 and "\n" not in self._text[last_end : label.start]
        self._label_ends[label.name] = label.end
        if not is_repeated:
            self.free.append(label)

    def _stands_above_an_object(self, mark: Token, reach: str) -> bool:
        """Return whether an object is within reach. Like the prefilter, it passes over a mention and other JSON."""
        up_to_it = self._terminals[reach].match(self._text, mark.end)
        return up_to_it is not None and has_marker(self._text[max(0, mark.start - 5) : up_to_it.end() + 2000])

    def _is_in_a_list(self, label: Token, may_start_one: bool) -> bool:
        """Return whether a label is one of three different ones in a row, with at most two lines on each."""
        if label.start < self._list_end:
            return True
        kinds, end = {label.type}, label.end
        while may_start_one and (following := self._next_in_a_list(end)):
            if following.type in kinds:
                break
            kinds.add(following.type)
            end = following.end
        if len(kinds) > 2:
            self._list_end = end
        return len(kinds) > 2

    def _next_in_a_list(self, at: int) -> Token | None:
        reach = re.compile(_WITHIN_A_LIST).match(self._text, at, at + 1000).end()  # type: ignore[union-attr]
        while found := self._terminals.next_mark(self._text, at, reach):
            kind = str(found.lastgroup)
            at = found.end(kind)
            if kind in LABELS:
                return Token(kind, found[kind], found.start(), at)
        return None
