"""Tells which of a folder's saves cannot be of the same record as a chat, so that their blocks need not be judged.

It errs on the safe side. A save is related to whatever shares a block, a Project or an approval's words with any part
of it, which is more than makes two backups one record. A save about which anything is unclear is related to every chat.
"""

import json
from collections.abc import Callable, Hashable, Iterator, Sequence

from cbg_paste.model import Block, Report
from cbg_paste.recovery.disjoint_sets import DisjointSets
from cbg_paste.recovery.entries import plain
from cbg_paste.store import logs
from cbg_paste.store.logs import Log

_THE_CHAT = "the chat"


def unrelated_saves(saves: Sequence[Log], given: Report, text_of: Callable[[str], str | None]) -> set[str]:
    """Return the ids of the saves of other records. `text_of` gives a listed file's text, or None if it is damaged."""
    blocks = [block for block in given.live if block.accepted]
    if given.answers or not _say_which_record(blocks, given):
        return set()
    groups: DisjointSets[Hashable] = DisjointSets()
    for tie in _ties_of_the_chat(given, blocks):
        groups.join(_THE_CHAT, tie)
    for save in saves:
        for tie in _ties_of_a_save(save, text_of):
            groups.join(tie, save.id)
    unrelated = [save for save in saves if groups.leader(save.id) != groups.leader(_THE_CHAT)]
    # A state with no approval is taken as a part of the only record that has some.
    has_other_approvals = any(_scopes_in(text_of(name)) for save in unrelated for name in save.files)
    return {save.id for save in unrelated} if has_other_approvals else set()


def _say_which_record(backups: list[Block], given: Report) -> bool:
    """Return whether these backups all have approvals, and stand in every chat that has a block."""
    has_every_chat = {block.origin.thread for block in given.blocks} == {block.origin.thread for block in backups}
    return bool(backups) and has_every_chat and all(block.raw_state["authorized_deltas"] for block in backups)


def _ties_of_the_chat(given: Report, blocks: list[Block]) -> Iterator[Hashable]:
    yield from {("id", event.origin.project) for event in given.events if event.origin.project}
    yield from (("id", block.id) for block in blocks)
    yield from {("words", plain(entry["scope"])) for block in blocks for entry in block.raw_state["authorized_deltas"]}


def _ties_of_a_save(save: Log, text_of: Callable[[str], str | None]) -> Iterator[Hashable]:
    yield ("id", save.record) if save.record else _THE_CHAT
    yield from (("id", chat["project"]) for chat in save.content["chats"] if "project" in chat)
    yield from (("id", name) for answer in logs.answers_in(save) if answer.kind == "join" for name in answer.ids)
    all_scopes: set[str] = set()
    for name in save.files:
        yield "id", name.split("-")[2][:8]
        scopes = _scopes_in(text_of(name))
        if scopes is None:
            yield _THE_CHAT
        all_scopes.update(scopes or ())
    yield from (("words", plain(scope)) for scope in all_scopes)


def _scopes_in(text: str | None) -> list[str] | None:
    """Return the scopes of a kept file's approvals, or None if it is not a whole state in strict JSON."""
    if text is None:
        return None
    try:
        value = json.loads(text[text.index("{") : text.rindex("}") + 1])
        return [str(entry["scope"]) for entry in value.get("current_state", value)["authorized_deltas"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
