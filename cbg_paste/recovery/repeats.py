"""Finds the rejected blocks that tell nothing: a state that only repeats an accepted one, and CBG's own template."""

from collections.abc import Sequence

from cbg_paste.model import Block
from cbg_paste.recovery.entries import content


def is_shown_state(block: Block) -> bool:
    return block.errors == ("state-in-chat",)


def is_the_template(block: Block) -> bool:
    """Return whether a block is the empty example from CBG's guide, which a chat prints when it reads that."""
    is_empty = not any(value for value in block.raw_state.values() if isinstance(value, list))
    return block.has("state-in-chat") and block.seq == 0 and is_empty


def apart_from_repeats(blocks: Sequence[Block]) -> tuple[Sequence[Block], Sequence[Block]]:
    """Return the blocks that tell something, and those that only repeat an accepted state or the template."""
    seqs = {block.seq for block in blocks if not block.is_delta and block.has("state-in-chat")}
    accepted = [block for block in blocks if block.accepted] if seqs else []
    if not accepted:
        return blocks, ()
    known = {(block.highest_seq, content(block.raw_state)) for block in accepted if block.highest_seq in seqs}
    telling, repeats = [], []
    for block in blocks:
        is_a_repeat = is_shown_state(block) and (block.seq, content(block.raw_state)) in known
        if is_a_repeat or is_the_template(block):
            repeats.append(block)
        else:
            telling.append(block)
    return telling, repeats


def without_repeated_states(blocks: Sequence[Block]) -> Sequence[Block]:
    return apart_from_repeats(blocks)[0]
