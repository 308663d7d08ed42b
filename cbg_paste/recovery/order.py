"""Which block came later. A block's own `timestamp` was written by a model, and never decides."""

from cbg_paste.model import Block, Sign


def is_after(block: Block, other: Block | Sign) -> bool:
    """False both ways if nothing shows the order."""
    one, two = block.origin, other.origin
    if one.thread == two.thread:
        return one.order > two.order
    return (isinstance(other, Block) and one.after == other.id) or (
        one.time is not None and two.time is not None and one.time > two.time
    )
