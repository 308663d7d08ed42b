"""CBG's words and ours, for someone who meets them for the first time."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    word: str
    pattern: str
    meaning: str


TERMS = (
    Term("CBG", "CBG", "Canon Boundary Guard: the instructions that make a ChatGPT Project keep a record."),
    Term(
        "record",
        "(?<=restore the )record|(?<=Until the )record|(?<=The )record",
        "The list of all that you approved, which CBG keeps. It vanishes with the chat.",
    ),
    Term(
        "delta",
        "CANON_STATE_DELTA|deltas?",
        "The backup that ChatGPT prints after each decision. A good one holds your whole record.",
    ),
    Term("block", "blocks?(?! the work)", "A delta or a state file, as it was found in what you gave."),
    Term("seq", "(?:state_)?seqs?", "The number of a backup. It goes up by one with each decision."),
    Term("snapshot", "snapshots?", "Your whole record, as it stood at one moment."),
    Term(
        "SESSION_STATE.json",
        r"SESSION_STATE(?:\.json)?",
        "Your record as a file. Upload it before the first message of a chat, and CBG goes on from it.",
    ),
    Term("current_state", "current_state", "The part of a delta that holds the record itself."),
    Term(
        "L1A",
        "L1A",
        "Chat text that you expressly approve, for a purpose that you state. CBG may rebuild a record from it.",
    ),
    Term("L1", "L1(?: recovery text)?", "Plain chat text. CBG may read it, but restores nothing from it."),
    Term("scope", "scope", "The words that say what exactly you approve."),
    Term("mode", "mode [ABC]", "How CBG classes a change. Modes B and C change the record, so each prints a delta."),
    Term("fork", "fork", "Two different states with one number, as when two chats went on from the same backup."),
    Term(
        "bootstrap surfaces",
        "bootstrap surfaces",
        "Five of CBG's own files, which ChatGPT must inspect before it starts a record.",
    ),
    Term(
        "export",
        "(?<=account )export|(?<=an )export",
        "A zip of all your chats. ChatGPT mails it to you: open Settings, Data controls, Export.",
    ),
)
_ANY = re.compile("|".join(rf"(?<![\w/.-])({term.pattern})(?![\w/-])" for term in TERMS))


class Explainer:
    """Finds each term once, where a reader first meets it."""

    def __init__(self) -> None:
        self._met: set[Term] = set()

    def split(self, text: str) -> list[tuple[str, Term | None]]:
        pieces: list[tuple[str, Term | None]] = []
        done = 0
        for found in _ANY.finditer(text):
            if (term := TERMS[(found.lastindex or 1) - 1]) not in self._met:
                self._met.add(term)
                pieces += [(text[done : found.start()], None), (found[0], term)]
                done = found.end()
        return [piece for piece in (*pieces, (text[done:], None)) if piece[0]]
