"""The fixed words of Canon Boundary Guard 1.1. Its fields are stated in `schemas/` alone."""

import os

DELTA_TYPE = "CANON_STATE_DELTA"
PROTOCOL = "canon-boundary-guard:gpt-project-adapter"

DELTA_LABEL = "[STATE DELTA - SAVE/PASTE ONLY AS RECOVERY MATERIAL]"
DRAFT_LABEL = "[DRAFT - REQUIRES OPERATOR APPROVAL]"
DO_NOT_SAVE_LABEL = "[DO NOT SAVE - L1/L3 PRESENT]"
SAFE_LABEL = "[SAFE TO SAVE]"
REJECTING_LABELS = (DRAFT_LABEL, DO_NOT_SAVE_LABEL)

BANNER = f"── {DELTA_TYPE} {'─' * 21}"
RULE = "─" * 41
OPENING_LINE = "Here is recovery material from the previous session:"
CLOSING_LINE = "Please use this to restore session context."

# Two sentences of our own. By them, a turn that the operator pasted from us is told from their own talk.
APPROVES_NOTHING = "This request approves nothing."
MENDED_LINE = "I explicitly authorise, in this turn, the reconstruction below as my whole record, and mark it L1A."

BUNDLE = "canon-boundary-guard-gpt/"
BOOTSTRAP_SURFACES = (
    "SKILL.md",
    "references/protocol.md",
    "references/gpt-project-adapter.md",
    "references/state-and-recovery.md",
    "schemas/SESSION_STATE.schema.json",
)


def read_definition(folder: str, name: str) -> str:
    """Read a file of `grammar/` or `schemas/`: inside the package once installed, beside it in a checkout."""
    package = os.path.dirname(__file__)
    root = package if os.path.isdir(os.path.join(package, folder)) else os.path.dirname(package)
    with open(os.path.join(root, folder, name), encoding="utf-8") as file:
        return file.read()
