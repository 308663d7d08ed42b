"""The precheck only saves time: with either library, the faults are those that jsonschema finds on its own."""

import sys

import pytest
from jsonschema import Draft202012Validator
from made_up import delta, edited

from cbg_paste.blocks.strict_json import decode
from cbg_paste.judge import schema

ODD = [..., None, True, False, -1, 0, 1, 1.0, 1.5, 10**40, "", "B", "1.1", "\ud800", [], [1], {}, {"a": 1}]
ODD += decode("[3.0000000000000001]")


def paths(value, path=()):
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield ".".join(map(str, (*path, step)))
            yield from paths(child, (*path, step))


def faults_of_many_deltas():
    values = [edited(delta(1), path, odd) for path in paths(delta(1)) for odd in ODD]
    values += [delta(1), edited(delta(1), "current_state.other", 1)]
    return [set(schema.schema_faults(value, is_delta=True)) for value in values]


@pytest.fixture(scope="module")
def faults_by_jsonschema_alone():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "_passes_precheck", lambda *_: False)
        patch.setattr(schema, "_validator_class", lambda: Draft202012Validator)
        patch.setattr(schema, "_validators", {})
        return faults_of_many_deltas()


@pytest.fixture(params=["jsonschema_rs", "fastjsonschema"])
def one_library(request, monkeypatch):
    (other,) = {"jsonschema_rs", "fastjsonschema"} - {request.param}
    monkeypatch.setitem(sys.modules, other, None)
    monkeypatch.setattr(schema, "_prechecks", {})


def test_the_precheck_changes_no_fault(one_library, faults_by_jsonschema_alone):
    assert faults_of_many_deltas() == faults_by_jsonschema_alone


def test_a_valid_block_does_not_wait_for_jsonschema(one_library, monkeypatch):
    monkeypatch.setattr(schema, "_validators", {})
    assert (schema.schema_faults(delta(3), is_delta=True), schema._validators) == ([], {})


def test_with_neither_library_jsonschema_judges_alone(monkeypatch):
    monkeypatch.setitem(sys.modules, "jsonschema_rs", None)
    monkeypatch.setitem(sys.modules, "fastjsonschema", None)
    monkeypatch.setattr(schema, "_prechecks", {})
    assert schema.schema_faults(delta(3), is_delta=True) == []
    assert [fault.path for fault in schema.schema_faults(edited(delta(3), "seq", 0), is_delta=True)] == [("seq",)]
