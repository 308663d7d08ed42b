"""Seeded properties of the sources."""

import json
import random

import pytest
from made_up import BANNER, DRAFT, LABEL, conversation, delta, differential, paste, pretty, reply, state

from cbg_paste import check_text
from cbg_paste.sources import exports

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


def scrap(rng):
    piece = rng.choice(PIECES)
    cut = rng.randrange(len(piece) + 1)
    return rng.choice([piece, piece[:cut], piece[cut:]])


@pytest.mark.parametrize("seed", range(8))
def test_skipping_conversations_without_a_marker_changes_nothing(seed, monkeypatch):
    rng = random.Random(seed)
    chats = [conversation("Chat", scrap(rng), "Plain talk.") for _ in range(60)]
    text = json.dumps(chats, ensure_ascii=bool(seed % 2))
    text = text.replace("ELTA", "\\u0045LTA").replace("_", "\\u005f") if seed % 4 == 3 else text
    skipping = check_text(text)
    assert skipping.blocks
    monkeypatch.setattr(exports, "has_marker", lambda _: True)
    assert check_text(text).blocks == skipping.blocks
