"""Says which backup is newer, and where every other event stands among the backups.

Each backup holds the whole list of the operator's approvals, and a number, its seq, which should go up by one with each
decision. Backups form a tree, as commits do, and equal states are one node. Two backups are ordered like this:

1. A child is newer than its parent, whatever its seq. So a counter that was restarted loses nothing.
2. Of two backups on different branches, the one with the higher rank is newer. A rank is the seq, but a child's is at
   least one above its parent's.
3. Of two with one rank, the later is newer: by the clock of an account's export, or else by the time that the model
   wrote. If neither tells, it is the one with more approvals, and last the one with the higher id.

The newest of all is the head.

A chat stands at the last backup that it printed or was given. When it prints a new one, it moves there, and the backup
at which it stood becomes the parent. So two chats that go on from one backup are always a fork. Two things do not move
a chat, and give no parent: a backup that it has shown before, and a lower seq that adds no approval. The second is an
old backup being quoted, or a chat that has lost its record. A lower seq that adds an approval does move it.

Where no chat shows a parent, it is the earlier backup that is closest in content. The one with the lower seq is the
earlier, unless it plainly continues the other: it is later in time, has all of the other's approvals, and adds one.

Any other event, such as an unusable block or a sentence that names a seq, hangs on the backup at which its chat stood.
"""

from cbg_paste.recovery.order.chats import (
    Chat,
    Placed,
    chat_went_on,
    follow_chats,
    overtaking_blocks,
    restorations,
    skipped_steps,
    without_repeats,
)
from cbg_paste.recovery.order.comparing import (
    has_a_higher_seq,
    is_before,
    is_out_of_order,
    most_recent,
    recency,
    was_sent_before,
)
from cbg_paste.recovery.order.timeline import Timeline
from cbg_paste.recovery.order.tree import ancestry, complete_tree, follows_at_once, is_reprint, is_restart

__all__ = [
    "Chat",
    "Placed",
    "Timeline",
    "ancestry",
    "chat_went_on",
    "complete_tree",
    "follow_chats",
    "follows_at_once",
    "has_a_higher_seq",
    "is_before",
    "is_out_of_order",
    "is_reprint",
    "is_restart",
    "most_recent",
    "overtaking_blocks",
    "recency",
    "restorations",
    "skipped_steps",
    "was_sent_before",
    "without_repeats",
]
