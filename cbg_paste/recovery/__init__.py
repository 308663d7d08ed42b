"""Turns a report into one answer: what to start the next chat with.

    events -> records (trees of backups) -> questions -> answers -> one message

`order/` says how backups and other events are ordered. `records.py` uses it to sort a report's events into records,
each with a tree of backups and a head.

We never guess whether the operator wanted something. `trail.py` lists what each backup changed. `changes.py` asks about
each change on the way to the head that no decision accounts for, and `forks.py` about the other branches. `doubts.py`
asks about whatever may be newer than the head, and about the head itself. `questions.py` says what a question is.

`verdict.py` applies the operator's answers. If one of them puts something back, `mending.py` writes a new backup.
`handover.py` and `requests.py` make the texts that go to a chat, and `history.py` lists the tree step by step.

Nothing here reads a file or prints.
"""
