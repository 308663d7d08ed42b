"""The one table of codes: findings, holds, source errors and refusals.

Each is one record, with its plain words and its way out. A hold also has the questions that are asked under it.
"""

from typing import Literal, NamedTuple

from cbg_paste.model import Block, Finding, Severity

Request = Literal["compare", "send-again", "catch-up", "record", "respell", "inspect"]


class QuestionKind(NamedTuple):
    name: str
    says: str  # it may have {backup}, {chat}, {noun} and {detail}
    accept: str  # the two answers, worded for buttons
    restore: str = ""
    request: Request | None = None  # what a chat can be asked to do about it


class Code(NamedTuple):
    severity: Severity
    headline: str
    remedy: str
    predicate: str = ""  # of a block's error: what is wrong, to follow a subject
    questions: tuple[QuestionKind, ...] = ()


def _fault(predicate: str, remedy: str, *questions: QuestionKind) -> Code:
    return Code("error", f"It {predicate}", remedy, predicate, questions)


def _error(headline: str, remedy: str, *questions: QuestionKind) -> Code:
    return Code("error", headline, remedy, questions=questions)


def _note(headline: str, remedy: str, *questions: QuestionKind) -> Code:
    return Code("note", headline, remedy, questions=questions)


def _change(name: str, says: str, accept: str = "I asked for that", restore: str = "Put it back") -> QuestionKind:
    return QuestionKind(name, says, accept, restore, "compare")


_GO_ON = "Go on without it"
_WHOLE = "Ask the chat to send the backup again with the whole record in it."
_MEND = "Ask the chat to send it again with this mended."
_COPY_BUTTON = (
    "Press the Copy button under that reply, and give that too. Selecting all again gives the same gaps. "
    "If the reply itself broke off, ask the chat to send it again."
)
_REVIEW = "Say whether you asked for that, or have it put back."
_ANSWER = "Ask that chat for a new backup, or say here what is right."

CODES: dict[str, Code] = {
    # A block's errors
    "no-current-state": _fault("does not hold the record", _WHOLE),
    "partial-state": _fault("holds only a part of the record", _WHOLE),
    "elided": _fault("leaves entries out", "Ask the chat to send it again with every entry written out."),
    "missing-field": _fault("lacks a field", _MEND),
    "unknown-field": _fault("has a field that CBG does not allow", _MEND),
    "bad-value": _fault("has a value that CBG does not allow", _MEND),
    "seq-mismatch": _fault("has two numbers that disagree", _MEND),
    "not-bootstrapped": _fault(
        "lists none of CBG's own files as inspected",
        "Have the chat inspect the five bootstrap surfaces, then save the state again.",
        QuestionKind(
            "no-sources",
            "{backup} lists none of CBG's own files as inspected",
            "Go on anyway",
            "Put it back",
            "inspect",
        ),
    ),
    "state-in-chat": _fault(
        "is only a printout of the record",
        "Download SESSION_STATE.json from the chat, or ask it for a backup. "
        "If this is that file with words added, take them out.",
    ),
    "wrong-label": _fault(
        "is marked as not approved", "If you approve it, say so in the chat and keep the backup that follows."
    ),
    "truncated": _fault("is cut off", _COPY_BUTTON),
    "wrapped": _fault(
        "has lines that were broken up",
        "Copy it again with the code box's Copy button, and save it without line wrapping.",
    ),
    "duplicate-key": _fault("has a field twice", _MEND),
    "not-json": _fault(
        "is not in the form that CBG reads",
        "Copy it again with the code box's Copy button, or ask the chat to send it as strict JSON.",
    ),
    "placeholder": _fault("is only a blank form", "Put the real backup between the banner lines."),
    "undecodable": _fault("has letters that cannot be read", "Save the text as UTF-8, or name its encoding."),
    "too-large": _fault("is too large", "No real record is this large. Ask the chat to send the backup again."),
    # A block's notes
    "cleaned": _note("Damage from copying was undone", "Paste the message that we make, not the text as you found it."),
    "guide-form": _note("It cannot be pasted", "Upload its state instead, as SESSION_STATE.json."),
    "approval-pending": _note(
        "It is still waiting for your approval",
        "Approve or refuse it in the old chat, and keep the delta that follows.",
        QuestionKind("pending", "{backup} is still waiting for your approval", "I approve it", request="catch-up"),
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
        QuestionKind("unread", "{detail} could not be read, and something newer may be in it", _GO_ON),
    ),
    "left-out": _error(
        "Something newer was left out",
        "Narrow less, so that the newer chat counts too.",
        QuestionKind("left-out", "you left out {chat}, which has something newer", _GO_ON),
    ),
    "several-projects": _error(
        "These backups are of more than one record", "Choose the record that you mean, or say that they are one."
    ),
    "newer-rejected": _error(
        "A backup that may be newer cannot be used",
        _ANSWER,
        QuestionKind("unusable", "{backup} may be your newest, but it {detail}", _GO_ON, "Add it", "send-again"),
    ),
    "moved-on": _error(
        "The record seems to have changed after its last backup",
        _ANSWER,
        QuestionKind(
            "sign", "{chat} {detail}, but printed no backup of that", "Nothing is missing", request="catch-up"
        ),
        QuestionKind("decided", "you decided something in {chat} after its last backup", _GO_ON, request="catch-up"),
    ),
    "not-restored": _error(
        "The chat did not restore the backup that you pasted",
        "Start a new chat with the backup.",
        QuestionKind("not-restored", "you pasted {backup}, but {chat} {detail}", "Go on from what I pasted"),
    ),
    "conflict": _error(
        "Two different backups have the same number",
        "Keep the work of both chats, or of one.",
        _change(
            "rival", "{chat} has another {backup}, with something that your newest lacks", "Leave it out", "Keep both"
        ),
    ),
    "out-of-order": _error(
        "A later backup has a lower number",
        _ANSWER,
        QuestionKind("lower-seq", "{chat} later went back to {backup}", "Go on from the newest", "Add it", "compare"),
    ),
    "entries-lost": _error(
        "The newest backup lacks something that you decided",
        _REVIEW,
        _change("removed", "{noun} is gone from {backup}, and no decision says so"),
        _change("revoked", "{backup} revokes an approval, and no decision says so"),
        _change(
            "revived", "{backup} brings a revoked approval back, and no decision says so", restore="Keep it revoked"
        ),
        _change("unrecorded", "your newest backup lacks an approval that {backup} shows", "Leave it out", "Add it"),
        _change("fork", "your newest backup lacks something that was decided in {chat}", "Leave it out", "Keep both"),
    ),
    "entries-rewritten": _error(
        "An approval was reworded, and no decision says so",
        _REVIEW,
        _change("reworded", "{backup} rewords an approval, and no decision says so"),
        _change("retargeted", "{backup} changes what an approval is for, and no decision says so"),
    ),
    "entries-added": _error(
        "An approval was added, and no decision says so",
        "Keep it, or have it taken out.",
        _change("added", "{backup} adds an approval that its decision does not name", "I approved that", "Take it out"),
    ),
    "not-recorded": _error(
        "A decision is missing from the record",
        _ANSWER,
        QuestionKind("not-recorded", "{backup} does not record its own decision", "Leave it out", "Add it", "record"),
        # What the operator typed. It is answered from the start, and accepting takes it back.
        QuestionKind("typed", "you added an approval that no backup has", "Take it out", "Add it"),
    ),
    "garbled": _error(
        "Some words were garbled on the way here",
        "Copy the backup again with the code box's Copy button.",
        QuestionKind("garbled", "{backup} has {detail}", "Those words are right", "Put it back", "respell"),
    ),
    "unsure-origin": _error(
        "The newest backup may not be a true copy of your record",
        "Look it up in the chat, or ask for a new backup.",
        QuestionKind("unsure", "{backup} {detail}", "It is my true record", request="catch-up"),
    ),
    # Pre-flight notes; newer-abandoned is a hold too, where that branch is the later one
    "counter-restarted": _note(
        "The chat started counting again", "Nothing is lost: the lower number is the newer backup."
    ),
    "revoked": _note("An approval was revoked", "Check that you meant this."),
    "settled": _note("You have answered this", "Answer it again to change that."),
    "seq-gap": _note(
        "Some backups were not found",
        "Each backup holds the whole record. See that the newest has what you decided in those steps.",
    ),
    "open-conflicts": _note("A conflict is open", "Settle them in the next chat."),
    "blocking-decisions": _note("A question blocks the work", "Answer them first in the next chat."),
    "newer-abandoned": _note(
        "A newer backup is not in the live chat",
        "If you did approve it, pick it.",
        QuestionKind("other-branch", "a later version of a reply in {chat} has {backup}", _GO_ON, "Add it"),
    ),
    "newer-accepted": _note("There is a newer backup", "Pick the newest backup to go on from it instead."),
    "entries-changed": _note("A decision changed an earlier entry", "Check that you meant this."),
    "state-file-behind": _note(
        "Your state file is out of date", "If it is one of your Project's Sources, replace it with the newest state."
    ),
    # Why a source was not read. Its own message names the way out.
    "cannot-open": _error("It cannot be opened", "Check its name, and that no other program has locked it."),
    "not-text": _error("It is not text", "Give the chat as text, a document, a saved page or an export."),
    "wrong-encoding": _error("Its letters cannot be read", "Save it as UTF-8, or name its encoding."),
    "damaged": _error("It is cut short or corrupt", "Download, export or save it again."),
    "password": _error("It has a password", "Open it with the password, and save a copy without one."),
    "past-limit": _error("It is past a limit", "Give only the part that holds the chat."),
    "missing-part": _error("A part of it is missing", "Give the missing part as well."),
    "not-read-whole": _error("A part of it could not be read", "Open it, go to the chat's end, and copy the text."),
    "later-version": _error("A later release wrote it", "Upgrade cbg-paste."),
    "unknown-format": _error("Its format is not known", "Open it, and copy the text."),
    "no-clipboard": _error("There is no clipboard here", "Use a file instead."),
    "clipboard-empty": _error("The clipboard holds no text", "Go to the end of the chat, select all, and copy."),
    "clipboard-failed": _error("The clipboard could not be used", "Copy again, or use a file instead."),
    # Refusals
    "not-ready": _error("The verdict is not ready", "Answer the questions, or pick a backup."),
    "upload-only": _error("This state cannot be pasted", "Upload it as SESSION_STATE.json."),
    "no-such-block": _error("No block has that id", "Use an id from the list of blocks."),
    "no-such-question": _error("No question has that id", "Use an id from the report."),
    "nothing-to-restore": _error("That question has nothing to put back", "Accept it, and add what is missing."),
    "not-an-approval": _error("Those words cannot be recorded", "Write out what you approved."),
    "no-such-save": _error("No save has that id", "Use an id from the record's list of saves."),
    "no-such-project": _error("No one record has that name", "Choose one of those listed."),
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


def what_is_wrong(block: Block) -> str:
    """Return what is the matter with an unusable block, in words that follow its name."""
    return "is only announced, and is not there" if block.form == "frame only" else CODES[block.errors[0]].predicate
