"""The terminals of `grammar/block.lark`, as patterns to search with."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from cbg_paste.protocol import DELTA_LABEL, DO_NOT_SAVE_LABEL, DRAFT_LABEL, SAFE_LABEL

if TYPE_CHECKING:
    from cbg_paste.blocks.broken_json import BrokenJsonReader
    from cbg_paste.blocks.parser import Parser

# Each label's terminal, with its full wording.
LABELS = {
    "DELTA_LABEL": DELTA_LABEL,
    "DRAFT_LABEL": DRAFT_LABEL,
    "DO_NOT_SAVE_LABEL": DO_NOT_SAVE_LABEL,
    "SAFE_LABEL": SAFE_LABEL,
}
_MARKS = (*LABELS, "OPENING_FENCE", "BANNER", "RULE")

# Of each token that can end a stretch of talk, the first character. A letter must start STATE, DRAFT, DO NOT or canon.
FIRST_CHARACTERS = r"""[\[{`~"'“SDCc=\-\u2010-\u2015\u2212─━┄┈═](?<![SDCc](?![TRO]|(?i:an)))"""


class Terminals:
    """Each pattern is compiled when it is first needed, which keeps the start quick."""

    def __init__(self, parser: "Parser") -> None:
        self._patterns = parser.patterns
        self._compiled: dict[str, re.Pattern[str]] = {}
        # The engine skips fast to a first character, and only there tries the terminals: it takes that character, and
        # then looks behind by one, to see whether a terminal starts there.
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
