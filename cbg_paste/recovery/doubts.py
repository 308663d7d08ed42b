"""Asks about whatever may be newer than the head, and about the head itself.

A doubt hangs on the backup at which its chat stood. It ends when that chat goes on to a new backup, when a file that
shows no chat is the next backup, when an accepted backup has all that can be read of it, or when it is answered.
Where a doubt shows entries that the head lacks, each is offered for restoring.
"""

from collections.abc import Iterator
from itertools import groupby

from cbg_paste.codes import what_is_wrong
from cbg_paste.judge.garbling import garbled_values
from cbg_paste.model import Block, Json, Said, Sign, Source
from cbg_paste.recovery import order
from cbg_paste.recovery.backups import Backup, decision_of, is_pasted
from cbg_paste.recovery.entries import (
    OPERATORS_LISTS,
    content,
    is_spent,
    is_standing,
    meaning,
    names_id,
    unused_id,
    words_of,
)
from cbg_paste.recovery.legible import Legible, legible
from cbg_paste.recovery.order import Chat, Placed, Timeline
from cbg_paste.recovery.questions import Question, copy_of, question_id
from cbg_paste.recovery.records import Record
from cbg_paste.recovery.repeats import apart_from_repeats
from cbg_paste.recovery.trail import Trail, are_alike
from cbg_paste.wording import CLIPBOARD, file_name

_SIGNS = {
    "number": "says that the record is at number {}",
    "name": "names backup number {}",
    "label": "announces a backup",
    "safe": "marks a decision as saved",
}
_UNSURE_ORIGINS = {
    "tool-text": "was found only in a tool's text or a hidden message, so it may be scratch work",
    "unknown-layout": "was found only in a file whose layout we do not know, so it may be an abandoned reply",
    "unlabelled": "has no label, though an earlier backup has one, so it may be only an example",
    "extracted": "was found only in a PDF, whose text may not come out as it went in",
}

Hung = tuple[Placed, Backup | None]  # an event, and the backup that it hangs on


class Doubts:
    """Finds the doubts in a record's chats. `decided` has the talk in which the operator says something was decided."""

    def __init__(self, record: Record, timeline: Timeline, trail: Trail, decided: set[str]) -> None:
        self._record, self._timeline, self._trail, self._decided = record, timeline, trail, decided
        self._head = timeline.head
        self._repeats = {block.key for block in apart_from_repeats(record.blocks)[1]}

    def questions(self) -> Iterator[Question]:
        chats = [*self._record.chats, *self._record.loose_chats]
        waiting: list[Hung] = []
        ended: set[str] = set()
        for chat in chats:
            waiting_here, ended_here = self._doubts_in(chat)
            waiting += waiting_here
            ended |= ended_here
        for placed, stood_at in waiting:
            if placed.event.fingerprint not in ended:  # a chat may be here twice, and have gone on in the later copy
                yield from self._about_an_event(placed, stood_at)
        for chat in chats:
            yield from self._about_failed_restores(chat, ended)
            for placed in order.overtaking_blocks(chat):
                yield from self._about_a_block("other-branch", placed, placed.stood_at)
            for placed in order.skipped_steps(chat):
                yield from self._about_a_skipped_step(placed)
        yield from self._about_lower_seqs()
        for backup in self._timeline.path:
            yield from self._about_an_unrecorded_decision(backup)

    # Signs, unusable blocks and talk

    def _doubts_in(self, chat: Chat) -> tuple[list[Hung], set[str]]:
        """Return the events that may still show a change, and the fingerprints of those that their chat has ended."""
        waiting: list[Hung] = []
        ended: set[str] = set()
        standpoints: dict[Placed, Backup | None] = {}
        shown: set[tuple[str, tuple[str, ...]]] = set()
        for placed, stood_at in self._timeline.standpoints(chat):
            event = placed.event
            if not self._may_show_a_change(placed):
                continue
            if isinstance(event, Block) and event.seq is not None:
                if event.key in shown:
                    continue  # it is only quoted
                shown.add(event.key)
            if order.chat_went_on(placed):
                ended.add(event.fingerprint)
            elif isinstance(event, Said):
                waiting.append((placed, stood_at))
            elif self._timeline.may_be_newer(placed, stood_at):
                standpoints[placed] = stood_at
        for stood_at, run in groupby(standpoints, key=standpoints.__getitem__):
            kept, superseded = order.without_repeats(list(run))
            ended.update(placed.event.fingerprint for placed in superseded)
            waiting += [(placed, stood_at) for placed in kept]
        return waiting, ended

    def _may_show_a_change(self, placed: Placed) -> bool:
        event = placed.event
        if isinstance(event, Said):
            return event.fingerprint in self._decided
        if isinstance(event, Sign):
            return True
        if placed.backup or not event.origin.live:
            return False
        return not event.has("placeholder") and event.key not in self._repeats

    def _about_an_event(self, placed: Placed, stood_at: Backup | None) -> Iterator[Question]:
        event = placed.event
        if isinstance(event, Block):
            yield from self._about_a_block("unusable", placed, stood_at)
        elif self._timeline.was_followed_by_a_file(placed, stood_at):
            return
        elif isinstance(event, Sign):
            detail = _SIGNS[event.kind].format(event.seq)
            question = _asking("sign", placed)._replace(about=event, seq=event.seq, detail=detail, excerpt=event.text)
            # Once another chat has gone on, the question is whether that step missed something.
            next_step = self._trail.left_behind_by(stood_at)
            yield question._replace(step=next_step.original.id) if next_step else question
        else:
            yield _asking("decided", placed)._replace(id=question_id("decided", event.fingerprint), prompt=None)

    def _about_a_block(self, kind: str, placed: Placed, stood_at: Backup | None) -> Iterator[Question]:
        block = placed.event
        assert isinstance(block, Block)
        readable = legible(block)
        if any(readable.is_held_by(backup) for backup in self._timeline.at_least_as_new(block, stood_at)):
            return
        new_entries = self._new_entries(readable, stood_at)
        offers = [(was, now) for was, now in new_entries if not self._trail.has_had(was)]
        if not offers and self._timeline.was_followed_by_a_file(placed, stood_at):
            return
        decision: list[tuple[Json, None]] = []
        if not any("scope" in was for was, _ in new_entries):
            decision = self._decision_as_an_approval(readable.decision_words, block, stood_at)
        elif not offers:
            return  # its approvals were recorded after all
        question = _asking(kind, placed)._replace(
            id=question_id("block", block.id) if readable.decision or not block.fingerprint else block.fingerprint,
            step=block.id,
            about=block,
            seq=block.highest_seq,
            decision=next(iter(readable.decision), None),
            detail=what_is_wrong(block) if block.errors else "",
        )
        if offers or not decision:
            yield from _offering(question, offers)
        if decision:
            yield from _offering(question._replace(offers_a_decision=True), decision)

    def _about_a_skipped_step(self, placed: Placed) -> Iterator[Question]:
        """Ask about each approval that an unusable step shows, and that the chat's next backup has lost."""
        block, following = placed.event, placed.next_block
        assert isinstance(block, Block) and following
        new_entries = self._new_entries(legible(block), placed.stood_at)
        approvals = [was for was, now in new_entries if "scope" in was and now is None]
        lost = [was for was in approvals if not self._trail.has_had(was) and not _accounts_for(following, was)]
        if lost:
            question = _asking("unrecorded", placed)._replace(step=block.id, about=block, seq=block.highest_seq)
            yield from _offering(question, [(was, None) for was in lost])

    def _new_entries(self, readable: Legible, stood_at: Backup | None) -> list[tuple[Json, Json | None]]:
        """Return each entry that is news beside the backup that it hangs on, with the head's that it would replace."""
        base = (stood_at or self._head).state
        known = {meaning(entry) for entry_list in OPERATORS_LISTS for entry in base[entry_list.key]}
        known_ids = {entry["delta_id"] for entry in base["authorized_deltas"]}
        found = []
        for entry in readable.entries:
            if meaning(entry) in known:
                continue
            now = self._trail.counterpart(entry)
            if now and words_of(now) != words_of(entry) and entry.get("delta_id") not in known_ids:
                now = None  # another chat gave this id to an entry of its own
            if not is_spent(entry) or (now and is_standing(now)):
                found.append((entry, now))
        return found

    def _decision_as_an_approval(self, words: str, block: Block, stood_at: Backup | None) -> list[tuple[Json, None]]:
        entry = new_approval(words, block.time or self._head.state["updated_at"], self._head.approvals)
        is_an_old_decision = stood_at is not None and words in stood_at.decision
        if not words or is_an_old_decision or self._trail.has_had(entry):
            return []
        return [(entry, None)]

    # Chats that lost their place

    def _about_failed_restores(self, chat: Chat, ended: set[str]) -> Iterator[Question]:
        for restoration in order.restorations(chat):
            reply = restoration.reply
            if reply is None or not restoration.has_failed or not isinstance(reply.event, Sign):
                continue
            if reply.event.fingerprint not in ended:
                detail = f"says that it restored number {restoration.named_seq}"
                question = _asking("not-restored", reply)._replace(about=reply.event, prompt=None)
                yield question._replace(seq=restoration.pasted.seq, detail=detail, excerpt=reply.event.text)

    def _about_lower_seqs(self) -> Iterator[Question]:
        """Ask about each backup that came later than a higher one, and is neither its child nor an earlier step."""
        on_the_path = set(self._timeline.path)
        tips = [one for one in self._record.backups if not one.children and one not in self._record.set_aside]
        late = [one for one in tips if one not in on_the_path and order.is_out_of_order(one, self._head, False)]
        for chat in self._record.chats:
            shown: set[Backup | None] = {None}
            for placed in chat:
                if placed.backup not in shown and _is_a_step_back(placed) and placed.next_block is None:
                    late += filter(None, [placed.backup])
                shown.add(placed.backup)
        for backup in dict.fromkeys(late):
            entries = [entry for entry_list in OPERATORS_LISTS for entry in backup.state[entry_list.key]]
            question = self._trail.question(question_id("block", backup.block.id), "lower-seq", backup, None, None)
            yield from _offering(question, self._new_entries(Legible([], entries), None))

    def _about_an_unrecorded_decision(self, backup: Backup) -> Iterator[Question]:
        """Ask if a decision of mode C changed nothing in the record, unless its own chat has gone on."""
        parent, block = backup.parent, backup.original
        if parent is None or block.mode != "C" or backup.mends:
            return
        if len(parent.approvals) != len(backup.approvals):
            return
        if not order.follows_at_once(backup) or block.summary == parent.original.summary:
            return
        if content(parent.state, OPERATORS_LISTS) != content(backup.state, OPERATORS_LISTS) or _has_gone_on(backup):
            return
        question = self._trail.question(question_id("block", block.id), "not-recorded", backup, None, None)
        decision = self._decision_as_an_approval(legible(block).decision_words, block, None)
        yield from _offering(question._replace(offers_a_decision=bool(decision)), decision)


def _asking(kind: str, placed: Placed) -> Question:
    event = placed.event
    prompt = placed.prompt.text if placed.prompt else None
    return Question(event.fingerprint, kind, event.fingerprint, origin=event.origin, prompt=prompt)


def _offering(question: Question, offers: list[tuple[Json, Json | None]] | list[tuple[Json, None]]) -> list[Question]:
    """Return one question for each entry on offer, or else the question itself."""
    offered = [
        question._replace(
            id=question_id("offer", meaning(was)), was=copy_of(was), now=copy_of(now), also=(question.id,)
        )
        for was, now in offers
    ]
    return offered or [question]


def _accounts_for(backup: Block, approval: Json) -> bool:
    """Return whether a backup has an approval in much the same words, or its decision takes that out by name."""
    approvals = backup.raw_state["authorized_deltas"]
    if any(are_alike(approval, other) for other in approvals):
        return True
    is_id_in_use = any(other["delta_id"] == approval["delta_id"] for other in approvals)
    return names_id(decision_of(backup), approval) and not is_id_in_use


def _is_a_step_back(placed: Placed) -> bool:
    if placed.backup is None or placed.stood_at is None or placed.moves_its_chat:
        return False
    if not isinstance(placed.event, Block) or is_pasted(placed.event):
        return False
    return order.is_out_of_order(placed.backup, placed.stood_at, placed.event.origin.role == "assistant")


def _has_gone_on(backup: Backup) -> bool:
    """Return whether a chat that printed a backup went on to another, and not just to the same decision again."""
    threads = {copy.origin.thread for copy in backup.copies if not is_pasted(copy)}
    for child in backup.children:
        is_of_this_chat = not threads or any(copy.origin.thread in threads for copy in child.copies)
        is_a_repeat = child.decision == backup.decision and child.words == backup.words
        if (is_of_this_chat or child.original.origin.role is None) and not is_a_repeat:
            return True
    return False


def new_approval(words: str, time: str, others: list[Json]) -> Json:
    """Return an approval with an id in the style of the others."""
    model = others[-1]["delta_id"] if others else "AD-1"
    delta_id = unused_id(model, {entry["delta_id"] for entry in others})
    return {"delta_id": delta_id, "authorized_at": time, "scope": words, "status": "pending_persistence"}


def questions_about_the_head(timeline: Timeline, trail: Trail, asked: list[Question]) -> Iterator[Question]:
    """Give the doubts about the head's own text and origin. `asked` has the questions about changes."""
    head, block = timeline.head, timeline.head.block

    def about(kind: str, *facts: object) -> Question:
        return trail.question(question_id(kind, *facts), kind, head, None, None)._replace(step=block.id, about=block)

    reworded = {question.now["scope"] for question in asked if question.now and "scope" in question.now}
    for value, damage in garbled_values(block).items():
        if value not in reworded:
            yield about("garbled", value)._replace(detail=damage, excerpt=value)
    if block.has("approval-pending"):
        yield about("pending", block.id)
    if not head.state["active_l0_sources"]:
        had_sources = [backup for backup in timeline.path if backup.state["active_l0_sources"]]
        sources = had_sources[-1].state["active_l0_sources"] if had_sources else []
        question = about("no-sources", timeline.path[0].block.id)
        yield from _offering(question, [(source, None) for source in sources])
    if block.origin.doubt and all(copy.origin.doubt for copy in head.copies):
        yield about("unsure", block.id)._replace(detail=_UNSURE_ORIGINS[block.origin.doubt])


def questions_about_sources(unread: list[Source]) -> Iterator[Question]:
    """Give a question for each source that was not read. A damaged zip and its members are one step."""
    questions = {source.path: question_about_a_source(source) for source in unread}
    for source in unread:
        question = question_about_a_source(source)
        container = questions.get(source.path.rpartition("/")[0], question)
        yield question._replace(step=container.step)


def question_about_a_source(source: Source) -> Question:
    identity = question_id("unread", file_name(source.path), source.code, source.size, source.sent and source.sent.time)
    name = "what you copied" if source.path == CLIPBOARD else source.path
    what = f"a part of {name}" if source.code in ("not-read-whole", "missing-part") and not source.sent else name
    return Question(identity, "unread", identity, about=source, detail=what, excerpt=source.error or "")
