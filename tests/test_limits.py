"""Each limit just below and above, and hostile input under a cap on memory and processor time."""

import json
import subprocess
import sys

import pytest
from conftest import COMMAND, environment, rows
from made_up import BANNER, LABEL, delta, edited, pretty, reply

from cbg_paste import check_text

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


@rows(
    ("below", "above"),
    {
        "digits": ("9" * 100, "9" * 101),
        "an exponent counts at its value": ("1e99", "1e100"),
        "a negative exponent too": ("0." + "1" * 99, "1e-" + "9" * 5000),
    },
)
def test_the_size_of_a_number(below, above):
    assert "too-large" not in errors(START + below + "}")
    assert errors(START + above + "}") == ("too-large",)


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
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_input_hides_no_block(write, name):
    path = write("hostile.txt", f"{HOSTILE[name]}\nYou said:\n{reply(delta(3))}")
    capped = ["sh", "-c", 'ulimit -v 1000000 && ulimit -t 30 && exec "$@"', "-", COMMAND, "--json", path]
    done = subprocess.run(capped, capture_output=True, env=environment())
    assert (done.returncode in (0, 1), done.stderr) == (True, b"")
    assert json.loads(done.stdout)["blocks"][-1]["value"] == delta(3)
