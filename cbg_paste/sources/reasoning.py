"""Finds the model's reasoning where an exporter has folded it into a `<details>` element."""

import re

_WORDS_FOR_REASONING = (
    r"(?i)\b(?:think(?:ing)?|thoughts?|reason(?:ing|ed)|worked for)\b"
    r"|nachgedacht|denkprozess|gedanken|réfl[eé][xc]|raisonnement|razon(?:ó|amiento)|raciocínio|ragiona"
    r"|\bpens(?:ó|ou|ando|ato|ami?ento)|размышл|рассужд|думал|思考|推理|推論|생각|추론"
)
_WORDS_FOR_A_BACKUP = r"(?i)delta|state|backup|snapshot|recovery|json"

_TAG = r"(?s)</details>|<details\b[^<>]*+>(?:[\s>]*+<summary\b[^<>]*+>(?P<title>.{0,300}?)</summary>)?"
_LOOK_BACK = 1000  # characters, for the start of a tag's line


def is_title_of_reasoning(title: str) -> bool:
    """Return whether the summary of a `<details>` element says that it holds reasoning.

    "Thought for 9 seconds" does. "State delta 3" does not, and nor does "The delta and its reasoning".
    """
    if re.search(_WORDS_FOR_A_BACKUP, title):
        return False
    return bool(re.search(_WORDS_FOR_REASONING, title))


def reasoning_spans(text: str) -> list[tuple[int, int | None]]:
    """Return the start and end of each piece of reasoning in Markdown. The end is None if it is never closed."""
    if "<details" not in text:
        return []
    ends: dict[int, int] = {}
    open_starts: list[int] = []
    reasoning_starts: list[int] = []
    for tag in re.finditer(_TAG, text):
        if _is_quoted(text, tag.start()):
            continue
        if tag[0] != "</details>":
            open_starts.append(tag.start())
            if is_title_of_reasoning(tag["title"] or ""):
                reasoning_starts.append(tag.start())
        elif open_starts:
            ends[open_starts.pop()] = tag.end()
    return [(start, ends.get(start)) for start in reasoning_starts]


def _is_quoted(text: str, offset: int) -> bool:
    """Return whether a quote or a backtick is open at this offset, as it is in a value or where a tag is spoken of."""
    line = text[max(0, offset - _LOOK_BACK) : offset].rpartition("\n")[2].replace('\\"', "")
    return line.count('"') % 2 == 1 or line.count("`") % 2 == 1
