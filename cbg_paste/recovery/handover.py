"""The texts that the operator takes to a chat. Each is refused unless the pre-flight allows it."""

import re

from cbg_paste.model import Block, Refused, Report, projects_of
from cbg_paste.protocol import BANNER, BOOTSTRAP_SURFACES, BUNDLE, DELTA_LABEL, DELTA_TYPE, REJECTING_LABELS, RULE
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import count, fenced, inert, inert_json, listing


def _ready_block(answer: Preflight) -> Block:
    if answer.block is None:
        raise Refused("not-ready", f"the verdict is {answer.verdict}, not ready")
    return answer.block


def paste_message(answer: Preflight) -> str:
    """The first message of the next chat, in the guide's format."""
    block = _ready_block(answer)
    if answer.route != "paste":
        what = "CBG's script would refuse a delta in guide form" if block.is_delta else "a state file cannot be pasted"
        raise Refused("upload-only", f"{what}, so its state must be uploaded")
    return (
        "Here is recovery material from the previous session:\n\n"
        f"{BANNER}\n{DELTA_LABEL}\n{inert_json(block.data)}\n{RULE}\n\n"
        "Please use this to restore session context.\n"
    )


def state_file(answer: Preflight) -> str:
    """The content of SESSION_STATE.json."""
    return inert_json(_ready_block(answer).record) + "\n"


def block_to_ask_for(answer: Preflight) -> Block:
    if not answer.maybe_newer:
        raise Refused("nothing-to-ask", "no rejected block may be the newest, so there is nothing to ask for")

    def recency(block: Block) -> tuple[float, ...]:
        return block.highest_seq is None, block.highest_seq or 0, block.origin.time or 0, block.origin.order

    return max(answer.maybe_newer, key=recency)


def ask_again_message(answer: Preflight) -> str:
    """A request to the old chat, to send the newest rejected block again."""
    block = block_to_ask_for(answer)
    which = f"The last {DELTA_TYPE if block.is_delta else 'SESSION_STATE'} that I have from you"
    faults = [f"- {_in_words(found.message)}\n" for found in block.findings if found.severity == "error"]
    approval = "This request approves nothing. If the change still needs my approval, ask me for that first.\n"
    return (
        f"{which}{'' if block.seq is None else f' (seq {block.seq})'} cannot be used for recovery:\n\n"
        f"{''.join(faults)}\n"
        f"Please send it again, whole, with these faults mended: one {DELTA_TYPE} in strict JSON, in one code block, "
        "under its usual label. Its current_state must be the complete record, with every entry written out.\n"
        f"{approval}"
    )


def _in_words(message: str) -> str:
    """The request will be part of the chat, so it must hold no label and no object of its own."""
    return re.sub(r"\[(?!\d)([^\]]*)\]", r"\1", inert(message)).replace("{", "(").replace("}", ")")


def l1a_material(answer: Preflight) -> list[Block]:
    blocks = [*filter(None, [answer.candidate]), *answer.maybe_newer]
    if len(projects := projects_of(answer.report.live)) > 1:
        raise Refused("several-projects", f"the blocks come from several Projects ({listing(projects)}); choose one")
    return list({(block.id, block.errors): block for block in blocks}.values())


def l1a_message(answer: Preflight, scope: str) -> str:
    """The operator's express word that the record may be rebuilt. We rebuild nothing ourselves."""
    if not scope.strip():
        raise Refused("no-scope", "an L1A authorisation needs a scope")
    blocks = l1a_material(answer)
    evidence = "the Project Sources, my uploads and the L1 recovery text below" if blocks else "the evidence at hand"
    parts = [
        f"I explicitly authorise you, in this turn, to rebuild SESSION_STATE from {evidence}, and to mark it L1A.",
        f"Scope of this authorisation: {inert(' '.join(scope.split()))}",
        "Nothing outside that scope is approved. Infer no approvals. Where the evidence conflicts, stop and report.",
    ]
    for number, block in enumerate(blocks, 1):
        why = f"rejected: {listing(block.errors)}" if block.errors else "valid, but it may not be the newest"
        labels = [label for label in block.framing.labels if label in REJECTING_LABELS]
        lines = map(inert, block.text.expandtabs(2).split("\n"))
        text = inert_json(block.data) if block.accepted else "\n".join([*labels, *lines])
        seq = "unknown" if block.seq is None else block.seq
        parts.append(f"L1 recovery text {number} of {len(blocks)} (seq {seq}; {why}):\n{fenced(text, 'text')}")
    return "\n\n".join(parts) + "\n"


def fresh_install_message(report: Report) -> str:
    """The declaration that there is no earlier record."""
    if report.unread:
        raise Refused("unread-source", f"{report.unread[0].path} could not be read, and may hold an earlier record")
    if blocks := len(report.blocks) + len(report.left_out):
        raise Refused(
            "record-exists",
            f"the input holds {count(blocks, 'block')} of an earlier record, which a fresh install would lose",
        )
    surfaces = "".join(f"- {BUNDLE}{surface}\n" for surface in BOOTSTRAP_SURFACES)
    return (
        "This is a fresh install of Canon Boundary Guard. There is no earlier SESSION_STATE to recover.\n\n"
        f"Inspect these five bootstrap surfaces, and list each one in active_l0_sources:\n\n{surfaces}\n"
        "Then create a new SESSION_STATE with state_seq 0.\n"
    )
