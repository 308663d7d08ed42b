"""Each folder of `cases/` holds inputs beside `expected.txt`: some calls, each with its whole output and exit status.

After a deliberate change of wording, `REWRITE=1 pytest tests/test_cases.py` writes the outputs anew.
"""

import ctypes
import os
import re
import shlex
import shutil

import pytest
from conftest import ROOT

CASES = sorted((ROOT / "tests/cases").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_whole_report(cli, case, tmp_path):
    shutil.copytree(case, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("expected.txt"))
    expected, shown = (case / "expected.txt").read_text(encoding="utf-8"), []
    for call in re.findall(r"(?m)^\$ cbg-paste(.*)", expected):
        done = cli(*shlex.split(call))
        output = (done.stdout + done.stderr).replace(f"{tmp_path}{os.sep}", "/here/")
        shown.append(f"$ cbg-paste{call}\n{output}[exit {done.returncode}]\n")
    if os.environ.get("REWRITE"):
        (case / "expected.txt").write_bytes((expected := "\n".join(shown)).encode())
    if os.name == "nt":  # its shells take other quotes, and its errors have other words
        expected = expected.replace("no such file or directory", re.sub(r"\.$", "", ctypes.FormatError(2).lower()))
        expected = re.sub(r"(?m)(?<=[^$] cbg-paste ).*", lambda command: command[0].replace("'", '"'), expected)
        expected = re.sub(r"(backup-[\w-]+)/(SESSION_STATE.json)", r'"\1\\\2"', expected).replace("kept/", "kept\\")
    assert shown
    assert "\n".join(shown) == expected
