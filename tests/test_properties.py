"""Seeded properties, over random deltas, frames, prose and damage."""

import itertools
import json
import random

import pytest
from made_up import BANNER, DRAFT, LABEL, RULE, chat, delta, differential, paste, pretty, reply, state
from test_damage import DAMAGE

from cbg_paste import check, check_text, keep, paste_message, preflight

SEEDS = range(8)
BITS = ["fee", " ", "é", "図", "😀", "{", "}", "[", "]", ":", ",", "'", "```", "_", "*", "> ", "//", "\n", "\t", '"']
BITS += ["\xa0", "\u2028", "\x1b[2J", "\x7f", "\x9b", "---", DRAFT, BANNER, '{"type": "CANON_STATE_DELTA", "seq": 9}']
PROSE = [
    "That is a fair point to make.",
    "You said:",
    "ChatGPT said:",
    "",
    "",
    "Use {name} or }} or :-{ here",
    'A 5" nail, and “curly” talk',
    "```python\nprint({'a': [1, 2]})\n```",
    "| a | b |\n|---|---|",
    "A CANON_STATE_DELTA is your backup.",
    '{"other": "json", "cut": [',
    "図書館の規則について話しましょう。",
]
FRAMES = [str, reply, paste, f"{LABEL}\n{{}}".format, f"{BANNER}\n```\n{LABEL}\n{{}}\n```\n{RULE}".format]


def random_delta(rng, bits=BITS):
    value = delta(rng.randint(1, 4))
    for holder, key in [(value["decision"], "summary"), (value["current_state"]["authorized_deltas"][0], "scope")]:
        holder[key] = "Rule " + "".join(rng.choices(bits, k=rng.randint(0, 8)))
    return value


def spelled(rng, value):
    indent, separators = rng.choice([(2, None), (0, None), ("\t", None), (None, None), (None, (",", ":"))])
    options = {"sort_keys": rng.random() < 0.3, "ensure_ascii": rng.random() < 0.3}
    return json.dumps(value, indent=indent, separators=separators, **options)


def prose(rng, most=8):
    return "\n".join(rng.choices(PROSE, k=rng.randint(0, most)))


def soup(rng, size):
    parts = [LABEL, DRAFT, BANNER, RULE, "```", "```json", "type: CANON_STATE_DELTA", *PROSE, *PROSE]
    parts += [pretty(delta(1)), reply(delta(2)), reply(differential(3)), pretty(state(1)), paste("...")]
    lines = []
    for part in rng.choices(parts, k=size):
        cut = rng.randrange(len(part) + 1)
        lines.append(rng.choice([part, part, part, part[:cut], part[cut:]]) + rng.choice(["\n", "\n", "\n\n", " "]))
    return "".join(lines)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_delta_in_any_frame_under_any_damage_comes_back_equal(seed):
    rng = random.Random(seed)
    for _ in range(100):
        value = random_delta(rng)
        text = rng.choice(FRAMES)(spelled(rng, value))
        for name in reversed(DAMAGE):
            text = DAMAGE[name](text) if rng.random() < 0.25 else text
        text = f"{prose(rng)}\nHere it is.\n{text}\n{prose(rng)}"
        assert [(block.value, block.accepted) for block in check_text(text).blocks] == [(value, True)], text


@pytest.mark.parametrize("seed", SEEDS)
def test_other_corruption_is_rejected_or_read_exactly(seed):
    rng = random.Random(seed)
    for _ in range(150):
        text = spelled(rng, random_delta(rng, ["fee", " ", "{", "]", ","]))
        start = rng.randrange(1, len(text))
        text = (
            text[:start]
            + rng.choice(["", "", "x", "7", ",", '"', "{", "}", "]", "\n"])
            + text[start + rng.randrange(30) :]
        )
        blocks = check_text(reply(text)).blocks
        assert blocks, text
        for block in blocks:
            assert not block.accepted or (block.value == json.loads(block.text) and text.startswith(block.text)), text


@pytest.mark.parametrize("frame", [reply, paste])
@pytest.mark.parametrize("indent", [2, None])
def test_a_newest_delta_cut_anywhere_never_lets_an_older_one_be_ready(frame, indent):
    older, newest = chat(delta(1)), json.dumps(delta(12, approvals=1), indent=indent)
    framed = frame(newest)
    first = framed.index("[STATE") + 6 if frame is reply else framed.index("DELTA") + 5
    for cut in range(first, framed.index(newest) + len(newest)):
        for rest in ("", "\nYou said:\nThanks.\n") if cut > framed.index(newest) else ("",):
            assert preflight(check_text(older + framed[:cut] + rest)).verdict == "hold", framed[:cut]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_message_reads_back_as_the_chosen_block(seed):
    rng = random.Random(seed)
    for _ in range(30):
        value = random_delta(rng, [*BITS, "\\", "\ud83d", "\u202e", "“"])
        message = paste_message(preflight(check_text(reply(json.dumps(value)))))
        assert [(block.value, block.accepted) for block in check_text(message.encode()).blocks] == [(value, True)]
        assert message.replace("\n", "").isprintable()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_files_does_not_change_the_verdict(seed, write):
    rng = random.Random(seed)
    pool = [
        delta(1),
        delta(2),
        delta(2) | {"timestamp": "2027-01-01"},
        delta(2, 3),
        delta(1, 0),
        differential(2),
        LABEL,
    ]
    for _ in range(10):
        paths = [write(f"{name}.txt", chat(*rng.choices(pool, k=rng.randint(1, 2)))) for name in "abc"]
        answers = [preflight(check(*order)) for order in itertools.permutations(paths)]
        outcomes = {(a.verdict, a.block and a.block.id, frozenset(f.code for f in a.findings)) for a in answers}
        assert len(outcomes) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_any_block_of_any_text_keeps_its_verdict_in_a_folder(seed, tmp_path):
    rng = random.Random(seed)
    for number in range(40):
        text = soup(rng, 6)
        for kept in keep(check_text(text).blocks, tmp_path / str(number)):
            again = [(block.id, block.kind, block.seq, block.errors) for block in check(kept.path).blocks]
            assert again == [(kept.block.id, kept.block.kind, kept.block.seq, kept.block.errors)], text
