"""Each limit on a source, just below and above."""

import json
import zipfile

import pytest
from made_up import chat, conversation, delta
from test_exports import EXPORT, zipped

from cbg_paste import check, check_text, limits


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
