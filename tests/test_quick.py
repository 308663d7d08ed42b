"""A wrong quick yes would accept a bad block, so each library that gives one is held to jsonschema."""

import sys
from contextlib import suppress

import pytest
from jsonschema import Draft202012Validator
from made_up import delta, edited

from cbg_paste.blocks.strict_json import decode
from cbg_paste.judge import schema
from cbg_paste.judge.quick import quick_yes

ODD = [..., None, True, False, -1, 0, 1, 1.0, 1.5, 10**40, "", "B", "1.1", "\ud800", [], [1], {}, {"a": 1}]
ODD += decode("[3.0000000000000001]")


def paths(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in inner:
        yield ".".join(map(str, (*path, step)))
        yield from paths(child, (*path, step))


@pytest.mark.parametrize("absent", ["jsonschema_rs", "fastjsonschema"])
def test_a_quick_yes_is_one_of_jsonschema(monkeypatch, absent):
    monkeypatch.setitem(sys.modules, absent, None)
    rules = schema._whole(schema.DELTA).rules
    is_quick, judge, accepted = quick_yes(rules), Draft202012Validator(rules), []
    values = [edited(delta(1), path, odd) for path in paths(delta(1)) for odd in ODD]
    for value in (delta(1), edited(delta(1), "current_state.other", 1), *values):
        with suppress(ValueError):
            accepted += [value] * is_quick(value)
    assert accepted[0] == delta(1)
    assert [value for value in accepted if not judge.is_valid(value)] == []
