"""Which labels a block has, and which labels are only talked about."""

import re
from collections.abc import Container

from cbg_paste.extract.parser import Mark, Piece
from cbg_paste.protocol import DELTA_LABEL, DO_NOT_SAVE_LABEL, DRAFT_LABEL, SAFE_LABEL

MOST_PROSE_LINES = 3  # between a label and its block
_MOST_PIECES = 200  # a chat that has lost its line breaks is all one line

_BY_FIRST_LETTERS = {"st": DELTA_LABEL, "dr": DRAFT_LABEL, "do": DO_NOT_SAVE_LABEL, "sa": SAFE_LABEL}


def meaning(label: Mark) -> str:
    """The protocol's spelling of a label."""
    return _BY_FIRST_LETTERS[label.text.lstrip("[").lstrip()[:2].lower()]


def words_beside(text: str, pieces: list[Piece], index: int, mark: Mark) -> tuple[bool, bool]:
    """Does anything but decoration share the mark's line: before it, and after it?"""

    def is_beside(piece: Piece, start: int, end: int) -> bool:
        has_words = piece.node or re.compile(r"\w").search(text, piece.start, piece.end)
        return bool(has_words) and text.find("\n", start, end) < 0

    before = index > 0 and is_beside(pieces[index - 1], pieces[index - 1].end, mark.start)
    return before, is_beside(pieces[index], mark.end, pieces[index].start)


def stack(text: str, pieces: list[Piece], index: int) -> list[Mark]:
    """The labels of a frame that stand together. A delta label in mid-sentence is only a mention."""
    labels: list[Mark] = []
    list_has_ended = False
    for mark in pieces[index].frame:
        if mark.kind == "FENCE":
            list_has_ended = list_has_ended or (len(labels) > 2 and len(set(map(meaning, labels[-4:]))) > 2)
        elif mark.kind == "LABEL":
            if not pieces[index].node and meaning(mark) == DELTA_LABEL and all(words_beside(text, pieces, index, mark)):
                continue
            if list_has_ended:
                labels, list_has_ended = [], False
            labels.append(mark)
    return labels


def is_list(text: str, pieces: list[Piece], index: int) -> bool:
    """Is this frame part of a list of labels, perhaps with a line or two on each?"""
    own = [meaning(label) for label in stack(text, pieces, index)]
    if len(set(own)) == 2:  # a pair is a list, unless it opens a block: SAFE TO SAVE often stands above a delta
        return pieces[index].frame[-1].kind == "LABEL" and own[-2:] != [SAFE_LABEL, DELTA_LABEL]
    seen = set(own)
    for step in (-1, 1):
        gap = 0
        for other in range(index + step, index + 9 * step, step):
            if not 0 <= other < len(pieces) or pieces[other - (step > 0)].node or gap > 1:
                break
            labels = {meaning(mark) for mark in pieces[other].frame if mark.kind == "LABEL"}
            seen, gap = seen | labels, 0 if labels else gap + 1
    return len(seen) > 2


def above(text: str, pieces: list[Piece], index: int, taken: Container[int]) -> list[Mark]:
    """The nearest labels above a piece. The search ends at a piece that is `taken` by another block."""
    lines, limit = 0, index - _MOST_PIECES
    while lines <= MOST_PROSE_LINES and index > limit:
        if labels := stack(text, pieces, index):
            return labels
        index -= 1
        if index < 0 or index in taken:
            break
        piece = pieces[index]
        previous_end = piece.frame[-1].end if piece.frame else pieces[index - 1].end if index else 0
        lines += (text.find("\n", previous_end, piece.start) >= 0) + _line_breaks(text, piece)
    return []


def _line_breaks(text: str, piece: Piece) -> int:
    """Empty lines aside."""
    return len(re.compile(r"\n\s*").findall(text, piece.start, piece.end))


def below(text: str, pieces: list[Piece], index: int, taken: Container[int]) -> list[Mark]:
    """The labels of the frame that follows a block, unless they open another block."""
    labels = stack(text, pieces, index)
    if not labels or index in taken:
        return []
    following = [mark for mark in pieces[index].frame if mark.start > labels[-1].start]
    return [] if any(mark.opens for mark in following) else labels
