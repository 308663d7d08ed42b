"""Kinds, errors and notes: each with a match and a near miss."""

import json

import pytest
from conftest import ROOT, rows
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


@rows(
    ("value", "code", "path"),
    {
        "it lists changes instead": (differential(3), "no-current-state", "current_state"),
        "its state is null": (changed("current_state", None), "no-current-state", "current_state"),
        "its state is words": (changed("current_state", "as before"), "no-current-state", "current_state"),
        "its state has only a seq": (changed("current_state", {"state_seq": 3}), "partial-state", "current_state"),
        "words in place of a list": (changed(ENTRY, "see seq 2"), "elided", ENTRY),
        "an id in place of an entry": (changed(f"{ENTRY}.0", "AD-1"), "elided", f"{ENTRY}[0]"),
        "an entry of dots": (changed(f"{ENTRY}.0", {"...": "..."}), "elided", f"{ENTRY}[0]"),
        "an ellipsis in place of a value": (changed(f"{ENTRY}.0.scope", "…"), "elided", f"{ENTRY}[0].scope"),
        "a phrase in place of a value": (changed(f"{ENTRY}.0.scope", "Same as before."), "elided", f"{ENTRY}[0].scope"),
        "a stand-in is no bad value too": (changed(f"{ENTRY}.0.status", "(unchanged)"), "elided", f"{ENTRY}[0].status"),
        "a stand-in is no bad time too": (
            changed(f"{ENTRY}.0.authorized_at", "..."),
            "elided",
            f"{ENTRY}[0].authorized_at",
        ),
        "bare dots in a list": (
            GOOD.replace('"open_conflicts": []', '"open_conflicts": [...]'),
            "elided",
            "current_state.open_conflicts[0]",
        ),
        "a comment in a list": (
            GOOD.replace('_deltas": [', "_deltas\": [\n      /* two, as\n      they're above */"),
            "elided",
            f"{ENTRY}[0]",
        ),
        "words in brackets in a list": (
            GOOD.replace('_deltas": [', '_deltas": [\n(earlier entries unchanged)'),
            "elided",
            f"{ENTRY}[0]",
        ),
    },
)
def test_differential_only(value, code, path):
    block = judged(value)
    assert (block.kind, block.seq, block.status) == ("differential-only", 3, "L1 recovery text")
    assert found(block) == [(code, path)]


@pytest.mark.parametrize("scope", ["Leave the title unchanged", "Wait... for now", "Same fee for all", "", "-", "N/A"])
def test_real_values_are_not_elisions(scope):
    assert judged(changed(f"{ENTRY}.0.scope", scope)).findings == ()


@rows(
    ("path", "new", "code", "message"),
    {
        "a field of the delta is missing": ("timestamp", ..., "missing-field", "timestamp is missing"),
        "a field of an entry is missing": (f"{ENTRY}.1.scope", ..., "missing-field", f"{ENTRY}[1].scope is missing"),
        "a misspelt key gets a suggestion": (
            "basis.previus_hash",
            "x",
            "unknown-field",
            '"previus_hash" is not a field in basis; allowed are previous_seq and previous_hash '
            '(did you mean "previous_hash"?)',
        ),
        "a misspelt value gets a suggestion": (
            "decision.mode",
            "b",
            "bad-value",
            'decision.mode is "b", but must be "B" or "C" (did you mean "B"?)',
        ),
        "a seq below the minimum": ("seq", -1, "bad-value", "seq is -1, but must be a whole number, 1 or more"),
        "true is no number": ("seq", True, "bad-value", "seq is true, but must be a whole number, 1 or more"),
        "an empty decision is not in guide form": (
            "decision",
            "",
            "bad-value",
            'decision is "", but must be an object',
        ),
        "a negative basis is not in guide form": ("basis", -1, "bad-value", "basis is -1, but must be an object"),
        "the state is behind its delta": (
            "current_state.state_seq",
            2,
            "seq-mismatch",
            "seq is 3, but current_state.state_seq is 2",
        ),
    },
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


@rows(
    ("number", "errors"),
    {
        "a point changes nothing": ("3.0", ()),
        "nor does an exponent": ("3e0", ()),
        "only rounding would make this one whole": ("3.0000000000000001", ("bad-value",)),
    },
)
def test_integers_are_as_cbg_counts_them(number, errors):
    assert judged(GOOD.replace('"seq": 3', f'"seq": {number}')).errors == errors


@rows(
    ("text", "code", "words"),
    {
        "a key that is repeated with an escape": (
            GOOD.replace('"mode": "B",', '"mode": "B", "m\\u006fde": "B",'),
            "duplicate-key",
            "decision.mode",
        ),
        "a trailing comma": (GOOD.replace('"previous_seq": 2', '"previous_seq": 2,'), "not-json", "trailing comma"),
        "a dict as Python prints it": (repr(changed("decision.summary", 'a 5" nail')), "not-json", "single quotes"),
        "NaN": (GOOD.replace('"previous_seq": 2', '"previous_seq": NaN'), "not-json", "NaN"),
        "a key without quotes": (GOOD.replace('"mode"', "mode"), "not-json", "without quotes"),
        "a comment outside the state": (GOOD.replace('"B",', '"B", // the usual'), "not-json", "comment"),
        "a missing comma": (GOOD.replace('"B",', '"B"'), "not-json", "comma"),
        "bare quotes in a string": (
            GOOD.replace("Saturday mornings", '"Saturday" mornings', 1),
            "not-json",
            "not escaped",
        ),
        "a brace too many": (GOOD.replace('  },\n  "current', '  }},\n  "current'), "not-json", "one too many"),
        "a path of Windows": (GOOD.replace("Saturday mornings", "C:\\Users", 1), "not-json", "backslash"),
        "a tab in a string": (GOOD.replace("Saturday mornings", "a\tb", 1), "not-json", "control character"),
        "a string wrapped twice": (
            GOOD.replace("Saturday mornings", "Saturday\nmornings, and\nlater"),
            "wrapped",
            "line break",
        ),
        "an empty line in a string": (
            GOOD.replace("Saturday mornings", "Saturdays.\n\nMornings only"),
            "wrapped",
            "line break",
        ),
        "a wrapped string with quotes in it": (
            GOOD.replace("Saturday mornings", 'Saturday\n“early” \\"and\\"\n“late” too'),
            "wrapped",
            "line break",
        ),
    },
)
def test_unreadable_blocks_name_their_cause(text, code, words):
    block = judged(text)
    assert (block.kind, block.seq, block.value, block.errors, block.text) == ("unreadable", 3, None, (code,), text)
    assert words in block.findings[0].message


@rows(
    ("value", "codes"),
    {
        "the guide's form": (guide_form(3), ["guide-form"]),
        "a basis in the guide's form": (changed("basis", {"state_seq": 2}), ["guide-form"]),
        "a basis in words that is not below the seq": (changed("basis", "state_seq 3"), ["guide-form", "odd-basis"]),
        "an approval that is pending": (guide_form(3, pending=True), ["guide-form", "approval-pending"]),
        "a basis that is not below the seq": (changed("basis.previous_seq", 3), ["odd-basis"]),
        "a time in words": (changed("timestamp", "yesterday"), ["bad-timestamp"]),
        "a time with an odd separator": (changed("timestamp", "2026-10-06x10:30:00"), ["bad-timestamp"]),
        "a time with a zone is fine": (changed("timestamp", "2026-10-08T14:30:00.5+02:00"), []),
        "a source that was not inspected": (
            changed("current_state.active_l0_sources.0.status", "unavailable"),
            ["bootstrap-incomplete"],
        ),
        "UTF-8 that was misread": (changed("decision.summary", "cafÃ©"), ["odd-characters"]),
        "a citation marker": (changed("decision.summary", "fees【4:0†source】"), ["odd-characters"]),
        "a zero-width space": (changed("decision.summary", "a\u200bb"), ["odd-characters"]),
        "half an emoji": (json.dumps(changed("decision.summary", "half \ud83d")), ["odd-characters"]),
        "real text in many scripts is fine": (
            changed("decision.summary", "SÃO «\xa0café\xa0» 図書館 👩\u200d🔬 „groß“ excite"),
            [],
        ),
    },
)
def test_notes_do_not_reject(value, codes):
    block = judged(value)
    assert block.accepted
    assert [finding.code for finding in block.findings] == codes


@rows(
    ("text", "errors"),
    {
        "a first install is a state": (pretty(state(0)), ()),
        "a fence around it is still a file": (f"```json\n{pretty(state(2))}\n```\n", ()),
        "words beside it show a chat": (f"It holds:\n{pretty(state(2))}", ("state-in-chat",)),
        "a label shows a chat": (reply(state(2)), ("state-in-chat",)),
        "no source was read": (pretty(state(0, active_l0_sources=[])), ("not-bootstrapped",)),
        "another protocol": (pretty(state(2, protocol="other")), ("bad-value",)),
        "a list is missing": (pretty(edited(state(2), "open_conflicts", ...)), ("missing-field",)),
    },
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
