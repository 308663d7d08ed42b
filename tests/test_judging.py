"""Kinds, errors and notes: each with a match and a near miss."""

import json

import pytest
from conftest import ROOT
from jsonschema import Draft202012Validator
from made_up import delta, differential, edited, guide_form, pretty, reply, state
from referencing import Registry, Resource

from cbg_paste import check_text

GOOD = pretty(delta(3))
ENTRY = "current_state.authorized_deltas"


def judged(value):
    (block,) = check_text(reply(value)).blocks
    return block


def changed(path, new):
    return edited(delta(3), path, new)


def found(block):
    return [(finding.code, finding.path) for finding in block.findings]


@pytest.mark.parametrize(
    ("value", "code", "path"),
    [
        (differential(3), "no-current-state", "current_state"),
        (changed("current_state", None), "no-current-state", "current_state"),
        (changed("current_state", "as before"), "no-current-state", "current_state"),
        (changed("current_state", {"state_seq": 3}), "partial-state", "current_state"),
        (changed(ENTRY, "see seq 2"), "elided", ENTRY),
        (changed(f"{ENTRY}.0", "AD-1"), "elided", f"{ENTRY}[0]"),
        (changed(f"{ENTRY}.0", {"...": "..."}), "elided", f"{ENTRY}[0]"),
        (changed(f"{ENTRY}.0.scope", "…"), "elided", f"{ENTRY}[0].scope"),
        (changed(f"{ENTRY}.0.scope", "Same as before."), "elided", f"{ENTRY}[0].scope"),
        (changed(f"{ENTRY}.0.status", "(unchanged)"), "elided", f"{ENTRY}[0].status"),
        (changed(f"{ENTRY}.0.authorized_at", "..."), "elided", f"{ENTRY}[0].authorized_at"),
        (GOOD.replace('"open_conflicts": []', '"open_conflicts": [...]'), "elided", "current_state.open_conflicts[0]"),
        (
            GOOD.replace('_deltas": [', "_deltas\": [\n      /* two, as\n      they're above */"),
            "elided",
            f"{ENTRY}[0]",
        ),
        (GOOD.replace('_deltas": [', '_deltas": [\n(earlier entries unchanged)'), "elided", f"{ENTRY}[0]"),
    ],
)
def test_differential_only(value, code, path):
    block = judged(value)
    assert (block.kind, block.seq, block.status) == ("differential-only", 3, "L1 recovery text")
    assert found(block) == [(code, path)]


@pytest.mark.parametrize("scope", ["Leave the title unchanged", "Wait... for now", "Same fee for all", "", "-", "N/A"])
def test_real_values_are_not_elisions(scope):
    assert judged(changed(f"{ENTRY}.0.scope", scope)).findings == ()


@pytest.mark.parametrize(
    ("path", "new", "code", "message"),
    [
        ("timestamp", ..., "missing-field", "timestamp is missing"),
        (f"{ENTRY}.1.scope", ..., "missing-field", f"{ENTRY}[1].scope is missing"),
        (
            "basis.previus_hash",
            "x",
            "unknown-field",
            '"previus_hash" is not a field in basis; allowed are previous_seq and previous_hash '
            '(did you mean "previous_hash"?)',
        ),
        ("decision.mode", "b", "bad-value", 'decision.mode is "b", but must be "B" or "C" (did you mean "B"?)'),
        ("seq", -1, "bad-value", "seq is -1, but must be a whole number, 1 or more"),
        ("seq", True, "bad-value", "seq is true, but must be a whole number, 1 or more"),
        ("decision", "", "bad-value", 'decision is "", but must be an object'),
        ("basis", -1, "bad-value", "basis is -1, but must be an object"),
        ("current_state.state_seq", 2, "seq-mismatch", "seq is 3, but current_state.state_seq is 2"),
    ],
)
def test_a_full_snapshot_with_one_fault(path, new, code, message):
    block = judged(changed(path, new))
    assert block.kind == "full-snapshot"
    assert [(finding.code, finding.message) for finding in block.findings] == [(code, message)]


def test_all_faults_come_at_once_each_on_its_line():
    text = reply(GOOD.replace('"B"', '"A"').replace('"1.1"', "1.1").replace('"persisted"', '"Saved"', 1))
    (block,) = check_text(text).blocks
    lines = [text.split("\n")[finding.line - 1][finding.column - 1 :] for finding in block.findings]
    assert lines == ['"mode": "A",', '"protocol_version": 1.1,', '"status": "Saved",']


@pytest.mark.parametrize(("number", "errors"), [("3.0", ()), ("3e0", ()), ("3.0000000000000001", ("bad-value",))])
def test_integers_are_as_cbg_counts_them(number, errors):
    assert judged(GOOD.replace('"seq": 3', f'"seq": {number}')).errors == errors


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (GOOD.replace('"mode": "B",', '"mode": "B", "m\\u006fde": "B",'), "duplicate-key", "decision.mode"),
        (GOOD.replace('"previous_seq": 2', '"previous_seq": 2,'), "not-json", "trailing comma"),
        (repr(changed("decision.summary", 'a 5" nail')), "not-json", "single quotes"),
        (GOOD.replace('"previous_seq": 2', '"previous_seq": NaN'), "not-json", "NaN"),
        (GOOD.replace('"mode"', "mode"), "not-json", "without quotes"),
        (GOOD.replace('"B",', '"B", // the usual'), "not-json", "comment"),
        (GOOD.replace('"B",', '"B"'), "not-json", "comma"),
        (GOOD.replace("Saturday mornings", '"Saturday" mornings', 1), "not-json", "not escaped"),
        (GOOD.replace("Saturday mornings", "C:\\Users", 1), "not-json", "backslash"),
        (GOOD.replace("Saturday mornings", "a\tb", 1), "not-json", "control character"),
        (GOOD.replace("Saturday mornings", "Saturday\nmornings, and\nlater"), "wrapped", "line break"),
        (GOOD.replace("Saturday mornings", "Saturdays.\n\nMornings only"), "wrapped", "line break"),
        (GOOD.replace("Saturday mornings", 'Saturday\n“early” \\"and\\"\n“late” too'), "wrapped", "line break"),
    ],
)
def test_unreadable_blocks_name_their_cause(text, code, words):
    block = judged(text)
    assert (block.kind, block.seq, block.value, block.errors, block.text) == ("unreadable", 3, None, (code,), text)
    assert words in block.findings[0].message


@pytest.mark.parametrize(
    ("value", "codes"),
    [
        (guide_form(3), ["guide-form"]),
        (changed("basis", {"state_seq": 2}), ["guide-form"]),
        (changed("basis", "state_seq 3"), ["guide-form", "odd-basis"]),
        (guide_form(3, pending=True), ["guide-form", "approval-pending"]),
        (changed("basis.previous_seq", 3), ["odd-basis"]),
        (changed("timestamp", "yesterday"), ["bad-timestamp"]),
        (changed("timestamp", "2026-10-06x10:30:00"), ["bad-timestamp"]),
        (changed("timestamp", "2026-10-08T14:30:00.5+02:00"), []),
        (changed("current_state.active_l0_sources.0.status", "unavailable"), ["bootstrap-incomplete"]),
        (changed("decision.summary", "cafÃ©"), ["odd-characters"]),
        (changed("decision.summary", "fees【4:0†source】"), ["odd-characters"]),
        (changed("decision.summary", "a\u200bb"), ["odd-characters"]),
        (json.dumps(changed("decision.summary", "half \ud83d")), ["odd-characters"]),
        (changed("decision.summary", "SÃO «\xa0café\xa0» 図書館 👩\u200d🔬 „groß“ excite"), []),
    ],
)
def test_notes_do_not_reject(value, codes):
    block = judged(value)
    assert block.accepted
    assert [finding.code for finding in block.findings] == codes


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        (pretty(state(0)), ()),
        (f"```json\n{pretty(state(2))}\n```\n", ()),
        (f"It holds:\n{pretty(state(2))}", ("state-in-chat",)),
        (reply(state(2)), ("state-in-chat",)),
        (pretty(state(0, active_l0_sources=[])), ("not-bootstrapped",)),
        (pretty(state(2, protocol="other")), ("bad-value",)),
        (pretty(edited(state(2), "open_conflicts", ...)), ("missing-field",)),
    ],
)
def test_state_files(text, errors):
    assert [(block.kind, block.errors) for block in check_text(text).blocks] == [("session-state", errors)]


def test_the_schemas_work_on_their_own():
    schemas = {path.name: json.loads(path.read_text()) for path in (ROOT / "schemas").glob("*.json")}
    for schema in schemas.values():
        Draft202012Validator.check_schema(schema)
    registry = Registry().with_resources((name, Resource.from_contents(schema)) for name, schema in schemas.items())
    validator = Draft202012Validator(schemas["CANON_STATE_DELTA.schema.json"], registry=registry)
    values = [delta(3), differential(3), guide_form(3), changed(f"{ENTRY}.0.status", "gone")]
    assert [validator.is_valid(value) for value in values] == [True, False, False, False]
