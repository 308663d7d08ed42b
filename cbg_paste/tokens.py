"""Tokens of text that is meant to be JSON but may not be. They describe a block; they never give its value."""

import json
import re
from functools import cache

ODD_SPACES = r"\u200b-\u200d\u2060\ufeff"  # the zero-width ones; \s has the rest
_GAP = rf"[\s>\\{ODD_SPACES}]*"
_ENDS_A_STRING = rf"(?={_GAP}(?:[}}\]]|\Z|[,:]{_GAP}(?:[^\w\s]|\d|true|false|null|\Z)))"
_TOKEN = rf"""(?x)
    (?P<string>  "[^"\\\n]*(?:\\.[^"\\\n]*)*" )
  | (?P<mark>    [{{}}\[\],:] )
  | (?P<dots>    \.{{2,}} | … )
  | (?P<word>    [-+.]?\w(?:[\w+-]|\.(?!\.)|\\_){{0,999}} )
  | (?P<wrapped> "[^"\\]*(?:\\[\s\S][^"\\]*)*"(?=\s*[,:}}\]]) )
  | (?P<curly>   [“”„].*?(?<!\\)(?:\\\\)*["“”]{_ENDS_A_STRING} )
  | (?P<open>    ["“”„].* )
  | (?P<single>  '[^'\n]*' | [‘’][^‘’\n]*’ )
  | (?P<comment> /\*[\s\S]*?(?:\*/|\Z) | (?://|\#)[^\n{{}}]* )
  | (?P<other>   [^ \t\n] )
"""
QUOTED = ("string", "curly", "single", "wrapped")


@cache
def token_pattern() -> re.Pattern[str]:
    """Matches one token. `lastgroup` is its kind."""
    return re.compile(_TOKEN)


def unquote(token: re.Match[str]) -> str:
    """What a key or a short value says, whatever its quotes and escapes."""
    text = token[0][1:-1] if token.lastgroup in QUOTED else token[0]
    if "\\" not in text:
        return text
    try:
        return str(json.loads(f'"{text}"'))
    except ValueError:
        return text.replace("\\", "")
