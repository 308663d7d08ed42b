"""What flows from the sources to the report."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
Kind = Literal["full-snapshot", "differential-only", "session-state", "unreadable"]
Form = Literal["object", "other content", "frame only"]  # what a block's text is
Severity = Literal["error", "note"]
Doubt = Literal["tool-text", "unknown-layout", "unlabelled", "extracted"]  # why a block may not be a true backup
Aside = Literal["abandoned", "reasoning"]  # why a block is not live
SignKind = Literal["number", "name", "label", "safe"]

AGAIN = 100  # what a sighting's version grows by when its scrap or sign occurs again; other news adds 1
UNDECODABLE = "\udcff"  # stands in a text for bytes that are not valid in its encoding


class Finding(NamedTuple):
    """One fault or remark. `line` and `column` count as the block's origin does."""

    code: str
    severity: Severity
    message: str
    hint: str
    path: str | None = None
    line: int | None = None
    column: int | None = None


class Framing(NamedTuple):
    """What stood around a block. `label` is the delta label; `labels` has every label of the block."""

    label: bool = False
    banner: bool = False
    fence: bool = False
    labels: tuple[str, ...] = ()


class Conversation(NamedTuple):
    id: str | None = None
    title: str | None = None
    project: str | None = None
    url: str | None = None
    updated: float | None = None


class Origin(NamedTuple):
    """Where something was found. What has the same `thread` shares a text or conversation."""

    path: str
    thread: str
    line: int = 1
    column: int = 1
    conversation: Conversation | None = None
    message: int | None = None
    role: str | None = None
    time: float | None = None
    aside: Aside | None = None
    doubt: Doubt | None = None
    place: str | None = None  # where a person finds it, if a line does not say: "page 3", "row 12"

    @property
    def live(self) -> bool:
        return self.aside is None

    @property
    def project(self) -> str | None:
        return self.conversation.project if self.conversation else None


class Sighting(NamedTuple):
    """What a chat showed around one occurrence of a block or sign.

    It is all that the pre-flight knows of order, and a kept folder stores it. So both give the same verdict.
    """

    after: str | None = None  # the id of the accepted block at which the chat stood
    before: str | None = None  # the id of the accepted block with which the chat went on
    time: float | None = None  # of its message, in an export
    doubt: Doubt | None = None
    pasted: bool = False  # by the operator, so it is older than its place shows
    opens_chat: bool = False  # the operator started a chat with it
    in_code: bool = False  # inside a line of a program
    bare_markup: bool = False  # its text has a bare & or <, so nothing escaped it as HTML
    stated: int | None = None  # the state_seq that the chat had last named, if it had shown no block
    restated: tuple[int, ...] = ()  # those that it named afterwards
    spot: str = ""  # a hash of the words just before it: a chat that is copied again has the same
    version: int = 0  # grows as the chat goes on, so that a later copy of it replaces an earlier one

    @property
    def occurrence(self) -> int:
        """How often its scrap or sign had occurred before, while the chat stood at the same block."""
        return self.version // AGAIN

    def ended_by(self, block_id: str) -> "Sighting":
        return self._replace(before=block_id, version=self.version + 1)


def latest(sightings: Iterable[Sighting]) -> tuple[Sighting, ...]:
    """Each once. Of those that are one spot of one chat, copied at different moments, only the last."""
    by_spot: dict[object, Sighting] = {}
    for one in sorted(sightings, key=lambda one: (one.version, repr(one))):
        by_spot[one._replace(before=None, restated=(), version=0)] = one
    return tuple(by_spot.values())


class Block(NamedTuple):
    """One occurrence of recovery material, with its verdict."""

    id: str
    kind: Kind
    is_delta: bool
    form: Form
    seq: int | None
    highest_seq: int | None  # of every `seq` and `state_seq` that can be read in it
    framing: Framing
    origin: Origin
    findings: tuple[Finding, ...]
    text: str
    data: Json | None  # for our own reading: users get copies, from `value` and `state`
    sightings: tuple[Sighting, ...] = ()  # a kept block may have several

    @property
    def errors(self) -> tuple[str, ...]:
        """The codes that reject the block, each once."""
        return tuple(dict.fromkeys(found.code for found in self.findings if found.severity == "error"))

    @property
    def key(self) -> tuple[str, tuple[str, ...]]:
        """The same for each copy that has the same verdict: a label may reject one copy and not another."""
        return self.id, self.errors

    @property
    def accepted(self) -> bool:
        return not self.findings or all(found.severity != "error" for found in self.findings)

    @property
    def status(self) -> str:
        return "recovery source" if self.accepted else "L1 recovery text"

    @property
    def record(self) -> Json:
        """The SESSION_STATE in `data`. Empty if there is none."""
        state = self.data.get("current_state") if self.data and self.is_delta else self.data
        return state if isinstance(state, dict) else {}

    @property
    def value(self) -> Json | None:
        return deepcopy(self.data)

    @property
    def state(self) -> Json:
        return deepcopy(self.record)

    @property
    def summary(self) -> str | None:
        """The decision that a delta records."""
        decision = self.data.get("decision") if self.data and self.is_delta else None
        summary = decision.get("summary") if isinstance(decision, dict) else decision
        return summary if isinstance(summary, str) else None

    @property
    def mode(self) -> str | None:
        decision = self.data.get("decision") if self.data else None
        return mode if isinstance(decision, dict) and isinstance(mode := decision.get("mode"), str) else None

    @property
    def time(self) -> str | None:
        """As the model wrote it."""
        time = self.data.get("timestamp" if self.is_delta else "updated_at") if self.data else None
        return time if isinstance(time, str) else None

    def has(self, code: str) -> bool:
        return any(found.code == code for found in self.findings)


class Sign(NamedTuple):
    """One of CBG's marks that no block accounts for. It may show that the record moved on."""

    kind: SignKind
    seq: int | None
    origin: Origin
    sightings: tuple[Sighting, ...] = ()
    text: str = ""  # its line, which is never stored

    @property
    def id(self) -> str:
        return self.kind if self.seq is None else f"{self.kind}-{self.seq}"


class Said(NamedTuple):
    """A turn that followed a chat's last accepted block. It is never stored."""

    role: str | None
    text: str
    origin: Origin
    sighting: Sighting


class Pick(NamedTuple):
    """The operator's choice of a block, as a kept folder remembers it."""

    number: int  # picks count from 1
    block: str
    over: tuple[str, ...] = ()  # the ids of the newer and rival blocks that it set aside
    settles: tuple[str, ...] = ()  # the keys of the holds that it overruled


class Footer(NamedTuple):
    """What a kept file says in its name and its last lines."""

    sightings: tuple[Sighting, ...] = ()
    named: str | None = None  # the id in its name
    is_named_accepted: bool = False
    other: Sign | Pick | None = None  # if it holds one of these, and no block


class Message(NamedTuple):
    """A text to search. No block reaches across two of them."""

    text: str
    origin: Origin
    is_alone: bool = False  # it is all that its file or the clipboard holds
    spare: bool = False  # it may repeat what its conversation holds elsewhere
    footer: Footer | None = None


def projects_of(blocks: Iterable[Block]) -> list[str]:
    return sorted({block.origin.project for block in blocks if block.origin.project})


class Source(NamedTuple):
    """A file, a zip's member, standard input or the clipboard, and how far it was read."""

    path: str
    format: str | None = None
    error: str | None = None
    skipped: str | None = None  # why it was passed over on purpose
    note: str | None = None
    conversations: int = 0
    code: str | None = None  # of the error
    sent: Origin | None = None  # for a file of an export: the message or chat that it is tied to
    unread_seq: int | None = None  # the highest that shows in a part that was not read


class Report(NamedTuple):
    """All that the sources hold, in reading order, and what narrowing left out of it."""

    blocks: tuple[Block, ...]
    sources: tuple[Source, ...]
    left_out: tuple[Block, ...] = ()
    signs: tuple[Sign, ...] = ()
    left_out_signs: tuple[Sign, ...] = ()
    talk: tuple[Said, ...] = ()
    picks: tuple[Pick, ...] = ()

    @property
    def live(self) -> tuple[Block, ...]:
        return tuple(block for block in self.blocks if block.origin.live)

    @property
    def unread(self) -> tuple[Source, ...]:
        return tuple(source for source in self.sources if source.error)


class Refused(Exception):
    """What was asked for cannot be done safely. The message says why."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
