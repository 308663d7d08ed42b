"""Puts backups and other events in order. Nothing outside this package compares times, places or seqs.

Backups form a tree, as commits do, and equal states are one node. Two backups are ordered like this:

1. A child is newer than its parent, whatever its seq. So a counter that was restarted needs no rule of its own.
2. Of two backups on different branches, the one with the higher rank is newer. A rank is the seq, but a child's is at
   least one above its parent's.
3. Of two with one rank, the later is newer: by an export's clock, or else by the time that the model wrote.

The newest of all is the head.

A backup's parent is the backup at which its chat stood when it printed it. A chat stands at the last backup that it
printed or was given, with two exceptions. Showing a backup again does not move a chat. Nor does a lower seq that adds
no approval, for that is an old backup being quoted, or a chat that has lost its record. So two chats that go on from
one backup are always a fork.

Where no chat shows a parent, it is the earlier backup that is closest in content. Earlier means a lower seq, unless the
other one plainly continues this one: it is later, has all of its approvals, and adds one.

Any other event, such as a sign or an unusable block, hangs on the backup at which its chat stood.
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
