"""The holds and notes of a pre-flight, in plain words."""

import re
from difflib import SequenceMatcher
from itertools import groupby

from cbg_paste import Preflight, Sign
from cbg_paste.codes import CODES
from cbg_paste.present import parts
from cbg_paste.present.view import Part, Styled, View
from cbg_paste.recovery.approvals import Difference
from cbg_paste.recovery.holds import Case
from cbg_paste.recovery.sameness import reworded_field
from cbg_paste.wording import listing, name, shorten

_MOST_CASES, _MOST_NOTES, _MOST_BLOCKS = 8, 3, 3
_SAID_ELSEWHERE = ("guide-form", "cleaned", "odd-basis", "approval-pending")


def show(view: View, answer: Preflight) -> None:
    """The holds, the faults of what may be newer, and the notes."""
    for code, holds in groupby(answer.holds, key=lambda hold: hold.code):
        if code != "unread-source":
            view.section("hold")
            if answer.verdict != "hold" or code != answer.holds[0].code:  # else the headline says it
                view.line(*parts.titled(code, is_an_error=not answer.block))
            _show_the_cases(view, [hold.case for hold in holds])
            if not answer.block:  # else a pick has settled it
                view.advise(CODES[code].remedy)
        if code == "several-projects" and not answer.block:
            return  # all the rest comes of comparing records that have nothing to do with each other
    for block in answer.maybe_newer[-_MOST_BLOCKS:]:
        parts.show_findings(view, block, (found for found in block.findings if found.severity == "error"))
    _show_the_notes(view, answer)


def _show_the_notes(view: View, answer: Preflight) -> None:
    view.section("notes")
    own = [found for found in answer.block.findings if found.code not in _SAID_ELSEWHERE] if answer.block else []
    notes = [*answer.notes, *sorted(own, key=lambda found: found.code)]
    if any(hold.code == "entries-rewritten" for hold in answer.holds):
        notes = [note for note in notes if note.code != "entries-changed"]
    for _, alike in groupby(notes, key=lambda found: found.code):
        found = list(alike)
        most = len(found) if found[0].code == "revoked" else 1 if found[0] in own else _MOST_NOTES
        for note in found[-most:]:
            more = f" (and {len(found) - most:,} more)" if len(found) > most and note is found[-1] else ""
            view.line(Styled("Note: ", "warn"), note.message, more, Styled(f" ({note.code})", "faint"))


def _show_the_cases(view: View, cases: list[Case]) -> None:
    for _, message, about, brief in cases[-_MOST_CASES:]:
        if isinstance(about, Difference) and about.own and about.kind == "rewritten":
            _show_the_words(view, about, about.own)
        else:
            view.line(brief or message, indent=1)
        if isinstance(about, Sign) and about.text:
            view.line(f"“{about.text}”", indent=2)
    if len(cases) > _MOST_CASES:
        view.line(f"and {len(cases) - _MOST_CASES:,} more", indent=1)


def _show_the_words(view: View, difference: Difference, own: dict[str, str]) -> None:
    approved = difference.other.fields
    field = reworded_field(approved, own)
    was, now, swaps = word_by_word(approved.get(field, ""), own.get(field, ""))
    view.line(f"the {field} of approval {own['delta_id']}, since {name(difference.other.snapshot.block)}:", indent=1)
    view.line(*was, indent=2, marker="Was:")
    view.line(*now, indent=2, marker="Now:")
    view.line(listing(swaps, 5), indent=2, marker="Differs:")


def word_by_word(old: str, new: str) -> tuple[list[Part], list[Part], list[str]]:
    """Both texts with the words that differ marked, and each difference in a few words."""
    one, other = (re.findall(r"\s*(?:[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+)", shorten(text, 4000)) for text in (old, new))
    was: list[Part] = []
    now: list[Part] = []
    swaps = []
    matcher = SequenceMatcher(None, [word.strip() for word in one], [word.strip() for word in other], autojunk=False)
    for step, start, end, new_start, new_end in matcher.get_opcodes():
        gone, come = "".join(one[start:end]), "".join(other[new_start:new_end])
        was.append(gone if step == "equal" else Styled(gone, "removed"))
        now.append(come if step == "equal" else Styled(come, "added"))
        if step != "equal":
            gone, come = (f"“{shorten(words.strip(), 40)}”" for words in (gone, come))
            swaps.append(
                {"replace": f"{gone} became {come}", "delete": f"{gone} is gone", "insert": f"{come} is new"}[step]
            )
    return was, now, swaps
