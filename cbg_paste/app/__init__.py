"""A request in, a result out. The command and the page both come through here, and nothing here prints.

`request.py` has the two records. `running.py` takes a request through its three steps: read the sources, decide, and
carry out. Deciding touches nothing, so a front end may do it again after each answer that the operator gives.
`memory.py` reads and writes the kept folder, `delivery.py` writes files and the clipboard, and `watcher.py` runs
`watch`.
"""
