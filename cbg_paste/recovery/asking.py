"""The request to a chat that ends a hold. It approves nothing, and holds no block and no sign of its own."""

import json
import re
from collections.abc import Iterator

from cbg_paste.codes import CODES
from cbg_paste.markers import has_marker
from cbg_paste.model import Block, Json, Refused
from cbg_paste.protocol import APPROVES_NOTHING, BOOTSTRAP_SURFACES, BUNDLE, DELTA_TYPE
from cbg_paste.recovery.approvals import Difference
from cbg_paste.recovery.garbling import garbled_values
from cbg_paste.recovery.states import changes
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import inert

MENDED_BY_A_SOURCE = ("unread-source", "left-out", "several-projects")

_COMPARED = ("entries-lost", "entries-rewritten", "conflict", "out-of-order")
_WHOLE = (
    f"one {DELTA_TYPE} in strict JSON, in one code block, under its usual label. Its current_state must be the "
    "complete record, with every entry written out."
)
_DIFFERENCES = {
    "lost": "Missing from your record",
    "revoked": "Revoked, yet in force in your record",
    "rewritten": "As approved",
}


def ask_again_message(answer: Preflight) -> str:
    """With no hold it is the closing request: print the record as it stands."""
    codes = [hold.code for hold in answer.holds]
    is_a_mix = "several-projects" in codes  # a request would quote one Project's approvals to another
    if is_a_mix or (codes and set(codes) <= set(MENDED_BY_A_SOURCE)):
        code, case = answer.holds[codes.index("several-projects") if is_a_mix else 0]
        why = f"no chat can mend this: {case.message}. {CODES[code].remedy}"
        raise Refused("nothing-to-ask", why.removesuffix("."))
    block, quoted = block_to_ask_for(answer), list(entries_in_dispute(answer))
    parts = [*([_send_again(block)] if block else []), *_other_steps(answer, codes, bool(quoted))]
    if block and len(parts) == 1:
        closing = f"Please send it again, whole, with these faults mended: {_WHOLE}"
    else:
        closing = f"{'Then' if parts else 'Please'} print your current record as {_WHOLE}"
    approval = f"{APPROVES_NOTHING} If a change still needs my approval, ask me for that first."
    evidence = ["The entries, as L1 text:", *quoted] if quoted else []
    return "\n\n".join([*parts, f"{closing} {_numbering(answer, codes, block)}".rstrip(), approval, *evidence]) + "\n"


def block_to_ask_for(answer: Preflight) -> Block | None:
    """The rejected block that is most likely the newest."""

    def recency(block: Block) -> tuple[float, ...]:
        return block.highest_seq is None, block.highest_seq or 0, block.origin.time or 0, block.origin.line

    return max(answer.maybe_newer, key=recency, default=None)


def _send_again(block: Block) -> str:
    which = f"The last {DELTA_TYPE if block.is_delta else 'SESSION_STATE'} that I have from you"
    faults = dict.fromkeys(f"- {_in_words(found.message)}" for found in block.findings if found.severity == "error")
    seq = "" if block.seq is None else f" (seq {block.seq})"
    return "\n".join([f"{which}{seq} cannot be used for recovery:", "", *faults])


def _other_steps(answer: Preflight, codes: list[str], has_entries: bool) -> Iterator[str]:
    if "garbled" in codes and answer.candidate:
        values = "".join(f"\n- {_quoted(value)}" for value in garbled_values(answer.candidate))
        yield f"These values of your last delta reached me garbled. Send it again, with their true letters:{values}"
    for code, about in answer.subjects:
        if code == "not-recorded" and isinstance(about, Block):
            decision = _quoted(str(about.summary))
            yield f"Your last delta gives this decision, but its record does not show it. Record it:\n- {decision}"
    if "moved-on" in codes:
        yield "The record seems to have changed since your last delta. See that it has all that I have approved since."
    if has_entries:
        yield (
            "Another copy of the record differs from yours in the entries below. Compare your record with them, and "
            "ask me about each. Restore what I keep, word for word. List what I drop or have replaced with the status "
            "revoked. Where I approve new words, keep the entry's id and time, and name that id in the decision."
        )
    if "not-bootstrapped" in codes:
        surfaces = "".join(f"\n- {BUNDLE}{surface}" for surface in BOOTSTRAP_SURFACES)
        yield f"Inspect these five bootstrap surfaces, and list each one among your active L0 sources:{surfaces}"


def _numbering(answer: Preflight, codes: list[str], block: Block | None) -> str:
    """A changed record needs a higher number than any that was seen, or it would be a rival of that one."""
    if not answer.now:
        return ""
    seq = answer.now.candidate.seq
    is_not_raised = block and block.seq is not None and (block.highest_seq or 0) <= seq
    if is_not_raised or {*_COMPARED, "not-recorded", "not-bootstrapped"}.intersection(codes):
        highest = max(seq, (block and block.highest_seq) or 0)
        return f"Give it a number above {highest}, and mode B if no approval changes."
    return "" if block else "Raise its number only if the record has changed since your last delta."


def entries_in_dispute(answer: Preflight) -> Iterator[str]:
    """Each quoted whole, under a line that says what is the matter with it."""
    seen: list[Json] = []
    for code, about in (subject for subject in answer.subjects if subject[0] in _COMPARED):
        if isinstance(about, Difference):
            found = [(_DIFFERENCES[about.kind], about.other.fields)]
            found += [("As it now stands", about.own)] if about.kind == "rewritten" and about.own else []
        elif isinstance(about, Block) and answer.candidate:
            differing = changes(about.record, answer.candidate.record)
            sides = (side for one in differing for side in (("In copy A", one.before), ("In copy B", one.after)))
            found = [(title, entry) for title, entry in sides if entry]
        for title, entry in found:
            if entry not in seen[-200:] or code == "entries-rewritten":
                seen.append(entry)
                yield "\n".join([f"{title}:", *(f"- {field}: {_quoted(value)}" for field, value in entry.items())])


def _quoted(value: object) -> str:
    """As it is, if it is plain. Else as a JSON string, escaped so that nothing in it can be taken for a mark."""
    if isinstance(value, str) and value.isprintable() and not (has_marker(value) or re.search(r"[{\[`]|DELTA", value)):
        return value
    text = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in json.dumps(value, ensure_ascii=False))
    return re.sub(r"[{\[`_]|(?<=DELT)A|(?<=DRAF)T|(?<=SAV)E", lambda found: f"\\u{ord(found[0]):04x}", text)


def _in_words(message: str) -> str:
    plain = re.sub(r"\[(?!\d)([^\]]*)\]", r"\1", inert(message)).replace("{", "(").replace("}", ")")
    return re.sub("(?<=state)_(?=seq)|(?<=STATE)[ _](?=DELTA)", "-", plain)
