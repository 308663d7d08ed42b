"""Quick answers to "is this recovery material?", for a reader that must choose how to read bytes that are not decoded.

They only choose a way of reading. What a block is, the finder decides: see `blocks/objects.py`.
"""

import re
from collections.abc import Mapping

from cbg_paste.markers import Data, Haystack, has_marker
from cbg_paste.protocol import DELTA_ONLY_KEY, DELTA_TYPE, PROTOCOL_FAMILY, STATE_KEYS, STATE_ONLY_KEYS, TYPE_FAMILY

TYPE_NAME = DELTA_TYPE.encode()
SEQ_KEY = b"state_seq"

# Every whole block has one of these in quotes.
_QUOTED_WORDS = (TYPE_NAME, SEQ_KEY, b"current_state")
_ANY_WORD = b"(?i:%s)" % b"|".join(word.replace(b"_", rb"\\?_") for word in _QUOTED_WORDS)
_CURLY_QUOTE = "”".encode()

# A delta's first key and a state's, each with the start of its value.
_FIRST_VALUES = {"type": TYPE_FAMILY.encode(), "protocol": PROTOCOL_FAMILY.encode()}
FIRST_MEMBER = b"(?i:%s)" % b"|".join(
    rb'"%s"\s*:\s*"%s' % (key.encode(), value) for key, value in _FIRST_VALUES.items()
)

_STARTS_AS_JSON = (
    rb'\s*+(?:\[\s*+)*(?:\{\s*["}]|\[\s*(?:["\]]|null))'  # an object or a list, perhaps inside other lists
    rb'|"[^"\n]*\\[n"]'  # a string with an escape
)


def looks_like_json(head: bytes) -> bool:
    """Return whether a text starts as JSON that is not itself a block, and so may have blocks inside it."""
    return bool(re.match(_STARTS_AS_JSON, head)) and not _starts_as_a_block(head)


def _starts_as_a_block(head: bytes) -> bool:
    """Return whether JSON opens with a block's first member, or with a block under the type's name."""
    return bool(re.match(rb'\s*\{\s*(?:%s|(?i:"%s")\s*:\s*\{)' % (FIRST_MEMBER, TYPE_NAME), head))


def has_a_block_in_the_open(data: bytes) -> bool:
    """Return whether a block stands in the data as it is, and not inside a string or a cell."""
    return bool(re.search(rb'%s(?:"(?!")|%s)' % (_ANY_WORD, _CURLY_QUOTE), data))


def has_a_block_in_a_string(data: bytes) -> bool:
    """Return whether a JSON string holds a block, whose quotes are then escaped, or the delta label on a line."""
    return bool(re.search(rb'\\"%s\\"|(?i:RECOVERY MATERIAL)\]\**\\[rn]' % _ANY_WORD, data))


def has_a_block_in_a_cell(data: bytes) -> bool:
    """Return whether a cell of CSV holds a block, whose quotes are then doubled."""
    haystack = Haystack(data)
    return any(haystack.find(b'""%s""' % word) >= 0 for word in (TYPE_NAME, SEQ_KEY))


def may_be_a_block(members: Mapping[str, Data]) -> bool:
    """Return whether an object should go to the finder whole, by its own keys and their undecoded values.

    A schema should too, since the finder knows it from the block that it describes.
    """

    def starts(key: str, value: bytes) -> bool:
        start = bytes(memoryview(members.get(key, b""))[: len(value)])
        return start.upper() == value.upper()

    if "$schema" in members or starts("type", b'"object"'):
        return True
    if any(starts(key, b'"' + value) for key, value in _FIRST_VALUES.items()):
        return True
    if starts("current_state", b"{") and has_marker(memoryview(members["current_state"])):
        return True
    if members.keys() & {DELTA_ONLY_KEY, *STATE_ONLY_KEYS}:
        return True
    return len(members.keys() & {"seq", "current_state", *STATE_KEYS}) > 1
