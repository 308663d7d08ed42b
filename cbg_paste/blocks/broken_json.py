"""Reads an object that `json` refuses, or what is left of one, with `grammar/json.lark`.

The hard part is where it ends. That is at its closing brace, at the next mark of a frame, where another block starts,
or where its lines stop looking like JSON.
"""

import re
from collections.abc import Iterator
from typing import Any

from cbg_paste.blocks.parser import Parser
from cbg_paste.blocks.tree import Member, Node, Token, node_at, trimmed_token
from cbg_paste.limits import BLOCK_DEPTH, BROKEN_BLOCK_TOKENS
from cbg_paste.protocol import DELTA_TYPE, read_definition

Tokens = list[Token | Node]

_STRINGS = ("STRING", "LOOSE_STRING", "WRAPPED_STRING", "CUT_STRING", "SINGLE_QUOTED")
# What each adds to the depth.
_BRACES = {"OPEN": 1, "CLOSE": -1}
_BRACKETS = {**_BRACES, "OPEN_ARRAY": 1, "CLOSE_ARRAY": -1}

_SQUARE_BRACKETS = re.compile(r"[\[\], ]+")
_START_OF_A_STATE = re.compile(r'\{\s*"protocol"')
_START_OF_A_DELTA = re.compile(rf'\{{\s*"type": ?"{DELTA_TYPE}"')
_NEXT_SPEAKER = r" +[A-Z]\w*(?: [a-z]+){0,2} ?:"  # where line breaks were lost, a speaker follows in mid-line


class BrokenJsonReader:
    """`marks` is a pattern for the labels, banner lines and fences. JSON does not go on past one of those."""

    def __init__(self, marks: str) -> None:
        self._parser = parser = Parser(read_definition("grammar", "json.lark"), ["start"], _NodeBuilder())
        blank = f"(?:{parser.patterns['SPACE']}|{parser.patterns['LINE_BREAK']})*+"
        before_marks = parser.any_of(*_STRINGS, "COLON", "COMMA")
        after_marks = parser.any_of(*_BRACKETS, "DOTS", "WORD", "COMMENT", "STRAY")
        self._next_token = re.compile(f"{blank}(?:{before_marks}|(?P<MARK>{marks})|{after_marks})").match
        self._overrun = re.compile(parser.patterns["OVERRUN"]).match
        self._gap = re.compile(parser.patterns["GAP"]).match

    def read(self, text: str, start: int, whole: Node | None) -> Node:
        """Return the node that starts at this brace or key. `whole` is what `json` reads there, if anything."""
        tokens: Tokens = [whole] if whole else self._tokens(text, start, has_start=text[start] == "{")
        overrun = self._overrun(text, tokens[-1].end) if tokens[-1].type != "_CUT" else None
        if overrun:
            tokens.append(Token("OVERRUN", overrun[0], *overrun.span()))
            tokens += self._tokens(text, overrun.end(), has_start=False)
        node: Node = self._parser.parse(tokens, "start")
        if not overrun and self._has_a_gap(text, node):
            node = self._parser.parse(self._tokens(text, start, has_start=False), "start")
        return node

    def _has_a_gap(self, text: str, node: Node) -> bool:
        """Return whether lines are missing after the opening brace, as when a code box draws only some of them.

        The second line is then deeply indented, and the object never closes, or closes too early at an indented brace.
        """
        if not self._gap(text, node.start) or node.value.keys() & {"type", "protocol"}:
            return False
        if not node.has_end:
            return True
        following = self._next_token(text, node.end)
        goes_on = following is not None and following.lastgroup in ("COMMA", "CLOSE", "CLOSE_ARRAY")
        return goes_on and text[node.end - 2] in " \xa0"

    def _tokens(self, text: str, start: int, has_start: bool) -> Tokens:
        """Return the tokens of an object, up to its closing brace. With no start, it runs until the JSON stops."""
        tokens: Tokens = [] if has_start else [Token("_LOST", "", start, start)]
        open_braces = 0
        for token in self._scan(text, start):
            if tokens and _starts_another_block(text, tokens[-1], token):
                break
            if token.start == start and token.type == "OPEN" and not has_start:
                token = Token("STRAY", "{", start, token.end)  # the brace before a gap pairs with nothing that shows
            if len(tokens) > BROKEN_BLOCK_TOKENS:
                tokens[-1] = Token("EXCESS", "", tokens[-1].start, token.end)
            else:
                tokens.append(token)
            open_braces += _BRACES.get(token.type, 0)
            if has_start and open_braces == 0:
                return _paired(tokens)
        return _paired(_without_talk(text, tokens))

    def _scan(self, text: str, start: int) -> Iterator[Token | Node]:
        """Yield each token until the JSON stops. An inner object or array that `json` reads is one token."""
        at, depth = start, 0
        while found := self._next_token(text, at):
            kind = str(found.lastgroup)
            if kind == "MARK":
                return
            token: Token | Node = Token(kind, found[kind], *found.span(kind))
            if kind in _BRACKETS:
                token = _from_a_bracket(text, token, depth) if token.start > start else token
                depth = max(0, depth + _BRACKETS.get(token.type, 0))
            yield token
            at = token.end


def _from_a_bracket(text: str, bracket: Token | Node, depth: int) -> Token | Node:
    """Return as much as can be one token at an inner bracket, which may be only the bracket."""
    if depth > BLOCK_DEPTH:
        run = _SQUARE_BRACKETS.match(text, bracket.start)  # past the limit, they tell nothing more
        return Token("STRAY", run[0], *run.span()) if run else bracket
    if depth < BLOCK_DEPTH and bracket.type in ("OPEN", "OPEN_ARRAY"):
        return node_at(text, bracket.start) or bracket
    return bracket


def _starts_another_block(text: str, previous: Token | Node, token: Token | Node) -> bool:
    """Return whether a token opens an object that cannot be part of the one before.

    No delta is a part of another, a state is one only under a key, and no object follows a string.
    """
    if text[token.start] != "{":
        return False
    if previous.type in ("CUT_STRING", "STRING") or _START_OF_A_DELTA.match(text, token.start):
        return True
    if isinstance(token, Node) and token.value.get("type") == DELTA_TYPE:
        return True
    return previous.type != "COLON" and bool(_START_OF_A_STATE.match(text, token.start))


def _without_talk(text: str, tokens: Tokens) -> Tokens:
    """Return the tokens of JSON that broke off, without the chat that may share its last lines.

    Two bare words in a row show talk, if they stand after the last key or bracket.
    """
    last_sure = _last_that_is_surely_json(tokens)
    before_the_line = last_sure
    for index in range(last_sure + 1, len(tokens)):
        previous, token = tokens[index - 1], tokens[index]
        starts_a_line = text.find("\n", previous.end, token.start) >= 0
        if starts_a_line:
            before_the_line = index - 1
        shortened = _up_to_the_next_speaker(text, token)
        if shortened:
            return [*tokens[:index], shortened]
        if starts_a_line:
            is_talk = token.type == "COMMENT"
        else:
            is_talk = token.is_bare and (previous.is_bare or previous.type == "DOTS")
        if is_talk:
            has_its_own_line = text.find("\n", tokens[before_the_line].end, token.start) >= 0
            first_of_the_talk = before_the_line + 1 if has_its_own_line else index - 1
            return tokens[:first_of_the_talk]
    return tokens


def _last_that_is_surely_json(tokens: Tokens) -> int:
    """Return the index of the last bracket, or of the colon after the last key in quotes."""
    for index in reversed(range(1, len(tokens))):
        kind = tokens[index].type
        ends_a_key = kind == "COLON" and tokens[index - 1].type in _STRINGS
        if ends_a_key or kind in ("WHOLE", "OPEN", "CLOSE", "CLOSE_ARRAY"):
            return index
    return 0


def _up_to_the_next_speaker(text: str, token: Token | Node) -> Token | None:
    """Return the start of a string that was cut off, if the rest of a chat with no line breaks runs on in it."""
    if not isinstance(token, Token) or token.type != "CUT_STRING" or "ChatGPT" not in token.text:
        return None
    speaker = re.search(_NEXT_SPEAKER, token.text)
    return trimmed_token(token.type, text, token.start, token.start + speaker.start()) if speaker else None


def _paired(tokens: Tokens) -> Tokens:
    """Return the tokens with an end for each open bracket. A bracket or colon that belongs to nothing is a stray."""
    paired: Tokens = []
    still_open: list[str] = []

    def cut() -> None:
        still_open.pop()
        paired.append(Token("_CUT", "", paired[-1].end, paired[-1].end))

    for token in tokens:
        kind = token.type
        while kind == "CLOSE" and still_open[-1] == "OPEN_ARRAY":
            cut()
        if kind in ("OPEN", "OPEN_ARRAY", "_LOST"):
            still_open.append(kind)
        elif (still_open[-1], kind) in (("OPEN", "CLOSE"), ("OPEN_ARRAY", "CLOSE_ARRAY")):
            still_open.pop()
        elif kind == "CLOSE_ARRAY" or (kind == "COLON" and not _ends_in_a_key(paired)):
            token = Token("STRAY", token.value, token.start, token.end)
        paired.append(token)
    while still_open:
        cut()
    return paired


def _ends_in_a_key(tokens: Tokens) -> bool:
    """Return whether the last token may be a key: it is a string or a word, and not the value of another key."""
    return tokens[-1].type in (*_STRINGS, "WORD") and tokens[-2].type != "COLON"


class _NodeBuilder:
    """The parser calls each method as it completes the rule of that name."""

    def start(self, items: list[Any]) -> Any:
        return items[0]

    def object(self, items: list[Any]) -> Node:
        return _node(items, _sketch(items))

    def cut_object(self, items: list[Any]) -> Node:
        return _node(items, _sketch(items), has_end=False)

    def fragment(self, items: list[Any]) -> Node:
        is_closed = any(isinstance(item, Token) and item.type == "CLOSE" for item in items)
        return _node(items, _sketch(items), has_start=False, has_end=is_closed)

    def overrun(self, items: list[Any]) -> Node:
        first, _, rest = items
        has_start = "type" in first.value or "seq" in first.value  # else no brace is too many: the start is lost
        parts = (*(first.parts or [first]), *rest.parts)
        return Node(first.start, rest.end, rest.value | first.value, parts, has_start, rest.has_end)

    def array(self, items: list[Any]) -> Node:
        return _node(items, [])

    def cut_array(self, items: list[Any]) -> Node:
        return _node(items, [], has_end=False)

    def member(self, items: list[Any]) -> Member:
        return Member(*items)


def _sketch(parts: list[Any]) -> dict[str, Any]:
    """Return what the members say. Of two with one key, the first counts."""
    members = [part for part in reversed(parts) if isinstance(part, Member)]
    return {key.value: content.value if content else "" for key, _, content in members}


def _node(parts: list[Any], sketch: object, has_start: bool = True, has_end: bool = True) -> Node:
    """Return the node that reaches from the first of the parts to the last, less any mail quoting at its end."""
    first, last = parts[0], parts[-1]
    if isinstance(first, Member):
        first = first.key
    if isinstance(last, Member):
        last = last.content or last.colon
    end = last.end
    if isinstance(last, Token) and (kept := last.text.rstrip(" \t\xa0>\\")):
        end = last.start + len(kept)
    return Node(first.start, end, sketch, tuple(parts), has_start, has_end)
