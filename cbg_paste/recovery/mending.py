"""Writes the mended backup: the head's state with the entries that the operator had put back, word for word.

Its decision names the block that it mends, the entries that it changes and the questions that it answers. So when it
is read later, it is that backup's child and answers those questions again, with no kept folder.
"""

from copy import deepcopy

from cbg_paste.judge.events import report_on
from cbg_paste.model import Block, Json, Message, Refused
from cbg_paste.protocol import DELTA_TYPE
from cbg_paste.recovery.backups import ANSWERS, MENDS, Backup
from cbg_paste.recovery.entries import APPROVALS, id_of, list_of, says_the_same, unused_id
from cbg_paste.recovery.questions import Question
from cbg_paste.times import instant
from cbg_paste.wording import inert_json, listing


def mended_backup(head: Backup, answered: list[Question], also_answers: list[str]) -> Block | None:
    """Return the backup with every restored entry in it, or None if that is the head as it stands."""
    state = deepcopy(head.state)
    restored = [question for question in answered if question.answer == "restore"]
    changed_ids: list[str] = []
    # Replacements go first, so that an entry which is only put in can never be taken for the one to replace.
    for question in sorted(restored, key=lambda question: question.now is None):
        changed_ids += _restore(state, question.was, question.now)
    if state == head.state:
        return None

    seq = max([head.seq, *(question.seq or 0 for question in restored)]) + 1
    time = _latest_time(head, restored)
    state.pop("last_state_hash", None)
    state.update(state_seq=seq, updated_at=time)
    entries = [entry for question in restored for entry in (question.was, question.now) if entry]
    question_ids = dict.fromkeys(
        [*(one for question in answered for one in (question.id, *question.also)), *also_answers]
    )
    changes = f"Changes {listing(dict.fromkeys(changed_ids), len(changed_ids))}."
    delta = {
        "type": DELTA_TYPE,
        "seq": seq,
        "timestamp": time,
        "basis": {"previous_seq": head.seq},
        "decision": {
            "mode": "C",
            "summary": f"The operator's reconstruction (L1A) of backup number {head.seq}",
            "authorized_delta": f"{changes} ({MENDS}{head.block.id} {ANSWERS}{','.join(question_ids)})",
            "affected_targets": list(dict.fromkeys(entry["target"] for entry in entries if "target" in entry)),
        },
        "current_state": state,
        "operator_action_required": "Keep this backup until the chat prints a newer one.",
    }
    return _as_a_block(delta, head)


def _restore(state: Json, was: Json | None, now: Json | None) -> list[str]:
    """Put `was` in the place of `now`, and return the ids of the entries that this changes."""
    either = was or now
    assert either
    entry_list = list_of(either)
    entries: list[Json] = state[entry_list.key]
    position = len(entries)
    changed_ids = []
    if now in entries:
        position = entries.index(now)
        changed_ids.append(id_of(entries.pop(position)))
    if was is None or any(says_the_same(was, entry) for entry in entries):
        return changed_ids
    entry = dict(was)
    taken = {id_of(other) for other in entries}
    if id_of(entry) in taken:
        entry[entry_list.id_field] = changed_ids[0] if changed_ids else unused_id(id_of(entry), taken)
    if entry_list is APPROVALS and not entry["authorized_at"]:
        entry["authorized_at"] = state["updated_at"]
    entries.insert(position, entry)
    return [*changed_ids, id_of(entry)]


def _latest_time(head: Backup, restored: list[Question]) -> str:
    """Return the latest time in what it draws on. The clock's would make the same answers give another backup."""
    times = [head.state["updated_at"]]
    times += [question.about.time for question in restored if isinstance(question.about, Block)]
    times += [question.was.get("authorized_at") for question in restored if question.was]
    return max(filter(None, times), key=lambda time: instant(time) or 0, default="")


def _as_a_block(delta: Json, head: Backup) -> Block:
    """Return a delta as any reader will judge it."""
    origin = head.block.origin._replace(role="user", doubt=None, aside=None, line=1, column=1)
    block = report_on([Message(inert_json(delta), origin)]).blocks[0]
    if not block.accepted:
        raise Refused("not-an-approval", f"the mended backup would not be valid: {block.findings[0].message}")
    return block
