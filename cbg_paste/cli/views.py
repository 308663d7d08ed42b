"""The parts that several reports share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cbg_paste import Block, Finding, Report
from cbg_paste.api import CLIPBOARD
from cbg_paste.cli.as_json import highest_seq
from cbg_paste.cli.terminal import Part, Styled, Terminal, width
from cbg_paste.wording import count, listing, place, seq_of, shorten

_MARKS = {
    "abandoned": "abandoned branch",
    "reasoning": "model's reasoning",
    "tool-text": "tool text",
    "unknown-layout": "unknown layout",
    "unlabelled": "no label",
    "extracted": "from a PDF",
}
_AROUND = 50  # characters of a long line that are shown on each side of a fault


def status(block: Block) -> Styled:
    return Styled("accepted", "green") if block.accepted else Styled(block.status, "red")


def marks(block: Block) -> str:
    return "".join(f"[{_MARKS[mark]}] " for mark in (block.origin.aside, block.origin.doubt) if mark)


def gist(block: Block) -> str:
    if not block.accepted:
        return f"{block.kind}: {', '.join(block.errors)}"
    return shorten(block.summary or "") if block.is_delta else "a state file"


def show_blocks(out: Terminal, blocks: Sequence[Block]) -> None:
    out.gap()
    out.table([(place(b.origin), seq_of(b), Styled(b.id, "dim"), status(b), marks(b) + gist(b)) for b in blocks])


def show_findings(out: Terminal, block: Block, findings: Iterable[Finding]) -> None:
    """Each as a compiler shows it: place, cause, the line with a caret, and the next step."""
    findings = list(findings)
    lines = block.text.split("\n") if findings else []
    last_with_hint = {found.hint: found for found in findings}
    for found in findings:
        out.gap()
        out.line(Styled(f"{place(block.origin, found.line)}:{found.column}: ", "bold"), *code(found), found.message)
        row = (found.line or 0) - block.origin.line
        column = (found.column or 1) - (1 if row else block.origin.column)
        if row or column or found.code == "truncated":
            _show_line(out, found.line or 0, lines[row], column)
        if last_with_hint[found.hint] is found:
            out.line("  ", Styled(found.hint, "dim"))


def code(found: Finding) -> list[Part]:
    if found.severity == "error":
        return [Styled(found.code, "red"), ": "]
    return [Styled(f"note {found.code}", "yellow"), ": "]


def _show_line(out: Terminal, number: int, line: str, column: int) -> None:
    before, after = line[:column].replace("\t", " "), line[column : column + _AROUND + 1].replace("\t", " ")
    before = before if len(before) <= _AROUND + 3 else "..." + before[-_AROUND:]
    out.line(f"  {number} | {before}{shorten(after, _AROUND)}")
    out.line(f"  {' ' * len(str(number))} | {' ' * width(before)}", Styled("^", "red"))


def show_recovery_sources(out: Terminal) -> None:
    out.gap()
    out.line("CBG restores a record from only three sources:")
    out.line("  1. a SESSION_STATE.json that you downloaded: upload it before the first message")
    out.line("  2. a pasted CANON_STATE_DELTA whose current_state is complete and valid")
    out.line("  3. your explicit authorisation to rebuild it from the evidence, marked L1A")


def show_reading(out: Terminal, report: Report, always: bool = False) -> None:
    """What was read, and what was passed over."""
    out.gap()
    read = [
        source
        for source in report.sources
        if not (source.error or source.skipped or source.format == "zip") or source.conversations
    ]
    conversations = sum(source.conversations for source in report.sources)
    has_clipboard = any(source.path == CLIPBOARD for source in read)
    if always or conversations or len(read) > 1:
        what = read[0].path if len(read) == 1 else count(len(read), "source" if has_clipboard else "file")
        out.line(f"Read {what}", f" ({count(conversations, 'conversation')})." if conversations else ".")
    for reason, number in Counter(source.skipped for source in report.sources if source.skipped).items():
        names = [source.path for source in report.sources if source.skipped == reason]
        out.line(f"Skipped {count(number, 'file')} ({reason}): {listing(names, 3)}")
    for note in dict.fromkeys(source.note for source in report.sources if source.note):
        out.line(f"{listing((source.path for source in report.sources if source.note == note), 3)}: {note}.")
    if report.left_out:
        top = highest_seq(report.left_out)
        highest = "none has a readable seq" if top is None else f"the highest seq among them is {top}"
        out.line(Styled(f"Narrowing left out {count(len(report.left_out), 'block')}; {highest}.", "yellow"))


def show_unread(out: Terminal, report: Report) -> None:
    out.gap()
    for source in report.unread:
        out.line(Styled(f"Could not read {source.path}: ", "red"), f"{source.error}.")


def show_headline(out: Terminal, report: Report, word: Styled, sentence: str) -> None:
    """The one line to trust. It never sounds complete when a source was not read."""
    if not report.unread:
        out.line(word, "  ", sentence)
        return
    what = report.unread[0].path if len(report.unread) == 1 else count(len(report.unread), "source")
    rest = f" In what was read: {sentence}" if report.blocks else ""
    out.line(Styled("INCOMPLETE", "red"), f"  Could not read {what}.{rest}")
    show_unread(out, report)


def show_nothing_found(out: Terminal, report: Report) -> None:
    where = "in the part that you narrowed to" if report.left_out else "here"
    show_headline(out, report, Styled("NO BLOCKS", "red"), f"There is no CANON_STATE_DELTA or SESSION_STATE {where}.")
    show_reading(out, report, always=not report.unread)


def exit_status(report: Report, is_good: bool) -> int:
    return 2 if report.unread else 0 if is_good else 1
