"""Runs a grammar of `grammar/` with Lark."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import lark

from cbg_paste.folders import cache_folder
from cbg_paste.protocol import read_definition


class _GivenTokens(lark.lexer.Lexer):
    """Hands Lark the tokens that our own lexers have made. Lark reads nothing of them but their `type`."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: Iterable[Any]) -> Iterator[Any]:  # type: ignore[override]
        yield from tokens
        yield lark.Token("END", "")


class Parser:
    """An LALR parser for one grammar. Lark calls a method of `builder` as it completes the rule of that name."""

    def __init__(self, grammar: str, starts: list[str], builder: object, cache: str | None = None) -> None:
        self._lark = lark.Lark(
            grammar,
            start=starts,
            parser="lalr",
            lexer=_GivenTokens,
            transformer=builder,
            maybe_placeholders=False,
            cache=cache or False,
        )
        self.patterns = {terminal.name: terminal.pattern.to_regexp() for terminal in self._lark.terminals}

    def any_of(self, *terminals: str) -> str:
        """Return a pattern that matches any of these terminals, each in a group of its name."""
        return "|".join(f"(?P<{name}>{self.patterns[name]})" for name in terminals)

    def parse(self, tokens: Iterable[Any], start: str) -> Any:
        return self._lark.parse(tokens, start)


def load_parser(name: str, starts: list[str], builder: object) -> Parser:
    """Return the parser of a grammar file. Its tables are slow to build, so they are kept in the user's cache."""
    folder = cache_folder()
    cache = os.path.join(folder, f"{name}.tables") if folder else None
    return Parser(read_definition("grammar", f"{name}.lark"), starts, builder, cache)
