"""Each limit just below and above, and hostile input under a cap on memory and processor time."""

import json
import subprocess
import sys
import zipfile

import pytest
from conftest import COMMAND, environment
from made_up import BANNER, LABEL, chat, conversation, delta, edited, pretty, reply
from test_exports import EXPORT, zipped

from cbg_paste import check, check_text, limits

START = '{"type": "CANON_STATE_DELTA", "seq": 2, "x": '


def errors(text):
    (block,) = check_text(reply(text)).blocks
    return block.errors


@pytest.mark.parametrize("filler", ["x", "é", "\n"])
def test_the_size_of_a_block(filler):
    def block(size):
        text = pretty(edited(delta(1), "decision.summary", "@"))
        unit = json.dumps(filler, ensure_ascii=False)[1:-1]
        times, rest = divmod(size - len(text) + 1, len(unit.encode()))
        return text.replace("@", unit * times + "x" * rest)

    assert errors(block(4 * 2**20)) == ()
    assert errors(block(4 * 2**20 + 1)) == ("too-large",)


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a": ', "}")])
def test_the_depth_of_a_block(opening, closing):
    assert "too-large" not in errors(START + opening * 63 + "1" + closing * 63 + "}")
    for depth in (64, 5000):
        assert errors(START + opening * depth + "1" + closing * depth + "}") == ("too-large",)


@pytest.mark.parametrize(
    ("below", "above"), [("9" * 100, "9" * 101), ("1e99", "1e100"), ("0." + "1" * 99, "1e-" + "9" * 5000)]
)
def test_the_size_of_a_number(below, above):
    assert "too-large" not in errors(START + below + "}")
    assert errors(START + above + "}") == ("too-large",)


@pytest.mark.parametrize("is_export", [False, True])
def test_the_size_of_a_text_or_conversation(write, monkeypatch, is_export):
    text = json.dumps(conversation("Long", delta(1), "x" * 3_000_000)) if is_export else chat(delta(1))
    path = write("source", f"[{text}, {text}]" if is_export else text)
    monkeypatch.setattr(limits, "TEXT_BYTES", len(text))
    assert check(path).unread == ()
    monkeypatch.setattr(limits, "TEXT_BYTES", len(text) - 1)
    assert "limit" in check(path).unread[0].error


def test_the_depth_of_zips():
    data = zipped({"b.zip": zipped({"c.zip": zipped({"conversations.json": EXPORT})})})
    assert len(check_text(data).blocks) == 2
    assert "3 deep" in check_text(zipped({"a.zip": data})).unread[0].error


def test_the_expansion_of_a_member():
    assert check_text(zipped({"zeros.bin": bytes(100 * 2**20)})).unread == ()
    assert "500-fold" in check_text(zipped({"zeros.bin": bytes(100 * 2**20 + 1)})).unread[0].error


def test_a_member_that_lies_about_its_size(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("chat.txt", " " * 10**7)
        archive.infolist()[0].file_size = 100
    assert "past its stated size" in check(tmp_path / "a.zip").unread[0].error


HOSTILE = {
    "braces": "{" * 200_000,
    "open objects": '{"a":' * 50_000,
    "open deltas": '{"type": "CANON_STATE_DELTA",\n' * 10_000,
    "brackets": START + "[" * 1_000_000,
    "labels": f"{LABEL}\n" * 20_000,
    "labels in a line": f"{LABEL} x " * 20_000,
    "labels and talk": f"{LABEL}\nx\n" * 10_000,
    "banners": f"{BANNER}\n" * 20_000,
    "fences": f"{LABEL}\n" + "```a\nx\n" * 20_000,
    "open string": START + '"' + "a\\n" * 2_000_000,
    "curly quotes": START + "“a " * 60_000,
    "single quotes": START + "'a [" * 60_000,
    "quotes on lines": START + '"a\n' * 60_000,
    "comments": START + "/* " * 100_000 + "}",
    "backslashes": START + "“" + "\\" * 500_000,
    "spaces": START + "\n" + " " * 2_000_000 + "x",
    "blank lines": START + "\n" * 1_000_000 + "x",
    "dashes": f"{LABEL}\n" + "-" * 1_000_000 + "x",
    "talk after a cut": START + '\n"a" b c' * 50_000,
    "markers": "CANON_STATE_DELTA " * 100_000,
    "deep page": "<html>" + "<div>" * 100_000,
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_input_hides_no_block(write, name):
    path = write("hostile.txt", f"{HOSTILE[name]}\nYou said:\n{reply(delta(3))}")
    capped = ["sh", "-c", 'ulimit -v 1000000 && ulimit -t 30 && exec "$@"', "-", COMMAND, "--json", path]
    done = subprocess.run(capped, capture_output=True, env=environment())
    assert (done.returncode in (0, 1), done.stderr) == (True, b"")
    assert json.loads(done.stdout)["blocks"][-1]["value"] == delta(3)
