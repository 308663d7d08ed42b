"""Makes the texts that the operator takes to a chat. Each is refused unless the pre-flight allows it."""

from collections.abc import Iterable

from cbg_paste.judge.events import unexplained_signs
from cbg_paste.model import Block, Refused, Report
from cbg_paste.protocol import (
    BANNER,
    BOOTSTRAP_SURFACES,
    BUNDLE,
    CLOSING_LINE,
    DELTA_LABEL,
    MENDED_LINE,
    OPENING_LINE,
    REJECTING_LABELS,
    RULE,
)
from cbg_paste.recovery.requests import entries_in_dispute
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import count, fenced, inert, inert_json, listing

LONGEST_PASTE = 5000  # characters; ChatGPT may turn a longer one into an attachment


def _ready_block(answer: Preflight) -> Block:
    if answer.block is None:
        raise Refused("not-ready", f"the verdict is {answer.verdict}, not ready")
    return answer.block


def paste_message(answer: Preflight) -> str:
    """Return the first message of the next chat, in the guide's format."""
    block = _ready_block(answer)
    if answer.route != "paste":
        what = "CBG's script would refuse a delta in guide form" if block.is_delta else "a state file cannot be pasted"
        raise Refused("upload-only", f"{what}, so its state must be uploaded")
    frame = f"{BANNER}\n{DELTA_LABEL}\n{inert_json(block.data)}\n{RULE}"
    authorisation = [MENDED_LINE] if block is answer.mended else []
    return "\n\n".join([*authorisation, OPENING_LINE, frame, CLOSING_LINE]) + "\n"


def state_file(answer: Preflight) -> str:
    """Return the content of SESSION_STATE.json."""
    return inert_json(_ready_block(answer).raw_state) + "\n"


def l1a_evidence(answer: Preflight) -> list[Block]:
    """Return the blocks that an authorisation to rebuild carries."""
    if answer.choices:
        raise Refused("several-projects", "the backups are of several records; choose one first")
    blocks = [*filter(None, [answer.mended or answer.candidate]), *answer.maybe_newer]
    return list({block.key: block for block in blocks}.values())


def l1a_message(answer: Preflight, scope: str, add: Iterable[str] = ()) -> str:
    """Return the operator's express word that the record may be rebuilt, with the approvals that they typed.

    It is for when no backup is usable. If one is, the message carries it and says that all of it stands.
    """
    if not scope.strip():
        raise Refused("no-scope", "an L1A authorisation needs a scope")
    blocks = l1a_evidence(answer)
    evidence = "the Project Sources, my uploads and the L1 recovery text below" if blocks else "the evidence at hand"
    parts = [
        f"I explicitly authorise you, in this turn, to rebuild SESSION_STATE from {evidence}, and to mark it L1A.",
        f"Scope of this authorisation: {_on_one_line(scope)}",
    ]
    if answer.candidate:
        parts.append("The first text below is a valid backup of my record. Keep every entry of it, word for word.")
    approvals = [f"- {_on_one_line(text)}" for text in ([add] if isinstance(add, str) else add) if text.strip()]
    if approvals and not answer.candidate:  # or else the mended backup has them
        parts.append("\n".join(["I approve each of these. Record them word for word:", *approvals]))
    parts.append(
        "Add no other approval outside that scope, and infer none. Where the evidence conflicts, stop and report."
    )
    if not blocks:
        parts.append("This message carries no backup. The evidence is the Project Sources and the files that I attach.")
    disputed = list(entries_in_dispute(answer.questions))
    if disputed:
        parts += ["The copies of the record differ in these entries, given as L1 text. Ask me about each.", *disputed]
    parts += [_as_l1_text(block, number, len(blocks)) for number, block in enumerate(blocks, 1)]
    return "\n\n".join(parts) + "\n"


def _on_one_line(text: str) -> str:
    return inert(" ".join(text.split()))


def _as_l1_text(block: Block, number: int, total: int) -> str:
    if block.accepted:
        seq, why, text = block.highest_seq, "valid", inert_json(block.data)
    else:
        labels = [label for label in block.framing.labels if label in REJECTING_LABELS]
        lines = map(inert, block.text.expandtabs(2).split("\n"))
        seq, why, text = block.seq, f"rejected: {listing(block.errors)}", "\n".join([*labels, *lines])
    heading = f"L1 recovery text {number} of {total} (seq {'unknown' if seq is None else seq}; {why}):"
    return f"{heading}\n{fenced(text, 'text')}"


def fresh_install_message(report: Report) -> str:
    """Return the declaration that there is no earlier record."""
    if report.unread:
        raise Refused("unread-source", f"{report.unread[0].path} could not be read, and may hold an earlier record")
    blocks = len(report.blocks) + len(report.left_out)
    if blocks:
        raise Refused(
            "record-exists",
            f"the input holds {count(blocks, 'block')} of an earlier record, which a fresh install would lose",
        )
    if report.signs or unexplained_signs(report.left_out_events):
        raise Refused("record-exists", "the chat shows signs of an earlier record, which a fresh install would lose")
    surfaces = "".join(f"- {BUNDLE}{surface}\n" for surface in BOOTSTRAP_SURFACES)
    return (
        "This is a fresh install of Canon Boundary Guard. There is no earlier SESSION_STATE to recover.\n\n"
        f"Inspect these five bootstrap surfaces, and list each one in active_l0_sources:\n\n{surfaces}\n"
        "Then create a new SESSION_STATE with state_seq 0.\n"
    )
