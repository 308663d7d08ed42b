"""Rejected blocks that tell nothing: a state that only repeats an accepted one, and CBG's own template."""

from collections import defaultdict
from collections.abc import Sequence

from cbg_paste.model import Block, Json
from cbg_paste.recovery.sameness import all_content


def is_shown_state(block: Block) -> bool:
    return block.errors == ("state-in-chat",)


def is_the_template(block: Block) -> bool:
    """The minimal example in CBG's guide, which a chat prints when it reads that."""
    is_empty = not any(value for value in block.record.values() if isinstance(value, list))
    return block.has("state-in-chat") and block.seq == 0 and is_empty


def echoes(blocks: Sequence[Block]) -> set[int]:
    """The identity of each block that only repeats something: an accepted state, or beside one the template."""
    states = [block for block in blocks if not block.is_delta and not block.accepted]
    if not states or not any(block.accepted for block in blocks):
        return set()
    templates, shown = set(map(id, filter(is_the_template, states))), list(filter(is_shown_state, states))
    accepted: dict[int | None, list[Json]] = defaultdict(list)
    for block in (block for block in blocks if block.accepted):
        accepted[block.highest_seq].append(block.record)
    contents = {seq: set(map(all_content, accepted[seq])) for seq in {block.seq for block in shown}}
    return templates | {id(block) for block in shown if all_content(block.record) in contents[block.seq]}
