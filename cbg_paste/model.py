"""Defines the data that flows from the sources to the report.

A source gives messages. Reading a message gives events: blocks, signs and talk. A report holds the events of all
sources, and the answers that the operator has given about them.

Canon Boundary Guard (CBG) is a set of instructions for ChatGPT. These are its words and ours:

    operator   the person who runs the chat, and our user
    state      CBG's SESSION_STATE: the operator's approvals, with open conflicts and pending questions
    delta      the CANON_STATE_DELTA that a chat prints after a decision. A good one holds the whole state
    seq        the number of a state, which should go up by one with each decision
    block      a delta or a state as we found it, usable or not
    sign       one of CBG's marks outside any block, which may show that the state changed
    backup     one state, with all the usable blocks that hold it (`recovery/backups.py`)
    record     all the backups of one project, as a tree (`recovery/records.py`)
    label      a line in square brackets by which CBG marks a reply, such as [SAFE TO SAVE]
    frame      what stands around a block: a code fence, or a banner, which is a pair of drawn lines
    dossier    the short form, with "Target:" and "Mode:", that the model fills in before it saves something
    talk       whatever in a chat is no block
    live       in the chat as it stands, and not in a replaced reply or in the model's reasoning
    hold       a reason not to hand a backup over until the operator has answered
    kept       saved by us in the operator's folder (`store/`)
    the guide  CBG's own guide for users, whose form of a delta differs from its schema's
    L1, L1A    text that restores nothing; and text that the operator has expressly approved
    mode       CBG's class of a decision. B and C change the state, and A does not
"""

from copy import deepcopy
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
Kind = Literal["full-snapshot", "differential-only", "session-state", "unreadable"]
Form = Literal["object", "other content", "frame only"]  # what a block's text is
Severity = Literal["error", "note"]
Doubt = Literal["tool-text", "unknown-layout", "unlabelled", "extracted"]  # why a block may not be a true backup
Aside = Literal["abandoned", "reasoning"]  # why a block is not live
SignKind = Literal["number", "name", "label", "safe"]
AnswerKind = Literal["accept", "restore", "decided", "add", "pick", "join", "name"]

KEPT = "kept"  # the format of a kept folder's files, as sources
GIVEN_UP = "you chose to go on without it"  # why a kept file that is lost is skipped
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


class Save(NamedTuple):
    """The save that put something into a kept folder."""

    id: str
    time: float = 0
    source: str = ""  # the name of the file or the clipboard that it was read from
    backup_id: str | None = None  # of a backup of the record that it was kept with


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
    save: Save | None = None  # if it comes from a kept folder

    @property
    def live(self) -> bool:
        return self.aside is None

    @property
    def project(self) -> str | None:
        return self.conversation.project if self.conversation else None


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
    fingerprint: str = ""  # of an unusable block and its place, the same in every copy of its chat
    has_bare_markup: bool = False  # it has an &, and a bare & or < near it shows that nothing escaped it as HTML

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
        # Most blocks have no finding, and this is asked of each many times.
        return not self.findings or all(found.severity != "error" for found in self.findings)

    @property
    def status(self) -> str:
        return "recovery source" if self.accepted else "L1 recovery text"

    @property
    def raw_state(self) -> Json:
        """The SESSION_STATE in `data` itself, which must not be changed. It is empty if there is none."""
        state = self.data.get("current_state") if self.data and self.is_delta else self.data
        return state if isinstance(state, dict) else {}

    @property
    def value(self) -> Json | None:
        return deepcopy(self.data)

    @property
    def state(self) -> Json:
        return deepcopy(self.raw_state)

    @property
    def summary(self) -> str | None:
        """The decision that a delta records."""
        decision = self.data.get("decision") if self.data and self.is_delta else None
        summary = decision.get("summary") if isinstance(decision, dict) else decision
        return summary if isinstance(summary, str) else None

    @property
    def mode(self) -> str | None:
        decision = self.data.get("decision") if self.data else None
        mode = decision.get("mode") if isinstance(decision, dict) else None
        return mode if isinstance(mode, str) else None

    @property
    def time(self) -> str | None:
        """As the model wrote it."""
        time = self.data.get("timestamp" if self.is_delta else "updated_at") if self.data else None
        return time if isinstance(time, str) else None

    def has(self, code: str) -> bool:
        return any(found.code == code for found in self.findings)


class Sign(NamedTuple):
    """One of CBG's marks outside any block. It may show that the record moved on."""

    kind: SignKind
    seq: int | None
    origin: Origin
    fingerprint: str  # of the mark and its place, the same in every copy of its chat
    text: str = ""  # its line, which is never stored


class Said(NamedTuple):
    """A turn of talk. A kept folder knows only that there was one, so from there the text is empty."""

    role: str | None
    text: str
    origin: Origin
    fingerprint: str


Event = Block | Sign | Said


class Answer(NamedTuple):
    """Something that the operator has told us. What `ids` names depends on the kind.

    accept, restore   the questions that were answered so
    decided           the talk in which something was decided that no backup has
    add, name         a backup of the record that gets `text` as an approval, or as its name
    pick              the backup that was picked, and then those that it set aside
    join              the backups and Projects that are one record
    """

    kind: AnswerKind
    ids: tuple[str, ...]
    text: str = ""
    time: float = 0


class Message(NamedTuple):
    """A text to search. No block reaches across two of them."""

    text: str
    origin: Origin
    is_alone: bool = False  # it is all that its file or the clipboard holds
    may_repeat: bool = False  # it may repeat what its conversation holds elsewhere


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
    size: int = 0  # of one that was not read, in bytes, which tells two files of one name apart


class Report(NamedTuple):
    """All that the sources hold, in reading order, and what narrowing left out of it."""

    blocks: tuple[Block, ...] = ()
    sources: tuple[Source, ...] = ()
    signs: tuple[Sign, ...] = ()  # those that no block accounts for
    events: tuple[Event, ...] = ()  # chat by chat; a kept block is here once for each chat that showed it
    answers: tuple[Answer, ...] = ()
    left_out: tuple[Block, ...] = ()
    left_out_events: tuple[Event, ...] = ()  # only those of the records that stay

    def joined(self, other: "Report") -> "Report":
        """Return one report on the sources of both."""
        return Report(*(first + second for first, second in zip(self, other, strict=True)))  # type: ignore[arg-type]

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
