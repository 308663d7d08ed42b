"""Fuzzes the finder or the pre-flight: `python tools/fuzz.py grammar|preflight [LIBFUZZER_OPTION...]`.

It needs `pip install atheris`, and is not part of CI. Only the code in question is instrumented, and inputs are short,
so that a run tries many.
"""

import json
import sys
import tempfile
import zlib
from contextlib import suppress
from functools import cache, reduce
from itertools import pairwise
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))  # for the made-up records

TARGET = sys.argv[1]
OTHERS = {"grammar": ["cbg_paste.recovery", "cbg_paste.markers"], "preflight": ["cbg_paste.blocks"]}
with atheris.instrument_imports(include=["cbg_paste"], exclude=OTHERS[TARGET]):
    import cbg_paste
    from cbg_paste.blocks import broken_json  # noqa: F401
    from cbg_paste.blocks.finder import Found, find
    from cbg_paste.recovery import history, mending, requests  # noqa: F401
    from cbg_paste.store import block_files

from made_up import BANNER, DRAFT, LABEL, RULE, SAFE, approval, delta, differential, reply, when

SHORT = '{"type": "CANON_STATE_DELTA", "seq": 2, "current_state": {"state_seq": 2, "a": [{"b": "c"}]}}'
WORDS = [
    *(LABEL, DRAFT, SAFE, BANNER, RULE, "```json\n", "“", "”", "\\_", "...", "\n> ", "ChatGPT said:\n", "You said:\n"),
    *("1e99", "3.0", "\\ud83d", "true", '"current_state": ', "type: CANON_STATE_DELTA\n", '"seq": 2,', "state_seq 3"),
    *("Target: a\nMode: C\n", '"protocol": "canon-boundary-guard:gpt-project-adapter"'),
]
SEEDS = [SHORT, reply(SHORT), f"{BANNER}\n{SHORT}\n{RULE}", SHORT.replace("_", "\\_"), SHORT[30:], "".join(WORDS[:9])]


def grammar(data):
    """Every text parses; a block that was read is what its text says; a kept block is found again, and no better."""
    text = data.decode(errors="replace")
    if zlib.crc32(data) % 8:  # the finder alone is several times as quick, so most inputs go no further
        role = "assistant" if len(data) % 2 else None
        blocks = [found for found in find(f"{text} state_seq", role) if isinstance(found, Found)]
        assert all(block.start < block.end for block in blocks)
        assert all(one.end <= other.start for one, other in pairwise(blocks))
        return
    for block in cbg_paste.check_text(text).blocks:
        assert block.text
        if block.data is not None and not block.has("cleaned"):
            assert block.data == json.loads(block.text)
        assert all(0 <= found.line - block.origin.line <= block.text.count("\n") for found in block.findings)
        again = block_files.blocks_in(block_files.text_of(block), "kept.txt")
        assert again and all(one.accepted <= block.accepted for one in again)


@cache
def printed(seq, approvals, twist):
    """Return a reply with a backup that has some of four approvals, the first of them perhaps changed."""
    entries = [approval(number + 1) for number in range(4) if approvals >> number & 1]
    change = [{}, {"status": "revoked"}, {"delta_id": "R"}, {"scope": "Other words"}][twist % 4]
    entries[:1] = [{**entry, **change} for entry in entries[:1]]
    value = delta(seq, 0, authorized_deltas=entries, updated_at=when(seq + twist // 4 * 3))
    return reply(json.dumps(value if twist < 14 else differential(seq)))


def chats_of(data):
    """Two bytes make one event: a new chat, a sign, or a block that the model prints or the operator pastes."""
    chats = [""]
    for kind, detail in zip(data[::2], data[1::2], strict=False):
        block = printed(kind % 4 + 1, detail % 16, detail // 16)
        if kind >= 224:
            chats.append("")
        elif kind >= 208:
            chats[-1] += f"You said:\nGo on.\nChatGPT said:\nIt is now at state_seq {detail % 6}.\n"
        elif kind & 4:
            chats[-1] += f"You said:\n{block}ChatGPT said:\nRestored.\n"
        else:
            chats[-1] += f"You said:\nApproved.\nChatGPT said:\n{block}"
    return [cbg_paste.check_text(text, f"{number}.txt") for number, text in enumerate(chats)]


def preflight(data):
    """The order of chats changes nothing, every hold can be ended, and a request holds no block and no sign."""
    chats = chats_of(data)
    report = reduce(cbg_paste.Report.joined, chats)
    answer = cbg_paste.preflight(report)
    reversed_answer = cbg_paste.preflight(reduce(cbg_paste.Report.joined, chats[::-1]))
    assert answer.verdict == reversed_answer.verdict
    assert (answer.block and answer.block.id) == (reversed_answer.block and reversed_answer.block.id)
    cbg_paste.history(report)
    if answer.verdict == "hold":
        ended = cbg_paste.preflight(report, restore="all", accept="all", as_one=True)
        assert ended.verdict == "ready" and ended.block.accepted
    with suppress(cbg_paste.Refused):
        request = cbg_paste.check_text(cbg_paste.ask_again_message(answer))
        assert not request.blocks and not request.signs


with tempfile.TemporaryDirectory() as scratch:
    corpus, words = Path(scratch, "corpus"), Path(scratch, "words")
    corpus.mkdir()
    for number, seed in enumerate(SEEDS if TARGET == "grammar" else ["\0\1\1\3\0\7"]):
        (corpus / str(number)).write_bytes(seed.encode())
    words.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in WORDS))
    options = [f"-dict={words}", "-max_len=400"] if TARGET == "grammar" else ["-max_len=32"]
    atheris.Setup(
        [sys.argv[0], *options, "-timeout=20", "-len_control=20", *sys.argv[2:], str(corpus)], globals()[TARGET]
    )
    atheris.Fuzz()
