"""The front end of the one-file page. It runs in a worker, and gives `web/` each screen as data."""
