"""Reads HTML: a saved web page, or the HTML side of a copy.

`markup.py` parses the HTML into events. `visible_text.py` turns those into the text that a browser would show, and
starts a new passage wherever the page says who speaks. It learns that from the table in `chatgpt_markup.py`.
`reading.py` yields the passages as messages, and also finds the chats that some pages keep in a script.

A page often holds only a part of its chat. `gaps.py` lists the ways in which that shows, and each of them makes the
page a source that was not read whole. `webarchive.py` unpacks Safari's archives into the pages inside them.
"""
