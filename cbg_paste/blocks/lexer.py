"""Cuts a message into the tokens of `grammar/block.lark`.

It tells each token by its own text and what stands next to it. Which tokens belong together is left to the grammar.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cbg_paste.blocks.objects import Candidate, ObjectToken, object_tokens, program_code
from cbg_paste.blocks.tree import Node, Token, node_at, trimmed_token
from cbg_paste.markers import has_marker
from cbg_paste.protocol import DELTA_LABEL, DELTA_TYPE, DO_NOT_SAVE_LABEL, DRAFT_LABEL, REJECTING_LABELS, SAFE_LABEL

if TYPE_CHECKING:
    from cbg_paste.blocks.broken_json import BrokenJsonReader
    from cbg_paste.blocks.parser import Parser

_LABELS = {
    "DELTA_LABEL": DELTA_LABEL,
    "DRAFT_LABEL": DRAFT_LABEL,
    "DO_NOT_SAVE_LABEL": DO_NOT_SAVE_LABEL,
    "SAFE_LABEL": SAFE_LABEL,
}
_MARKS = (*_LABELS, "OPENING_FENCE", "BANNER", "RULE")
_OPENING_MARKS = ("OPENING_FENCE", "BANNER", "HEADING")

# Of each token that can end a stretch of talk, the first character. A letter must start STATE, DRAFT, DO NOT or canon.
FIRST_CHARACTERS = r"""[\[{`~"'“SDCc=\-\u2010-\u2015\u2212─━┄┈═](?<![SDCc](?![TRO]|(?i:an)))"""

_NO_OBJECT = re.compile(r"\{(?:(?!\n    )\s*+\{|\w++[{}])")  # "{{" or "{name}"
_MAY_GO_ON = re.compile(r",|\s*[}\]]")  # after a closing brace
_END_OF_A_BOX = r"[\s>]*+(?:```|~~~|\Z)"
_A_WORD_BEFORE = r"(?<=[a-z] )|(?<=[a-z], )"  # even a fence's language, which the prefilter takes for one
_CODE_HEADER_SIZE = 100  # the most that a copied page may have between the label and its YAML
_WITHIN_A_LIST = r"[^\n{]*+(?:\n\s*+[^\n{]*+){0,3}"  # from one label of a list to the next


class Label(NamedTuple):
    """A label, as a token. `name` is its full wording, however the text spells it."""

    type: str
    name: str
    start: int
    end: int
    starts_line: bool
    is_subject: bool  # of a sentence: "[SAFE TO SAVE] means that ..."


AnyToken = Token | Label | ObjectToken


class Terminals:
    """The grammar's terminals as patterns. Each is compiled when it is first needed, which keeps the start quick."""

    def __init__(self, parser: "Parser") -> None:
        self._patterns = parser.patterns
        self._compiled: dict[str, re.Pattern[str]] = {}
        # The engine skips fast to a first character, and only there tries the terminals.
        ends_talk = parser.any_of(*_MARKS, "HEADING", "JSON_START")
        self.next_mark = re.compile(f"{FIRST_CHARACTERS}(?<=(?={ends_talk}).)").search

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._compiled:
            self._compiled[name] = re.compile(self._patterns[name])
        return self._compiled[name]

    @cached_property
    def broken_json(self) -> "BrokenJsonReader":
        from cbg_paste.blocks.broken_json import BrokenJsonReader

        return BrokenJsonReader("|".join(self._patterns[name] for name in _MARKS))


class Lexer:
    """Reads one message. Talk is passed over in one step, and so is whatever `json` can read."""

    def __init__(self, text: str, terminals: Terminals) -> None:
        self.labels: list[Label] = []  # those that start or end a line, and are in no list of labels
        self.code: list[tuple[int, int]] = []  # the extents of deltas that a program only builds
        self._text = text
        self._terminals = terminals
        self._previous = ""  # the type of the last mark or object
        self._end = 0  # of the last token
        self._words_start: int | None = None  # of the talk since then
        self._content_end = 0  # of the last object or talk
        self._follows_an_object = False  # with only marks between, and no label
        self._stacked: set[str] = set()  # the labels since then
        self._in_a_box = False
        self._banner: Token | None = None  # the one that is not closed yet
        self._banner_is_filled = False
        self._label_ends: dict[str, int] = {}  # where each label was last seen
        self._list_end = 0  # of the last list of labels

    def tokens(self) -> Iterator[AnyToken]:
        return _labels_first(self._in_reading_order())

    def _in_reading_order(self) -> Iterator[AnyToken]:
        text, at = self._text, 0
        while found := self._terminals.next_mark(text, at):
            kind, start = str(found.lastgroup), found.start()
            at = found.end(kind)
            if kind != "JSON_START":
                yield from self._mark(trimmed_token(kind, text, start, at))
            elif not _NO_OBJECT.match(text, start):
                node = self._node(start)
                at = node.end
                yield from self._object(node)
        yield from self._talk(len(text))

    # ---- Talk

    def _has_talk(self, end: int) -> bool:
        """Return whether any words stand between the last token and this place."""
        if self._words_start is not None:
            return True
        start = self._terminals["DECORATION"].match(self._text, self._end, end).end()  # type: ignore[union-attr]
        if start == end:
            return False
        if self._text.startswith("{", end) and self._terminals["CODE_HEADER"].match(self._text, start, end):
            return False
        self._words_start = start
        return True

    def _talk(self, end: int) -> list[Token]:
        """Return the token for the talk that ends here, if there is any."""
        if not self._has_talk(end) or self._words_start is None:
            return []
        talk = trimmed_token("TALK", self._text, self._words_start, end)
        if self._banner_is_filled:
            self._banner = None
        self._words_start, self._content_end = None, talk.end
        self._follows_an_object = False
        self._stacked.clear()
        is_under_a_mark = self._previous in _OPENING_MARKS or self._previous == "DELTA_LABEL"
        return [self._as_other_content(talk) if is_under_a_mark else talk]

    def _as_other_content(self, talk: Token) -> Token:
        """Return the token for talk under a mark, which may show a delta that is no longer JSON."""
        is_a_program = self.code and self.code[-1][0] >= talk.start
        if is_a_program or "state" not in talk.text.lower():
            return talk
        yaml = self._terminals["YAML"].search(talk.text)
        if yaml and self._previous == "DELTA_LABEL" and yaml.start() < _CODE_HEADER_SIZE:
            # A copied page has no fence to show where the YAML ends.
            return Token("YAML", yaml[0], talk.start + yaml.start(), talk.start + yaml.end())
        if yaml or self._terminals["MANGLED"].search(talk.text):
            return talk._replace(type="MANGLED")
        return talk

    # ---- Objects

    def _node(self, start: int) -> Node:
        text = self._text
        whole = node_at(text, start) if text[start] == "{" else None
        if whole and not _MAY_GO_ON.match(text, whole.end):
            return whole
        return self._terminals.broken_json.read(text, start, whole)

    def _object(self, node: Node) -> list[AnyToken]:
        is_framed = self._is_under_a_mark(node.start) and not self._only_starts_other_content(node)
        candidate = Candidate(self._text, node, is_framed)
        objects = object_tokens(candidate)
        if not objects:
            if DELTA_TYPE in self._text[node.start : node.end] and program_code(candidate):
                self.code.append((node.start, node.end))
            self._has_talk(node.start + 1)  # it is talk itself
            return []
        tokens: list[AnyToken] = [*self._talk(node.start), *objects]
        self._previous = objects[-1].type
        self._end = self._content_end = node.end
        self._banner_is_filled = self._follows_an_object = True
        self._stacked.clear()
        return tokens

    def _is_under_a_mark(self, start: int) -> bool:
        is_a_mark = self._previous in _OPENING_MARKS or self._previous.endswith("_LABEL")
        return is_a_mark and not self._has_talk(start)

    def _only_starts_other_content(self, node: Node) -> bool:
        """Return whether a brace at the top of a code box starts something else than JSON."""
        if not node.parts or self._previous != "OPENING_FENCE":
            return False
        if not node.has_end and not node.value and not re.compile(_END_OF_A_BOX).match(self._text, node.end):
            return True
        has_lost_its_quotes = "type" not in node.value and "DELTA_LABEL" not in self._stacked
        return has_lost_its_quotes and bool(self._terminals["MANGLED"].search(self._text, node.start, node.end))

    # ---- Marks

    def _mark(self, mark: Token) -> list[AnyToken]:
        """Return the talk before a mark and the mark's own token. A mark that is only part of the talk gives none."""
        follows_talk = self._has_talk(mark.start)
        token: Token | Label | None = mark
        if mark.type in _LABELS:
            token = self._label(mark, follows_talk)
        elif mark.type == "OPENING_FENCE":
            token = self._fence(mark)
        elif mark.type == "BANNER":
            token = self._banner_line(mark, follows_talk)
        elif mark.type == "RULE":
            token = mark if self._closes_the_banner(mark) else None

        if token is None:
            is_decoration = mark.type == "RULE" or mark.type in self._stacked
            if is_decoration and not follows_talk:
                self._end = mark.end
            return []
        tokens: list[AnyToken] = [*self._talk(mark.start), token]
        self._previous, self._end = token.type, mark.end
        if token.type == "BANNER":
            self._banner, self._banner_is_filled = mark, False
        elif token.type == "RULE":
            self._banner = None
        elif isinstance(token, Label):
            self._stacked.add(mark.type)
            self._follows_an_object = False
        return tokens

    def _fence(self, fence: Token) -> Token:
        """Return a fence as opening or closing. A copy may start inside a box, so one under an object closes."""
        is_bare = self._terminals["CLOSING_FENCE"].fullmatch(fence.text)
        is_under_an_object = self._follows_an_object and fence.start <= self._content_end + 1
        if is_bare and (self._in_a_box or is_under_an_object):
            self._in_a_box = False
            return fence._replace(type="CLOSING_FENCE")
        self._in_a_box = True
        return fence

    def _banner_line(self, banner: Token, follows_talk: bool) -> Token | None:
        """Return the token for a banner, or None if a sentence only mentions it. Some people close with it again."""
        if self._terminals["OBJECT_NEXT"].match(self._text, banner.end):
            return banner
        if not self._starts_its_line(banner, follows_talk) or not self._ends_its_line(banner):
            return None
        is_under_a_block = self._banner_is_filled and not follows_talk
        is_under_words = not self._banner_is_filled and follows_talk
        if self._banner and (is_under_a_block or is_under_words):
            return banner._replace(type="RULE")
        return banner

    def _closes_the_banner(self, rule: Token) -> bool:
        """Return whether a rule closes a banner. A drawn one is not closed by a Markdown --- some paragraphs on."""
        banner = self._banner
        if not banner or not self._starts_its_line(rule, self._has_talk(rule.start)) or not self._ends_its_line(rule):
            return False
        if "─" in rule.text or "─" not in banner.text:
            return True
        return self._text.find("\n\n", banner.end, rule.start) < 0

    def _starts_its_line(self, mark: Token, follows_talk: bool) -> bool:
        if not follows_talk and not self._content_end:
            return True
        if not follows_talk and self._text.find("\n", self._content_end, mark.start) >= 0:
            return True
        before = self._text[max(0, mark.start - 40) : mark.start].rpartition("\n")[2]
        return not before or not self._terminals["WORDS_BEFORE"].match(before)

    def _ends_its_line(self, mark: Token) -> bool:
        return self._text.startswith("\n", mark.end) or not self._terminals["WORDS_AFTER"].match(self._text, mark.end)

    # ---- Labels

    def _label(self, mark: Token, follows_talk: bool) -> Label | None:
        """Return the token for a label, or None if it is only mentioned or repeated."""
        if mark.type in self._stacked and not follows_talk:
            return None
        follows_a_word = re.compile(_A_WORD_BEFORE).match(self._text, mark.start)
        starts_line = not follows_a_word and self._starts_its_line(mark, follows_talk)
        ends_line = self._ends_its_line(mark)
        is_subject = self._text[mark.end : mark.end + 9].lstrip(" *`")[:1].islower()
        is_under_a_block = self._follows_an_object and not follows_talk
        is_free = (starts_line or ends_line) and not self._is_in_a_list(mark, may_start_one=not is_under_a_block)

        is_alone = is_free and starts_line and ends_line
        kind = "INLINE_LABEL" if mark.type == "DELTA_LABEL" and not is_alone else mark.type
        label = Label(kind, _LABELS[mark.type], mark.start, mark.end, starts_line, is_subject)
        if is_free:
            self._note(label)

        # In doubt, a label that rejects a block counts, and one that vouches for a block does not.
        rejects = label.name in REJECTING_LABELS
        heads_its_line = starts_line and not is_subject
        if is_free and (rejects or heads_its_line):
            return label
        reach = "OBJECT_NEAR" if rejects or starts_line or ends_line else "OBJECT_NEXT"
        return label if self._stands_above_an_object(mark, reach) else None

    def _note(self, label: Label) -> None:
        """Add a label to `labels`, unless the same one stands just before it on its line."""
        last_end = self._label_ends.get(label.name)
        is_repeated = last_end and label.start - last_end < 200 and "\n" not in self._text[last_end : label.start]
        self._label_ends[label.name] = label.end
        if not is_repeated:
            self.labels.append(label)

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
            if kind in _LABELS:
                return Token(kind, found[kind], found.start(), at)
        return None


def _labels_first(tokens: Iterable[AnyToken]) -> Iterator[AnyToken]:
    """Yield the tokens, with a label that stands just inside a frame moved in front of that frame.

    So the grammar needs to know only one order. A code box that this leaves empty is dropped.
    """
    opening: dict[str, AnyToken] = {}
    for token in tokens:
        if token.type in _OPENING_MARKS:
            opening[token.type] = token
        elif isinstance(token, Label):
            yield token
        elif token.type == "CLOSING_FENCE" and "OPENING_FENCE" in opening:
            del opening["OPENING_FENCE"]
        else:
            yield from opening.values()
            opening.clear()
            yield token
    yield from opening.values()
