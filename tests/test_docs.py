"""The docs say what the product does."""

import json
import os
import re
import runpy
import shlex

import pytest
from conftest import ROOT

import cbg_paste
from cbg_paste.blocks.objects import RULES
from cbg_paste.codes import CODES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(*names):
    return "".join((ROOT / "docs" / name).read_text(encoding="utf-8") for name in names)


def examples(language):
    pages = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", pages)


@pytest.mark.skipif(os.name == "nt", reason="the examples show POSIX paths")
@pytest.mark.parametrize("example", examples("console"), ids=lambda example: example.split("\n")[0])
def test_each_example_shows_the_real_output(cli, example):
    command, _, output = example.partition("\n")
    shown = cli(*shlex.split(command)[2:], cwd=ROOT).stdout
    for page in PAGES if os.environ.get("REWRITE") else ():
        page.write_bytes(page.read_bytes().replace(f"{example}```".encode(), f"{command}\n{shown}```".encode()))
    assert shown == output


def test_the_python_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    (example,) = examples("python")
    exec(example, names := {})
    assert names["answered"].verdict == "ready"


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX terminal")
def test_the_picture_shows_the_real_output():
    def words(svg):
        return "".join(re.findall(r">([^<>]*)</text>", svg)).replace("&#160;", "").split()

    fresh = runpy.run_path(ROOT / "tools/make_picture.py")["picture"]()
    assert words(fresh) == words(text("preflight.svg"))


def test_every_code_is_documented():
    cells = re.findall(r"(?m)^\| (`[^|]*`) \|", text("findings.md", "preflight.md", "sources.md"))
    kinds = {"full-snapshot", "differential-only", "session-state", "unreadable"}
    verdicts = {"ready", "hold", "recovery-mode"}
    assert set(re.findall(r"`([a-z][a-z-]+)`", " ".join(cells))) - {"announced"} == CODES.keys() | kinds | verdicts


def test_every_rule_for_a_block_is_documented():
    rules = [rule for rule, _ in RULES]
    assert [rule for rule in rules if f"`{rule.__name__}`" not in text("findings.md")] == []


def test_every_finding_has_a_frozen_report():
    reports = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests/cases").glob("*/expected.txt"))
    findings = list(CODES)[: list(CODES).index("counter-restarted")]  # the pre-flight's notes show no code
    findings.remove("several-projects")  # and nor does the choice of a record
    assert [code for code in findings if f"({code})" not in reports and f": {code})" not in reports] == []


def test_every_public_name_is_documented_and_exists():
    for name in cbg_paste.__all__:
        assert f"`{getattr(cbg_paste, name).__name__}" in text("api.md")


@pytest.mark.parametrize("command", ["preflight", "scan", "history", "show"])
def test_every_json_key_is_documented(cli, command):
    def keys(value):
        if isinstance(value, dict):
            inner = (keys(member) for key, member in value.items() if key not in ("value", "before", "after", "record"))
            return set(value).union(*inner)
        return set().union(*map(keys, value)) if isinstance(value, list) else set()

    report = json.loads(cli(command, "--json", ROOT / "samples").stdout)
    assert {key for key in keys(report) if f"`{key}`" not in text("json.md")} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
