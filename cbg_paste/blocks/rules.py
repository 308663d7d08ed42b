"""What is a block, and what is a sign: the one table of rules, and how it is applied to a message."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cbg_paste.blocks import frames, objects, signs
from cbg_paste.blocks.layout import Found, Layout, Shape
from cbg_paste.blocks.objects import Spot
from cbg_paste.blocks.signs import Clue, Rest
from cbg_paste.blocks.tree import children
from cbg_paste.limits import BLOCK_DEPTH
from cbg_paste.markers import has_marker


class Rules(NamedTuple):
    objects: tuple[tuple[Callable[[Spot], bool], Shape | None], ...]
    frames: tuple[Callable[[Layout, int], None], ...]
    signs: tuple[Callable[[Rest], Iterator[Clue]], ...]


RULES = Rules(
    # For each object, the first rule that applies decides. If it is no block, the objects inside it are tried.
    objects=(
        (objects.quoted_in_a_sentence, None),
        (objects.typed_as_a_delta, "delta"),
        (objects.a_schema, None),
        (objects.under_the_name, "delta"),
        (objects.holds_a_state, "delta"),
        (objects.scrap_of_a_delta, "delta"),
        (objects.names_the_protocol, "state"),
        (objects.announced, "delta"),
        (objects.has_the_keys_of_a_state, "state"),
    ),
    # Then each of these takes from the frames that are left.
    frames=(
        frames.fenced_content,
        frames.bannered_content,
        frames.labelled_yaml,
        frames.label_with_no_block,
        frames.banner_with_no_block,
    ),
    # The net under them all: CBG's marks in what no block took.
    signs=(
        signs.state_seq_with_a_number,
        signs.name_with_a_seq,
        signs.delta_label_at_the_head,
        signs.a_dossier,
        signs.safe_to_save,
    ),
)


def find(text: str, role: str | None = None) -> list[Found | Clue]:
    """The blocks and marks of one message, in reading order. Its lines end in "\\n"."""
    if not has_marker(text):
        return []
    layout = Layout(text, role)
    for index, piece in enumerate(layout.pieces):
        if piece.node:
            _claim_objects(Spot(layout, index, piece.node, piece.node.value))
    for rule in RULES.frames if layout.has_a_frame_left() else ():
        for index, piece in enumerate(layout.pieces):
            if piece.frame and index not in layout.taken:
                rule(layout, index)
    layout.blocks.sort(key=lambda block: block.start)
    return sorted([*layout.blocks, *_clues(Rest(layout))], key=lambda item: item.start)


def _claim_objects(spot: Spot, depth: int = 0) -> None:
    layout, node = spot.layout, spot.node
    shape = next((shape for applies, shape in RULES.objects if applies(spot)), None) if spot.is_object else None
    if shape:
        layout.claim(spot.piece, spot.piece + 1, shape, "object", node)
    elif depth < BLOCK_DEPTH and has_marker(layout.text[node.start : node.end]):
        for key, child in children(layout.text, node):
            if key != "properties":  # of a schema
                _claim_objects(Spot(layout, spot.piece, child, child.value, key), depth + 1)


def _clues(rest: Rest) -> Iterator[Clue]:
    """A reply that is labelled DRAFT or DO NOT SAVE holds no sign, though its dossier may be passed later."""
    clues = sorted((clue for rule in RULES.signs for clue in rule(rest)), key=lambda clue: clue.start)
    drafts = sorted(signs.drafts(rest), reverse=True) if clues else []
    for clue in clues:
        while drafts and drafts[-1][1] <= clue.start:
            drafts.pop()
        if clue.kind == "dossier" or not drafts or clue.start < drafts[-1][0]:
            yield clue
