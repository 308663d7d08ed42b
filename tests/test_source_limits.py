"""Each limit on a source, just below and above."""

import json
import os
import subprocess
import zipfile

import pytest
from conftest import COMMAND, environment, rows
from made_up import chat, conversation, delta
from test_exports import EXPORT, zipped

from cbg_paste import check, check_text, limits


@rows("is_export", {"a text": False, "a conversation": True})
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
    assert check(tmp_path / "a.zip").unread[0].code == "damaged"


@pytest.mark.skipif(not os.environ.get("REAL_SIZES"), reason="writes 512 MiB: set REAL_SIZES=1")
@rows("extra", {"at the limit": 0, "one past it": 1})
@pytest.mark.parametrize("kind", ["text", "page", "conversation"])
def test_the_largest_source_at_its_real_size_under_a_cap(tmp_path, kind, extra):
    start, end = {
        "text": ("", chat(delta(1))),
        "page": ("<html><pre>", chat(delta(1))),
        "conversation": json.dumps(conversation("Long", "@", delta(1))).split("@"),
    }[kind]
    line = "A line of plain talk. " * 46 + ("\\n" if kind == "conversation" else "\n")
    room = 512 * 2**20 + extra - len(start + end)
    with (tmp_path / "source").open("w") as file:
        file.writelines([start, " " * (room % len(line)), *[line] * (room // len(line)), end])
    capped = ["sh", "-c", 'ulimit -v 6000000 && ulimit -t 200 && exec "$@"', "-", COMMAND, tmp_path / "source"]
    done = subprocess.run(capped, capture_output=True, env=environment())
    (tmp_path / "source").unlink()
    assert (done.returncode, b"limit of 512 MiB" in done.stdout, done.stderr) == (2 * extra, bool(extra), b"")


@rows("extra", {"at the limit": 0, "one past it": 1})
def test_the_depth_of_a_page(extra):
    page = "<html><body>" + "<div>" * (5000 - 3 + extra) + f"<pre>{chat(delta(1))}"
    assert [source.code for source in check_text(page, "page.html").unread] == ["past-limit"] * extra
