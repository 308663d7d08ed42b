"""Turns a result into a view: a headline, sections and actions, as data that a front end draws.

`view.py` has those records. Each command has a file that makes its view, and `parts.py` has what several of them share.
An action is a request with words for it, so nothing here knows how an option is spelled.

The words are for someone who has just lost a chat: they say "backup", and leave codes and lines to the details.
"""
