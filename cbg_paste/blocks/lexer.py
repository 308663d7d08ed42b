"""Cuts a message into the tokens of `grammar/block.lark`.

It tells each token by its own text and what stands next to it. Which tokens belong together is left to the grammar.
"""

import re
from collections.abc import Iterable, Iterator

from cbg_paste.blocks.labels import Label, LabelReader
from cbg_paste.blocks.objects import Candidate, ObjectToken, object_tokens, program_code
from cbg_paste.blocks.terminals import LABELS, Terminals
from cbg_paste.blocks.tree import Node, Token, node_at, trimmed_token
from cbg_paste.markers import has_marker
from cbg_paste.protocol import DELTA_TYPE

_OPENING_MARKS = ("OPENING_FENCE", "BANNER", "HEADING")
_AT_REST = ("", "DELTA", "STATE", "CLOSING_FENCE", "RULE")  # after these, no label or frame is waiting for its block

_NO_OBJECT = re.compile(r"\{(?:(?!\n    )\s*+\{|\w++[{}])")  # "{{" or "{name}"
_MAY_GO_ON = re.compile(r",|\s*[}\]]")  # after a closing brace
_END_OF_A_BOX = r"[\s>]*+(?:```|~~~|\Z)"
_NEXT_FENCE = r"(?m)(?P<closing>```$)|```|~~~"
_DO_NOT_SAVE = r"(?ai)do.not.save"
_CODE_HEADER_SIZE = 100  # the most that a copied page may have between the label and its YAML


AnyToken = Token | Label | ObjectToken


class Lexer:
    """Reads one message. Talk is passed over in one step, and so is whatever `json` can read."""

    def __init__(self, text: str, terminals: Terminals) -> None:
        self.labels = LabelReader(text, terminals)
        self.code: list[tuple[int, int]] = []  # the extents of deltas that a program only builds
        self._text = text
        self._terminals = terminals

        # The last mark or object, and the talk since then.
        self._previous = ""
        self._end = 0
        self._words_start: int | None = None

        # The last object or talk, and the labels since then.
        self._content_end = 0
        self._follows_an_object = False  # it was an object, and no label has come since
        self._labels_since_content: set[str] = set()

        # The same line may open a frame or close one, so it matters which frames are open.
        self._in_a_box = False
        self._banner: Token | None = None
        self._banner_is_filled = False
        self._label_is_framed = False  # the last label stood in an open frame

    def tokens(self) -> Iterator[AnyToken]:
        return _labels_first(self._in_reading_order())

    def _in_reading_order(self) -> Iterator[AnyToken]:
        text, at = self._text, 0
        while found := self._terminals.next_mark(text, at):
            kind, start = str(found.lastgroup), found.start()
            at = found.end(kind)
            if kind == "OPENING_FENCE" and (end_of_the_box := self._end_of_an_unrelated_box(start, at)):
                at = end_of_the_box
            elif kind != "JSON_START":
                yield from self._mark(trimmed_token(kind, text, start, at))
            elif not _NO_OBJECT.match(text, start):
                node = self._node(start)
                at = node.end
                yield from self._object(node)
        if not self._ends_in_the_foot_of_the_page():
            yield from self._talk(len(text))

    # ---- Talk

    def _has_talk(self, end: int) -> bool:
        """Return whether any words stand between the last token and this place, and note where they start."""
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
        if self._previous in _OPENING_MARKS or self._previous == "DELTA_LABEL":
            talk = self._as_other_content(talk)
        if talk.type == "TALK" and self._is_one_line(talk):
            talk = Token("ONE_LINE", talk.text, talk.start, talk.end)
        self._follows_an_object = False
        self._labels_since_content.clear()
        return [talk]

    def _is_one_line(self, talk: Token) -> bool:
        """Return whether talk is a single line, where that matters: under a block, or under a delta label."""
        is_under_a_block = self._follows_an_object and self._previous in _AT_REST
        is_under_the_label = self._previous == "DELTA_LABEL" and not self._label_is_framed
        return (is_under_a_block or is_under_the_label) and bool(self._terminals["ONE_LINE"].fullmatch(talk.text))

    def _end_of_an_unrelated_box(self, start: int, inside: int) -> int | None:
        """Return the end of the code box that opens here, if it stands amid talk and has none of CBG's words.

        Such a box is only more talk. Passing over it saves taking apart each brace of somebody's program.
        """
        if self._previous not in _AT_REST or self._in_a_box or self._banner or not self._has_talk(start):
            return None
        fence = re.compile(_NEXT_FENCE).search(self._text, inside)
        if not fence or not fence["closing"]:
            return None
        box = self._text[inside : fence.start()]
        # The prefilter has no need to know DO NOT SAVE, which matters only beside a block.
        return None if has_marker(box) or re.search(_DO_NOT_SAVE, box) else fence.end()

    def _ends_in_the_foot_of_the_page(self) -> bool:
        """Return whether all that follows the last object or label is the line that ends ChatGPT's page."""
        follows_either = self._follows_an_object or self._labels_since_content
        if not follows_either or not self._has_talk(len(self._text)):
            return False
        return bool(self._terminals["PAGE_FOOT"].match(self._text, self._words_start or 0))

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
        self._labels_since_content.clear()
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
        has_lost_its_quotes = "type" not in node.value and "DELTA_LABEL" not in self._labels_since_content
        return has_lost_its_quotes and bool(self._terminals["MANGLED"].search(self._text, node.start, node.end))

    # ---- Marks

    def _mark(self, mark: Token) -> list[AnyToken]:
        """Return the talk before a mark and the mark's own token. A mark that is only part of the talk gives none."""
        follows_talk = self._has_talk(mark.start)
        token: Token | Label | None = mark
        if mark.type in LABELS:
            token = self._label(mark, follows_talk)
        elif mark.type == "OPENING_FENCE":
            token = self._fence(mark)
        elif mark.type == "BANNER":
            token = self._banner_line(mark, follows_talk)
        elif mark.type == "RULE":
            token = mark if self._closes_the_banner(mark) else None

        if token is None:
            is_decoration = mark.type == "RULE" or mark.type in self._labels_since_content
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
            self._labels_since_content.add(mark.type)
            self._label_is_framed = self._in_a_box or self._banner is not None
            self._follows_an_object = False
        return tokens

    def _label(self, mark: Token, follows_talk: bool) -> Label | None:
        """Return the token for a label, or None if it is only mentioned or repeated."""
        if mark.type in self._labels_since_content and not follows_talk:
            return None
        starts_line = self._starts_its_line(mark, follows_talk)
        is_under_a_block = self._follows_an_object and not follows_talk
        return self.labels.read(mark, starts_line, self._ends_its_line(mark), is_under_a_block)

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
