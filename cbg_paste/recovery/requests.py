"""Writes the request to a chat that ends a hold. It approves nothing, and holds no block and no sign of its own."""

import json
import re
from collections.abc import Iterator, Sequence

from cbg_paste.codes import CODES
from cbg_paste.markers import has_marker
from cbg_paste.model import Block, Finding, Json, Origin, Refused
from cbg_paste.protocol import APPROVES_NOTHING, BOOTSTRAP_SURFACES, BUNDLE, DELTA_TYPE
from cbg_paste.recovery.questions import KINDS, Question
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import chat_name, inert

_WHOLE = (
    f"one {DELTA_TYPE} in strict JSON, in one code block, under its usual label. Its current_state must be the "
    "complete record, with every entry written out. Its seq must equal its state_seq."
)
_COMPARE = (
    "Another copy of the record differs from yours in the entries below. Compare your record with them, and ask me "
    "about each. Restore what I keep, word for word. Give an approval that I drop the status revoked, and a conflict "
    "that I drop the status resolved. In the decision, name the id of every entry that you change."
)
_CATCH_UP = "The record may have changed since your last delta. See that it has all that I have approved, and no more."


def ask_again_message(answer: Preflight) -> str:
    """Return the request that fits the open questions. With none, it asks for the record as it stands."""
    questions = answerable(answer)
    block = _block_to_ask_for(answer)
    parts = [_send_again(block)] if block else []
    parts += _other_parts(questions)
    if block and len(parts) == 1:
        closing = f"Please send it again, whole, with these faults mended: {_WHOLE}"
    else:
        closing = f"{'Then' if parts else 'Please'} print your current record as {_WHOLE}"
    parts.append(f"{closing}\n\n{_numbering(answer, questions, block)}")
    parts.append(f"{APPROVES_NOTHING} If a change still needs my approval, ask me for that first.")
    quoted = list(entries_in_dispute(questions))
    if quoted:
        parts += ["The entries, as L1 text:", *quoted]
    chat = chat_to_ask(answer)
    if chat and chat.conversation and chat.conversation.title:
        parts.insert(0, f"This is for the chat {_quoted(chat_name(chat))}. If that is not this chat, say so and stop.")
    return "\n\n".join(parts) + "\n"


def answerable(answer: Preflight) -> list[Question]:
    """Return the open questions about which a chat can be asked. Raises Refused if a hold has none."""
    if answer.choices:  # a request would quote one record's approvals to another's chat
        raise Refused("nothing-to-ask", "the backups are of several records; choose one first")
    asked = (*answer.questions, *answer.overruled)
    questions = [question for question in asked if KINDS[question.kind].request]
    holds = [found for found in answer.findings if found.severity == "error"]
    if holds and not questions:
        raise Refused("nothing-to-ask", f"no chat can mend this. {holds[0].message} {holds[0].hint}".removesuffix("."))
    return questions


def chat_to_ask(answer: Preflight) -> Origin | None:
    """Return a place in the chat that a request is for. Entries are compared in the chat that has the head."""
    block = _block_to_ask_for(answer)
    doubts = [one for one in answer.questions if KINDS[one.kind].request == "catch-up"]
    places = [block and block.origin, *(question.origin for question in doubts)]
    places += [turn.origin for turn in answer.talk.last_turns if not answer.questions]
    places.append(answer.candidate and answer.candidate.origin)
    return next(filter(None, places), None)


def _block_to_ask_for(answer: Preflight) -> Block | None:
    """Return the rejected block that is most likely the newest."""

    def recency(block: Block) -> tuple[float, ...]:
        return block.highest_seq is None, block.highest_seq or 0, block.origin.time or 0, block.origin.line

    return max(answer.maybe_newer, key=recency, default=None)


def _send_again(block: Block) -> str:
    which = f"The last {DELTA_TYPE if block.is_delta else 'SESSION_STATE'} that I have from you"
    seq = "" if block.seq is None else f" (seq {block.seq})"
    faults = dict.fromkeys(f"- {_fault(found)}" for found in block.findings if found.severity == "error")
    return "\n".join([f"{which}{seq} cannot be used for recovery:", "", *faults])


def _fault(found: Finding) -> str:
    """Return a fault in its own words, or in plainer ones where those would be read back as one of CBG's marks."""
    message = inert(found.message)
    if not has_marker(message) and not re.search(r"[{}]|\[\D", message):
        return message
    field = re.sub(r"[^\w.]", "", found.path.rpartition(".")[2]) if found.path else ""
    headline = CODES[found.code].headline
    return f"{headline}. See the field {field}." if field and field.islower() and field.isidentifier() else headline


def _other_parts(questions: Sequence[Question]) -> Iterator[str]:
    def asking_to(request: str) -> list[Question]:
        return [question for question in questions if KINDS[question.kind].request == request]

    garbled = [question.excerpt or (question.now or {}).get("scope") for question in asking_to("respell")]
    if garbled:
        values = "".join(f"\n- {_quoted(value)}" for value in garbled)
        yield f"These values of your last delta reached me garbled. Send it again, with their true letters:{values}"
    for question in asking_to("record"):
        decision = _quoted(question.decision)
        yield f"One of your deltas gives this decision, but its record does not show it. Record it:\n- {decision}"
    if asking_to("catch-up") or any(not question.can_restore for question in asking_to("compare")):
        yield _CATCH_UP
    if any(question.can_restore for question in asking_to("compare")):
        yield _COMPARE
    if asking_to("inspect"):
        surfaces = "".join(f"\n- {BUNDLE}{surface}" for surface in BOOTSTRAP_SURFACES)
        yield f"Inspect these five bootstrap surfaces, and list each one among your active L0 sources:{surfaces}"


def _numbering(answer: Preflight, questions: list[Question], block: Block | None) -> str:
    """Return which number to use. Only a new backup ends a doubt, and no delta may have the number 0."""
    seqs = [question.seq or 0 for question in questions]
    seqs += [one.highest_seq or 0 for one in (answer.candidate, block) if one]
    if not questions:
        return "Raise the number only if the record has changed since your last delta. It must be at least 1."
    return f"Give it a number above {max(seqs, default=0)}, and mode B if no approval changes."


def entries_in_dispute(questions: Sequence[Question]) -> Iterator[str]:
    """Give each entry of the questions about changes, quoted whole under a line that says which copy has it."""
    for question in questions:
        if KINDS[question.kind].request != "compare":
            continue
        if question.was:
            yield _entry("In the other copy" if question.now else "Missing from your record", question.was)
        if question.now:
            yield _entry("In your record" if question.was else "Only in your record", question.now)


def _entry(title: str, entry: Json) -> str:
    return "\n".join([f"{title}:", *(f"- {field}: {_quoted(value)}" for field, value in entry.items())])


def _quoted(value: object) -> str:
    """Return plain text as it is. Anything else is a JSON string, escaped so that nothing in it looks like a mark."""
    if isinstance(value, str) and value.isprintable():
        may_look_like_a_mark = has_marker(value) or re.search(r"[{\[`]|DELTA", value)
        if not may_look_like_a_mark:
            return value
    as_json = json.dumps(value, ensure_ascii=False)
    text = "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in as_json)
    return re.sub(r"(?i)[{\[`_]|(?<=DELT)A|(?<=DRAF)T|(?<=SAV)E", lambda found: f"\\u{ord(found[0]):04x}", text)
