"""The rules for CBG's own marks in the text that no block took. They read marks and numbers, never what talk means."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cbg_paste.blocks.frames import GAP, NAME
from cbg_paste.blocks.layout import LABELS, REJECTING, Layout
from cbg_paste.blocks.replies import Span, mode_fields, reply_around
from cbg_paste.blocks.tree import Token
from cbg_paste.model import SignKind

# A whole number that is no part of an id, a date or a version.
_NUMBER = r"(?<![A-Za-z0-9_.-])([0-9]{1,18})(?![A-Za-z0-9_]|[-:.,/][0-9])"


class Clue(NamedTuple):
    """A mark. Whether it is a sign depends on the chat around it, and on the candidate."""

    start: int
    kind: SignKind | Literal["dossier"]
    seq: int | None = None
    words: tuple[str, ...] = ()  # a dossier's word for "mode"; or, of a label's reply, each word before a lone A


class Rest:
    """What no block took of a message: the talk between them, and the labels that are free to label a reply."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.text = layout, layout.text
        edges = [0, *(edge for block in layout.blocks for edge in (block.start, block.end)), len(self.text)]
        self.talk: list[Span] = list(zip(edges[::2], edges[1::2], strict=True))
        self._labels = [(index, label) for index in range(len(layout.pieces)) for label in layout.free_labels(index)]

    def matches(self, pattern: str) -> list[re.Match[str]]:
        """The `endpos` of each is the end of its stretch of talk."""
        return [match for span in self.talk for match in re.compile(pattern).finditer(self.text, *span)]

    def labels(self, *types: str) -> list[tuple[int, Token]]:
        """Each with the index of its piece."""
        return [found for found in self._labels if found[1].type in types]


_STATE_SEQ = r"state\\?_seq(?<!\wstate_seq)(?![A-Za-z_])"
# A few words, as in " is now ". A number alone on the next line counts too, as a copied table has it.
_IN_ONE_CLAUSE = r"(?:&#?\w{1,8};|\.(?=[a-z])|[^\d\n.,;!?+<。，、]){0,32}?(?:\n\s{0,9}(?=[0-9]+[ \t]*(?:\n|\Z)))?"
_ARROW = r"[ `*]*(?:[-=]{1,2}>|[→⇒➜➔⟶|\t])[ `*]*"
# The words and a number; then perhaps an arrow or a short word, and a second number.
_BESIDE_THE_KEY = rf"({_IN_ONE_CLAUSE}){_NUMBER}(?:({_ARROW}|[ `*]+[^\W\d]{{1,3}}[ `*]+){_NUMBER})?"


def state_seq_with_a_number(rest: Rest) -> Iterator[Clue]:
    """In prose, code, YAML or a table. Of "3 → 4" and "from 3 to 4" it is the second."""
    for key in rest.matches(_STATE_SEQ):
        if beside := re.compile(_BESIDE_THE_KEY).match(rest.text, key.end(), key.endpos):
            words, first, link, second = beside.groups()
            goes_up_by_one = second and words.strip(" `*:") and int(second) == int(first) + 1
            is_a_step = goes_up_by_one or (second and re.fullmatch(_ARROW, link))
            yield Clue(key.start(), "number", int(second if is_a_step else first))
        elif (seq := _in_its_column(rest.text, key.start(), key.endpos)) is not None:
            yield Clue(key.start(), "number", seq)


def _in_its_column(text: str, heading: int, end: int) -> int | None:
    """The highest number below a table's heading."""
    before = text[max(0, heading - 200) : heading].rpartition("\n")[2]
    rows = re.compile(r"(?:[^\n]{0,400}\n(?=[^\n]{0,400}[|\t])){0,40}[^\n]{0,400}").match(text, heading, end)
    column = len(re.findall(r"[|\t]", before))
    table = [re.split(r"[|\t]", row) for row in (before + rows[0]).split("\n")] if rows else []
    cells = [row[column].strip(" `*") for row in table if len(row) > max(column, 1)]
    numbers = [int(cell) for cell in cells[1:] if re.fullmatch("[0-9]{1,18}", cell)]
    return max(numbers) if numbers and cells[0] == "state_seq" else None


# " #4", or "seq: 4" a little further on.
_BESIDE_THE_NAME = rf"[ #*`|\t(:]{{1,9}}{_NUMBER}|(?s:.){{0,60}}?(?<![A-Za-z_])[Ss]eq(?:{GAP})?{_NUMBER}"
# "_004.json"
_IN_A_FILE_NAME = r"[-_. ]?(?:seq[-_]?)?([0-9]{1,6})\.[a-z]{2,4}\b"
# What may stand before the name: a line's start with its bullet or number, or the key "type".
_STARTS_AN_ITEM = rf"(?:(?:\A|\n)(?:[^\w\n]|\d)*|(?<![a-z])[Tt]ype{GAP})\Z"


def name_with_a_seq(rest: Rest) -> Iterator[Clue]:
    """The type's name starts a line, a list item or a table row, or is a file's name."""
    text = rest.text
    for name in rest.matches(NAME):
        if in_a_file_name := re.compile(_IN_A_FILE_NAME).match(text, name.end(), name.endpos):
            yield Clue(name.start(), "name", int(in_a_file_name[1]))
        elif re.compile(_STARTS_AN_ITEM).search(text, max(0, name.start() - 50), name.start()):
            if (seq := _seq_beside(text, name.end(), name.endpos)) is not None:
                yield Clue(name.start(), "name", seq)


def _seq_beside(text: str, start: int, end: int) -> int | None:
    beside = re.compile(_BESIDE_THE_NAME).match(text, start, end)
    return int(beside[1] or beside[2]) if beside else None


def delta_label_at_the_head(rest: Rest) -> Iterator[Clue]:
    """It starts a line and is followed by something else than a block, but is not the subject of a sentence."""
    layout = rest.layout
    for index, label in rest.labels("DELTA_LABEL"):
        seq = _seq_beside(layout.text, label.end, layout.pieces[index].end)
        if layout.starts_its_line(index, label) and (seq is not None or not _is_a_subject(layout, label)):
            yield Clue(label.start, "label", seq)


def _is_a_subject(layout: Layout, label: Token) -> bool:
    return layout.text[label.end : label.end + 9].lstrip(" *`")[:1].islower()


def a_dossier(rest: Rest) -> Iterator[Clue]:
    """A field whose value is just B or C, beside another field. Their names may be in any language."""
    if rest.labels(*LABELS) and not _is_a_reply_with_a_delta(rest.layout):
        yield from (clue for span in rest.talk for clue in _dossiers(rest.text, span))


def _dossiers(text: str, span: Span) -> Iterator[Clue]:
    for field in mode_fields(text, span):
        if "A" not in field.groups():
            yield Clue(field.start(), "dossier", words=((field[1] or "mode").strip(" _\xa0").casefold(),))


def _is_a_reply_with_a_delta(layout: Layout) -> bool:
    return layout.role is not None and any(block.shape == "delta" and block.node for block in layout.blocks)


# The word before a lone A, as in "Modus A".
_BEFORE_AN_A = r"([^\W\d][^\s\d(（]{1,15}?)[ :：*`]*(?<![A-Za-z0-9])A(?![A-Za-z0-9])"


def safe_to_save(rest: Rest) -> Iterator[Clue]:
    """It counts only with or after a dossier, so its reply's own is given first."""
    layout = rest.layout
    for index, label in rest.labels("SAFE_LABEL"):
        if not _is_a_subject(layout, label) and not _is_a_reply_with_a_delta(layout):
            reply = reply_around(layout, index, label)
            yield from (clue._replace(start=label.start) for clue in _dossiers(layout.text, reply))
            words = re.compile(_BEFORE_AN_A).findall(layout.text, *reply)
            yield Clue(label.start, "safe", words=tuple(map(str.casefold, words)))


def says_mode_a(label: Clue, dossier: Clue) -> bool:
    """In CBG's word or the dossier's, whatever its ending."""
    words = [word for word in label.words if not word.startswith(("model", "modul"))]
    return any(word.startswith("mod") or any(name[:4] in word for name in dossier.words) for word in words)


def drafts(rest: Rest) -> list[Span]:
    """The replies that are labelled DRAFT or DO NOT SAVE."""
    return [reply_around(rest.layout, *found) for found in rest.labels(*REJECTING)]
