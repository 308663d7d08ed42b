"""The texts that the operator takes to a chat. Each is refused unless the pre-flight allows it."""

from cbg_paste.model import Block, Refused, Report, projects_of
from cbg_paste.protocol import BANNER, BOOTSTRAP_SURFACES, BUNDLE, DELTA_LABEL, REJECTING_LABELS, RULE
from cbg_paste.recovery.asking import entries_in_dispute
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import count, fenced, inert, inert_json, listing

LONGEST_PASTE = 5000  # characters; ChatGPT may turn a longer one into an attachment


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


def l1a_material(answer: Preflight) -> list[Block]:
    blocks = [*filter(None, [answer.candidate]), *answer.maybe_newer]
    if len(projects := projects_of(answer.report.live)) > 1:
        raise Refused("several-projects", f"the blocks come from several Projects ({listing(projects)}); choose one")
    return list({block.key: block for block in blocks}.values())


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
    if quoted := list(entries_in_dispute(answer)):
        parts += ["The copies of the record differ in these entries, given as L1 text. Ask me about each.", *quoted]
    for number, block in enumerate(blocks, 1):
        why = f"rejected: {listing(block.errors)}" if block.errors else "valid, but it may not be the newest"
        labels = [label for label in block.framing.labels if label in REJECTING_LABELS]
        lines = map(inert, block.text.expandtabs(2).split("\n"))
        text = inert_json(block.data) if block.accepted else "\n".join([*labels, *lines])
        seq = "unknown" if block.seq is None else block.highest_seq if block.accepted else block.seq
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
    if report.signs or report.left_out_signs:
        raise Refused("record-exists", "the chat shows signs of an earlier record, which a fresh install would lose")
    surfaces = "".join(f"- {BUNDLE}{surface}\n" for surface in BOOTSTRAP_SURFACES)
    return (
        "This is a fresh install of Canon Boundary Guard. There is no earlier SESSION_STATE to recover.\n\n"
        f"Inspect these five bootstrap surfaces, and list each one in active_l0_sources:\n\n{surfaces}\n"
        "Then create a new SESSION_STATE with state_seq 0.\n"
    )
