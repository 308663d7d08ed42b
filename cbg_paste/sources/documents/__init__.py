"""Reads a chat that was pasted into a word processor, or printed.

A backup's values must come out exactly as they went in. So each reader follows what a person would see: tracked changes
count as accepted, hidden text is left out, and a sign that is drawn but has no character is marked as lost.

`word.py`, `opendocument.py` and `rtf.py` each hand their pieces of text to a `Document` (`document.py`), which holds
those rules. The first two formats are zips of XML: `office.py` picks the files in the zip, and `office_xml.py` streams
each past its reader. `pdf.py` stands alone. A PDF has only the places of its letters, so its backups carry a doubt.
"""
