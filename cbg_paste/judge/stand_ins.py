"""Tells words that stand in for content, such as "(unchanged)", from words that are content."""

import re
from functools import lru_cache

_LONGEST = 100

# A stand-in has one of these phrases, and nothing but these words.
_PHRASE = (
    r"unchanged|unmodified|omitted|elided|truncated|abbreviated|snip|ditto|\betc\b|no changes?|not (changed|shown)"
    r"|\bsame\b|(as|see) (in |per )?(the )?(before|above|previous|prior|earlier|seq|last)|carried (over|forward)"
    r"|(previous|prior|earlier|existing|remaining|other|more) (entries|items|values?|deltas|sources)"
)
_WORDS = frozenset(
    """
    a abbreviated above all and are artifacts as before brevity carried change changed changes conflicts content
    decisions delta deltas ditto earlier elided entries entry etc existing fields for forward from here in is items
    last list more no not of omitted other others over per previous previously prior remain remaining remains rest
    same see seq session shown since snapshot snip sources state text the truncated unchanged unmodified value values
    version
    """.split()  # noqa: SIM905
)


@lru_cache(maxsize=1 << 14)  # each snapshot repeats the entries of the one before
def is_stand_in(value: str | bool) -> bool:
    """Return whether a value only stands in for content.

    "...", "(unchanged)" and "same as seq 2" do. "Leave the title unchanged" does not.
    """
    if not isinstance(value, str) or len(value) > _LONGEST:
        return False
    words = re.findall(r"[^\W\d_]+", value.lower())
    if not words:
        has_dots = "…" in value or ".." in value
        return has_dots and not value.strip(" .…()[]<>{}")
    return _WORDS.issuperset(words) and bool(re.search(_PHRASE, " ".join(words)))
