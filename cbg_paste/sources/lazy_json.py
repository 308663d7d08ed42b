"""Takes JSON apart without decoding more of it than is needed.

msgspec does the work. It refuses a whole text for half an emoji, so then the standard library does it.
"""

import json
from typing import Any

import msgspec

from cbg_paste.encoding import to_text

Raw = Any  # undecoded JSON: bytes, a memoryview or msgspec.Raw

_REFUSED = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_TOLERANT = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 1000 else 0)
_PARTS = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw] | str | float | bool | None)


class Links(msgspec.Struct):
    """The fields, of any layout, that tie a turn into its conversation."""

    parent: Any = None
    children: Any = None
    uuid: Any = None
    parent_message_uuid: Any = None


_LINKS = msgspec.json.Decoder(Links)


def load(raw: Raw) -> Any:
    try:
        return msgspec.json.decode(raw)
    except _REFUSED:
        return _TOLERANT.decode(to_text(raw))


def parts(raw: Raw) -> dict[str, Raw] | list[Raw] | None:
    """The members of an object or the items of a list, each still undecoded."""
    try:
        value = _PARTS.decode(raw)
    except _REFUSED:
        value = load(raw)
        if isinstance(value, dict):
            return {key: json.dumps(member).encode() for key, member in value.items()}
        return [json.dumps(item).encode() for item in value] if isinstance(value, list) else None
    return value if isinstance(value, dict | list) else None


def links(raw: Raw) -> Links:
    try:
        return _LINKS.decode(raw)
    except _REFUSED:
        value = load(raw)
        return Links(*map(value.get, Links.__struct_fields__)) if isinstance(value, dict) else Links()
