"""Splits a transcript into turns at its speaker tags, such as "You said:" and "## Response:".

The tags are known by their shape and by taking turns, so they may be in any language. First every start of a line
that could be a tag is listed. If one of them names the model, the operator's is the one of the same shape that takes
turns with it. If none does, any two of one shape that take turns will do.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from cbg_paste.blocks.dossiers import Span
from cbg_paste.cursor import Cursor
from cbg_paste.model import Aside, Message
from cbg_paste.sources.reasoning import reasoning_spans

# A few words that start a line, as in "You said:", "## Prompt:" or "**User**". A key of YAML or code is none.
_NAME = r"(?:user|human|assistant)\b|(?![a-z]+[:_ ])[^\W\d][^\n:：*\"{}\[\],;|=]{0,30}+"
_TAG = re.compile(
    r"\n(?! *+[\"{}\]])"  # not a line of JSON
    r"(?P<decoration>[ >#*_]{0,8}+)"
    rf"(?P<name>{_NAME})[* ]*+"
    r"(?P<colon>[:：]|(?=\n))[*_ ]*+"
    r"(?=(?P<line_break>\n?))"
)
_MODELS_NAME = r"(?i)chatgpt|claude|\bassistant\b|\bgpt-"
_MOST_WORDS = 4


class _Shape(NamedTuple):
    """How a tag is set. The two speakers of a transcript have the same."""

    decoration: str
    has_colon: bool
    is_alone: bool  # on its line

    @property
    def stands_out(self) -> bool:
        return self.has_colon or bool(self.decoration.strip())


class _Tag(NamedTuple):
    name: str
    shape: _Shape


class _Cut(NamedTuple):
    """A place where one turn ends and the next begins, with the speaker's tag between `start` and `end`."""

    start: int
    end: int
    role: str | None
    aside: Aside | None = None


Tags = dict[_Tag, list[Span]]  # each with the places where it stands


def turns(message: Message) -> Iterator[Message]:
    """Yield a message's turns, with reasoning as a turn of its own. A message whose role is known has no others."""
    text = message.text
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    speakers = [] if message.origin.role else _cuts_at_speakers(text)
    reasoning = reasoning_spans(text)
    if not speakers and not reasoning:
        if text:
            yield message._replace(text=text)
        return
    cursor = Cursor(text, message.origin.line, message.origin.column)
    cuts = [_Cut(0, 0, message.origin.role), *speakers, _Cut(len(text), 0, None)]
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


# ---- Which tags are the speakers'


def _cuts_at_speakers(text: str) -> list[_Cut]:
    """Return a cut at each speaker's tag. With only the model's tags a turn may hold both sides, so it has no role."""
    tags = _possible_tags(text)
    model = _tag_that_names_the_model(tags)
    if model:
        user = _partner_of(model, tags)
    else:
        user, model = _pair_that_takes_turns(text, tags)
    cuts = []
    if user:
        cuts += [_Cut(start, end, "user") for start, end in tags[user]]
    if model:
        cuts += [_Cut(start, end, "assistant" if user else None) for start, end in tags[model]]
    return sorted(cuts)


def _possible_tags(text: str) -> Tags:
    """Return every start of a line that has the shape of a speaker's tag."""
    # The pattern starts at a line break, which is fast to search for. So the first line is lent one.
    spans: dict[tuple[str, ...], list[Span]] = defaultdict(list)
    if first := _TAG.match(f"\n{text[:1000]}"):
        spans[first.groups()].append((0, first.end("line_break") - 1))
    for found in _TAG.finditer(text):
        spans[found.groups()].append((found.start() + 1, found.end("line_break")))

    tags: Tags = defaultdict(list)
    for (decoration, name, colon, line_break), own_spans in spans.items():
        name = name.rstrip(" _\xa0\u202f")
        is_a_sentence = name.count(" ") >= _MOST_WORDS or (name.endswith(".") and not colon)
        if not is_a_sentence:
            tag = _Tag(name, _Shape(decoration, bool(colon), bool(line_break)))
            tags[tag] = sorted(tags[tag] + own_spans)
    return tags


def _tag_that_names_the_model(tags: Tags) -> _Tag | None:
    """Return the likeliest tag with a model's name. A bare "ChatGPT" that stands only once is the page's title."""
    named = [tag for tag in tags if re.search(_MODELS_NAME, tag.name)]
    likely = [tag for tag in named if tag.shape.stands_out or len(tags[tag]) > 1]
    return max(likely, key=lambda tag: (tag.shape.has_colon, len(tags[tag])), default=None)


def _partner_of(model: _Tag, tags: Tags) -> _Tag | None:
    """Return the tag of the model's shape that the model most often answers, if the two take turns half the time."""
    alike = [tag for tag in tags if tag != model and tag.shape == model.shape]
    commonest = sorted(alike, key=lambda tag: -len(tags[tag]))[:12]
    answered = {tag: _times_followed(tags[tag], tags[model]) for tag in commonest}
    if not any(answered.values()):
        return None
    earliest_first = sorted(commonest, key=lambda tag: tags[tag][0])
    best = max(earliest_first, key=lambda tag: answered[tag])
    changes_of_speaker = answered[best] + _times_followed(tags[model], tags[best])
    return best if changes_of_speaker >= min(len(tags[model]), len(tags[best])) else None


def _pair_that_takes_turns(text: str, tags: Tags) -> tuple[_Tag | None, _Tag | None]:
    """Return the operator's tag and the model's, where none names the model: two lines of one shape that alternate."""
    times = Counter({tag: len(spans) for tag, spans in tags.items() if tag.shape.is_alone and len(spans) > 1})
    commonest = [tag for tag, _ in times.most_common(8) if tag.shape.stands_out]
    for one, other in combinations(commonest, 2):
        nearly_always = max(2, 0.8 * times[one] - 1)
        if one.shape == other.shape and _times_followed(tags[one], tags[other]) >= nearly_always:
            return _operator_first(text, one, other, tags)
    return None, None


def _operator_first(text: str, one: _Tag, other: _Tag, tags: Tags) -> tuple[_Tag, _Tag]:
    """Return two tags in order. The model is the one with more of CBG's labels, or else the one that speaks second."""
    speakers = {start: tag for tag in (one, other) for start, _ in tags[tag]}
    labels = {one: 0, other: 0}
    for start, end in pairwise([*sorted(speakers), len(text)]):
        labels[speakers[start]] += text.count("[STATE DELTA", start, end) + text.count("[DRAFT", start, end)
    user, model = sorted((one, other), key=lambda tag: (labels[tag], tags[tag][0]))
    return user, model


def _times_followed(one: list[Span], other: list[Span]) -> int:
    """Return how often the next turn after one speaker's is the other's."""
    speakers = dict.fromkeys(one, "one") | dict.fromkeys(other, "other")
    in_order = [speakers[span] for span in sorted(speakers)]
    return list(pairwise(in_order)).count(("one", "other"))


# ---- What a copy has around its last reply

_WORDS_OF_A_FRAME = r"STATE DELTA[^\]\n]*\]|CANON_STATE_DELTA\W*\n|Please use this to restore session context\."
_END_OF_A_FRAME = rf"\A(?:[\W_]*(?:{_WORDS_OF_A_FRAME}))*(?:\W*\n)?"
_FOOT_OF_THE_PAGE = r"(?:\n\n\w[\w ]{0,40}\n?)?(?:\A|\n)[^\n]{0,40}ChatGPT[^\n]{0,120}\Z"  # "... can make mistakes"
_EDGE = 400  # neither is longer


def without_furniture(text: str) -> str:
    """Return a transcript's last reply, without the end of a block's frame and the foot of ChatGPT's page."""
    text = re.sub(_END_OF_A_FRAME, "", text[:_EDGE]) + text[_EDGE:]
    if "ChatGPT" in text[-_EDGE:]:
        text = text[:-_EDGE] + re.sub(_FOOT_OF_THE_PAGE, "", text[-_EDGE:])
    return text.strip() if re.search(r"\w", text[:_EDGE]) else ""
