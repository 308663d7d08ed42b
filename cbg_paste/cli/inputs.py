"""Turns the options into a report."""

import io
import os
import stat
import sys
from argparse import Namespace
from contextlib import ExitStack
from typing import IO

from cbg_paste import Report, check, narrow
from cbg_paste.cli.progress import progress_bar


def gather(options: Namespace, needs_a_source: bool = True) -> Report:
    """Also writes the default source into `options`, so that suggested commands name it."""
    if not options.sources and _is_piped():
        options.sources = ["-"]
    options.clipboard = options.clipboard or (needs_a_source and not options.sources)
    stdin: IO[bytes] = sys.stdin.buffer if sys.stdin else io.BytesIO()
    sources = [stdin if source == "-" else source for source in dict.fromkeys(options.sources)]
    with ExitStack() as stack:
        progress = progress_bar(stack)
        report = check(*sources, clipboard=options.clipboard, encoding=options.encoding, progress=progress)
    return narrow(report, options.project, options.conversation, options.since)


def _is_piped() -> bool:
    try:
        mode = os.fstat(0).st_mode
    except OSError:
        return False
    return sys.stdin is not None and (stat.S_ISFIFO(mode) or stat.S_ISREG(mode) or stat.S_ISSOCK(mode))
