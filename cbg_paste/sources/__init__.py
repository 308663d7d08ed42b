"""The clipboard, files, folders and zips, to messages. Each source ends with a record of how far it was read."""
