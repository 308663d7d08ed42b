"""Reads and writes the clipboard.

A call to the clipboard may never return, as when the program that owns it is frozen. So `system.py` leaves every call
to a process of its own, `helper.py`, and ends that process if it does not answer in time.

What a person copies from a browser is on the clipboard twice, as plain text and as HTML. `copies.py` has the record of
these two sides. `sides.py` reads the HTML side if it is a chat, since only that side says who spoke, and then makes
sure that the plain side holds nothing more. Our web page uses these two modules, and has no need of the others.
"""
