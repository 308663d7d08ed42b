"""Reads an account's export, and any other JSON or CSV.

An export may have gigabytes of chats, of which few hold a backup. So as little as possible is decoded:

1. `contents.py` sorts the export's files into chats, attachments and account data. The attachments are read first, and
   wait in `attachments.py` until the message that sent them comes by.
2. `records.py` cuts the stream of JSON into records, one for each chat.
3. `reading.py` passes over each record that shows no marker. It hands any other to the module for its layout:
   `chatgpt.py`, `claude.py` or `turn_lists.py`.
4. That module returns a `Chat` (`chats.py`), which is a tree of turns that are still undecoded.
5. `messages.py` walks the tree, decodes the turns that matter, and yields their texts.

JSON of no known layout goes to `unknown_json.py`, which searches all of its strings and objects. So does any field that
a known layout's module did not expect. `tables.py` reads the rows of a CSV file as a list of turns.
"""
