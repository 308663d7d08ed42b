"""The kept folder: the operator's backups, what their chats showed, and the answers that they gave.

Each block is a text file that can be pasted as it is (`block_files.py`). Each save adds a log (`logs.py`), which lists
the save's events and answers, and its block files with their hashes. No file is rewritten, except to mend it.

A save writes in this order: an empty mark that bears the log's name, the log, and then the block files. So wherever it
is stopped, and whichever file is later lost or edited, another file shows that something is missing. `reading.py`
reports that as a source that was not read, which stops the verdict. Two saves at once need no lock, as they share no
log.

`unrelated.py` spares the daily loop the reading of all the other records.

`saving.py` adds to a folder and `forgetting.py` takes from it. `earlier_versions.py` reads the files of versions 1 and
2 into the same events. Users keep all of these files, so every later release must read them.
"""
