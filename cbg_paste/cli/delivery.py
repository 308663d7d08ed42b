"""Takes a finished text to a file, standard output or the clipboard, and loses nothing on the way."""

import os
import stat
import sys
from argparse import Namespace
from contextlib import suppress
from typing import NamedTuple

from cbg_paste import Report
from cbg_paste.sources.base import Unreadable
from cbg_paste.sources.files import describe
from cbg_paste.store.atomic import write_atomically


class Delivery(NamedTuple):
    what: str  # "message" or "state"
    to: str | None  # a path, "-", or None for the clipboard
    text: str
    error: str | None = None


def deliver(deliveries: list[Delivery], report: Report, options: Namespace) -> list[Delivery]:
    """Returns them with their errors. If one file may not be written, nothing is delivered."""
    files = [one for one in deliveries if one.to not in (None, "-")]
    for one in files:
        is_shared = any(
            os.path.realpath(str(other.to)) == os.path.realpath(str(one.to)) for other in files if other != one
        )
        if error := "it is named for both message and state" if is_shared else _objection(one, report, options):
            return [one._replace(error=error)]
    return [one._replace(error=_send(one)) for one in deliveries]


def _objection(delivery: Delivery, report: Report, options: Namespace) -> str | None:
    try:
        target = os.stat(str(delivery.to))
        if not stat.S_ISREG(target.st_mode):
            return "it is not a regular file; name a file, or - for standard output"
        if _holds(str(delivery.to), delivery.text):
            return None
    except FileNotFoundError:
        return None
    except OSError as error:
        return describe(error)
    for source in [*(source.path for source in report.sources), *([0] if "-" in options.sources else [])]:
        with suppress(OSError, ValueError):
            if os.path.samestat(os.stat(source), target):  # type: ignore[arg-type]
                return "it is one of the sources, which are never replaced; name another file"
    return None if options.force else "it has other content; name another file, or add --force to replace it"


def _holds(path: str, text: str) -> bool:
    data = text.encode()
    with suppress(FileNotFoundError), open(path, "rb") as file:
        return file.read(len(data) + 1) == data
    return False


def _send(delivery: Delivery) -> str | None:
    if delivery.to == "-":
        sys.stdout.buffer.write(delivery.text.encode())  # UTF-8 whatever the locale: it is data, not a report
        sys.stdout.buffer.flush()
        return None
    try:
        if delivery.to is None:
            from cbg_paste.clipboard import Clipboard

            with Clipboard() as board:
                board.copy(delivery.text)
        elif not _holds(delivery.to, delivery.text):
            write_atomically(os.path.realpath(delivery.to), delivery.text.encode())
    except Unreadable as error:
        return str(error)
    except OSError as error:
        return describe(error)
    return None
