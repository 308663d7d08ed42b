"""Made-up records, chats and exports: a community library's handbook, kept under CBG."""

import json
from datetime import UTC, datetime, timedelta

LABEL = "[STATE DELTA - SAVE/PASTE ONLY AS RECOVERY MATERIAL]"
DRAFT = "[DRAFT - REQUIRES OPERATOR APPROVAL]"
DO_NOT_SAVE = "[DO NOT SAVE - L1/L3 PRESENT]"
SAFE = "[SAFE TO SAVE]"
BANNER = "── CANON_STATE_DELTA ─────────────────────"
RULE = "─" * 41
ENTRY = "current_state.authorized_deltas"
CONFLICT = {"conflict_id": "C-1", "description": "Two fees", "status": "open"}
SAVED = f"Target: a.md\nMode: C\n\n{SAFE}"
FOUR = "Lend books for four weeks"
SURFACES = [
    "SKILL.md",
    "references/protocol.md",
    "references/gpt-project-adapter.md",
    "references/state-and-recovery.md",
    "schemas/SESSION_STATE.schema.json",
]
DECISIONS = [
    ("Lend books for three weeks", "loans"),
    ("Drop late fees for children", "fees"),
    ("Open on Saturday mornings", "hours"),
    ("Limit reservations to five", "loans"),
]


def when(seq):
    return (datetime(2026, 10, 5, 9, 30, tzinfo=UTC) + timedelta(hours=25 * seq)).strftime("%Y-%m-%dT%H:%M:%SZ")


def approval(number):
    scope, page = DECISIONS[(number - 1) % len(DECISIONS)]
    return {
        "delta_id": f"AD-{number}",
        "authorized_at": when(number),
        "scope": scope,
        "status": "persisted",
        "target": f"handbook/{page}.md",
    }


def state(seq, approvals=None, **fields):
    return {
        "protocol": "canon-boundary-guard:gpt-project-adapter",
        "protocol_version": "1.1",
        "state_seq": seq,
        "updated_at": when(seq),
        "active_l0_sources": [
            {"source_id": f"canon-boundary-guard-gpt/{name}", "source_type": "project_source", "status": "inspected"}
            for name in SURFACES
        ],
        "authorized_deltas": [approval(number + 1) for number in range(seq if approvals is None else approvals)],
        "open_conflicts": [],
        "pending_decisions": [],
        "last_persistent_artifacts": [],
        **fields,
    }


def delta(seq, approvals=None, **state_fields):
    entry = approval(seq)
    return {
        "type": "CANON_STATE_DELTA",
        "seq": seq,
        "timestamp": when(seq),
        "basis": {"previous_seq": seq - 1},
        "decision": {
            "mode": "B",
            "summary": entry["scope"],
            "authorized_delta": entry["delta_id"],
            "affected_targets": [entry["target"]],
        },
        "current_state": state(seq, approvals, **state_fields),
        "operator_action_required": "Save this block before you close the chat.",
    }


def differential(seq):
    value = delta(seq)
    del value["current_state"]
    return {**value, "changes": {"authorized_deltas": {"add": [approval(seq)]}}}


def guide_form(seq, pending=False):
    return {**delta(seq), "basis": seq - 1, "decision": approval(seq)["scope"], "operator_action_required": pending}


def edited(value, path, new):
    """A copy with one value replaced, or removed if `new` is `...`. The path is like `a.b.0`."""
    value = json.loads(json.dumps(value))
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    holder = value
    for step in steps:
        holder = holder[step]
    if new is ...:
        del holder[last]
    else:
        holder[last] = new
    return value


def pretty(value):
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)


def reply(value, label=LABEL):
    return f"{label}\n\n```json\n{pretty(value)}\n```\n"


def paste(value):
    return (
        f"Here is recovery material from the previous session:\n\n{BANNER}\n{pretty(value)}\n{RULE}\n\n"
        "Please use this to restore session context.\n"
    )


def chat(*replies):
    """A select-all copy. A dict is shown as ChatGPT shows a delta."""
    texts = (text if isinstance(text, str) else reply(text) for text in replies)
    return "".join(f"You said:\nThat is approved.\nChatGPT said:\nI have noted it.\n\n{text}\n" for text in texts)


def scoped(seq, scope, index=0, approvals=None, summary=None):
    value = edited(delta(seq, approvals), f"{ENTRY}.{index}.scope", scope)
    return edited(value, "decision.summary", summary) if summary else value


def stamped(value, time):
    return edited(value, "current_state.updated_at", time)


RESTART = stamped(delta(1, 4), "2027-01-01T00:00:00Z")  # it adds to delta(3), with a lower seq
UNDATED = stamped(delta(1, 4), "soon")


def resumed(value, *replies):
    return f"You said:\n{paste(value)}ChatGPT said:\nRestored.\n{chat(*replies)}"


def mode_c(value):
    return edited(value, "decision.mode", "C")


def step(seq, decision, value):
    """A delta whose decision has just these words."""
    assert value["seq"] == seq
    return {
        **value,
        "decision": {"mode": "B", "summary": decision, "authorized_delta": decision, "affected_targets": []},
    }


def first(value, **fields):
    """With these fields in its first approval."""
    for name, new in fields.items():
        value = edited(value, f"{ENTRY}.0.{name}", new)
    return value


def revoked(value):
    return first(value, status="revoked")


def without(value, index):
    return edited(value, f"{ENTRY}.{index}", ...)


def of_the_choir(seq):
    """A delta of another record, which shares no approval with the library's."""
    entries = [{**approval(n), "delta_id": f"S-{n}", "scope": f"Sing piece {n}"} for n in range(1, seq + 1)]
    return step(seq, f"Sing piece {seq}", delta(seq, authorized_deltas=entries))


def export(*chats):
    """An export whose chats are each given as their start and their messages."""
    return json.dumps([conversation(f"At {start}", *messages, start=start) for start, *messages in chats])


def message(text, role="assistant", **fields):
    text = text if isinstance(text, str) else reply(text)
    return {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}, **fields}


def conversation(title, *messages, project=None, start=1_791_000_000):
    """A ChatGPT conversation with one branch, whose nodes are n0 (the root), n1, n2 and so on."""
    mapping = {"n0": {"id": "n0", "message": None, "parent": None, "children": []}}
    for number, item in enumerate(messages, 1):
        item = item if isinstance(item, dict) and "author" in item else message(item)
        add_node(mapping, f"n{number}", f"n{number - 1}", {"create_time": start + 60 * number, **item})
    return {
        "title": title,
        "create_time": start,
        "update_time": start + 60 * len(messages),
        "mapping": mapping,
        "current_node": f"n{len(messages)}",
        "conversation_id": f"00000000-0000-4000-8000-{start:012d}",
        "conversation_template_id": project,
    }


def add_node(mapping, key, parent, item):
    mapping[key] = {"id": key, "message": item, "parent": parent, "children": []}
    mapping[parent]["children"].append(key)
