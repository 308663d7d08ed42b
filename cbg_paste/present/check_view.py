"""Which blocks are here, and is each one good?"""

from cbg_paste.app.request import Result
from cbg_paste.present import parts
from cbg_paste.present.view import Styled, View
from cbg_paste.wording import count, seq_of


def view_of(result: Result) -> View:
    blocks = result.report.blocks
    rejected = sum(not block.accepted for block in blocks)
    if len(blocks) == 1:
        what = f"{'The delta' if blocks[0].is_delta else 'The state'} ({seq_of(blocks[0])})"
        sentence = f"{what} is L1 recovery text: it restores nothing." if rejected else f"{what} is a recovery source."
    elif rejected:
        sentence = f"{rejected:,} of {count(len(blocks), 'block')} {'is' if rejected == 1 else 'are'} L1 recovery text."
    else:
        sentence = f"All {len(blocks):,} blocks are recovery sources."
    view = parts.begin(result, Styled("REJECTED", "bad") if rejected else Styled("ACCEPTED", "good"), sentence)
    parts.show_blocks(view, blocks)
    for block in blocks:
        parts.show_findings(view, block, block.findings)
    if rejected:
        parts.show_recovery_sources(view)
    return parts.finish(view, result)
