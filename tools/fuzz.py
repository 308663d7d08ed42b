"""Fuzzes the finder or the lineage: `python tools/fuzz.py grammar|lineage [LIBFUZZER_OPTION...]`.

It needs `pip install atheris`, and is not part of CI. Only the code in question is instrumented, and inputs are short,
so that a run tries many.
"""

import json
import sys
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))  # for the made-up records

TARGET = sys.argv[1]
OTHERS = {"grammar": ["cbg_paste.recovery", "cbg_paste.markers"], "lineage": ["cbg_paste.blocks"]}
with atheris.instrument_imports(include=["cbg_paste"], exclude=OTHERS[TARGET]):
    from cbg_paste.judge.course import Course
    from cbg_paste.judge.reporting import report_on
    from cbg_paste.store.file_texts import body

    import cbg_paste
    from cbg_paste.blocks import broken_json  # noqa: F401
    from cbg_paste.blocks.finder import Found, find
    from cbg_paste.model import Message, Origin, Report, Sign
    from cbg_paste.recovery import asking, choices, timeline  # noqa: F401
    from cbg_paste.sources.text import as_message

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
    for block in report_on([Message(text, Origin("a", "a"), is_alone=True)]).blocks:
        assert block.text
        if block.data is not None and not block.has("cleaned"):
            assert block.data == json.loads(block.text)
        assert all(0 <= found.line - block.origin.line <= block.text.count("\n") for found in block.findings)
        again = report_on([as_message(body(block), "a")])
        assert again.blocks and all(one.accepted <= block.accepted for one in again.blocks)


@cache
def block_of(seq, approvals, twist):
    entries = [approval(number + 1) for number in range(4) if approvals >> number & 1]
    change = [{}, {"status": "revoked"}, {"delta_id": "R"}, {"scope": "Other words"}][twist % 4]
    entries[:1] = [{**entry, **change} for entry in entries[:1]]
    value = delta(seq, 0, authorized_deltas=entries, updated_at=when(seq + twist // 4 * 3))
    return cbg_paste.check_text(reply(value if twist < 14 else differential(seq))).blocks[0]


def chats_of(data):
    """Two bytes make one event: a new chat, a sign, or a block that the model prints or the operator pastes."""
    chats = [Course()]
    for number, (one, other) in enumerate(zip(data[::2], data[1::2], strict=False)):
        role, time = "user" if one & 4 else "assistant", float(number + 1) if data[0] & 1 else None
        origin = Origin(str(len(chats)), str(len(chats)), number + 1, role=role, time=time)
        block = block_of(one % 4 + 1, other % 16, other // 16)._replace(origin=origin, sightings=())
        if one >= 224:
            chats.append(Course())
        elif one >= 208:
            chats[-1].leave_open(Sign("number", other % 6 or None, origin), "spot")
        elif block.accepted:
            chats[-1].accept(block)
        else:
            chats[-1].leave_open(block, "spot")
    return [[seen.item._replace(sightings=(seen.sighting,)) for seen in chat.seen] for chat in chats]


def answer_on(chats):
    items = [item for chat in chats for item in chat]
    signs = tuple(item for item in items if isinstance(item, Sign))
    return cbg_paste.preflight(Report(tuple(item for item in items if not isinstance(item, Sign)), (), signs=signs))


def lineage(data):
    """The order of chats changes nothing; a ready state lacks no approval that was never revoked or reworded."""
    answer = answer_on(chats := chats_of(data))
    reversed_answer = answer_on(chats[::-1]) if chats[1:] else answer
    assert answer.verdict == reversed_answer.verdict
    assert (answer.block and answer.block.id) == (reversed_answer.block and reversed_answer.block.id)
    if answer.block:
        entries = [one for block in answer.report.blocks if block.accepted for one in block.record["authorized_deltas"]]
        touched = {
            one["authorized_at"] for one in entries if one["status"] == "revoked" or one["scope"] == "Other words"
        }
        own = {one["authorized_at"] for one in answer.block.record["authorized_deltas"]}
        assert {one["authorized_at"] for one in entries} - touched <= own
    elif data[-1:] == b"\0":
        cbg_paste.history(answer.report)
        choices.choices(answer)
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
