"""The rules for a frame that holds no object. Each looks at one piece, and claims a block there if it finds one."""

import re
from collections.abc import Callable

from cbg_paste.blocks.layout import REJECTING, Found, Layout
from cbg_paste.blocks.tree import Token
from cbg_paste.model import Framing
from cbg_paste.protocol import DELTA_LABEL

NAME = r"CANON\\?_STATE\\?_DELTA"
GAP = r"(?:&#?\w{1,8};|\x1b\[[\d;]{0,12}m|\\[nrt]|[^A-Za-z0-9&]){1,40}?"  # what is left of quotes and line breaks
# "type: CANON_STATE_DELTA", as YAML or TOML has it.
_TYPE_LINE = rf"""(?im)^[ \t>]*["']?type["']? *[:=] *["']?{NAME}\b"""
# The name, seq with a number, and one more key: a delta whose quotes were changed.
_NAME_AND_KEYS = rf"{NAME}{GAP}seq{GAP}\d+{GAP}[a-z_]+(?:{GAP})?(?<=:)"
# A line, and those after it that are indented, a key or an item.
_YAML_LINES = r"(?:.*\n(?=>* ?(?:[ \t]{2}|[a-z_]+:|- )))*+.*"


def fenced_content(layout: Layout, index: int) -> None:
    """A code box right under the delta label, or one that shows a delta which is no longer JSON."""
    fences = layout.marks(index, "FENCE")
    after = fences and _reach(layout, index, lambda other: bool(layout.marks(other, "FENCE")))
    if not after or any(fence.opens for fence in layout.marks(after, "FENCE")[:1]):
        return
    is_closed = bool(layout.marks(after, "FENCE"))
    content = layout.text[layout.pieces[index].start : layout.pieces[after].start]
    if re.search(_TYPE_LINE, content) or re.search(_NAME_AND_KEYS, content):
        is_a_block = is_closed or fences[-1].opens
    else:
        is_opening = fences[-1].opens or len(fences) == 1  # else the label itself was fenced
        is_labelled = any(label.start < fences[-1].start for label in _lone_delta_labels(layout, index))
        is_a_block = is_closed and is_opening and is_labelled
    if is_a_block:
        layout.claim(index, after, "delta", "other content")


def bannered_content(layout: Layout, index: int) -> None:
    """Whatever stands between the two banner lines."""
    banner = next(reversed(layout.marks(index, "BANNER", "RULE")), None)
    if not banner or banner.type != "BANNER" or banner in layout.used or not layout.is_alone(index, banner):
        return

    def closes(other: int) -> bool:  # a Markdown --- below several paragraphs does not close a drawn line
        lines = [mark for mark in layout.marks(other, "BANNER", "RULE") if layout.is_alone(other, mark)]
        is_near = other == index + 1 and layout.text.find("\n\n", banner.end, layout.pieces[index].end) < 0
        return any("─" in mark.text or "─" not in banner.text or is_near for mark in lines)

    after = _reach(layout, index, closes)
    if after and closes(after) and (after not in layout.taken or layout.marks(after, "RULE")):
        layout.claim(index, after, "delta", "other content")


def _reach(layout: Layout, index: int, closes: Callable[[int], bool]) -> int | None:
    """The next piece that closes, or the end of the message. None if a block or a banner comes first."""
    for other in range(index + 1, len(layout.pieces)):
        if closes(other) or other == len(layout.pieces) - 1:
            return other
        if other in layout.taken or layout.marks(other, "BANNER"):
            break
    return None


def labelled_yaml(layout: Layout, index: int) -> None:
    """A `type:` line just under the delta label, as a web page's code box is copied."""
    piece, labels = layout.pieces[index], _lone_delta_labels(layout, index)
    if labels and labels[-1] not in layout.used:
        line = re.compile(_TYPE_LINE).search(layout.text, labels[-1].end, min(piece.end, piece.start + 100))
        if lines := line and re.compile(_YAML_LINES).match(layout.text, line.start(), piece.end):
            layout.claim(index, index + 1, "delta", "other content")
            layout.blocks[-1] = layout.blocks[-1]._replace(start=lines.start(), end=lines.end())


def label_with_no_block(layout: Layout, index: int) -> None:
    """The delta label alone on its line, or a few lines above a code box that is still open when the message ends."""
    labels = _lone_delta_labels(layout, index)
    if layout.pieces[index].start == len(layout.text) and any(f.opens for f in layout.marks(index, "FENCE")[-1:]):
        labels = [label for label in layout.labels_above(index) if label.type == "DELTA_LABEL"]
    if label := next((label for label in labels if label not in layout.used), None):
        layout.used.add(label)
        framing = Framing(label=True, labels=(DELTA_LABEL,))
        layout.blocks.append(Found(label.start, label.end, "delta", "frame only", framing))


def _lone_delta_labels(layout: Layout, index: int) -> list[Token]:
    labels = [label for label in layout.marks(index, "DELTA_LABEL") if layout.is_alone(index, label)]
    is_only_named = labels and (layout.is_a_list_of_labels(index) or layout.marks(index, *REJECTING))
    return [] if is_only_named else labels


def banner_with_no_block(layout: Layout, index: int) -> None:
    """The two banner lines with nothing between them, or a banner that ends the message or heads a `type:` line."""
    piece = layout.pieces[index]
    banners = (mark for mark in layout.marks(index, "BANNER") if mark not in layout.used)
    banner = next((mark for mark in banners if layout.is_alone(index, mark)), None)
    if banner is None or any(label in layout.used for label in layout.marks(index, "DELTA_LABEL")):
        return
    if rules := [rule for rule in layout.marks(index, "RULE") if rule.start > banner.start]:
        layout.blocks.append(Found(banner.start, rules[0].end, "delta", "other content", Framing(banner=True)))
    elif piece.start == len(layout.text) or re.match(_TYPE_LINE, layout.text[piece.start : piece.start + 100]):
        layout.blocks.append(Found(banner.start, banner.end, "delta", "frame only", Framing(banner=True)))
