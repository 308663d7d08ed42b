"""Tells fast that a value meets a schema. This only saves time: if a value does not pass, jsonschema decides.

jsonschema takes longer to import than a paste takes to judge, and then a millisecond or more for each block. So the
command asks jsonschema-rs first. That has no wheel for the page, which asks fastjsonschema.
"""

from collections.abc import Callable
from typing import Any

from cbg_paste.model import Json


class Precheck:
    """The precheck for one schema."""

    def __init__(self, schema: Json) -> None:
        self._is_valid = _compile(schema)

    def passes(self, value: object) -> bool:
        try:
            return self._is_valid(value)
        except ValueError:
            # This is how fastjsonschema says no, and how jsonschema-rs refuses half a surrogate pair.
            return False


def _compile(schema: Json) -> Callable[[Any], bool]:
    try:
        import jsonschema_rs
    except ImportError:
        return _compile_without_native_code(schema)
    return jsonschema_rs.Draft202012Validator(schema).is_valid


def _compile_without_native_code(schema: Json) -> Callable[[Any], bool]:
    try:
        import fastjsonschema
    except ImportError:
        return lambda _: False
    validate = fastjsonschema.compile(schema, use_default=False)
    return lambda value: validate(value) is value
