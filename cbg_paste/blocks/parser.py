"""Runs a grammar of `grammar/` with Lark."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import lark

from cbg_paste.folders import cache_folder
from cbg_paste.wording import short_hash


class _GivenTokens(lark.lexer.Lexer):
    """Hands Lark the tokens that our own lexers have made. Lark reads nothing of them but their `type`."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: Iterable[Any]) -> Iterator[Any]:  # type: ignore[override]
        yield from tokens
        yield lark.Token("END", "")


class Parser:
    """An LALR parser for one grammar. Lark calls a method of `builder` as it completes the rule of that name."""

    def __init__(self, grammar: str, starts: list[str], builder: object) -> None:
        self._lark = lark.Lark(
            grammar,
            start=starts,
            parser="lalr",
            lexer=_GivenTokens,
            transformer=builder,
            maybe_placeholders=False,
            cache=_cache_file(grammar) or False,
        )
        self.patterns = {terminal.name: terminal.pattern.to_regexp() for terminal in self._lark.terminals}

    def any_of(self, *terminals: str) -> str:
        """Return a pattern that matches any of these terminals, each in a group of its name."""
        return "|".join(f"(?P<{name}>{self.patterns[name]})" for name in terminals)

    def parse(self, tokens: Iterable[Any], start: str) -> Any:
        return self._lark.parse(tokens, start)


def _cache_file(grammar: str) -> str:
    """Return where Lark keeps a grammar's tables, which are slow to build.

    The name comes from the grammar's text, so that two installs do not take turns at replacing one file.
    """
    folder = cache_folder()
    return folder and os.path.join(folder, f"grammar-{short_hash(grammar)}.tables")
