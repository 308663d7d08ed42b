"""Finds the blocks and the possible signs of one message."""

from functools import cache
from itertools import chain, islice
from operator import attrgetter

from cbg_paste.blocks.labels import Label
from cbg_paste.blocks.lexer import Lexer
from cbg_paste.blocks.objects import Candidate, object_tokens
from cbg_paste.blocks.replies import Found, ParsedBlock, ReplyBuilder
from cbg_paste.blocks.signs import PossibleSign, Talk, possible_signs, says_mode_a
from cbg_paste.blocks.terminals import Terminals
from cbg_paste.blocks.tree import node_at
from cbg_paste.markers import has_marker
from cbg_paste.model import Framing
from cbg_paste.protocol import read_definition

__all__ = ["Finder", "Found", "PossibleSign", "find", "says_mode_a"]

START_RULES = ["reply", "transcript", "surroundings"]


def find(text: str, role: str | None = None) -> list[Found | PossibleSign]:
    """Return the blocks and possible signs of one message, in reading order. Its line ends must be LF alone."""
    if not has_marker(text):
        return []
    if block := _lone_block(text):
        return [block]
    return _finder().find(text, role)


def _lone_block(text: str) -> Found | None:
    """Return the block, if it is all of the text. A code box's Copy button gives that, and need not wait for Lark."""
    node = node_at(text, 0) if text.startswith("{") else None
    if node is None or text[node.end :].strip():
        return None
    tokens = object_tokens(Candidate(text, node))
    if not tokens or tokens[0].node is not node:
        return None
    return Found(0, node.end, "state" if tokens[0].type == "STATE" else "delta", "object", Framing(), node)


class Finder:
    """Reads messages by `grammar/block.lark`, or by the text of another grammar."""

    def __init__(self, grammar: str | None = None) -> None:
        from cbg_paste.blocks.parser import Parser  # Lark takes longer to import than a chat takes to read

        self._parser = Parser(grammar or read_definition("grammar", "block.lark"), START_RULES, ReplyBuilder())
        self._terminals = Terminals(self._parser)

    def find(self, text: str, role: str | None = None) -> list[Found | PossibleSign]:
        lexer = Lexer(text, self._terminals)
        parsed = self._parse(lexer, role)
        blocks = sorted((block.found() for block in parsed), key=attrgetter("start"))
        talk = Talk(text, role, blocks, _labels_in_talk(lexer.labels.free, parsed), lexer.code)
        return sorted([*blocks, *possible_signs(talk)], key=attrgetter("start"))

    def _parse(self, lexer: Lexer, role: str | None) -> list[ParsedBlock]:
        tokens = lexer.tokens()
        first_two = list(islice(tokens, 2))
        if len(first_two) == 1 and first_two[0].type == "TALK":
            return []  # it is all talk
        # Only a turn of the model is known to be one reply. The operator may paste a whole chat.
        start_rule = "reply" if role == "assistant" else "transcript"
        blocks: list[ParsedBlock] = self._parser.parse(chain(first_two, tokens), start_rule)
        return blocks


def _labels_in_talk(labels: list[Label], blocks: list[ParsedBlock]) -> list[Label]:
    """Return the labels that may be signs: those with no block, and those that also speak of talk."""
    taken = {label for block in blocks for label in block.labels if label not in block.far_labels}
    return [label for label in labels if label not in taken]


@cache
def _finder() -> Finder:
    return Finder()
