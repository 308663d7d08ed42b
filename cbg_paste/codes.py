"""The one table of codes: findings, holds, source errors and refusals. Each has plain words and a way out."""

from typing import NamedTuple

from cbg_paste.model import Finding, Severity


class Code(NamedTuple):
    severity: Severity
    headline: str
    remedy: str


def _error(headline: str, remedy: str) -> Code:
    return Code("error", headline, remedy)


def _note(headline: str, remedy: str) -> Code:
    return Code("note", headline, remedy)


_WHOLE = "Ask the chat to send the delta again with the whole current_state."
_MEND = "Ask the chat to send it again with this mended."
_PRINT = "Ask the old chat to print its current record as one whole delta."
_COMPARE = "Ask the chat to compare the two, or choose the state that is right."

CODES: dict[str, Code] = {
    # A block's errors
    "no-current-state": _error("It does not hold the record", _WHOLE),
    "partial-state": _error("It holds only a part of the record", _WHOLE),
    "elided": _error("Entries were left out", "Ask the chat to send it again with every entry written out."),
    "missing-field": _error("A field is missing", _MEND),
    "unknown-field": _error("It has a field that CBG does not allow", _MEND),
    "bad-value": _error("A value is not allowed", _MEND),
    "seq-mismatch": _error("Its two numbers disagree", _MEND),
    "not-bootstrapped": _error(
        "The first install was never finished",
        "Have the chat inspect the five bootstrap surfaces, then save the state again.",
    ),
    "state-in-chat": _error(
        "It is only a printout of the record",
        "Download SESSION_STATE.json from the chat, or ask it for a delta. "
        "If this is that file with words added, take them out.",
    ),
    "wrong-label": _error(
        "It is marked as not approved", "If you approve it, say so in the chat and keep the delta that follows."
    ),
    "truncated": _error(
        "It is cut off", "Copy the whole block again. If the chat itself broke off, ask it to send the block again."
    ),
    "wrapped": _error(
        "Its lines were broken up", "Copy it again with the code box's Copy button, and save it without line wrapping."
    ),
    "duplicate-key": _error("A field is there twice", _MEND),
    "not-json": _error(
        "It is not in the form that CBG reads",
        "Copy it again with the code box's Copy button, or ask the chat to send it as strict JSON.",
    ),
    "placeholder": _error("It is only a blank form", "Put the real block between the banner lines."),
    "undecodable": _error("Some of its letters cannot be read", "Save the text as UTF-8, or name its encoding."),
    "too-large": _error("It is too large", "No real record is this large. Ask the chat to send the block again."),
    # A block's notes
    "cleaned": _note("Damage from copying was undone", "Paste the message that we make, not the text as you found it."),
    "guide-form": _note("It cannot be pasted", "Upload its state instead, as SESSION_STATE.json."),
    "approval-pending": _note(
        "It is still waiting for your approval",
        "Approve or refuse it in the old chat, and keep the delta that follows.",
    ),
    "bootstrap-incomplete": _note(
        "Not all of CBG's own files were inspected",
        "Ask the next chat to inspect them and list them in active_l0_sources.",
    ),
    "bad-timestamp": _note("A time is oddly written", "Ask the chat to write times like 2026-09-03T11:15:00Z."),
    "odd-basis": _note("It names an odd predecessor", "Check that this delta follows the state that you expect."),
    "odd-characters": _note(
        "A value has odd characters", "Read the value. If copying or saving garbled it, copy the block again."
    ),
    # Pre-flight holds; approval-pending and not-bootstrapped are holds too
    "unread-source": _error(
        "A source could not be read, and something newer may be in it",
        "Get that source again, or leave it out if it cannot matter.",
    ),
    "left-out": _error("Something newer was left out by narrowing", "Narrow less, so that the newer chat counts too."),
    "several-projects": _error("These blocks come from more than one Project", "Choose the Project that you mean."),
    "newer-rejected": _error("A block that may be newer is not usable", "Get that block again from the old chat."),
    "moved-on": _error("The record seems to have changed after its last backup", _PRINT),
    "conflict": _error("Two different states have the same number", _COMPARE),
    "out-of-order": _error("The record may have been started again", _COMPARE),
    "entries-lost": _error("The newest state lacks something that you approved or revoked", _COMPARE),
    "entries-rewritten": _error("An approval was reworded, and no decision says so", _COMPARE),
    "not-recorded": _error("The last decision is missing from the record", "Ask the chat to record that decision."),
    "garbled": _error(
        "Some words were garbled on the way here",
        "Copy the block again with the code box's Copy button, or ask for it.",
    ),
    "unsure-origin": _error(
        "The newest block may not be a true copy of your record", "Look it up in the chat, or ask for a fresh delta."
    ),
    # Pre-flight notes
    "counter-restarted": _note(
        "The chat started counting again", "Nothing is lost: the lower number is the newer state."
    ),
    "earlier-sign": _note("An earlier chat went on after its last backup", "Check that the record has that decision."),
    "revoked": _note("An approval was revoked", "Check that you meant this."),
    "settled": _note("You overruled this earlier", "Delete the folder's pick file to take that back."),
    "seq-gap": _note("Some steps were not found", "Each snapshot holds the whole record, so none of them is needed."),
    "open-conflicts": _note("A conflict is open", "Settle them in the next chat."),
    "blocking-decisions": _note("A decision blocks the work", "Answer them first in the next chat."),
    "newer-abandoned": _note("A newer block does not count", "If you did approve it, pick it."),
    "newer-accepted": _note("There is a newer state", "Pick the newest state to go on from it instead."),
    "entries-changed": _note("An entry changed on the way", "Check that you meant this."),
    # Why a source was not read. Its own message names the way out.
    "cannot-open": _error("It cannot be opened", "Check its name, and that no other program has locked it."),
    "not-text": _error("It is not text", "Give the chat as text, a document, a saved page or an export."),
    "wrong-encoding": _error("Its letters cannot be read", "Save it as UTF-8, or name its encoding."),
    "damaged": _error("It is cut short or corrupt", "Download, export or save it again."),
    "password": _error("It has a password", "Open it with the password, and save a copy without one."),
    "past-limit": _error("It is past a limit", "Give only the part that holds the chat."),
    "missing-part": _error("A part of it is missing", "Give the missing part as well."),
    "not-read-whole": _error("A part of it could not be read", "Open it, go to the chat's end, and copy the text."),
    "unknown-format": _error("Its format is not known", "Open it, and copy the text."),
    "no-clipboard": _error("There is no clipboard here", "Use a file instead."),
    "clipboard-empty": _error("The clipboard holds no text", "Go to the end of the chat, select all, and copy."),
    "clipboard-failed": _error("The clipboard could not be used", "Copy again, or use a file instead."),
    # Refusals
    "not-ready": _error("The verdict is not ready", "Mend what holds it, or pick a state."),
    "upload-only": _error("This state cannot be pasted", "Upload it as SESSION_STATE.json."),
    "no-such-block": _error("No block has that id", "Use an id from the list of blocks."),
    "no-such-project": _error("No one Project has that name", "Choose one of those listed."),
    "not-accepted": _error("That block restores nothing", "Pick an accepted block."),
    "ambiguous-id": _error("Two blocks have that id", "Give only the source that holds the right one."),
    "nothing-to-ask": _error("There is nothing to ask the chat for", "Give the source that the report names."),
    "no-scope": _error("An authorisation needs a scope", "Say what may be rebuilt."),
    "record-exists": _error("There is an earlier record", "Go on from it, or authorise a rebuild."),
    "is-a-source": _error("That file is one of the sources", "Name another file."),
    "file-exists": _error("That file has other content", "Name another file, or have it replaced."),
    "cannot-write": _error("It could not be written", "Name another file or folder."),
}


def finding(
    code: str, message: str, path: str | None = None, line: int | None = None, column: int | None = None
) -> Finding:
    return Finding(code, CODES[code].severity, message, CODES[code].remedy, path, line, column)
