"""`cbg-paste check`: which blocks are here, and is each one good?"""

import sys
from argparse import Namespace

from cbg_paste import Report
from cbg_paste.cli import saving, views
from cbg_paste.cli.as_json import write_json
from cbg_paste.cli.commands import show_next, suggest
from cbg_paste.cli.inputs import gather
from cbg_paste.cli.terminal import Styled, Terminal
from cbg_paste.wording import count, seq_of


def run(options: Namespace) -> int:
    report = gather(options)
    saved = saving.save(report, options.save)
    out = Terminal(sys.stdout)
    if options.json:
        write_json(sys.stdout, report, **saved)
    elif report.blocks:
        _show(out, report)
        saving.show_saved(out, saved)
        show_next(out, options, [("What to start the next chat with", suggest(options, "preflight"))])
    else:
        views.show_nothing_found(out, report)
        if not report.unread:
            show_next(out, options, [("Where else to look", suggest(options, "preflight"))])
    all_accepted = bool(report.blocks) and all(block.accepted for block in report.blocks)
    return 2 if saving.has_failed(saved) else views.exit_status(report, all_accepted)


def _show(out: Terminal, report: Report) -> None:
    blocks = report.blocks
    rejected = sum(not block.accepted for block in blocks)
    if len(blocks) == 1:
        what = f"{'The delta' if blocks[0].is_delta else 'The state'} ({seq_of(blocks[0])})"
        sentence = f"{what} is L1 recovery text: it restores nothing." if rejected else f"{what} is a recovery source."
    elif rejected:
        sentence = f"{rejected:,} of {count(len(blocks), 'block')} {'is' if rejected == 1 else 'are'} L1 recovery text."
    else:
        sentence = f"All {len(blocks):,} blocks are recovery sources."
    views.show_headline(out, report, Styled("REJECTED", "red") if rejected else Styled("ACCEPTED", "green"), sentence)
    views.show_blocks(out, blocks)
    for block in blocks:
        views.show_findings(out, block, block.findings)
    if rejected:
        views.show_recovery_sources(out)
    views.show_reading(out, report)
