"""Has Lark compile a grammar into LALR tables, and keeps those in the user's cache folder.

Importing Lark and loading its own cache takes longer than all the rest of checking one paste. So the tables are kept as
plain JSON, and Lark is imported only when the grammar is new.
"""

import json
import os
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, NamedTuple

from cbg_paste import __version__
from cbg_paste.folders import cache_folder
from cbg_paste.protocol import read_definition
from cbg_paste.wording import short_hash

if TYPE_CHECKING:
    import lark

# What becomes of each symbol that a production matched. Lark splices in a _rule, and drops a _TOKEN.
Use = Literal["keep", "splice", "drop"]


class Production(NamedTuple):
    rule: str
    method: str | None  # of the builder. None if the items are spliced into the rule above
    uses: list[Use]
    passes_one_on: bool  # as a ?rule does, if it matched a single item


class Tables(NamedTuple):
    """An action is the state to go to, or else ~n, which completes production n."""

    actions: list[dict[str, int]]  # for each state, by the name of the next symbol
    productions: list[Production]
    first_states: dict[str, int]  # by the start rule
    last_states: dict[str, int]
    patterns: dict[str, str]  # by the terminal


def lark_parser(grammar: str, starts: list[str], builder: object = None) -> "lark.Lark":
    """Return Lark's own parser for a grammar. It is fed tokens, since our lexers make them."""
    import lark

    class NoLexer(lark.lexer.Lexer):
        def __init__(self, _: object) -> None:
            pass

        def lex(self, text: object) -> None:  # type: ignore[override]
            pass

    return lark.Lark(grammar, start=starts, parser="lalr", lexer=NoLexer, transformer=builder, maybe_placeholders=False)


def compile_tables(grammar: str, starts: list[str]) -> Tables:
    parser = lark_parser(grammar, starts)
    table = parser.parse_interactive(start=starts[0]).parser_state.parse_conf.parse_table
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    actions = [
        {str(symbol): to if isinstance(to, int) else ~numbers[to] for symbol, (_, to) in table.states[state].items()}
        for state in range(len(table.states))
    ]
    patterns = {str(terminal.name): terminal.pattern.to_regexp() for terminal in parser.terminals}
    return Tables(actions, [*map(_production, parser.rules)], table.start_states, table.end_states, patterns)


def _production(rule: "lark.grammar.Rule") -> Production:
    name = str(rule.origin.name)
    method = None if name.startswith("_") else str(rule.alias or name)
    return Production(name, method, [*map(_use, rule.expansion)], rule.options.expand1 and not rule.alias)


def _use(symbol: "lark.grammar.Symbol") -> Use:
    if not symbol.name.startswith("_"):
        return "keep"
    return "drop" if symbol.is_term else "splice"


def load_tables(name: str, starts: list[str]) -> Tables:
    """Return the tables for a file of `grammar/`. A cache that is stale, damaged or out of reach only costs time."""
    grammar = read_definition("grammar", f"{name}.lark")
    folder = cache_folder()
    if not folder:
        return compile_tables(grammar, starts)
    # Two installs with different grammars share the folder, and must not take turns at replacing one file.
    path = os.path.join(folder, f"{name}-{short_hash(grammar)}.json")
    source = [__version__, grammar, starts]
    with suppress(OSError, ValueError, TypeError), open(path, "rb") as file:
        cached_source, (actions, productions, *rest) = json.load(file)
        if cached_source == source:
            return Tables(actions, [Production(*production) for production in productions], *rest)
    tables = compile_tables(grammar, starts)
    with suppress(OSError), open(path, "w", encoding="ascii") as cache:
        cache.write(json.dumps([source, tables], separators=(",", ":")))
    return tables
