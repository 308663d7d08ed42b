"""Takes finished texts to files and the clipboard. Nothing that was there is lost on the way."""

import os
import re
import stat
from contextlib import suppress

import cbg_paste
from cbg_paste import Refused, Report, check_text
from cbg_paste.api import check_copy
from cbg_paste.app.memory import save_beside
from cbg_paste.app.request import FRONT_END, Delivery, Result, Saved
from cbg_paste.app.upload import STATE_FILE, holds_a_known_state
from cbg_paste.folders import data_folder
from cbg_paste.sources.base import Unreadable
from cbg_paste.sources.clipboard.copies import Copy
from cbg_paste.sources.clipboard.system import Clipboard
from cbg_paste.store.atomic import write_atomically
from cbg_paste.wording import CLIPBOARD, count, describe

_OUR_COMMAND = "it holds a cbg-paste command, which replaced the chat when you copied it; copy the chat again"


def delivered(result: Result) -> Result:
    """Deliver the texts, and return the result with each one's error. If one file is refused, nothing is delivered."""
    files = [one for one in result.deliveries if one.to not in (None, FRONT_END)]
    if len({os.path.realpath(str(one.to)) for one in files}) < len(files):
        error = Refused("cannot-write", "it is named for both message and state")
        return result._replace(deliveries=(files[0]._replace(error=error),))
    for one in files:
        objection = _objection(one, result)
        if objection:
            return result._replace(deliveries=(one._replace(error=objection),))
    errors: dict[str | None, Refused | None] = {}
    if result.request.copy and result.message:
        result, refusal = _copied(result, result.message)
        if refusal and refusal.code == "record-exists":
            return result._replace(deliveries=(Delivery("message", None, "", refusal),))
        errors[None] = refusal
    errors |= {one.to: _written(str(one.to), one.text) for one in files}
    return result._replace(deliveries=tuple(one._replace(error=errors.get(one.to)) for one in result.deliveries))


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
    if result.request.force:
        return None
    if delivery.what == "state" and result.preflight and holds_a_known_state(str(delivery.to), result.preflight):
        return None
    return Refused("file-exists", "it has other content")


def _holds(path: str, text: str) -> bool:
    data = text.encode()
    with suppress(FileNotFoundError), open(path, "rb") as file:
        return file.read(len(data) + 1) == data
    return False


def _written(path: str, text: str) -> Refused | None:
    try:
        if os.path.basename(path) == STATE_FILE:  # it may be given a folder of its own, so as to keep its name
            os.makedirs(os.path.dirname(path) or ".", mode=0o700, exist_ok=True)
        if not _holds(path, text):
            write_atomically(os.path.realpath(path), text.encode())
    except OSError as error:
        return Refused("cannot-write", describe(error))
    return None


def _copied(result: Result, text: str) -> tuple[Result, Refused | None]:
    """Copy a text, and return the result with what had to be rescued, and any refusal.

    The clipboard may be the only place that still has a chat, so it is read first.
    """
    with Clipboard() as board:
        there = check_copy(_copy_on(board), CLIPBOARD)
        if there.blocks and result.request.purpose == "fresh-install":
            why = f"it holds {count(len(there.blocks), 'block')} of an earlier record, which a fresh install would lose"
            return result, Refused("record-exists", why)
        result = result._replace(rescued=_rescued(result, there, text))
        if result.rescued and result.rescued.error:
            why = f"it holds blocks that could not be kept in {result.rescued.folder} ({result.rescued.error})"
            return result, Refused("cannot-write", why)
        try:
            board.copy(text)
        except Unreadable as error:
            return result, Refused(error.code, str(error))
    return result, None


def _copy_on(board: Clipboard) -> Copy:
    with suppress(Unreadable):
        return board.paste()
    return Copy()


def _rescued(result: Result, there: Report, message: str) -> Saved | None:
    """Keep the clipboard's blocks, unless they were just saved, or the message carries them or makes them moot."""
    safe = {block.id for block in check_text(message).blocks}
    if result.is_saved:
        safe.update(block.id for block in result.report.live)
    if all(block.id in safe for block in there.live) or _are_moot(result, there):
        return None
    folder = result.request.save if result.saved else None
    return save_beside(folder or os.path.join(data_folder(), f"clipboard-{there.live[-1].id}"), there)


def _are_moot(result: Result, there: Report) -> bool:
    """Return whether the backup that is handed over would be the same if these blocks had been given too."""
    preflight = result.preflight
    if result.request.purpose != "paste" or not preflight or not preflight.block:
        return False
    if preflight.new_answers or preflight.mended:
        return False
    together = cbg_paste.preflight(result.report.joined(there._replace(sources=())))
    return together.block is not None and together.block.raw_state == preflight.block.raw_state


def with_a_word_on_the_clipboard(report: Report) -> Report:
    with Clipboard() as board:
        is_ours = re.fullmatch(r"[^\n]{0,100}\bcbg-paste [^\n]*\s*", _copy_on(board).plain)
    noted = (one._replace(note=_OUR_COMMAND) if is_ours and one.path == CLIPBOARD else one for one in report.sources)
    return report._replace(sources=tuple(noted))
