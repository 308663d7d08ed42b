"""The parts that several reports share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cbg_paste import Block, Finding, Report
from cbg_paste.app.request import Result
from cbg_paste.present.view import Action, Excerpt, Part, Styled, View
from cbg_paste.wording import count, listing, place, seq_of, shorten

WHAT_NEXT = "What to start the next chat with"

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
    return Styled("accepted", "good") if block.accepted else Styled(block.status, "bad")


def marks(block: Block) -> str:
    return "".join(f"[{_MARKS[mark]}] " for mark in (block.origin.aside, block.origin.doubt) if mark)


def gist(block: Block) -> str:
    if not block.accepted:
        return f"{block.kind}: {', '.join(block.errors)}"
    return shorten(block.summary or "") if block.is_delta else "a state file"


def show_blocks(view: View, blocks: Sequence[Block]) -> None:
    view.section("report")
    view.table([(place(b.origin), seq_of(b), Styled(b.id, "faint"), status(b), marks(b) + gist(b)) for b in blocks])


def show_findings(view: View, block: Block, findings: Iterable[Finding]) -> None:
    """Each as a compiler shows it: place, cause, the line with a caret, and the next step."""
    findings = list(findings)
    lines = block.text.split("\n") if findings else []
    last_with_hint = {found.hint: found for found in findings}
    for found in findings:
        view.section("report")
        view.line(Styled(f"{place(block.origin, found.line)}:{found.column}: ", "strong"), *code(found), found.message)
        row = (found.line or 0) - block.origin.line
        column = (found.column or 1) - (1 if row else block.origin.column)
        if row or column or found.code == "truncated":
            _show_line(view, found.line or 0, lines[row], column)
        if last_with_hint[found.hint] is found:
            view.line("  ", Styled(found.hint, "faint"))


def code(found: Finding) -> list[Part]:
    if found.severity == "error":
        return [Styled(found.code, "bad"), ": "]
    return [Styled(f"note {found.code}", "warn"), ": "]


def _show_line(view: View, number: int, line: str, column: int) -> None:
    before, after = line[:column].replace("\t", " "), line[column : column + _AROUND + 1].replace("\t", " ")
    before = before if len(before) <= _AROUND + 3 else "..." + before[-_AROUND:]
    view.add(Excerpt(number, before, shorten(after, _AROUND)))


def show_recovery_sources(view: View) -> None:
    view.section("report")
    view.line("CBG restores a record from only three sources:")
    view.line("  1. a SESSION_STATE.json that you downloaded: upload it before the first message")
    view.line("  2. a pasted CANON_STATE_DELTA whose current_state is complete and valid")
    view.line("  3. your explicit authorisation to rebuild it from the evidence, marked L1A")


def show_reading(view: View, report: Report, always: bool = False) -> None:
    """What was read, and what was passed over."""
    view.section("report")
    read = [
        source
        for source in report.sources
        if not (source.error or source.skipped or source.format == "zip") or source.conversations
    ]
    conversations = sum(source.conversations for source in report.sources)
    has_clipboard = any(source.path == "clipboard" for source in read)
    if always or conversations or len(read) > 1:
        what = read[0].path if len(read) == 1 else count(len(read), "source" if has_clipboard else "file")
        view.line(f"Read {what}", f" ({count(conversations, 'conversation')})." if conversations else ".")
    for reason, number in Counter(source.skipped for source in report.sources if source.skipped).items():
        names = [source.path for source in report.sources if source.skipped == reason]
        view.line(f"Skipped {count(number, 'file')} ({reason}): {listing(names, 3)}")
    for note in dict.fromkeys(source.note for source in report.sources if source.note):
        view.line(f"{listing((source.path for source in report.sources if source.note == note), 3)}: {note}.")
    if report.left_out:
        top = highest_seq(report.left_out)
        highest = "none has a readable seq" if top is None else f"the highest seq among them is {top}"
        view.line(Styled(f"Narrowing left out {count(len(report.left_out), 'block')}; {highest}.", "warn"))


def show_unread(view: View, report: Report) -> None:
    view.section("report")
    for source in report.unread:
        view.line(Styled(f"Could not read {source.path}: ", "bad"), f"{source.error}.")


def begin(result: Result, word: Styled, sentence: str) -> View:
    """With the one line to trust. It never sounds complete when a source was not read."""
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


def finish(view: View, result: Result, always_name_sources: bool = False) -> View:
    """With what was read and saved, and the way on to the pre-flight."""
    report, saved = result.report, result.saved
    show_reading(view, report, always_name_sources or not (report.blocks or report.unread))
    if saved and saved.error:
        view.line(Styled(f"Not all blocks were saved in {saved.folder}: {saved.error}.", "bad"))
    elif saved:
        present = f"; {len(saved.present):,} already there" if saved.present else ""
        view.line(f"Saved {count(len(saved.new), 'block')} in {saved.folder}{present}.")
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
