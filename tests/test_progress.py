"""The progress bar: only on a screen, only for long work, and gone before the report."""

import io
from contextlib import ExitStack

import pytest

from cbg_paste.cli import progress


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def written(monkeypatch):
    def run(stream, steps, patience=0, term="xterm"):
        monkeypatch.setattr("sys.stderr", stream)
        monkeypatch.setattr(progress, "_PATIENCE", patience)
        monkeypatch.setenv("TERM", term)
        with ExitStack() as stack:
            advance = progress.progress_bar(stack)
            for done in steps if advance else ():
                advance(done, 4_000_000)
        return stream.getvalue()

    return run


def test_each_new_state_is_drawn_over_the_last_and_the_last_is_erased(written):
    quarter, whole = "Reading [#####---------------] 25% of 4.0 MB", "Reading [####################] 100% of 4.0 MB"
    assert written(Screen(), [1_000_000, 1_000_001, 4_000_000]) == f"{quarter}\r{whole}\r{' ' * len(whole)}\r"


def test_short_work_shows_no_bar(written):
    assert written(Screen(), [1, 2], patience=60) == ""


def test_a_pipe_gets_no_bar(written):
    assert written(io.StringIO(), [1, 2]) == ""


def test_a_dumb_terminal_gets_no_bar(written):
    assert written(Screen(), [1, 2], term="dumb") == ""
