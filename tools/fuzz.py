"""Fuzzes the block finder or the export readers: `python tools/fuzz.py blocks|exports [LIBFUZZER_OPTION...]`.

It needs `pip install atheris`, and is not part of CI.
"""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))  # for the made-up records

with atheris.instrument_imports(include=["cbg_paste"]):
    import cbg_paste
    from cbg_paste import api, model  # noqa: F401
    from cbg_paste.recovery import groups, handover, timeline  # noqa: F401
    from cbg_paste.sources import exports, mail, pages, zips  # noqa: F401
    from cbg_paste.store import layout

from made_up import (
    BANNER,
    DRAFT,
    LABEL,
    RULE,
    chat,
    conversation,
    delta,
    differential,
    guide_form,
    paste,
    pretty,
    state,
)
from test_damage import DAMAGE
from test_exports import page, zipped

WORDS = [LABEL, DRAFT, BANNER, RULE, "```json\n", "“", "”", "\\_", "...", "\n> ", "You said:\n", "null", "[]", "{}"]
WORDS += ["1e99", "3.0", "\\ud83d", "true", '"current_state": ', "type: CANON_STATE_DELTA\n", '"seq": 2,']
SHORT = '{"type": "CANON_STATE_DELTA", "seq": 2, "current_state": {"state_seq": 2, "open_conflicts": [{"a": "b"}]}}'


def block_seeds():
    texts = [chat(delta(1), differential(2)), paste(guide_form(1)), pretty(state(1)), paste("..."), chat(SHORT, LABEL)]
    return texts + [damage(paste(value)) for damage in DAMAGE.values() for value in (SHORT, delta(1))]


def export_seeds():
    canvas = {
        "author": {"role": "assistant"},
        "recipient": "canmore.x",
        "metadata": {"attachments": [{"id": "file-1"}]},
    }
    canvas["content"] = {"parts": [json.dumps({"content": SHORT})], "thoughts": [{"content": LABEL}]}
    chatgpt = json.dumps([conversation("T", SHORT, canvas, project="g-p-1"), conversation("U", "x")])
    turn = {"uuid": "a", "sender": "human", "text": SHORT, "content": [{"type": "tool_use", "input": SHORT}]}
    claude = json.dumps([{"name": "T", "chat_messages": [turn, {**turn, "uuid": "b", "parent_message_uuid": "a"}]}])
    files = {"conversations.json": chatgpt, "file-1.txt": SHORT}
    return [
        *(chatgpt, claude, page(chatgpt), json.dumps(conversation("V", delta(1))), f"<html><p>{LABEL}<pre>{SHORT}"),
        *(json.dumps({"a": [SHORT, json.loads(SHORT)]}), f"MIME-Version: 1.0\nContent-Type: text/plain\n\n{SHORT}"),
        *(zipped(files), zipped(files, 0), zipped({"a.zip": zipped(files, 0)}, 0)),
    ]


def try_one(data):
    """Nothing raises; an accepted block is what its text says; what we hand over or keep reads back the same."""
    report = cbg_paste.check_text(data)
    for block in report.blocks:
        assert block.text
        assert block.accepted or block.errors
        if block.accepted and not block.has("cleaned"):
            assert block.value == json.loads(block.text)
        for found in block.findings:
            assert 0 <= found.line - block.origin.line <= block.text.count("\n")
        kept = cbg_paste.check_text(layout.file_text(block, block.origin), layout.file_name(block))
        assert kept.blocks or (kept.unread and not block.accepted)
        assert all(again.accepted == block.accepted for again in kept.blocks)
    answer = cbg_paste.preflight(report)
    cbg_paste.history(report)
    groups.by_project(report)
    with suppress(cbg_paste.Refused):
        cbg_paste.ask_again_message(answer).encode()
    with suppress(cbg_paste.Refused):
        cbg_paste.l1a_message(answer, "all").encode()
    if answer.route == "paste":
        assert cbg_paste.check_text(cbg_paste.paste_message(answer)).blocks[0].value == answer.block.value


with tempfile.TemporaryDirectory() as scratch:
    corpus, words = Path(scratch, "corpus"), Path(scratch, "words")
    corpus.mkdir()
    for number, seed in enumerate({"blocks": block_seeds, "exports": export_seeds}[sys.argv[1]]()):
        (corpus / str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
    words.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in WORDS))
    atheris.Setup([sys.argv[0], f"-dict={words}", "-max_len=6000", "-timeout=5", *sys.argv[2:], str(corpus)], try_one)
    atheris.Fuzz()
