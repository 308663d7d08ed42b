"""Turns the clipboard, files, folders and zips into messages: texts in which to look for backups.

`files.py` lists the files of whatever the user named. `reader.py` opens each in turn, and `formats.py` tells from its
first bytes which reader it needs. A reader yields a `Message` for each text, and ends with a `Source`, which says how
far the file was read. A zip or a mail yields the files inside it, which are then read in the same way. A reader that
cannot go on raises `Unreadable`. That becomes the error of its `Source`, and the next file is read as usual.

Plain text, mail and zips are read by modules of this folder. The other kinds have a package each:

    clipboard/   what was copied, as plain text and as HTML
    exports/     an account's export, and any other JSON or CSV
    pages/       saved web pages
    documents/   Word, OpenDocument, RTF and PDF

No reader is trusted to have seen everything. `completeness.py` watches the bytes of each file as they are read. If they
show a state that the file's messages do not, the file counts as not read whole.

Most runs read one paste, so a reader is imported only when a file needs it, and no `__init__` imports anything.
"""
