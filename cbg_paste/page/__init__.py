"""The one-file page. This package runs in a worker under Pyodide, and `web/` has the scripts around it.

    sources + remembered files + state -> session.py -> a screen, as elements -> web/elements.js draws it

The scripts own everything that must not be lost: the sources, the files that are remembered on the device, and the
state, which says which tab is open and what has been answered (`state.py`). They send all three with each order. So the
worker can be ended at any time, and Undo is only the same order with one answer less.

`session.py` takes the orders. It reads each batch of sources once (`reading.py`), has the core decide, and saves to a
kept folder (`keeping.py`). Nothing here judges a backup or makes a message. That is the core's work.

`screens.py` chooses the screen, and each screen has a module: `ready.py`, `review.py`, `no_backup.py`, `choosing.py`,
`document.py` and `timeline.py`. A screen is a tree of elements (`elements.py`), in which a button carries what it does.
Its words are made from the core's data. Chat text is only ever a text node, so it can never become markup.

`precompile.py` runs once, in the build.
"""
