"""Takes finished texts to files and the clipboard, and blocks to a folder. Nothing is lost on the way."""

import os
import stat
from contextlib import suppress

import cbg_paste
from cbg_paste import Refused, Report
from cbg_paste.app.request import FRONT_END, Delivery, Result, Saved
from cbg_paste.sources.base import Unreadable
from cbg_paste.store.atomic import write_atomically
from cbg_paste.wording import describe


def saved(report: Report, folder: str) -> Saved:
    try:
        kept = cbg_paste.keep(report.blocks, folder)
    except OSError as error:
        return Saved(folder, describe(error))
    new = dict.fromkeys(one.path for one in kept if one.is_new)
    return Saved(folder, None, tuple(new), tuple(dict.fromkeys(one.path for one in kept if one.path not in new)))


def delivered(result: Result) -> Result:
    """With each delivery's error. If one file may not be written, nothing is delivered."""
    files = [one for one in result.deliveries if one.to not in (None, FRONT_END)]
    if len({os.path.realpath(str(one.to)) for one in files}) < len(files):
        error = Refused("cannot-write", "it is named for both message and state")
        return result._replace(deliveries=(files[0]._replace(error=error),))
    for one in files:
        if objection := _objection(one, result):
            return result._replace(deliveries=(one._replace(error=objection),))
    return result._replace(deliveries=tuple(one._replace(error=_send(one)) for one in result.deliveries))


def _objection(delivery: Delivery, result: Result) -> Refused | None:
    try:
        target = os.stat(str(delivery.to))
        if not stat.S_ISREG(target.st_mode):
            return Refused("cannot-write", "it is not a regular file")
        if _holds(str(delivery.to), delivery.text):
            return None
    except FileNotFoundError:
        return None
    except OSError as error:
        return Refused("cannot-write", describe(error))
    sources: list[str | int] = [source.path for source in result.report.sources]
    for source in [*sources, *(0 if name == FRONT_END else name for name in result.request.sources)]:
        with suppress(OSError, ValueError):
            if os.path.samestat(os.stat(source), target):
                return Refused("is-a-source", "it is one of the sources, which are never replaced")
    return None if result.request.force else Refused("file-exists", "it has other content")


def _holds(path: str, text: str) -> bool:
    data = text.encode()
    with suppress(FileNotFoundError), open(path, "rb") as file:
        return file.read(len(data) + 1) == data
    return False


def _send(delivery: Delivery) -> Refused | None:
    try:
        if delivery.to is None:
            from cbg_paste.clipboard import Clipboard

            with Clipboard() as board:
                board.copy(delivery.text)
        elif delivery.to != FRONT_END and not _holds(delivery.to, delivery.text):
            write_atomically(os.path.realpath(delivery.to), delivery.text.encode())
    except Unreadable as error:
        return Refused(error.code, str(error))
    except OSError as error:
        return Refused("cannot-write", describe(error))
    return None
