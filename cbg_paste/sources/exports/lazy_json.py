"""Takes JSON apart without decoding more of it than is needed.

msgspec does the work. It refuses a whole text for half an emoji, which exports do hold. So when it refuses one, we show
it the text again with those escapes masked, or leave the decoding to `json`, which is slower and takes more.
"""

import json
from typing import Any

import msgspec

from cbg_paste.encoding import to_text

Raw = Any  # undecoded JSON: bytes, a memoryview or msgspec.Raw

_REFUSALS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

# The start of a surrogate's escape, and what stands in for it. A mask is as long, and is valid in the same places.
_MASKS = {b"\\ud": b"\\/\x7f", b"\\uD": b"\\b\x7f"}

_MOST_DIGITS = 1000  # Python refuses to read a much longer number


class Links(msgspec.Struct):
    """The fields, of any layout, that tie a turn into its chat."""

    parent: Any = None
    children: Any = None
    uuid: Any = None
    parent_message_uuid: Any = None


_TOLERANT = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < _MOST_DIGITS else 0)
_PARTS = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw])
_LINKS = msgspec.json.Decoder(Links)


def load(raw: Raw) -> Any:
    """Return the whole value, decoded."""
    try:
        return msgspec.json.decode(raw)
    except _REFUSALS:
        return _TOLERANT.decode(to_text(raw))


def dump(value: object) -> bytes:
    """Return a decoded value as JSON again."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        return json.dumps(value).encode()


def parts(raw: Raw) -> dict[str, Raw] | list[Raw] | None:
    """Return the members of an object or the items of a list, each as it was written, or None for anything else."""
    try:
        return _PARTS.decode(raw)
    except msgspec.ValidationError:
        return None
    except _REFUSALS:
        return _parts_by_masking(raw)


def members(raw: Raw) -> dict[str, Raw]:
    """Return the members of an object, each as it was written. Anything else has none."""
    value = parts(raw)
    return value if isinstance(value, dict) else {}


def links(raw: Raw) -> Links:
    """Return a turn's links, without decoding its text."""
    try:
        return _LINKS.decode(raw)
    except _REFUSALS:
        value = load(raw)
    if not isinstance(value, dict):
        return Links()
    return Links(**{name: value.get(name) for name in Links.__struct_fields__})


def _parts_by_masking(raw: Raw) -> dict[str, Raw] | list[Raw] | None:
    try:
        value = _PARTS.decode(masked(raw))
    except _REFUSALS:
        return None
    if isinstance(value, dict):
        return {key: _unmasked(member) for key, member in value.items()}
    return [_unmasked(item) for item in value]


def masked(raw: Raw) -> bytes:
    """Return JSON of the same length and structure that has no escape of a surrogate."""
    data = bytes(raw)
    for escape, mask in _MASKS.items():
        data = data.replace(escape, mask)
    return data


def _unmasked(raw: Raw) -> bytes:
    data = bytes(raw)
    for escape, mask in _MASKS.items():
        data = data.replace(mask, escape)
    return data
