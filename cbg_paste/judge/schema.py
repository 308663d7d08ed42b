"""Applies the schemas. jsonschema names every fault; jsonschema-rs only gives a quick yes, from the same files."""

import json
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from cbg_paste.judge.faults import Fault
from cbg_paste.model import Json
from cbg_paste.protocol import read_definition
from cbg_paste.wording import json_path, listing, nearest, quote

if TYPE_CHECKING:
    from jsonschema import ValidationError

DELTA = "CANON_STATE_DELTA.schema.json"
STATE = "SESSION_STATE.schema.json"
_GUIDE_FORM = f"{DELTA}#/$defs/guide_form/properties/"
_TYPES = {"object": "an object", "array": "a list", "integer": "a whole number", "boolean": "true or false"}


@cache
def schema(name: str) -> Json:
    loaded: Json = json.loads(read_definition("schemas", name))
    return loaded


@cache
def state_lists() -> dict[str, str]:
    """The lists of a state, each with the key that names its entries."""
    state = schema(STATE)
    return {
        key: state["$defs"][field["items"]["$ref"].rpartition("/")[2]]["required"][0]
        for key, field in state["properties"].items()
        if "items" in field
    }


@cache
def _quick(reference: str) -> Any:
    from jsonschema_rs import Draft202012Validator, Registry

    registry = Registry([(f"json-schema:///{name}", schema(name)) for name in (DELTA, STATE)])
    return Draft202012Validator({"$ref": reference}, registry=registry)


def is_plainly_valid(value: object, reference: str) -> bool:
    try:
        return bool(_quick(reference).is_valid(value))
    except ValueError:  # half a surrogate pair, or a number that it cannot hold: jsonschema decides
        return False


def _references() -> Iterator[tuple[int, str]]:
    """The identity of each object in the schemas, with a reference to it."""
    stack: list[tuple[str, object]] = [(f"{name}#", schema(name)) for name in (DELTA, STATE)]
    while stack:
        reference, part = stack.pop()
        if isinstance(part, dict):
            yield id(part), reference
            stack += ((f"{reference}/{key}", inner) for key, inner in part.items())
        elif isinstance(part, list):
            stack += ((f"{reference}/{index}", inner) for index, inner in enumerate(part))


@cache
def _thorough(reference: str) -> Any:
    """jsonschema, taught not to walk through what is plainly valid."""
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry
    from referencing.jsonschema import DRAFT202012

    references = dict(_references())

    def failing_properties(validator: Any, rules: Json, value: object, _: Json) -> Iterator["ValidationError"]:
        for key, member in value.items() if isinstance(value, dict) else ():
            if key in rules and not is_plainly_valid(member, references[id(rules[key])]):
                yield from validator.descend(member, rules[key], path=key)

    def failing_items(validator: Any, rule: Json, value: object, _: Json) -> Iterator["ValidationError"]:
        for index, item in enumerate(value if isinstance(value, list) else ()):
            if not is_plainly_valid(item, references[id(rule)]):
                yield from validator.descend(item, rule, path=index)

    # Without "$schema", jsonschema keeps to the extended class when it follows a reference.
    bare = {name: {key: part for key, part in schema(name).items() if key != "$schema"} for name in (DELTA, STATE)}
    registry: Any = Registry().with_resources((name, DRAFT202012.create_resource(bare[name])) for name in bare).crawl()
    extended = validators.extend(Draft202012Validator, {"properties": failing_properties, "items": failing_items})  # type: ignore[no-untyped-call]
    return extended(bare.get(reference, {"$ref": reference}), registry=registry)


def _is_valid(value: object, reference: str) -> bool:
    return is_plainly_valid(value, reference) or bool(_thorough(reference).is_valid(value))


def schema_faults(value: Json, name: str) -> Iterator[Fault]:
    """Every way in which a value misses a schema. Fields in guide form give one note instead."""
    guide_fields = schema(DELTA)["$defs"]["guide_form"]["properties"] if name == DELTA else {}
    in_guide_form: dict[str, None] = {}
    seen = set()
    for error in _thorough(name).iter_errors(value):
        path = tuple(error.absolute_path)
        if path and path[0] in guide_fields and _is_valid(value[path[0]], _GUIDE_FORM + path[0]):
            in_guide_form[path[0]] = None
            continue
        for fault in _describe(error, path):
            if (fault.code, fault.path) not in seen:
                seen.add((fault.code, fault.path))
                yield fault
    if in_guide_form:
        cause = f"it follows the guide's table in {listing(in_guide_form)}, so CBG's script would refuse the paste"
        yield Fault("guide-form", cause, (next(iter(in_guide_form)),))


def _describe(error: "ValidationError", path: tuple[Any, ...]) -> Iterator[Fault]:
    found: Any = error.instance
    rules: Any = error.schema
    if error.validator == "required":
        for key in (key for key in rules["required"] if key not in found):
            yield Fault("missing-field", f"{json_path((*path, key))} is missing", (*path, key))
    elif error.validator == "additionalProperties":
        allowed = list(rules["properties"])
        for key in (key for key in found if key not in allowed):
            where = f" in {json_path(path)}" if path else ""
            cause = f"{quote(key)} is not a field{where}; allowed are {listing(allowed)}{nearest(key, *allowed)}"
            yield Fault("unknown-field", cause, (*path, key))
    else:
        options = rules.get("enum") or ([rules["const"]] if "const" in rules else [])
        wanted = " or ".join(map(quote, options)) or _TYPES.get(rules["type"], "a string")
        wanted += f", {rules['minimum']} or more" if "minimum" in rules else ""
        suggestion = nearest(found, *options) if isinstance(found, str) else ""
        yield Fault("bad-value", f"{json_path(path)} is {quote(found)}, but must be {wanted}{suggestion}", path)
