"""Cuts a message into the tokens of `grammar/block.lark`. This is the only code that scans JSON-like text."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from lark import Token
from lark.lexer import Lexer

from cbg_paste.blocks.strict_json import value_at
from cbg_paste.limits import BLOCK_DEPTH
from cbg_paste.markers import has_marker
from cbg_paste.protocol import DELTA_TYPE

_LABELS = ("DELTA_LABEL", "DRAFT_LABEL", "DO_NOT_SAVE_LABEL", "SAFE_LABEL")
_MARKS = (*_LABELS, "FENCE", "BANNER", "RULE")
_ANNOUNCING = ("DELTA_LABEL", "BANNER", "HEADING")
STRINGS = ("STRING", "LOOSE_STRING", "WRAPPED_STRING", "CUT_STRING", "SINGLE_QUOTED")
_BRACKETS = {"OPEN": 1, "OPEN_ARRAY": 1, "CLOSE": -1, "CLOSE_ARRAY": -1}

# Of the tokens that can end a stretch of talk. Among them, a letter starts STATE, DRAFT, DO NOT or canon.
FIRST_CHARACTERS = r"""[\[{`~"'“SDCc=\-\u2010-\u2015\u2212─━┄┈═](?<![SDCc](?![TRO]|(?i:an)))"""
_ONLY_A_BRACE = re.compile(r"\{(?:\s*+\{|\w++[{}])").match
_SQUARE_BRACKETS = re.compile(r"[\[\], ]+").match
_STARTS_A_STATE = re.compile(r'\{\s*"protocol"').match
_STARTS_A_DELTA = re.compile(rf'\{{\s*"type": ?"{DELTA_TYPE}"').match
_NEXT_TURN = r"[A-Z]\w*(?: [a-z]+){0,2} ?:"  # where line breaks were lost, a speaker follows in mid-line


class MessageLexer(Lexer):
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

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        talk = at = 0
        is_announced = False  # a delta's mark stands above, with no words between
        while found := self._past_talk(text, at):
            kind, start = str(found.lastgroup), found.start()
            at = found.end(kind)
            if kind == "OPEN" and _ONLY_A_BRACE(text, start):
                continue
            tokens = self._body(text, start) if kind in ("OPEN", "_LOST") else [_token(kind, text, start, at)]
            at, is_closed = tokens[-1].end_pos or at, tokens[-1].type in ("WHOLE", "CLOSE")
            if is_closed and not is_announced and not has_marker(text[start:at]):
                continue  # JSON or code of someone else's is only talk
            words = list(self._talk(text, talk, start))
            yield from (*words, *tokens)
            talk, is_announced = at, kind in _ANNOUNCING or (is_announced and not words and kind in _MARKS)
        yield from self._talk(text, talk, len(text))

    def _talk(self, text: str, start: int, end: int) -> Iterator[Token]:
        start = self._decoration(text, start, end).end()  # type: ignore[union-attr]
        if start < end and not (text.startswith("{", end) and self._code_header(text, start, end)):
            yield _token("TALK", text, start, start + len(text[start:end].rstrip()))

    def _body(self, text: str, start: int) -> list[Token]:
        whole = value_at(text, start) if text[start] == "{" else None
        tokens = [_token("WHOLE", text, start, whole[1], whole[0])] if whole else self._broken(text, start)
        if tokens[-1].type != "_CUT" and (overrun := self._overrun(text, tokens[-1].end_pos or 0)):
            tokens += [_token("OVERRUN", text, *overrun.span()), *self._broken(text, overrun.end())]
        return tokens

    def _one_level(self, text: str, start: int) -> Iterator[tuple[str, int, int, Any]]:
        """Each token from a bracket or key on, with its extent. What `json` reads below it is one, with its value."""
        at, depth, match = start, 0, self._in_json.match
        while (found := match(text, at)) and (kind := str(found.lastgroup)) not in _MARKS:
            (begin, at), value = found.span(kind), None
            if kind in _BRACKETS:
                if kind[0] == "O" and start < begin and depth < BLOCK_DEPTH and (read := value_at(text, begin)):
                    kind, (value, at) = "WHOLE", read
                elif depth > BLOCK_DEPTH and (run := _SQUARE_BRACKETS(text, begin)):
                    kind, at = "STRAY", run.end()  # past the limit, nothing more is to be learnt from them
                else:
                    depth = max(0, depth + _BRACKETS[kind])
            yield kind, begin, at, value

    def _broken(self, text: str, start: int) -> list[Token]:
        """An object that `json` refuses, or what is left of one. It ends at its brace, or where the JSON stops."""
        tokens = [] if text[start] == "{" else [_token("_LOST", text, start, start)]
        braces = 0
        for kind, begin, end, value in self._one_level(text, start):
            token = _token(kind, text, begin, end, value)
            if tokens and _starts_anew(text, tokens[-1], token):
                break
            tokens.append(token)
            braces += (token.type == "OPEN") - (token.type == "CLOSE")
            if braces == 0 and tokens[0].type == "OPEN":
                return _paired(tokens)
        return _paired(_without_talk(text, tokens))


def _token(kind: str, text: str, start: int, end: int, value: object = None) -> Token:
    """Of a WHOLE one, the text is only its bracket, and the value is what `json` read."""
    token = Token(kind, text[start : start + 1 if kind == "WHOLE" else end], start, None, None, None, None, end)
    token.value = token.value if value is None else value
    return token


def _starts_anew(text: str, previous: Token, token: Token) -> bool:
    """No delta is a part of another, a state only under a key, and no object follows a string."""
    start = token.start_pos or 0
    if text[start] != "{":
        return False
    is_typed = token.type == "WHOLE" and token.value.get("type") == DELTA_TYPE
    is_a_block = is_typed or _STARTS_A_DELTA(text, start) or (previous.type != "COLON" and _STARTS_A_STATE(text, start))
    return bool(is_a_block) or previous.type in ("CUT_STRING", "STRING")


def _without_talk(text: str, tokens: list[Token]) -> list[Token]:
    """Chat may share the last lines of JSON that broke off. Two bare words in a row, after the last key, show it."""
    sure = max(i for i, token in enumerate(tokens) if not i or _is_surely_json(tokens[i - 1], token))
    line = sure  # the last token before the line that is being read
    for index in range(sure + 1, len(tokens)):
        before, token = tokens[index - 1 : index + 1]
        starts_a_line = text.find("\n", before.end_pos, token.start_pos) >= 0
        line = index - 1 if starts_a_line else line
        if token.type == "CUT_STRING" and "ChatGPT" in token and (turn := re.search(f" +{_NEXT_TURN}", token)):
            start = token.start_pos or 0
            return [*tokens[:index], _token(token.type, text, start, start + turn.start())]
        is_talk = _is_bare(token) and not starts_a_line and (_is_bare(before) or before.type == "DOTS")
        if is_talk or (starts_a_line and token.type == "COMMENT"):
            is_on_its_own_line = text.find("\n", tokens[line].end_pos, token.start_pos) >= 0
            return tokens[: line + 1 if is_on_its_own_line else index - 1]
    return tokens


def _is_surely_json(before: Token, token: Token) -> bool:
    is_a_key = token.type == "COLON" and before.type in STRINGS
    return is_a_key or token.type in ("WHOLE", "OPEN", "CLOSE", "CLOSE_ARRAY")


def _is_bare(token: Token) -> bool:
    return token.type == "WORD" and not token.isdigit() and token not in ("true", "false", "null")


def _paired(tokens: list[Token]) -> list[Token]:
    """Gives each open bracket an end, and makes a stray of a bracket or colon that belongs to nothing."""
    paired: list[Token] = []
    waiting: list[str] = []

    def cut() -> None:
        waiting.pop()
        paired.append(Token("_CUT", "", end_pos=paired[-1].end_pos))

    for token in tokens:
        kind = token.type
        while kind == "CLOSE" and waiting[-1] == "OPEN_ARRAY":
            cut()
        if kind in ("OPEN", "OPEN_ARRAY", "_LOST"):
            waiting.append(kind)
        elif (waiting[-1], kind) in (("OPEN", "CLOSE"), ("OPEN_ARRAY", "CLOSE_ARRAY")):
            waiting.pop()
        elif kind == "CLOSE_ARRAY" or (kind == "COLON" and not _can_be_a_key(paired)):
            token.type = "STRAY"
        paired.append(token)
    while waiting:
        cut()
    return paired


def _can_be_a_key(tokens: list[Token]) -> bool:
    return tokens[-1].type in (*STRINGS, "WORD") and tokens[-2].type != "COLON"
