"""Splits a transcript at its speaker lines. They are known by their shape and their turns, in any language."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import chain, combinations, pairwise
from typing import NamedTuple

from cbg_paste.cursor import Cursor
from cbg_paste.model import Aside, Message
from cbg_paste.sources.reasoning import reasoning_spans

# A few words that start a line, as in "You said:", "## Prompt:" or "**User**". A key of YAML or code is none.
_WORDS = r"(?:user|human|assistant)\b|(?![a-z]+[:_ ])[^\W\d][^\n:：*\"{}\[\],;|=]{0,30}+"
_TAG = re.compile(rf"\n(?! *+[\"{{}}\]])([ >#*_]{{0,8}}+)({_WORDS})[* ]*+([:：]|(?=\n))[*_ ]*+(?=(\n?))")
_NAMES_THE_MODEL = re.compile(r"(?i)chatgpt|claude|\bassistant\b|\bgpt-").search
_MOST_WORDS = 4
_A_FRAMES_WORDS = r"STATE DELTA[^\]\n]*\]|CANON_STATE_DELTA\W*\n|Please use this to restore session context\."
_END_OF_A_FRAME = rf"\A(?:[\W_]*(?:{_A_FRAMES_WORDS}))*(?:\W*\n)?"
_FOOT_OF_THE_PAGE = r"(?:\n\n\w[\w ]{0,40}\n?)?(?:\A|\n)[^\n]{0,40}ChatGPT[^\n]{0,120}\Z"  # "... can make mistakes"


class _Tag(NamedTuple):
    name: str
    decoration: str
    has_colon: bool
    is_alone: bool


class _Cut(NamedTuple):
    """A place where one turn ends and the next begins, with the speaker's tag between `start` and `end`."""

    start: int
    end: int
    role: str | None
    aside: Aside | None = None


Tags = dict[_Tag, list[tuple[int, int]]]  # each with its extents


def turns(message: Message) -> Iterator[Message]:
    """Yield a message's turns, with reasoning as a turn of its own. A message whose role is known has no others."""
    text = message.text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in message.text else message.text
    speakers = [] if message.origin.role else _speakers(text)
    reasoning = reasoning_spans(text)
    if not speakers and not reasoning:
        yield from [message._replace(text=text)] if text else []
        return
    cursor = Cursor(text, message.origin.line, message.origin.column)
    cuts = [_Cut(0, 0, message.origin.role), *(_Cut(*speaker) for speaker in speakers), _Cut(len(text), 0, None)]
    for cut, following in pairwise(_with_reasoning(cuts, reasoning)):
        if cut.end < following.start:
            line, column = cursor.move_to(cut.end)
            aside = message.origin.aside or cut.aside
            origin = message.origin._replace(role=cut.role, aside=aside, line=line, column=column)
            yield Message(text[cut.end : following.start], origin, may_repeat=message.may_repeat)


def _with_reasoning(cuts: list[_Cut], reasoning: list[tuple[int, int | None]]) -> Iterator[_Cut]:
    """Yield the cuts in order, with one more at each end of a piece of reasoning, and none inside it."""
    waiting = deque(cuts)
    role, reached = None, 0
    for start, end in reasoning:
        if start < reached:  # it lies inside the last piece
            continue
        while waiting[0].start <= start:
            role = waiting[0].role
            yield waiting.popleft()
        if end is None and role is None:  # with no speaker lines, it could swallow every later reply
            continue
        reached = end or waiting[0].start
        yield _Cut(start, start, role, "reasoning")
        yield _Cut(reached, reached, role)
        while waiting[0].start < reached:
            waiting.popleft()
    yield from waiting


def _tags(text: str) -> Tags:
    """Every line's start that has the shape of a speaker's tag."""
    tags: Tags = defaultdict(list)
    first = _TAG.match(f"\n{text[:1000]}")
    for found in chain([first] if first else [], _TAG.finditer(text)):
        decoration, name, colon, line_end = found.groups()
        tag = _Tag(name.rstrip(" _\xa0\u202f"), decoration, bool(colon), bool(line_end))
        if tag.name.count(" ") < _MOST_WORDS and (colon or not name.endswith(".")):
            tags[tag].append((0, found.end(4) - 1) if found is first else (found.start() + 1, found.end(4)))
    return tags


def _speakers(text: str) -> list[tuple[int, int, str | None]]:
    """The extent of each speaker's tag, and the role. With only the model's tags, a turn may hold both sides."""
    spans = _tags(text)
    named = [tag for tag in spans if _is_the_model(tag, len(spans[tag]))]
    model = max(named, key=lambda tag: (tag.has_colon, len(spans[tag])), default=None)
    user, model = (_other_side(model, spans), model) if model else _taking_turns(text, spans)
    sides = {user: "user", model: "assistant" if user else None}
    return sorted((start, end, role) for tag, role in sides.items() if tag for start, end in spans[tag])


def _is_the_model(tag: _Tag, times: int) -> bool:
    return bool(_NAMES_THE_MODEL(tag.name)) and (tag.has_colon or times > 1 or bool(tag.decoration.strip()))


def _other_side(model: _Tag, spans: Tags) -> _Tag | None:
    """The tag of the same shape that is most often followed by the model's, if the two take turns half the time."""
    alike = sorted((tag for tag in spans if tag != model and tag[1:] == model[1:]), key=lambda tag: -len(spans[tag]))
    scores = {tag: _handovers(spans[tag], spans[model]) for tag in alike[:12]}
    best = max(scores, key=lambda tag: (scores[tag], -spans[tag][0][0]), default=None)
    if not best or not scores[best]:
        return None
    changes = scores[best] + _handovers(spans[model], spans[best])
    return best if changes >= min(len(spans[model]), len(spans[best])) else None


def _handovers(one: list[tuple[int, int]], other: list[tuple[int, int]]) -> int:
    """How often the next turn after one's is the other's."""
    order = sorted([*((start, 0) for start, _ in one), *((start, 1) for start, _ in other)])
    return sum(first[1] < second[1] for first, second in pairwise(order))


def _taking_turns(text: str, spans: Tags) -> tuple[_Tag | None, _Tag | None]:
    """With no model named: two lines of one shape that alternate. The labels are on the model's side."""
    lines = Counter({tag: len(own) for tag, own in spans.items() if tag.is_alone and len(own) > 1})
    marked = [tag for tag, _ in lines.most_common(8) if tag.has_colon or tag.decoration.strip()]
    for one, other in combinations(marked, 2):
        if one[1:] == other[1:] and _handovers(spans[one], spans[other]) >= max(2, 0.8 * lines[one] - 1):
            starts = sorted((start, tag) for tag in (one, other) for start, _ in spans[tag])
            labels = {one: 0, other: 0}
            for (start, tag), (end, _) in pairwise([*starts, (len(text), one)]):
                labels[tag] += text.count("[STATE DELTA", start, end) + text.count("[DRAFT", start, end)
            user, model = sorted((one, other), key=lambda tag: (labels[tag], spans[tag][0]))
            return user, model
    return None, None


def without_furniture(text: str) -> str:
    """A transcript's last reply, without the end of a block's frame and the foot of ChatGPT's page."""
    text = re.sub(_END_OF_A_FRAME, "", text[:400]) + text[400:]
    text = text[:-400] + re.sub(_FOOT_OF_THE_PAGE, "", text[-400:])
    return text.strip() if re.search(r"\w", text[:400]) else ""
