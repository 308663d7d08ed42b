"""Defines a question to the operator. Its words stand with its hold, in `cbg_paste/codes.py`."""

from typing import Literal, NamedTuple

from cbg_paste.codes import CODES
from cbg_paste.model import Block, Json, Origin, Sign, Source
from cbg_paste.recovery.entries import id_of, list_of, text_of
from cbg_paste.wording import backup_name, chat_name, quote, sentence, short_hash

Reply = Literal["accept", "restore"]

KINDS = {kind.name: kind for code in CODES.values() for kind in code.questions}
_CODE_OF_KIND = {kind.name: name for name, code in CODES.items() for kind in code.questions}

# Accepting one of these passes over something that may be newer than the head.
MAY_BE_NEWER = ("unusable", "decided", "unread", "other-branch")
# The newest backup may be no true one, so the person may go back to the one before it.
ABOUT_THE_HEAD = ("unsure", "pending", "garbled")

ONLY_ADDS = (
    "Adding it records just these words as a new approval. If it changed or revoked an earlier one, that stays as it "
    "was: ask the old chat, or tell the next one."
)
TELL_THE_NEXT_CHAT = "If you revoked or changed an approval in that talk, this backup lacks that. Tell the next chat."

_NOUNS = {"approval": "an approval", "conflict": "an open conflict", "decision": "a question that blocked the work"}


class Question(NamedTuple):
    """Something that only the operator can know.

    Accepting says that the head is right as it stands. Restoring puts `was` in the place of `now`. So `now` is
    always the head's entry, and `was` the one on offer, even where another chat made that later.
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
    offers_a_decision: bool = False  # `was` is made of a decision's words, as no entry could be read
    answer: Reply | None = None
    also: tuple[str, ...] = ()  # the ids of the doubt behind it, and of other questions about the same entry

    @property
    def code(self) -> str:
        return _CODE_OF_KIND[self.kind]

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
        starts_with_a_field = KINDS[self.kind].says.startswith(("{chat}", "{detail}"))
        starts_with_a_name = starts_with_a_field and not words.startswith(("the ", "a part of ", "what you "))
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
