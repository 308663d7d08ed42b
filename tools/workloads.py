"""Makes the benchmark's inputs. Each function writes one, of about `size` times its usual size."""

import html
import json
import random
import uuid
import zipfile
from functools import reduce
from pydoc_data.topics import topics

import saved_as
from made_up import (
    LABEL,
    approval,
    chat,
    conversation,
    delta,
    differential,
    edited,
    message,
    pretty,
    reply,
    resumed,
    step,
)

import make_documents

MB = 1_000_000
rng = random.Random(0)
COMMON = "the of and to in is that for it state with as on be this by are or not current can we if which".split()  # noqa: SIM905
WORDS = COMMON * 120 + ["".join(rng.choices("etaoinshrdlucmfwyp", k=rng.randint(3, 10))) for _ in range(4000)]
CODE = '```python\ndef fee(loan):\n    return {"days": loan.days, "due": [1, 2]}\n```'
PARAGRAPHS = [" ".join(rng.choices(WORDS, k=rng.randint(15, 80))).capitalize() + "." for _ in range(5000)]
PARAGRAPHS += [CODE] * 300 + ["**Café** — “quoted” text 😀, and a list:\n- one\n- two"] * 300


PROSE = [paragraph for topic in topics.values() for paragraph in topic.split("\n\n")]


def talk(most):
    return "\n\n".join(rng.choices(PARAGRAPHS, k=rng.randint(1, most)))


def turn(text, role):
    """With as much metadata as real exports have."""
    ids = {key: str(uuid.UUID(int=rng.getrandbits(128))) for key in ("request_id", "parent_id")}
    details = {"finish_details": {"type": "stop", "stop_tokens": [200002]}, "citations": [], "content_references": []}
    metadata = {**ids, **details, "model_slug": "made-up", "is_complete": True, "timestamp_": "absolute"}
    fields = {"update_time": None, "status": "finished_successfully", "end_turn": True, "weight": 1.0, "channel": None}
    return message(text, role, id=ids["parent_id"], metadata=metadata, recipient="all", **fields)


def turns(pairs):
    return [one for _ in range(pairs) for one in (turn(talk(2), "user"), turn(talk(9), "assistant"))]


def prose_turns(pairs):
    """Real prose, with next to no metadata."""
    texts = ("\n\n".join(rng.choices(PROSE, k=rng.randint(1, most))) for _ in range(pairs) for most in (3, 30))
    return [message(text, ("user", "assistant")[number % 2]) for number, text in enumerate(texts)]


def export(path, size, mention="", turns=turns):
    with open(path, "w") as file:
        number = 0
        while file.tell() < 400 * MB * size:
            items = [*turns(rng.randint(2, 20)), turn(f"{talk(2)} {mention}", "assistant")]
            items += [turn(reply(delta(seq)), "assistant") for seq in (1, 2, 3) if number % 100 == 0]
            record = conversation(f"Chat {number}", *items, project="g-p-one", start=1_700_000_000 + 9000 * number)
            file.write(("," if number else "[") + json.dumps(record))
            number += 1
        file.write("]")


def prose_export(path, size):
    export(path, size, turns=prose_turns)


def zipped_prose_export(path, size):
    zipped_export(path, size, prose_export)


def seq_mentions(path, size):
    export(path, size / 4, "The record is loaded, and its state_seq is 0.")


def zipped_export(path, size, write=export):
    write(plain := path.with_suffix(".tmp"), size)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(plain, "conversations.json")
    plain.unlink()


def mentions(path, size):
    export(path, size / 4, f"After each decision I print a CANON_STATE_DELTA, under {LABEL} as usual.")


def huge_conversation(path, size):
    items = [*turns(int(15_000 * size)), *map(delta, (1, 2, 3))]
    path.write_text(json.dumps([conversation("One long chat", *items)]))


def one_paste(path, _size):
    path.write_text(pretty(delta(3)))


def labelled_paste(path, _size):
    path.write_text(reply(delta(3)))


def forks(path, size):
    """One step in ten forks, and one in fifty restarts the counter. Each revokes the oldest of five approvals."""

    def snapshots(number):
        entries = [{**approval(number + n), "scope": f"Rule {number + n}"} for n in range(5)]
        entries[0]["status"] = "revoked"
        yield delta(number % 50 + 1, 0, authorized_deltas=entries)
        if number % 10 == 5:
            yield delta(number % 50 + 1, 0, authorized_deltas=[*entries[:4], {**entries[4], "scope": f"Fork {number}"}])

    path.write_text(chat(*[one for number in _upto(5000, size) for one in snapshots(number)][: int(5000 * size)]))


def long_chat(path, size):
    replies = (
        reply(delta(seq, min(seq, 100))) + "\n\n".join(rng.choices(PARAGRAPHS, k=35)) for seq in _upto(100, size)
    )
    path.write_text(chat(*replies), encoding="utf-8")


def dense(path, size):
    path.write_text(chat(*(delta(seq, 5) for seq in _upto(5000, size))))


def rejected(path, size):
    def spoiled(seq):
        return differential(seq) if seq % 2 else edited(delta(seq, 5), "current_state.authorized_deltas.2.status", "ok")

    path.write_text(chat(delta(1), *map(spoiled, _upto(5000, size))))


def small_files(path, size):
    path.mkdir()
    for seq in _upto(5000, size):
        (path / f"{seq:06}.txt").write_text(chat(talk(3), delta(seq, 5)), encoding="utf-8")


def kept_records(path, size):
    """A kept folder of 20 records, each saved chat by chat, and the next chat of one of them."""
    import cbg_paste

    def backup(record, seq):
        entries = [{**approval(n), "scope": f"Rule {n} of handbook {record}"} for n in range(1, seq + 1)]
        return step(seq, f"Add AD-{seq}", delta(seq, authorized_deltas=entries))

    def one_chat(record, first):
        backups = [backup(record, seq) for seq in range(first, first + 5)]
        return resumed(backup(record, first - 1), *backups) if first > 1 else chat(*backups)

    firsts = range(1, max(5, round(50 * size)) + 1, 5)
    for first in firsts:
        reports = [cbg_paste.check_text(one_chat(record, first), f"{record}.txt") for record in range(20)]
        cbg_paste.keep(reduce(cbg_paste.Report.joined, reports), path / "kept")
    (path / "chat.txt").write_text(one_chat(7, firsts[-1] + 5), encoding="utf-8")


def saved_page(path, size):
    def code(seq):
        text = html.escape(pretty(delta(seq, 5)), quote=False)
        return text.replace('  "', '  <span class="token">"').replace('":', '"</span>:')

    def article(seq):
        paragraphs = "".join(f'<p class="a b">{html.escape(text)}</p>' for text in rng.choices(PARAGRAPHS, k=250))
        return f"<article>{paragraphs}<p>{LABEL}</p><pre><div>json</div><code>{code(seq)}</code></pre></article>"

    path.write_text(f"<!doctype html><body>{''.join(map(article, _upto(500, size)))}</body>", encoding="utf-8")


def _replies(size):
    return [f"{talk(9)}\n\n{reply(delta(seq, 5))}" for seq in _upto(200, size)]


def docx(path, size):
    make_documents.save(chat(*_replies(size)), path)


odt = rtf = docx


def pdf(path, size):
    docx(path, size / 5)


def mbox(path, size):
    path.write_bytes(getattr(saved_as, path.suffix[1:])(*_replies(size * 10)))


webarchive = csv = jsonl = mbox


def _upto(usual, size):
    return range(1, max(1, int(usual * size)) + 1)
