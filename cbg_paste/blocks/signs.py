"""Finds CBG's own marks in the text that no block took. It reads marks and numbers, never what talk means."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from heapq import merge
from operator import attrgetter
from typing import Literal, NamedTuple

from cbg_paste.blocks.dossiers import Span, dossiers, paragraphs_around
from cbg_paste.blocks.labels import Label
from cbg_paste.blocks.replies import Found
from cbg_paste.model import SignKind
from cbg_paste.protocol import DELTA_LABEL, DO_NOT_SAVE_LABEL, REJECTING_LABELS, SAFE_LABEL

# A whole number that is no part of an id, a date or a version.
_NUMBER = r"(?<![A-Za-z0-9_.-])([0-9]{1,18})(?![A-Za-z0-9_]|[-:.,/][0-9])"
_PUNCTUATION = r"(?:&#?\w{1,8};|\x1b\[[\d;]{0,12}m|\\[nrt]|[^A-Za-z0-9&]){1,40}?"  # also as entities or escapes
_NO_WORDS = r"(?:\W|(?<=[`~])[a-z]+)*+"  # between two parts of a frame


class PossibleSign(NamedTuple):
    """One of CBG's marks in the talk. Whether it is a sign depends on the chat around it."""

    start: int
    kind: SignKind | Literal["dossier"]
    seq: int | None = None
    words: tuple[str, ...] = ()  # a dossier's word for "mode"; or, of a label's reply, each word before a lone A


class Talk:
    """What no block took of a message: the text between the blocks, and the labels in it."""

    def __init__(self, text: str, role: str | None, blocks: list[Found], labels: list[Label], code: list[Span]) -> None:
        self.text = text
        self.labels = labels
        self._code = code
        starts = [0, *(block.end for block in blocks)]
        ends = [*(block.start for block in blocks), len(text)]
        self.spans: list[Span] = list(zip(starts, ends, strict=True))
        self.is_one_turn = role is not None
        has_a_delta = any(block.shape == "delta" and block.node for block in blocks)
        self.is_a_turn_with_a_delta = self.is_one_turn and has_a_delta

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield each match between the blocks. Its `endpos` is the end of its stretch of talk."""
        for span in self.spans:
            yield from pattern.finditer(self.text, *span)

    def is_code(self, at: int) -> bool:
        """Return whether a place lies in a delta that a program only builds."""
        index = bisect_left(self._code, (at, 0))
        return index > 0 and at < self._code[index - 1][1]

    def span_at(self, at: int) -> Span:
        """Return the stretch of talk in which a place lies."""
        return self.spans[bisect_left(self.spans, (at + 1, 0)) - 1]

    def line_end(self, at: int) -> int:
        """Return where the line of a place ends, or its stretch of talk if that ends sooner."""
        _, span_end = self.span_at(at)
        line_break = self.text.find("\n", at, span_end)
        return span_end if line_break < 0 else line_break

    def around(self, index: int) -> Span:
        """Return the words that go with one of the labels. They never reach past another label or a block."""
        label = self.labels[index]
        low, high = self.span_at(label.start)
        before, after = self._neighbours[index]
        if before:
            low = max(low, before.end)
        if after and not self._ends_the_turn(after):
            high = min(high, after.start)
        if self.is_one_turn and (low, high) == (0, len(self.text)):
            return low, high
        return paragraphs_around(self.text, (label.start, label.end), (low, max(high, label.end)))

    def _ends_the_turn(self, label: Label) -> bool:
        return self.is_one_turn and not self.text[label.end : label.end + 40].strip()

    @cached_property
    def _neighbours(self) -> list[tuple[Label | None, Label | None]]:
        """Return for each label the one before and the one after, passing over those that stand together with it."""
        stacks: list[list[Label]] = []
        for label in self.labels:
            if stacks and re.compile(_NO_WORDS).fullmatch(self.text, stacks[-1][-1].end, label.start):
                stacks[-1].append(label)
            else:
                stacks.append([label])
        before = [None, *(stack[-1] for stack in stacks)]
        after = [*(stack[0] for stack in stacks[1:]), None]
        return [(before[index], after[index]) for index, stack in enumerate(stacks) for _ in stack]


# ---- state_seq, with a number

_STATE_SEQ = re.compile(r"state\\?_seq(?<!\wstate_seq)(?![A-Za-z_])")
# A few words, as in " is now ". A number alone on the next line counts too, as a copied table has it.
_IN_ONE_CLAUSE = r"(?:&#?\w{1,8};|\.(?=[a-z])|[^\d\n.,;!?+<。，、]){0,32}?(?:\n\s{0,9}(?=[0-9]+[ \t]*(?:\n|\Z)))?"
_ARROW = r"[ `*]*(?:[-=]{1,2}>|[→⇒➜➔⟶|\t])[ `*]*"
# The words and a number; then perhaps an arrow or a short word, and a second number.
_BESIDE_THE_KEY = rf"({_IN_ONE_CLAUSE}){_NUMBER}(?:({_ARROW}|[ `*]+[^\W\d]{{1,3}}[ `*]+){_NUMBER})?"
_TABLE_ROWS = r"(?:[^\n]{0,400}\n(?=[^\n]{0,400}[|\t])){0,40}[^\n]{0,400}"


def state_seq_with_a_number(talk: Talk) -> Iterator[PossibleSign]:
    """Yield each state_seq that has a number, in prose, code, YAML or a table."""
    for key in talk.matches(_STATE_SEQ):
        seq = _seq_beside_the_key(talk.text, key)
        if seq is None:
            seq = _highest_in_its_column(talk.text, key)
        if seq is not None:
            yield PossibleSign(key.start(), "number", seq)


def _seq_beside_the_key(text: str, key: re.Match[str]) -> int | None:
    """Return the number after the key. Of "3 → 4" and "from 3 to 4" it is the second, but not of "3 in 7 days"."""
    beside = re.compile(_BESIDE_THE_KEY).match(text, key.end(), key.endpos)
    if not beside:
        return None
    words, first, link, second = beside.groups()
    if not second:
        return int(first)
    if re.fullmatch(_ARROW, link):
        return int(second)
    is_a_step_in_words = words.strip(" `*:") and int(second) == int(first) + 1
    return int(second if is_a_step_in_words else first)


def _highest_in_its_column(text: str, heading: re.Match[str]) -> int | None:
    """Return the highest number below the key, if that is a table's heading."""
    before = text[max(0, heading.start() - 200) : heading.start()].rpartition("\n")[2]
    rows = re.compile(_TABLE_ROWS).match(text, heading.start(), heading.endpos)
    if not rows or "\n" not in rows[0]:
        return None
    column = len(re.findall(r"[|\t]", before))
    table = [re.split(r"[|\t]", row) for row in (before + rows[0]).split("\n")]
    cells = [row[column].strip(" `*") for row in table if len(row) > max(column, 1)]
    numbers = [int(cell) for cell in cells[1:] if re.fullmatch("[0-9]{1,18}", cell)]
    return max(numbers) if numbers and cells[0] == "state_seq" else None


# ---- The type's name and the delta label

_NAME = re.compile(r"CANON\\?_STATE\\?_DELTA")
# " #4", or "seq: 4" a little further on.
_BESIDE_THE_NAME = rf"[ #*`|\t(:]{{1,9}}{_NUMBER}|(?s:.){{0,60}}?(?<![A-Za-z_])[Ss]eq(?:{_PUNCTUATION})?{_NUMBER}"
# "_004.json"
_IN_A_FILE_NAME = r"[-_. ]?(?:seq[-_]?)?([0-9]{1,6})\.[a-z]{2,4}\b"
# What may stand before the name: a line's start with its bullet or number, or the key "type".
_STARTS_AN_ITEM = rf"(?:(?:\A|\n)(?:[^\w\n]|\d)*|(?<![a-z])[Tt]ype{_PUNCTUATION})\Z"


def name_with_a_seq(talk: Talk) -> Iterator[PossibleSign]:
    """Yield each place where the type's name has a seq, and starts a line, an item or a row, or is a file's name."""
    for name in talk.matches(_NAME):
        seq = _seq_of_the_name(talk.text, name)
        if seq is not None and not talk.is_code(name.start()):
            yield PossibleSign(name.start(), "name", seq)


def _seq_of_the_name(text: str, name: re.Match[str]) -> int | None:
    in_a_file_name = re.compile(_IN_A_FILE_NAME).match(text, name.end(), name.endpos)
    if in_a_file_name:
        return int(in_a_file_name[1])
    starts_an_item = re.compile(_STARTS_AN_ITEM).search(text, max(0, name.start() - 50), name.start())
    return _seq_beside_the_name(text, name.end(), name.endpos) if starts_an_item else None


def _seq_beside_the_name(text: str, start: int, end: int) -> int | None:
    beside = re.compile(_BESIDE_THE_NAME).match(text, start, end)
    return int(beside[1] or beside[2]) if beside else None


def delta_label_at_the_head(talk: Talk) -> Iterator[PossibleSign]:
    """Yield each delta label that starts a line and has no block. The subject of a sentence counts only with a seq."""
    for label in talk.labels:
        if label.name == DELTA_LABEL and label.starts_line:
            _, end_of_the_talk = talk.span_at(label.start)
            seq = _seq_beside_the_name(talk.text, label.end, end_of_the_talk)
            if seq is not None or not label.is_subject:
                yield PossibleSign(label.start, "label", seq)


# ---- Dossiers, and the label that passes them

# The word before a lone A, as in "Modus A".
_BEFORE_AN_A = r"([^\W\d][^\s\d(（]{1,15}?)[ :：*`]*(?<![A-Za-z0-9])A(?![A-Za-z0-9])"


def a_dossier(talk: Talk) -> Iterator[PossibleSign]:
    """Yield each dossier of mode B or C in a text that has a label under which it may be passed, now or later."""
    if not talk.is_a_turn_with_a_delta and any(map(_may_head_a_dossier, talk.labels)):
        for span in talk.spans:
            yield from _dossiers_that_persist(talk.text, span)


def _may_head_a_dossier(label: Label) -> bool:
    return label.starts_line if label.name == DELTA_LABEL else label.name != DO_NOT_SAVE_LABEL


def _dossiers_that_persist(text: str, span: Span) -> Iterator[PossibleSign]:
    for dossier in dossiers(text, span):
        if dossier.mode != "A":
            yield PossibleSign(dossier.start, "dossier", words=(dossier.word_for_mode,))


def safe_to_save(talk: Talk) -> Iterator[PossibleSign]:
    """Yield each SAFE TO SAVE. It counts only with or after a dossier, so its reply's own is given first."""
    if talk.is_a_turn_with_a_delta:
        return
    for index, label in enumerate(talk.labels):
        if label.name == SAFE_LABEL and not label.is_subject:
            reply = talk.around(index)
            for dossier in _dossiers_that_persist(talk.text, reply):
                yield dossier._replace(start=label.start)
            words = re.compile(_BEFORE_AN_A).findall(talk.text, *reply)
            yield PossibleSign(label.start, "safe", words=tuple(map(str.casefold, words)))


def says_mode_a(label: PossibleSign, dossier: PossibleSign) -> bool:
    """Return whether a label's reply says "Mode A", in CBG's word or the dossier's, whatever its ending.

    "Modus A" counts, and so does "Tryb A" under a dossier with a field "Tryb". "Model A" does not.
    """
    for word in label.words:
        if word.startswith(("model", "modul")):
            continue
        if word.startswith("mod") or any(name[:4] in word for name in dossier.words):
            return True
    return False


# ---- All of them

_MOST_SIGNS_IN_A_LINE = 100
_RULES_FOR_WORDS = (state_seq_with_a_number, name_with_a_seq)
_RULES_FOR_LABELS = (delta_label_at_the_head, a_dossier, safe_to_save)


def possible_signs(talk: Talk) -> Iterator[PossibleSign]:
    """Return what the rules find, in reading order."""
    rules = _RULES_FOR_WORDS + _RULES_FOR_LABELS if talk.labels else _RULES_FOR_WORDS
    signs: Iterator[PossibleSign] = iter(merge(*(rule(talk) for rule in rules), key=attrgetter("start")))
    if talk.labels:
        signs = _outside_drafts(talk, signs)
    return _thinned_out(talk, signs)


def _outside_drafts(talk: Talk, signs: Iterator[PossibleSign]) -> Iterator[PossibleSign]:
    """Yield the signs that are in no reply labelled DRAFT or DO NOT SAVE. A draft's dossier may be passed later."""
    drafts = (talk.around(index) for index, label in enumerate(talk.labels) if label.name in REJECTING_LABELS)
    past_the_text = (len(talk.text), len(talk.text) + 1)
    draft_start = draft_end = 0
    for sign in signs:
        while draft_end <= sign.start:
            draft_start, draft_end = next(drafts, past_the_text)
        if sign.kind == "dossier" or sign.start < draft_start:
            yield sign


def _thinned_out(talk: Talk, signs: Iterator[PossibleSign]) -> Iterator[PossibleSign]:
    """Yield the signs. Past the first hundred of a line, only the highest of each kind is kept, to bound the memory."""
    line_end, in_this_line = -1, 0
    highest: dict[str, PossibleSign] = {}
    for sign in signs:
        if sign.start > line_end:
            yield from sorted(highest.values(), key=attrgetter("start"))
            line_end, in_this_line, highest = talk.line_end(sign.start), 0, {}
        in_this_line += 1
        if in_this_line <= _MOST_SIGNS_IN_A_LINE:
            yield sign
        elif (sign.seq or 0) >= (highest.get(sign.kind, sign).seq or 0):
            highest[sign.kind] = sign
    yield from sorted(highest.values(), key=attrgetter("start"))
