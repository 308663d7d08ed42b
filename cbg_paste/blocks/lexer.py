"""Cuts a message into the tokens of `grammar/block.lark`. No other code scans broken JSON."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import lark.lexer

from cbg_paste.blocks.tree import Node, Token, node_at
from cbg_paste.limits import BLOCK_DEPTH
from cbg_paste.markers import has_marker
from cbg_paste.protocol import DELTA_TYPE

_LABELS = ("DELTA_LABEL", "DRAFT_LABEL", "DO_NOT_SAVE_LABEL", "SAFE_LABEL")
_MARKS = (*_LABELS, "FENCE", "BANNER", "RULE")
_ANNOUNCING = ("DELTA_LABEL", "BANNER", "HEADING")
STRINGS = ("STRING", "LOOSE_STRING", "WRAPPED_STRING", "CUT_STRING", "SINGLE_QUOTED")
_BRACKETS = {"OPEN": 1, "OPEN_ARRAY": 1, "CLOSE": -1, "CLOSE_ARRAY": -1}

# Of each token that can end a stretch of talk, the first character. A letter must start STATE, DRAFT, DO NOT or canon.
FIRST_CHARACTERS = r"""[\[{`~"'“SDCc=\-\u2010-\u2015\u2212─━┄┈═](?<![SDCc](?![TRO]|(?i:an)))"""
_ONLY_A_BRACE = re.compile(r"\{(?:\s*+\{|\w++[{}])").match
_SQUARE_BRACKETS = re.compile(r"[\[\], ]+").match
_STARTS_A_STATE = re.compile(r'\{\s*"protocol"').match
_STARTS_A_DELTA = re.compile(rf'\{{\s*"type": ?"{DELTA_TYPE}"').match
_NEXT_TURN = r" +[A-Z]\w*(?: [a-z]+){0,2} ?:"  # where line breaks were lost, a speaker follows in mid-line


class MessageLexer(lark.lexer.Lexer):
    """Talk is passed over in one step, and so is whatever `json` can read. Only broken JSON is taken apart."""

    def __init__(self, grammar: Any) -> None:
        self._terminals = {terminal.name: terminal.pattern.to_regexp() for terminal in grammar.terminals}
        self._overrun = re.compile(self._terminals["OVERRUN"]).match
        self._decoration = re.compile(f"(?:{self._terminals['DECORATION']})*+").match
        self._code_header = re.compile(self._terminals["CODE_HEADER"]).match
        # The engine skips fast to a first character, and only there tries the terminals.
        ends_talk = self._any(*_MARKS, "HEADING", "OPEN", "_LOST")
        self._past_talk = re.compile(f"{FIRST_CHARACTERS}(?<=(?={ends_talk}).)").search

    def _any(self, *names: str) -> str:
        return "|".join(f"(?P<{name}>{self._terminals[name]})" for name in names)

    @cached_property
    def _in_json(self) -> re.Pattern[str]:
        blank = f"(?:{self._terminals['SPACE']}|{self._terminals['LINE_BREAK']})*+"
        tokens = self._any(*STRINGS, "COLON", "COMMA", *_MARKS, *_BRACKETS, "DOTS", "WORD", "COMMENT", "STRAY")
        return re.compile(f"{blank}(?:{tokens})")

    def lex(self, text: str) -> Iterator[Token | Node | lark.Token]:  # type: ignore[override]
        """Lark reads nothing but a token's type, save for the last one's place. So only that is of Lark's class."""
        talk = at = 0
        is_announced = False  # a delta's mark stands above, with no words between
        while found := self._past_talk(text, at):
            kind, start = str(found.lastgroup), found.start()
            at = found.end(kind)
            if _ONLY_A_BRACE(text, start):
                continue
            if kind in ("OPEN", "_LOST"):
                tokens = self._body(text, start)
                at, is_closed = tokens[-1].end, tokens[-1].type in ("WHOLE", "CLOSE")
                if is_closed and not is_announced and not has_marker(text[start:at]):
                    continue  # JSON or code of someone else's is only talk
            else:
                tokens = [_trimmed(kind, text, start, at)]
            words = self._talk(text, talk, start)
            yield from (*words, *tokens)
            talk, is_announced = at, kind in _ANNOUNCING or (is_announced and not words and kind in _MARKS)
        yield from self._talk(text, talk, len(text))
        yield lark.Token("NO_MORE", "", len(text))

    def _talk(self, text: str, start: int, end: int) -> list[Token]:
        start = self._decoration(text, start, end).end()  # type: ignore[union-attr]
        is_nothing = start == end or (text.startswith("{", end) and self._code_header(text, start, end))
        return [] if is_nothing else [_trimmed("TALK", text, start, end)]

    def _body(self, text: str, start: int) -> list[Token | Node]:
        whole = text[start] == "{" and node_at(text, start)
        tokens: list[Token | Node] = [whole] if whole else self._broken(text, start)
        if tokens[-1].type != "_CUT" and (overrun := self._overrun(text, tokens[-1].end)):
            tokens += [Token("OVERRUN", overrun[0], *overrun.span()), *self._broken(text, overrun.end())]
        return tokens

    def _json_tokens(self, text: str, start: int) -> Iterator[Token | Node]:
        """Each token from a bracket or key on. What `json` reads below that is one."""
        at, depth, match = start, 0, self._in_json.match
        while (found := match(text, at)) and (kind := str(found.lastgroup)) not in _MARKS:
            token: Token | Node = Token(kind, found[kind], *found.span(kind))
            if kind in _BRACKETS:
                is_inner = _BRACKETS[kind] > 0 and start < token.start and depth < BLOCK_DEPTH
                if whole := is_inner and node_at(text, token.start):
                    token = whole
                elif depth > BLOCK_DEPTH and (run := _SQUARE_BRACKETS(text, token.start)):
                    token = Token("STRAY", run[0], *run.span())  # past the limit, they tell nothing more
                else:
                    depth = max(0, depth + _BRACKETS[kind])
            yield token
            at = token.end

    def _broken(self, text: str, start: int) -> list[Token | Node]:
        """An object that `json` refuses, or what is left of one. It ends at its brace, or where the JSON stops."""
        tokens: list[Token | Node] = [] if text[start] == "{" else [Token("_LOST", "", start, start)]
        braces = 0
        for token in self._json_tokens(text, start):
            if tokens and text[token.start] == "{" and _starts_anew(text, tokens[-1], token):
                break
            tokens.append(token)
            braces += (token.type == "OPEN") - (token.type == "CLOSE")
            if braces == 0 and tokens[0].type == "OPEN":
                return _paired(tokens)
        return _paired(_without_talk(text, tokens))


def _trimmed(kind: str, text: str, start: int, end: int) -> Token:
    words = text[start:end].rstrip()
    return Token(kind, words, start, start + len(words))


def _starts_anew(text: str, previous: Token | Node, token: Token | Node) -> bool:
    """No delta is a part of another, a state only under a key, and no object follows a string."""
    is_typed = isinstance(token, Node) and token.value.get("type") == DELTA_TYPE
    is_a_state = previous.type != "COLON" and _STARTS_A_STATE(text, token.start)
    follows_a_string = previous.type in ("CUT_STRING", "STRING")
    return bool(is_typed or _STARTS_A_DELTA(text, token.start) or is_a_state or follows_a_string)


def _without_talk(text: str, tokens: list[Token | Node]) -> list[Token | Node]:
    """Chat may share the last lines of JSON that broke off. Two bare words in a row, after the last key, show it."""
    sure = max(i for i, token in enumerate(tokens) if not i or _is_surely_json(tokens[i - 1], token))
    line = sure  # the last token before the line that is being read
    for index in range(sure + 1, len(tokens)):
        before, token = tokens[index - 1 : index + 1]
        starts_a_line = text.find("\n", before.end, token.start) >= 0
        line = index - 1 if starts_a_line else line
        cut_off = text[token.start : token.end] if token.type == "CUT_STRING" else ""
        if "ChatGPT" in cut_off and (turn := re.search(_NEXT_TURN, cut_off)):
            return [*tokens[:index], _trimmed(token.type, text, token.start, token.start + turn.start())]
        is_talk = token.is_bare and not starts_a_line and (before.is_bare or before.type == "DOTS")
        if is_talk or (starts_a_line and token.type == "COMMENT"):
            is_on_its_own_line = text.find("\n", tokens[line].end, token.start) >= 0
            return tokens[: line + 1 if is_on_its_own_line else index - 1]
    return tokens


def _is_surely_json(before: Token | Node, token: Token | Node) -> bool:
    is_a_key = token.type == "COLON" and before.type in STRINGS
    return is_a_key or token.type in ("WHOLE", "OPEN", "CLOSE", "CLOSE_ARRAY")


def _paired(tokens: list[Token | Node]) -> list[Token | Node]:
    """Gives each open bracket an end, and makes a stray of a bracket or colon that belongs to nothing."""
    paired: list[Token | Node] = []
    waiting: list[str] = []

    def cut() -> None:
        waiting.pop()
        paired.append(Token("_CUT", "", paired[-1].end, paired[-1].end))

    for token in tokens:
        kind = token.type
        while kind == "CLOSE" and waiting[-1] == "OPEN_ARRAY":
            cut()
        if kind in ("OPEN", "OPEN_ARRAY", "_LOST"):
            waiting.append(kind)
        elif (waiting[-1], kind) in (("OPEN", "CLOSE"), ("OPEN_ARRAY", "CLOSE_ARRAY")):
            waiting.pop()
        elif kind == "CLOSE_ARRAY" or (kind == "COLON" and not _can_be_a_key(paired)):
            token = Token("STRAY", token.value, token.start, token.end)
        paired.append(token)
    while waiting:
        cut()
    return paired


def _can_be_a_key(tokens: list[Token | Node]) -> bool:
    return tokens[-1].type in (*STRINGS, "WORD") and tokens[-2].type != "COLON"
