"""Seeded properties of the sources."""

import json
import random
import runpy
import sys

import pytest
import saved_as
from conftest import ROOT, rows
from made_up import BANNER, DRAFT, LABEL, chat, conversation, delta, differential, paste, pretty, reply, state
from test_exports import zipped

from cbg_paste import check, check_text, markers, preflight
from cbg_paste.sources.exports import reading as exports

PIECES = [
    LABEL,
    DRAFT,
    BANNER,
    pretty(delta(1)),
    reply(delta(2)),
    reply(differential(3)),
    pretty(state(1)),
    paste("..."),
]


def piece_or_part(rng):
    piece = rng.choice(PIECES)
    cut = rng.randrange(len(piece) + 1)
    return rng.choice([piece, piece[:cut], piece[cut:]])


@pytest.mark.parametrize("seed", range(8))
def test_skipping_conversations_without_a_marker_changes_nothing(seed, monkeypatch):
    rng = random.Random(seed)
    chats = [conversation("Chat", piece_or_part(rng), "Plain talk.") for _ in range(60)]
    text = json.dumps(chats, ensure_ascii=bool(seed % 2))
    text = text.replace("ELTA", "\\u0045LTA").replace("_", "\\u005f") if seed % 4 == 3 else text
    skipping = check_text(text)
    assert skipping.blocks
    monkeypatch.setattr(exports, "_turn_filter", lambda *_: lambda _: True)
    assert check_text(text).blocks == skipping.blocks


def damaged(rng, data):
    """Whole, cut, or with a stretch overwritten."""
    at = rng.randrange(len(data) * 2 // 3, len(data))
    return rng.choice([data, data[:at], data[:at] + rng.randbytes(9) + data[at + 9 :]])


NEWER = {kind.__name__: kind(reply(delta(3))) for kind in saved_as.KINDS}
NEWER |= {path.name: path.read_bytes() for path in sorted((ROOT / "tests/documents").iterdir())}


@pytest.mark.parametrize("kind", NEWER)
def test_a_newer_delta_in_any_source_whole_or_damaged_never_leaves_an_older_one_ready(kind, write):
    rng = random.Random(kind)
    folder = write("chats/old.txt", chat(delta(1))).parent
    for _ in range(15):
        data = damaged(rng, NEWER[kind])
        write("chats/new", damaged(rng, zipped({"new": data})) if rng.random() < 0.3 else data)
        answer = preflight(check(folder))
        assert answer.verdict == "hold" or answer.block.seq > 1, data[-300:]


@pytest.mark.parametrize("seed", range(4))
def test_markers_are_the_same_without_stringzilla(seed, monkeypatch):
    monkeypatch.setitem(sys.modules, "stringzilla", None)
    plain = runpy.run_path(markers.__file__)["has_marker"]
    rng = random.Random(seed)
    words = ["sTaTe", "DeLtA", "_", "\\_", " ", "é", "\udcff", "seq", LABEL, "a CANON_STATE_DELTA", "is it", ","]
    for _ in range(500):
        data = "".join(rng.choices(words, k=4)).encode(errors="surrogateescape")
        assert markers.has_marker(data) == plain(data), data


@rows(
    ("text", "is_marked"),
    {
        "the delta label": (LABEL, True),
        "a label that is cut off": ("[STATE", True),
        "the type in any case, with Markdown's escapes": ("cAnOn\\_sTaTe\\_dElTa", True),
        "a no-break space between the words": ("State\xa0Delta", True),
        "the safe label": ("[SAFE TO SAVE]", True),
        "the draft label": (DRAFT, True),
        "an ordinary use of the word": ("a river delta", False),
        "the label in a sentence": (f"under {LABEL} as usual", False),
        "the type in a sentence": ("a CANON_STATE_DELTA, then", False),
        "an escaped underscore in another word": ("a\\_b", False),
    },
)
def test_what_is_a_marker(text, is_marked):
    assert markers.has_marker(text) == markers.has_marker(json.dumps(text).encode()) == is_marked
