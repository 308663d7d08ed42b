"""Chooses where the state goes for uploading. CBG looks for one name, so the file keeps it, day after day."""

import os

from cbg_paste.api import check
from cbg_paste.recovery.entries import content
from cbg_paste.recovery.verdict import Preflight

STATE_FILE = "SESSION_STATE.json"


def place_for(preflight: Preflight) -> str:
    """Return a path that is named as CBG expects, and at which nothing would be lost."""
    is_a_source = any(_is_the_same_file(source.path, STATE_FILE) for source in preflight.report.sources)
    if not os.path.lexists(STATE_FILE) or (holds_a_known_state(STATE_FILE, preflight) and not is_a_source):
        return STATE_FILE
    block = preflight.mended or preflight.candidate
    assert block
    return os.path.join(f"backup-{block.highest_seq}-{block.id}", STATE_FILE)


def holds_a_known_state(path: str, preflight: Preflight) -> bool:
    """Return whether a file is nothing but a state that the record's backups have too, so that it may be replaced."""
    blocks = check(path).blocks if os.path.isfile(path) else ()
    if preflight.record is None or len(blocks) != 1:
        return False
    (block,) = blocks
    if block.is_delta or not block.accepted:
        return False
    known = [backup.state for backup in preflight.record.backups if backup.seq == block.seq]
    known += [preflight.mended.raw_state] if preflight.mended else []
    return content(block.raw_state) in map(content, known)


def _is_the_same_file(one: str, other: str) -> bool:
    return os.path.basename(one).lower() == other.lower() and os.path.realpath(one) == os.path.realpath(other)
