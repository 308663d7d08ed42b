"""The fixed words of Canon Boundary Guard 1.1. Its keys are stated in `schemas/`, and read from there."""

import json
import os
from typing import Any

DELTA_TYPE = "CANON_STATE_DELTA"
PROTOCOL = "canon-boundary-guard:gpt-project-adapter"
# How each starts. A value that is cut off, or of another version, is still known by this.
TYPE_FAMILY = "CANON_"
PROTOCOL_FAMILY = "canon-boundary-guard:"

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


def _read_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(read_definition("schemas", f"{name}.schema.json"))
    return schema


def _id_key(list_schema: dict[str, Any]) -> str:
    """Return the key that names the entries of a list, which is the first that they require."""
    entry = list_schema["items"]["$ref"].rpartition("/")[2]
    return str(STATE_SCHEMA["$defs"][entry]["required"][0])


DELTA_SCHEMA = _read_schema(DELTA_TYPE)
STATE_SCHEMA = _read_schema("SESSION_STATE")

# Each list of a state, with the key that names its entries.
STATE_LISTS = {key: _id_key(field) for key, field in STATE_SCHEMA["properties"].items() if "items" in field}
STATE_KEYS = frozenset({"state_seq", *STATE_LISTS})
# A summary of the record may use the other keys too. Nothing but a state has these.
STATE_ONLY_KEYS = frozenset({"active_l0_sources", "last_persistent_artifacts"})
DELTA_ONLY_KEY = "operator_action_required"
