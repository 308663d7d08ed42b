"""What a question is, and the one table of its kinds, each with its hold, its words and its request to a chat."""

from typing import Literal, NamedTuple

from cbg_paste.codes import CODES
from cbg_paste.model import Block, Json, Origin, Sign, Source
from cbg_paste.recovery.entries import id_of, list_of, text_of
from cbg_paste.wording import backup_name, chat_name, quote, sentence, short_hash

Reply = Literal["accept", "restore"]
Request = Literal["compare", "send-again", "catch-up", "record", "respell", "inspect"]


class Kind(NamedTuple):
    """`says` may have {backup}, {chat}, {noun} and {detail}. The two replies are worded for buttons."""

    code: str
    says: str
    accept: str
    restore: str = ""
    request: Request | None = None  # what a chat can be asked to do about it


def _change(code: str, says: str, accept: str = "I asked for that", restore: str = "Put it back") -> Kind:
    return Kind(code, says, accept, restore, "compare")


_GO_ON = "Go on without it"

KINDS: dict[str, Kind] = {
    # About a change
    "removed": _change("entries-lost", "{noun} is gone from {backup}, and no decision says so"),
    "revoked": _change("entries-lost", "{backup} revokes an approval, and no decision says so"),
    "revived": _change(
        "entries-lost", "{backup} brings a revoked approval back, and no decision says so", restore="Keep it revoked"
    ),
    "reworded": _change("entries-rewritten", "{backup} rewords an approval, and no decision says so"),
    "retargeted": _change("entries-rewritten", "{backup} changes what an approval is for, and no decision says so"),
    "added": _change(
        "entries-added", "{backup} adds an approval that its decision does not name", "I approved that", "Take it out"
    ),
    "fork": _change(
        "entries-lost", "your newest backup lacks something that was decided in {chat}", "Leave it out", "Keep both"
    ),
    "rival": _change(
        "conflict", "{chat} has another {backup}, with something that your newest lacks", "Leave it out", "Keep both"
    ),
    # About something that may be newer than the head
    "unusable": Kind("newer-rejected", "{backup} may be your newest, but it {detail}", _GO_ON, "Add it", "send-again"),
    "sign": Kind("moved-on", "{chat} {detail}, but printed no backup of that", "Nothing is missing", "", "catch-up"),
    "decided": Kind("moved-on", "you decided something in {chat} after its last backup", _GO_ON, "", "catch-up"),
    "not-restored": Kind("not-restored", "you pasted {backup}, but {chat} {detail}", "Go on from what I pasted"),
    "lower-seq": Kind(
        "out-of-order", "{chat} later went back to {backup}", "Go on from the newest", "Add it", "compare"
    ),
    "other-branch": Kind("newer-abandoned", "a later version of a reply in {chat} has {backup}", _GO_ON, "Add it"),
    "not-recorded": Kind(
        "not-recorded", "{backup} does not record its own decision", "Leave it out", "Add it", "record"
    ),
    "unread": Kind("unread-source", "{detail} could not be read, and something newer may be in it", _GO_ON),
    "left-out": Kind("left-out", "you left out {chat}, which has something newer", _GO_ON),
    # About the head itself
    "garbled": Kind("garbled", "{backup} has {detail}", "Those words are right", "Put it back", "respell"),
    "unsure": Kind("unsure-origin", "{backup} {detail}", "It is my true record", "", "catch-up"),
    "pending": Kind("approval-pending", "{backup} is still waiting for your approval", "I approve it", "", "catch-up"),
    "no-sources": Kind(
        "not-bootstrapped",
        "{backup} lists none of CBG's own files as inspected",
        "Go on anyway",
        "Put it back",
        "inspect",
    ),
    # What the operator typed. It is answered from the start, and accepting takes it back.
    "typed": Kind("not-recorded", "you added an approval that no backup has", "Take it out", "Add it"),
}

_NOUNS = {"approval": "an approval", "conflict": "an open conflict", "decision": "a question that blocked the work"}


class Question(NamedTuple):
    """Something that only the operator can know.

    Accepting says that the head is right as it stands. Restoring puts `was` in the place of `now`.
    """

    id: str  # a hash of what it is about, the same in every copy. Kept folders store it.
    kind: str
    step: str  # the id of the block, sign or source that raised it
    was: Json | None = None
    now: Json | None = None
    about: Block | Sign | Source | None = None
    origin: Origin | None = None
    seq: int | None = None  # of the backup that `says` names
    decision: str | None = None  # of its step
    prompt: str | None = None  # what the operator said just before its step
    detail: str = ""
    excerpt: str = ""  # the chat's own words that raised it, if they are no entry
    answer: Reply | None = None
    also: tuple[str, ...] = ()  # the ids of the doubt behind it, and of other questions about the same entry

    @property
    def code(self) -> str:
        return KINDS[self.kind].code

    @property
    def can_restore(self) -> bool:
        return self.was is not None or self.now is not None

    @property
    def in_order(self) -> tuple[Json | None, Json | None]:
        """Its two entries, the earlier first. What another chat or an unusable block has came after the head's."""
        is_from_elsewhere = self.kind in ("fork", "rival", "unusable", "other-branch", "lower-seq")
        return (self.now, self.was) if is_from_elsewhere else (self.was, self.now)

    @property
    def says(self) -> str:
        """What is the matter, in one sentence."""
        entry = self.was or self.now
        words = KINDS[self.kind].says.format(
            backup=backup_name(self.seq),
            chat=chat_name(self.origin) if self.origin else "a chat",
            noun=_NOUNS.get(list_of(entry).noun, "") if entry else "",
            detail=self.detail,
        )
        starts_with_a_name = KINDS[self.kind].says.startswith(("{chat}", "{detail}")) and not words.startswith("the ")
        return f"{words}." if starts_with_a_name else sentence(words)

    @property
    def message(self) -> str:
        """The same with its entries quoted whole, as a finding has it."""
        sides = (("Was", self.was), ("Now", self.now))
        quoted = [f"{side} {id_of(entry)}: {quote(text_of(entry), 10_000)}" for side, entry in sides if entry]
        return " ".join([self.says, *quoted])

    @property
    def reply_in_words(self) -> str:
        kind = KINDS[self.kind]
        return f"You said: {kind.restore if self.answer == 'restore' else kind.accept}."

    @property
    def remedy(self) -> str:
        """What mends it at its source. For an unusable block that depends on its fault."""
        if self.kind == "unusable" and isinstance(self.about, Block):
            return CODES[self.about.errors[0]].remedy
        return CODES[self.code].remedy


def question_id(*facts: object) -> str:
    return short_hash("\n".join(map(str, facts)))


def copy_of(entry: Json | None) -> Json | None:
    """Return an entry that a caller may change without changing a backup."""
    return None if entry is None else dict(entry)
