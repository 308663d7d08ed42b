"""Says what came of the source that was given last, where the verdict alone would not show it."""

from cbg_paste.model import Block, Json, Report, Said
from cbg_paste.page.elements import Child, button, element, go_button, notice, reply_button
from cbg_paste.page.state import Visit
from cbg_paste.protocol import APPROVES_NOTHING
from cbg_paste.recovery.records import Record
from cbg_paste.wording import listing


def on_the_last_source(visit: Visit, paths: list[str], last: Report) -> Json | None:
    """Return a notice about the batch of sources that was given last, or None if it speaks for itself."""
    name = listing(paths, 2)
    removing = len(paths) == 1 and button("Remove it", "remove", "quiet", path=paths[0])
    if _is_our_request(last):
        return _saying(f"{name} is the request that this page made. Paste it into the old chat instead.", removing)
    if last.unread or not (visit.preflight.candidate or visit.state.record):
        return None
    if not last.blocks:
        is_all_remembered = all(block.origin.save for block in visit.whole.blocks)
        apart = is_all_remembered and go_button("It is of another record", "quiet", is_apart=True, record=None)
        return _saying(f"There is no backup in {name}.", apart, removing)
    ids = {block.id for block in last.blocks}
    shown = visit.preflight.report
    is_in_use = not {event.origin.thread for event in shown.events}.isdisjoint(one.origin.thread for one in last.events)
    if visit.records and not is_in_use and ids.isdisjoint(block.id for block in shown.blocks):
        return _of_another_record(visit, name, ids)
    own = set(map(id, last.blocks))
    if ids <= {block.id for block in visit.whole.blocks if id(block) not in own}:
        return _saying(f"{name} has no backup that was not here already.")
    return _if_it_is_a_new_record(visit)


def _saying(words: Child, *actions: Child) -> Json:
    return notice(element("p", words), *actions)


def _is_our_request(report: Report) -> bool:
    """Return whether this is our request by itself. A chat in which it was pasted has speakers."""
    said = [event for event in report.events if isinstance(event, Said)]
    return not report.blocks and any(turn.role is None and APPROVES_NOTHING in turn.text for turn in said)


def _of_another_record(visit: Visit, name: str, ids: set[str]) -> Json:
    def has_some(blocks: list[Block]) -> bool:
        return any(block.id in ids for block in blocks)

    other = next((record for record in visit.records if has_some(record.blocks)), None)
    opening = button(f"Go on with “{other.name}”", "open", "quiet", record=other.id) if other else None
    return _saying(f"{name} is of another record, so it does not count here.", opening)


def _if_it_is_a_new_record(visit: Visit) -> Json | None:
    record = visit.preflight.record
    kept: list[Record] = [other for other in visit.records if other.is_kept and not other.is_given]
    if record is None or record.is_kept or not kept:
        return None
    joins = [reply_button(f"It goes on from “{other.name}”", "quiet", same_as=other.id) for other in kept]
    return _saying("This is a new record: it shares no approval with those that are remembered.", joins)
