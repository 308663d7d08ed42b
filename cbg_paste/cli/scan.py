"""`cbg-paste scan`: which of my chats hold recovery material?"""

import sys
from argparse import Namespace
from itertools import groupby

from cbg_paste import Block
from cbg_paste.cli import saving, views
from cbg_paste.cli.as_json import write_json
from cbg_paste.cli.commands import Suggestion, show_next, suggest
from cbg_paste.cli.inputs import gather
from cbg_paste.cli.terminal import Styled, Terminal, day, width
from cbg_paste.model import Json
from cbg_paste.recovery.groups import Group, by_project, last_active
from cbg_paste.recovery.narrowing import NO_PROJECT, left_out_a_higher_seq
from cbg_paste.wording import count, inert, listing, shorten

_VERDICTS = {"ready": "green", "hold": "yellow", "recovery-mode": "red"}
_LEGEND = {"!": "! rejected", "?": "? seq not readable", "(": "( ) abandoned branch or reasoning"}
_MOST_RICH_ROWS = 300  # rich takes a millisecond for each


def run(options: Namespace) -> int:
    report = gather(options)
    saved = saving.save(report, options.save)
    groups, out = by_project(report), Terminal(sys.stdout)
    if options.json:
        write_json(sys.stdout, report, groups=[_as_json(group) for group in groups], **saved)
    elif groups:
        accepted = sum(block.accepted for block in report.blocks)
        chats = count(
            sum(len(group.chats) for group in groups),
            "chat" if all(b.origin.message for b in report.blocks) else "place",
        )
        sentence = f"{count(len(report.blocks), 'block')} in {chats}; {accepted:,} accepted."
        views.show_headline(out, report, Styled("FOUND", "green" if accepted else "red"), sentence)
        _show_groups(out, groups, report.left_out)
        views.show_reading(out, report, always=True)
        saving.show_saved(out, saved)
        show_next(out, options, [_next_step(options, group, len(groups) > 1) for group in groups])
    else:
        views.show_nothing_found(out, report)
        show_next(out, options, [("What you can still do", suggest(options, "preflight"))])
    return 2 if saving.has_failed(saved) else views.exit_status(report, any(b.accepted for b in report.blocks))


def _title(group: Group) -> str:
    return f"Project {group.project}" if group.project else "No Project"


def _next_step(options: Namespace, group: Group, is_one_of_several: bool) -> Suggestion:
    if not is_one_of_several:
        return "What to start the next chat with", suggest(options, "preflight")
    return _title(group), suggest(options, "preflight", "--project", group.project or NO_PROJECT)


def _show_groups(out: Terminal, groups: list[Group], left_out: tuple[Block, ...]) -> None:
    tables = [[_row(chat) for chat in group.chats] for group in groups]
    for group, rows in zip(groups, tables, strict=True):
        answer = group.answer
        holds = listing(dict.fromkeys(found.code for found in answer.findings if found.severity == "error"))
        verdict = Styled(answer.verdict.upper().replace("-", " "), _VERDICTS[answer.verdict])
        out.gap()
        out.line(
            Styled(_title(group), "bold"),
            "  ",
            verdict,
            "  ",
            _offer(answer.block, left_out) if answer.block else holds,
        )
        if out.is_screen and sum(map(len, tables)) <= _MOST_RICH_ROWS:
            _draw(out, rows)
        else:
            out.table(rows)
    used = "".join(row[2] for rows in tables for row in rows)
    if legend := [meaning for sign, meaning in _LEGEND.items() if sign in used]:
        out.gap()
        out.line(Styled("   ".join(legend), "dim"))


def _offer(block: Block, left_out: tuple[Block, ...]) -> str:
    outside = "" if block.origin.message else f", from {block.origin.path}"
    warning = ", but narrowing left out a higher seq" if left_out_a_higher_seq(left_out, block) else ""
    return f"seq {block.seq}{outside}{warning}"


def _row(chat: list[Block]) -> tuple[str, str, str, str]:
    origin = chat[0].origin
    conversation = origin.conversation if origin.message or (origin.conversation and origin.conversation.id) else None
    title = shorten(conversation.title or "Untitled", 50) if conversation else origin.path
    return title, day(last_active(chat)), _run_of_seqs(chat), (conversation and conversation.url) or ""


def _run_of_seqs(chat: list[Block]) -> str:
    """`1-4 5! (6)`: three or more accepted seqs in a row make a range."""

    def run_key(item: tuple[int, Block]) -> object:
        index, block = item
        return (block.seq or 0) - index if block.accepted and block.origin.live else str(index)

    words = []
    for _, group in groupby(enumerate(chat), run_key):
        run = [block for _, block in group]
        for word in [f"{run[0].seq}-{run[-1].seq}"] if len(run) > 2 else [str(block.seq) for block in run]:
            word = word.replace("None", "?") + ("" if run[0].accepted else "!")
            words.append(word if run[0].origin.live else f"({word})")
    return " ".join(words if len(words) <= 14 else [*words[:3], "...", *words[-10:]])


def _draw(out: Terminal, rows: list[tuple[str, str, str, str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    # A link needs most of a line to stay whole, so it goes under the title and the seqs, in one column with both.
    room = max(width(title) for title in ("Chat", *(row[0] for row in rows))) + 3
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("Date", no_wrap=True)
    table.add_column("Chat".ljust(room) + "Seqs", overflow="fold")
    for title, date, seqs, link in rows:  # as Text, so that no title is taken for markup
        run = Text(seqs)
        run.highlight_regex(r"\S+!\)?", "bold red")
        under = (f"\n{link}" if link else "", "dim")
        table.add_row(date, Text.assemble(inert(title), " " * (room - width(title)), run, under))
    Console(file=out.stream, color_system="auto" if out.has_colour else None).print(table)


def _as_json(group: Group) -> Json:
    answer = group.answer
    return {
        "project": group.project,
        "verdict": answer.verdict,
        "block": answer.block and answer.block.id,
        "findings": [found._asdict() for found in answer.findings],
    }
