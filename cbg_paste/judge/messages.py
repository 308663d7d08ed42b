"""Finds and judges the blocks of a run of messages, and notes which of them may not be real backups."""

from collections.abc import Iterable, Iterator

from cbg_paste.extract.find import Found
from cbg_paste.extract.search import search
from cbg_paste.judge.verdict import judge
from cbg_paste.model import Block, Doubt, Message
from cbg_paste.protocol import SAFE_LABEL


def judged_blocks(messages: Iterable[Message]) -> Iterator[Block]:
    thread, order, label_seen = None, 0, False
    ids: set[str] = set()
    for message in messages:
        base = message.origin
        if base.thread != thread:
            thread, order, label_seen, ids = base.thread, 0, False, set()
        for found in search(message.text, message.is_json):
            line, column = found.line, found.column
            if not found.in_string:
                line, column = base.line + line - 1, column + (base.column - 1 if line == 1 else 0)
            doubt = base.doubt or _doubt(found, message, label_seen)
            origin = base._replace(order=order, line=line, column=column, doubt=doubt)
            block = judge(found, origin, message.whole)
            if not (message.spare and block.id in ids):
                order += 1
                ids.add(block.id)
                label_seen = label_seen or (found.framing.label and base.live)
                yield block


def _doubt(found: Found, message: Message, label_seen: bool) -> Doubt | None:
    if message.origin.role == "tool":
        return "tool-text"
    if found.in_json:
        return "unknown-layout"
    is_bare = set(found.framing.labels) <= {SAFE_LABEL} and not found.framing.banner
    return "unlabelled" if is_bare and label_seen and not (message.whole and found.is_alone) else None
