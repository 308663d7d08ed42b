"""Steps through the tables that Lark made of a grammar. It knows nothing of blocks, and gives what Lark would."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from cbg_paste.blocks.lalr_tables import Production, Tables
from cbg_paste.blocks.tree import Token

# The grammars have a name for the end of the text, and Lark has its own.
END_TOKENS = (Token("END", "", 0, 0), Token("$END", "", 0, 0))


class Parser:
    """As a rule is completed, the builder's method of that name is called with the items that it matched."""

    def __init__(self, tables: Tables, builder: object) -> None:
        self.patterns = tables.patterns
        self._tables = tables
        self._builder = builder

    def any_of(self, *terminals: str) -> str:
        """Return a pattern that matches any of these terminals, each in a group of its name."""
        return "|".join(f"(?P<{name}>{self.patterns[name]})" for name in terminals)

    def parse(self, tokens: Iterable[Any], start: str) -> Any:
        """Return what the builder makes of the start rule. Nothing is read of a token but its `type`."""
        actions, productions = self._tables.actions, self._tables.productions
        last_state = self._tables.last_states[start]
        states = [self._tables.first_states[start]]
        values: list[Any] = []
        for token in chain(tokens, END_TOKENS):
            while (action := actions[states[-1]][token.type]) < 0:
                production = productions[~action]
                first = len(values) - len(production.uses)
                values[first:] = [self._complete(production, values[first:])]
                del states[first + 1 :]
                states.append(actions[states[-1]][production.rule])
                if states[-1] == last_state:
                    return values[0]
            states.append(action)
            values.append(token)
        raise AssertionError("the last token always completes the start rule")

    def _complete(self, production: Production, matched: list[Any]) -> Any:
        items: list[Any] = []
        for use, value in zip(production.uses, matched, strict=True):
            if use == "keep":
                items.append(value)
            elif use == "splice" and items:
                items += value
            elif use == "splice":
                items = value  # a long run grows in place
        if production.method is None:
            return items
        if production.passes_one_on and len(items) == 1:
            return items[0]
        return getattr(self._builder, production.method)(items)
