"""Holds a block to its schema in `schemas/`. jsonschema finds each fault, and this module puts it into words."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from cbg_paste.judge.faults import Fault, Path
from cbg_paste.judge.precheck import Precheck
from cbg_paste.model import Json
from cbg_paste.protocol import DELTA_SCHEMA, STATE_SCHEMA
from cbg_paste.wording import json_path, listing, nearest, quote

if TYPE_CHECKING:
    from jsonschema import ValidationError

# The two files as one document, so that no validator has a file to look up.
_DEFINITIONS = {"$defs": STATE_SCHEMA["$defs"]}
_STATE = {keyword: rule for keyword, rule in STATE_SCHEMA.items() if keyword != "$schema"}
_DELTA = {keyword: rule for keyword, rule in DELTA_SCHEMA.items() if keyword != "$schema"} | _DEFINITIONS
_DELTA["properties"] = _DELTA["properties"] | {"current_state": _STATE}

# For three fields of a delta, CBG's guide gives another form than its schema does.
_GUIDE_FORM = DELTA_SCHEMA["$defs"]["guide_form"]["properties"]

_TYPES = {
    "object": "an object",
    "array": "a list",
    "string": "a string",
    "integer": "a whole number",
    "boolean": "true or false",
}


def schema_faults(value: Json, is_delta: bool) -> list[Fault]:
    """Return every way in which a value misses its schema. The fields that are in guide form give one note instead."""
    faults: dict[Fault, None] = {}  # two errors may come to the same words
    in_guide_form = set()
    for error in _errors(value, _DELTA if is_delta else _STATE):
        path = tuple(error.path)
        if is_delta and path and _is_in_guide_form(value, str(path[0])):
            in_guide_form.add(path[0])
        else:
            faults.update(dict.fromkeys(_in_words(error, path)))
    if not in_guide_form:
        return list(faults)
    fields = [key for key in value if key in in_guide_form]
    cause = f"it follows the guide's table in {listing(fields)}, so CBG's script would refuse the paste"
    return [*faults, Fault("guide-form", cause, (fields[0],))]


def _is_in_guide_form(delta: Json, field: str) -> bool:
    return field in _GUIDE_FORM and not _errors(delta[field], _GUIDE_FORM[field])


# ---- Asking jsonschema

# Both are by the `id` of a schema or of a part of one. Those are all constants.
_prechecks: dict[int, Precheck] = {}
_validators: dict[int, Any] = {}


def _errors(value: object, schema: Json) -> list["ValidationError"]:
    return [] if _passes_precheck(value, schema) else _ask_jsonschema(value, schema)


def _ask_jsonschema(value: object, schema: Json) -> list["ValidationError"]:
    if id(schema) not in _validators:
        _validators[id(schema)] = _validator_class()(schema)
    return list(_validators[id(schema)].iter_errors(value))


def _passes_precheck(value: object, schema: Json) -> bool:
    if id(schema) not in _prechecks:
        _prechecks[id(schema)] = Precheck(schema | _DEFINITIONS)
    return _prechecks[id(schema)].passes(value)


@cache
def _validator_class() -> Any:
    """Return jsonschema's validator, taught to pass over the members and items that pass the precheck.

    So one bad entry among a hundred costs little more than one.
    """
    from jsonschema import Draft202012Validator, validators

    keywords = {"properties": _check_members, "items": _check_items}
    return validators.extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call]


def _check_members(_validator: object, schemas: Json, value: object, _schema: Json) -> Iterator["ValidationError"]:
    if isinstance(value, dict):
        for key, member in value.items():
            if key in schemas and not _passes_precheck(member, schemas[key]):
                yield from _errors_under(key, member, schemas[key])


def _check_items(_validator: object, schema: Json, value: object, _schema: Json) -> Iterator["ValidationError"]:
    if "$ref" in schema:  # jsonschema's own look-up would take as long as the check
        schema = STATE_SCHEMA["$defs"][schema["$ref"].removeprefix("#/$defs/")]
    if isinstance(value, list):
        for index, item in enumerate(value):
            if not _passes_precheck(item, schema):
                yield from _errors_under(index, item, schema)


def _errors_under(step: str | int, value: object, schema: Json) -> list["ValidationError"]:
    """Return the errors of a member or an item, with its key or index at the start of their paths."""
    errors = _ask_jsonschema(value, schema)
    for error in errors:
        error.path.appendleft(step)
    return errors


# ---- Words


def _in_words(error: "ValidationError", path: Path) -> list[Fault]:
    value: Any = error.instance
    schema: Any = error.schema
    if error.validator == "required":
        return [_missing_field((*path, key)) for key in schema["required"] if key not in value]
    if error.validator == "additionalProperties":
        allowed = list(schema["properties"])
        return [_unknown_field(key, path, allowed) for key in value if key not in allowed]
    return [_bad_value(value, path, schema)]


def _missing_field(path: Path) -> Fault:
    return Fault("missing-field", f"{json_path(path)} is missing", path)


def _unknown_field(key: str, parent: Path, allowed: list[str]) -> Fault:
    where = f" in {json_path(parent)}" if parent else ""
    cause = f"{quote(key)} is not a field{where}; allowed are {listing(allowed)}{nearest(key, *allowed)}"
    return Fault("unknown-field", cause, (*parent, key))


def _bad_value(value: object, path: Path, schema: Json) -> Fault:
    options = [schema["const"]] if "const" in schema else schema.get("enum", [])
    wanted = " or ".join(map(quote, options)) if options else _TYPES[schema["type"]]
    if "minimum" in schema:
        wanted += f", {schema['minimum']} or more"
    suggestion = nearest(value, *options) if isinstance(value, str) else ""
    return Fault("bad-value", f"{json_path(path)} is {quote(value)}, but must be {wanted}{suggestion}", path)
