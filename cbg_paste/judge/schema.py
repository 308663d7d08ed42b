"""Applies the schemas. jsonschema names every fault."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from cbg_paste.judge.faults import Fault, Path
from cbg_paste.judge.quick import quick_yes
from cbg_paste.model import Json
from cbg_paste.protocol import DELTA_SCHEMA, STATE_SCHEMA
from cbg_paste.wording import json_path, listing, nearest, quote

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

DELTA = "CANON_STATE_DELTA.schema.json"
STATE = "SESSION_STATE.schema.json"
_SCHEMAS = {DELTA: DELTA_SCHEMA, STATE: STATE_SCHEMA}
_TYPES = {"object": "an object", "array": "a list", "integer": "a whole number", "boolean": "true or false"}


class _Rules:
    def __init__(self, rules: Json) -> None:
        self._rules, self._quick_yes = rules, quick_yes(rules)

    @cached_property
    def _validator(self) -> "Validator":
        from jsonschema import Draft202012Validator

        return Draft202012Validator(self._rules)

    def plainly_allow(self, value: Any) -> bool:
        try:
            return self._quick_yes(value)
        except ValueError:  # also for half a surrogate pair, or a number that it cannot hold
            return False

    def errors(self, value: Any) -> Iterable["ValidationError"]:
        return () if self.plainly_allow(value) else self._validator.iter_errors(value)


class _Part:
    """A schema, or the part of one for a member or an item."""

    def __init__(self, rules: Json, home: Json) -> None:
        self.rules = _inlined(rules, home)

    @cached_property
    def _all_rules(self) -> _Rules:
        return _Rules(self.rules)

    @cached_property
    def _own_rules(self) -> _Rules:
        """Without those of its members and items."""
        members = dict.fromkeys(self.rules.get("properties", ()), True)
        return _Rules({**self.rules, "properties": members, "items": True})

    @cached_property
    def _inner(self) -> "dict[str | None, _Part]":
        """By key. Under None is the part for a list's items."""
        inner = {**self.rules.get("properties", {}), None: self.rules.get("items", {})}
        return {key: _Part(rules, {}) for key, rules in inner.items()}

    def errors(self, value: object, path: Path = ()) -> Iterator[tuple[Path, "ValidationError"]]:
        """Goes down only into what is not plainly valid."""
        if self._all_rules.plainly_allow(value):
            return
        yield from ((path, error) for error in self._own_rules.errors(value))
        if isinstance(value, dict):
            for key in filter(self._inner.__contains__, value):
                yield from self._inner[key].errors(value[key], (*path, key))
        elif isinstance(value, list) and "items" in self.rules:
            for index, item in enumerate(value):
                yield from self._inner[None].errors(item, (*path, index))


def _inlined(rules: Any, home: Json) -> Any:
    """With what each reference stands for in its place."""
    if not isinstance(rules, dict):
        return rules
    if reference := rules.get("$ref"):
        name, _, definition = reference.partition("#/$defs/")
        return _inlined(_SCHEMAS[name], _SCHEMAS[name]) if name else _inlined(home["$defs"][definition], home)
    return {key: _inlined(inner, home) for key, inner in rules.items() if key not in ("$schema", "$defs")}


@cache
def _whole(name: str) -> _Part:
    return _Part(_SCHEMAS[name], _SCHEMAS[name])


@cache
def _guide_form() -> dict[str | int, _Part]:
    return {key: _Part(rules, {}) for key, rules in DELTA_SCHEMA["$defs"]["guide_form"]["properties"].items()}


def schema_faults(value: Json, name: str) -> Iterator[Fault]:
    """Every way in which a value misses a schema. Fields in guide form give one note instead."""
    in_guide_form, seen = set(), set()
    for path, error in _whole(name).errors(value):
        other_form = _guide_form().get(path[0]) if path and name == DELTA else None
        if other_form and not any(other_form.errors(value[str(path[0])])):
            in_guide_form.add(path[0])
            continue
        for fault in _describe(error, path):
            if (fault.code, fault.path) not in seen:
                seen.add((fault.code, fault.path))
                yield fault
    if fields := in_guide_form and [key for key in value if key in in_guide_form]:
        cause = f"it follows the guide's table in {listing(fields)}, so CBG's script would refuse the paste"
        yield Fault("guide-form", cause, (fields[0],))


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
