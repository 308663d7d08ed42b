"""Makes the parts that several views share."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from cbg_paste.app.request import Result
from cbg_paste.codes import CODES
from cbg_paste.model import GIVEN_UP, KEPT, Block, Finding, Origin, Report, Source
from cbg_paste.present.view import Action, Excerpt, Part, Styled, Tone, View
from cbg_paste.wording import CLIPBOARD, chat_name, count, date_of, day, file_name, listing, place, seq_of, shorten

if TYPE_CHECKING:
    from cbg_paste.recovery.verdict import Preflight

WHAT_NEXT = "What to start the next chat with"

_MARKS = {
    "abandoned": "abandoned branch",
    "reasoning": "model's reasoning",
    "tool-text": "tool text",
    "unknown-layout": "unknown layout",
    "unlabelled": "no label",
    "extracted": "from a PDF",
}
_TONES: dict[str, Tone] = {"ready": "good", "hold": "warn", "recovery-mode": "bad"}
_AROUND = 50  # characters of a long line that are shown on each side of a fault


def verdict(preflight: "Preflight") -> Styled:
    return Styled(preflight.verdict.upper().replace("-", " "), _TONES[preflight.verdict])


def in_a_sentence(preflight: "Preflight") -> str:
    """Return the one line to trust."""
    if preflight.block:
        return _what_is_ready(preflight, preflight.block)
    if not preflight.candidate:
        return "Nothing here can restore the record."
    if preflight.choices:
        return f"These backups are of {count(len(preflight.choices), 'record')}. Which one do you mean?"
    others = len({question.says for question in preflight.questions}) - 1
    return preflight.questions[0].says + (f" And {count(others, 'more thing')} to settle." if others else "")


def _what_is_ready(preflight: "Preflight", block: Block) -> str:
    record = preflight.record
    assert record and preflight.candidate
    head = record.by_block[preflight.candidate.id]
    when = date_of(head.original)
    approvals = count(sum(entry["status"] != "revoked" for entry in block.raw_state["authorized_deltas"]), "approval")
    dated = f"of {day(when)}, " if when and not preflight.mended else ""
    facts = f"number {block.highest_seq}, {dated}with {approvals}"
    if preflight.mended:
        return f"Your backup is mended: {facts}."
    if preflight.overruled or head is not record.backups[-1]:
        return f"You picked backup {facts}."
    if preflight.answered:
        return f"Your newest backup stands as you answered: {facts}."
    if _may_have_lost_a_newer_file(preflight, head.seq):
        return f"The newest backup that is left is {facts}."
    return f"Your newest backup is complete: {facts}."


def _may_have_lost_a_newer_file(preflight: "Preflight", seq: int) -> bool:
    """Return whether the operator went on without a kept file whose name has a higher number."""
    names = [file_name(source.path) for source in preflight.report.sources if source.skipped == GIVEN_UP]
    numbers = [re.match(r"seq-([0-9]+)", name) for name in names]
    return any(int(number[1]) > seq for number in numbers if number)


def the_chat(origin: Origin | None) -> str:
    """Return a chat's name as that of something that one can talk to, which a file is not."""
    if origin is None:
        return "the old chat"
    name = chat_name(origin)
    return name if name.startswith(("“", "the ")) else f"the chat in {name}"


def first_errors(block: Block) -> list[Finding]:
    """Return a block's first error of each kind."""
    first: dict[str, Finding] = {}
    for found in block.findings:
        if found.severity == "error":
            first.setdefault(found.code, found)
    return list(first.values())


def status(block: Block) -> Styled:
    return Styled("accepted", "good") if block.accepted else Styled("rejected", "bad")


def marks(block: Block) -> str:
    return "".join(f"[{_MARKS[mark]}] " for mark in (block.origin.aside, block.origin.doubt) if mark)


def one_line(block: Block) -> str:
    if block.accepted:
        return shorten(block.summary or "") if block.is_delta else "a state file"
    errors = block.errors
    return f"{CODES[errors[0]].headline} ({block.status}, {block.kind}: {', '.join(errors)})"


def titled(code: str, is_an_error: bool = True) -> list[Part]:
    """Return a code's plain words, followed by the code itself."""
    return [Styled(CODES[code].headline, "bad" if is_an_error else "warn"), Styled(f" ({code})", "faint")]


def show_blocks(view: View, blocks: Sequence[Block]) -> None:
    view.section("blocks")
    view.table([(place(b.origin), seq_of(b), Styled(b.id, "faint"), status(b), marks(b) + one_line(b)) for b in blocks])


def show_findings(view: View, block: Block, findings: Iterable[Finding]) -> None:
    """Show each finding with its place, cause and line. One fault is said once, however many entries have it."""
    alike: dict[object, list[Finding]] = {}
    for found in findings:
        in_any_entry = re.sub(r"\[\d+\]", "", found.path) if found.path and "[" in found.path else None
        alike.setdefault((found.code, in_any_entry or found.message), []).append(found)
    lines = block.text.split("\n") if alike else []
    for found, *others in alike.values():
        view.section("finding")
        title = titled(found.code, found.severity == "error")
        view.line(Styled(f"{place(block.origin, found.line)}: ", "strong"), *title, f": {found.message}")
        row = (found.line or 0) - block.origin.line
        column = (found.column or 1) - (1 if row else block.origin.column)
        if row or column or found.code == "truncated":
            view.add(_excerpt(found.line or 0, lines[row], column))
        if others:
            view.line(f"The same in {len(others):,} more {'entry' if len(others) == 1 else 'entries'}.", indent=1)
        view.advise(found.hint)


def _excerpt(number: int, line: str, column: int) -> Excerpt:
    before = line[:column] if column <= _AROUND + 3 else "..." + line[column - _AROUND : column]
    after = shorten(line[column : column + _AROUND + 1], _AROUND)
    return Excerpt(number, before.replace("\t", " "), after.replace("\t", " "))


def show_recovery_sources(view: View) -> None:
    view.section("recovery-sources")
    view.line("CBG restores a record from only three sources:")
    view.line("a SESSION_STATE.json that you downloaded: upload it before the first message", indent=1, marker="1.")
    view.line("a pasted CANON_STATE_DELTA whose current_state is complete and valid", indent=1, marker="2.")
    view.line("your explicit authorisation to rebuild it from the evidence, marked L1A", indent=1, marker="3.")


def show_reading(view: View, result: Result, always: bool = False) -> None:
    """Show what was read, what was passed over, and what was saved."""
    view.section("reading")
    report, sources = result.report, result.report.sources
    _show_what_was_read(view, sources, always)
    for reason, number in Counter(source.skipped for source in sources if source.skipped).items():
        names = listing((source.path for source in sources if source.skipped == reason), 3)
        view.line(f"Skipped {count(number, 'file')} ({reason}): {names}")
    for note in dict.fromkeys(source.note for source in sources if source.note):
        view.line(f"{listing((source.path for source in sources if source.note == note), 3)}: {note}.")
    if any(not block.origin.save for block in report.left_out):
        top = highest_seq(report.left_out)
        highest = "none has a readable seq" if top is None else f"the highest seq among them is {top}"
        view.line(f"Narrowing left out {count(len(report.left_out), 'block')}; {highest}.")
    _show_saving(view, result)


def _show_what_was_read(view: View, sources: Sequence[Source], always: bool) -> None:
    """Name the sources, unless there is only one, which goes without saying."""
    read = [source for source in sources if _was_read(source)]
    files = [source for source in read if source.format != KEPT]
    kept_paths = [source.path for source in read if source.format == KEPT]
    folders = dict.fromkeys(path.removesuffix(file_name(path)).rstrip("/\\") for path in kept_paths)
    conversations = sum(source.conversations for source in sources)
    is_worth_saying = always or conversations or len(files) > 1
    if not read or not is_worth_saying:
        return
    noun = "source" if any(source.path == CLIPBOARD for source in files) else "file"
    what = [source.path for source in files] if len(files) < 2 else [count(len(files), noun)]
    what += [f"the backups kept in {folder or '.'}" for folder in folders]
    view.line(f"Read {listing(what)}", f" ({count(conversations, 'conversation')})." if conversations else ".")


def _was_read(source: Source) -> bool:
    """Return whether any of a source was read. Of a zip, only the members count."""
    if source.conversations:
        return True
    return not (source.error or source.skipped or source.format == "zip")


def _show_saving(view: View, result: Result) -> None:
    saved, request = result.saved, result.request
    if saved is None:
        if request.save and request.command == "preflight":
            view.line(Styled(f"Nothing was saved: this is not the record that {request.save} holds.", "warn"))
        return
    if saved.error:
        view.line(Styled(f"Not everything was saved in {saved.folder}: {saved.error}.", "bad"))
        return
    if saved.is_new_folder:
        view.line(f"Made a new folder for your backups: {os.path.abspath(saved.folder)}")
    if request.command == "next":
        view.line(f"Kept {count(len(saved.new), 'new backup')}." if saved.new else "There was no new backup to keep.")
        return
    present = f"; {len(saved.present):,} already there" if saved.present else ""
    view.line(f"Saved {count(len(saved.new), 'block')} in {saved.folder}{present}.")
    if saved.had_records and saved.new_records:
        names = listing(f"“{name}”" for name in saved.new_records)
        view.line(Styled(f"The folder has other backups, and this is kept apart from them: {names}.", "warn"))


def show_unread(view: View, report: Report) -> None:
    view.section("unread")
    for source in report.unread:
        view.line(Styled(f"Could not read {source.path}: ", "bad"), f"{source.error}.")


def new_view(result: Result, word: Styled, sentence: str) -> View:
    """Return a view with its headline, which never sounds complete when a source was not read."""
    report = result.report
    if not report.blocks:
        where = "in the part that you narrowed to" if report.left_out else "here"
        word, sentence = Styled("NO BLOCKS", "bad"), f"There is no CANON_STATE_DELTA or SESSION_STATE {where}."
    if report.unread:
        what = report.unread[0].path if len(report.unread) == 1 else count(len(report.unread), "source")
        rest = f" In what was read: {sentence}" if report.blocks else ""
        word, sentence = Styled("INCOMPLETE", "bad"), f"Could not read {what}.{rest}"
    view = View(word, sentence)
    show_unread(view, report)
    return view


def end_view(view: View, result: Result, always_name_sources: bool = False) -> View:
    """End a view with what was read and saved, and with the way on to the pre-flight."""
    report = result.report
    show_reading(view, result, always_name_sources or not report.blocks)
    view.actions += with_an_encoding(result)
    if report.blocks or not report.unread:
        label = WHAT_NEXT if report.blocks else "Where else to look"
        view.actions.append(Action("preflight", label, result.request.again("preflight")))
    return view


def with_an_encoding(result: Result) -> list[Action]:
    request, report = result.request, result.report
    if request.encoding or not request.sources:
        return []
    if any(source.code == "wrong-encoding" for source in report.unread):
        return [Action("encoding", "If it was saved as UTF-16", request._replace(encoding="utf-16-le"))]
    if any(block.has("undecodable") for block in report.blocks):
        return [Action("encoding", "If it was saved as Western ANSI", request._replace(encoding="cp1252"))]
    return []


def highest_seq(blocks: Iterable[Block]) -> int | None:
    return max((block.highest_seq for block in blocks if block.highest_seq is not None), default=None)
