"""Imports go one way, and what the library hands out cannot change what it hands over."""

import ast
import re
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT
from made_up import chat, delta

import cbg_paste

# Each may import only those before it. The small modules that are not named here come first.
LAYERS = ["sources", "blocks", "judge", "recovery", "store", "api", "app", "present", "page", "cli", "__main__"]
SOURCE = sorted((ROOT / "cbg_paste").rglob("*.py"))


def level(name):
    home = getattr(cbg_paste, name).__module__.split(".")[1] if name in cbg_paste.__all__ else name
    return LAYERS.index(home) if home in LAYERS else 0


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("path", SOURCE, ids=lambda path: path.stem)
def test_imports_follow_the_flow(path):
    own = path.relative_to(ROOT / "cbg_paste").parts[0].removesuffix(".py")
    ours = [name.split(".")[1] for name in imported(path) if name.startswith("cbg_paste.")]
    assert [name for name in ours if level(name) > level(own)] == []
    if own != "cli":
        assert "argparse" not in imported(path)
        assert re.findall(r"\s--[a-z]{3,}", path.read_text(encoding="utf-8")) == []


def test_the_finder_has_no_circle_of_imports():
    inner = {
        path.stem: {name.split(".")[2] for name in imported(path) if name.startswith("cbg_paste.blocks.")}
        for path in (ROOT / "cbg_paste/blocks").glob("*.py")
    }
    order = list(TopologicalSorter(inner).static_order())  # a circle raises
    assert order.index("tree") < order.index("lexer") < order.index("finder")


def test_the_readers_have_no_circle_of_imports():
    paths = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in SOURCE}
    readers = {name for name in paths if name.startswith("cbg_paste.sources.")}
    # An import names either a module, or something in one.
    inner = {
        reader: readers & {module for name in imported(paths[reader]) for module in (name, name.rpartition(".")[0])}
        for reader in readers
    }
    order = [name.removeprefix("cbg_paste.sources.") for name in TopologicalSorter(inner).static_order()]
    assert order.index("base") < order.index("formats") < order.index("reader")


def test_the_stub_names_what_is_public():
    assert sorted(re.findall(r" as (\w+)", (ROOT / "cbg_paste/__init__.pyi").read_text())) == cbg_paste.__all__


def test_changing_a_result_changes_nothing_else():
    report = cbg_paste.check_text(chat(delta(1), delta(2)))
    answer = cbg_paste.preflight(report)
    before = cbg_paste.paste_message(answer), cbg_paste.state_file(answer)
    assert (type(answer.block.state), type(answer.block.state["authorized_deltas"])) == (dict, list)
    answer.block.state["authorized_deltas"].clear()
    answer.block.value["decision"].clear()
    cbg_paste.history(report)[0].changes[0].after.clear()
    assert (cbg_paste.paste_message(answer), cbg_paste.state_file(answer)) == before
    with pytest.raises(AttributeError):
        answer.block.seq = 9
