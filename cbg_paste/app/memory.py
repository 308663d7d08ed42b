"""The kept folder as a request uses it: what the order of copying adds, and what is saved."""

import os

from cbg_paste import Block, Report, Sign, keep, preflight
from cbg_paste.app.request import Result, Saved
from cbg_paste.model import Pick, Sighting
from cbg_paste.recovery.lineage import Snapshot
from cbg_paste.recovery.verdict import as_a_pick
from cbg_paste.sources.reader import CLIPBOARD
from cbg_paste.store.keep import keep_a_pick
from cbg_paste.wording import describe


def joined(one: Report, other: Report) -> Report:
    return Report(*(first + second for first, second in zip(one, other, strict=True)))  # type: ignore[arg-type]


def in_copy_order(kept: Report, new: Report) -> Report:
    """Both as one report. A block that comes alone shows nothing of its chat, but it does come after what was kept."""
    known = {block.key for block in kept.blocks}
    if len(new.blocks) != 1 or new.blocks[0].key in known or not (kept.blocks or kept.signs):
        return joined(kept, new)
    block, now = new.blocks[0], preflight(kept).now
    was_just_copied = block.origin.path == CLIPBOARD
    if now and was_just_copied and not _is_from_further_up(block, now.candidate):
        block = block._replace(sightings=tuple(one._replace(after=now.candidate.block.id) for one in block.sightings))
    report = joined(kept, new._replace(blocks=(block,)))
    if not block.accepted or block.sightings[0].pasted or preflight(report).candidate is not block:
        return report

    def ended(item: Block | Sign) -> tuple[Sighting, ...]:
        is_overtaken = not getattr(item, "accepted", False) and (item.seq or 0) <= (block.highest_seq or 0)
        return tuple(
            one.ended_by(block.id) if is_overtaken and not one.before and (one.after or was_just_copied) else one
            for one in item.sightings
        )

    blocks = tuple(one._replace(sightings=ended(one)) for one in kept.blocks)
    signs = tuple(one._replace(sightings=ended(one)) for one in kept.signs)
    return joined(kept._replace(blocks=blocks, signs=signs), new._replace(blocks=(block,)))


def _is_from_further_up(block: Block, newest: Snapshot) -> bool:
    """People scroll back. A lower seq is taken for that, unless the block is dated later."""
    is_lower = block.seq is not None and (block.highest_seq or 0) < newest.seq
    return is_lower and not (block.accepted and Snapshot([block]).stamp >= newest.stamp)


def save_a_result(result: Result, folder: str) -> Saved:
    """A pick is kept too, and gives up whatever was not read."""
    if result.request.pick and result.answer:
        return save(result.report._replace(sources=()), folder, as_a_pick(result.answer))
    return save(result.report, folder)


def save(report: Report, folder: str, pick: Pick | None = None) -> Saved:
    """What was read from that folder is written again only if a new block ended it."""
    inside = os.path.join(folder, "")
    new = {block.id for block in report.blocks if not block.origin.path.startswith(inside)}

    def is_news(item: Block | Sign) -> bool:
        return not item.origin.path.startswith(inside) or any(one.before in new for one in item.sightings)

    unread = tuple(source for source in report.unread if not source.path.startswith(inside))
    news = Report(tuple(filter(is_news, report.blocks)), unread, signs=tuple(filter(is_news, report.signs)))
    try:
        kept = keep(news, folder)
        if pick:
            keep_a_pick(pick, folder)
    except OSError as error:
        return Saved(folder, describe(error))
    written = dict.fromkeys(one.path for one in kept if one.is_new)
    present = dict.fromkeys(one.path for one in kept if one.path not in written and one.block.id in new)
    return Saved(folder, None, tuple(written), tuple(present))
