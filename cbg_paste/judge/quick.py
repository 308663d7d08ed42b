"""A quick yes for a value that meets a schema. It only saves time: after a no, jsonschema decides."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cbg_paste.model import Json


def quick_yes(rules: Json) -> Callable[[Any], bool]:
    """From jsonschema-rs, or in the page from fastjsonschema. A ValueError is a no too."""
    with suppress(ImportError):
        from jsonschema_rs import Draft202012Validator

        return Draft202012Validator(rules).is_valid
    with suppress(ImportError):
        import fastjsonschema

        validate = fastjsonschema.compile(rules, use_default=False)
        return lambda value: validate(value) is value
    return lambda _: False
