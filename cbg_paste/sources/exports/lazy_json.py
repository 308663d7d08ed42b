"""Takes JSON apart without decoding more of it than is needed.

msgspec does the work. It refuses a whole text for half an emoji, which exports do hold, so then it is shown the text
with those escapes masked.
"""

import json
from typing import Any

import msgspec

from cbg_paste.encoding import to_text

Raw = Any  # undecoded JSON: bytes, a memoryview or msgspec.Raw

REFUSED = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

_LOWER, _UPPER = b"\\/\x7f", b"\\b\x7f"  # masks: as long as what they hide, and valid wherever that is
_TOLERANT = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 1000 else 0)
_PARTS = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw])


class Links(msgspec.Struct):
    """The fields, of any layout, that tie a turn into its conversation."""

    parent: Any = None
    children: Any = None
    uuid: Any = None
    parent_message_uuid: Any = None


_LINKS = msgspec.json.Decoder(Links)


def masked(raw: Raw) -> bytes:
    return bytes(raw).replace(b"\\ud", _LOWER).replace(b"\\uD", _UPPER)


def _unmasked(raw: Raw) -> bytes:
    return bytes(raw).replace(_LOWER, b"\\ud").replace(_UPPER, b"\\uD")


def load(raw: Raw) -> Any:
    try:
        return msgspec.json.decode(raw)
    except REFUSED:
        return _TOLERANT.decode(to_text(raw))


def parts(raw: Raw) -> dict[str, Raw] | list[Raw] | None:
    """The members of an object or the items of a list, each as it was written. None for anything else."""
    try:
        return _PARTS.decode(raw)
    except msgspec.ValidationError:
        return None
    except REFUSED:
        try:
            value = _PARTS.decode(masked(raw))
        except REFUSED:
            return None
    if isinstance(value, dict):
        return {key: _unmasked(member) for key, member in value.items()}
    return [_unmasked(item) for item in value]


def links(raw: Raw) -> Links:
    try:
        return _LINKS.decode(raw)
    except REFUSED:
        value = load(raw)
        return Links(*map(value.get, Links.__struct_fields__)) if isinstance(value, dict) else Links()
