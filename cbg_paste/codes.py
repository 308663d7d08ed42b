"""The one table of finding codes, with each code's severity and next step."""

from cbg_paste.model import Finding, Severity

_WHOLE = "Ask the chat to send the delta again with the whole current_state."
_MEND = "Ask the chat to send it again with this mended."

CODES: dict[str, tuple[Severity, str]] = {
    # A block's errors
    "no-current-state": ("error", _WHOLE),
    "partial-state": ("error", _WHOLE),
    "elided": ("error", "Ask the chat to send it again with every entry written out."),
    "missing-field": ("error", _MEND),
    "unknown-field": ("error", _MEND),
    "bad-value": ("error", _MEND),
    "seq-mismatch": ("error", _MEND),
    "not-bootstrapped": ("error", "Have the chat inspect the five bootstrap surfaces, then save the state again."),
    "state-in-chat": ("error", "Download SESSION_STATE.json from the chat, or ask it for a delta."),
    "wrong-label": ("error", "If you approve it, say so in the chat and keep the delta that follows."),
    "truncated": ("error", "Copy the whole block again. If the chat itself broke off, ask it to send the block again."),
    "wrapped": ("error", "Copy it again with the code box's Copy button, and save it without line wrapping."),
    "duplicate-key": ("error", _MEND),
    "not-json": ("error", "Copy it again with the code box's Copy button, or ask the chat to send it as strict JSON."),
    "placeholder": ("error", "Put the real block between the banner lines."),
    "undecodable": ("error", "Save the text as UTF-8, or name its file's encoding, such as --encoding cp1252."),
    "too-large": ("error", "No real record is this large. Ask the chat to send the block again."),
    # A block's notes
    "cleaned": ("note", "The text as found is not valid JSON. Paste what preflight --copy gives you instead."),
    "guide-form": ("note", "Upload its state instead, which preflight --state writes."),
    "approval-pending": ("note", "Approve or refuse it in the old chat, and keep the delta that follows."),
    "bootstrap-incomplete": ("note", "Ask the next chat to inspect them and list them in active_l0_sources."),
    "bad-timestamp": ("note", "Ask the chat to write times like 2026-09-03T11:15:00Z."),
    "odd-basis": ("note", "Check that this delta follows the state that you expect."),
    "odd-characters": ("note", "Read the value. If copying or saving garbled it, copy the block again."),
    # Pre-flight holds; approval-pending and not-bootstrapped are holds too
    "newer-rejected": ("error", "Get that block again from the old chat. If it is only a bad copy, delete its file."),
    "conflict": ("error", "Pick the state that is right."),
    "entries-lost": ("error", "Check that these blocks are of one project, then pick the state that is right."),
    "out-of-order": ("error", "Pick the record that you mean to go on with."),
    "several-projects": ("error", "Name one with --project."),
    "unsure-origin": ("error", "Look it up in the chat. Pick it only if you approved it."),
    "unread-source": ("error", "Get that source again, or leave it out if it cannot matter."),
    # Pre-flight notes
    "seq-gap": ("note", "Each snapshot holds the whole record, so none of them is needed."),
    "open-conflicts": ("note", "Settle them in the next chat."),
    "blocking-decisions": ("note", "Answer them first in the next chat."),
    "newer-abandoned": ("note", "If you did approve it, pick it by its id."),
    "newer-accepted": ("note", "Leave out --pick to go on from the newest state."),
    "entries-changed": ("note", "Check that you meant this."),
}


def finding(code: str, message: str, path: str | None = None) -> Finding:
    severity, hint = CODES[code]
    return Finding(code, severity, message, hint, path)
