"""Makes the view of `check`, which lists each block with its faults."""

from collections import Counter

from cbg_paste.app.request import Result
from cbg_paste.codes import CODES
from cbg_paste.present import parts
from cbg_paste.present.view import Styled, View
from cbg_paste.recovery.repeats import apart_from_repeats, is_the_template
from cbg_paste.wording import count, listing, seq_of

_REPEATS = {False: "repeating an accepted state", True: "of CBG's own template"}


def view_of(result: Result) -> View:
    blocks, repeats = apart_from_repeats(result.report.blocks)
    rejected = sum(not block.accepted for block in blocks)
    if len(blocks) == 1:
        what = f"{'The delta' if blocks[0].is_delta else 'The state'} ({seq_of(blocks[0])})"
        sentence = f"{what} {'restores nothing: it is only L1 recovery text' if rejected else 'is a recovery source'}."
    elif rejected:
        verbs = "restores nothing: it is" if rejected == 1 else "restore nothing: they are"
        sentence = f"{rejected:,} of {count(len(blocks), 'block')} {verbs} only L1 recovery text."
    else:
        sentence = f"All {len(blocks):,} blocks are recovery sources."
    if result.preflight and result.preflight.verdict == "hold":
        headline = CODES[result.preflight.findings[0].code].headline
        sentence += f" But the pre-flight would hold: {headline[0].lower()}{headline[1:]}."
    view = parts.new_view(result, Styled("REJECTED", "bad") if rejected else Styled("ACCEPTED", "good"), sentence)
    listed = [block for block in blocks if block.origin.role != "tool"] or blocks
    parts.show_blocks(view, listed)
    unlisted = Counter(_REPEATS[is_the_template(block)] for block in repeats)
    unlisted += Counter({"in tool text": len(blocks) - len(listed)})
    if unlisted:
        view.line(f"Not listed: {listing(f'{number:,} {why}' for why, number in unlisted.items())}.", indent=1)
    for block in listed:
        parts.show_findings(view, block, block.findings)
    if rejected:
        parts.show_recovery_sources(view)
    return parts.end_view(view, result)
