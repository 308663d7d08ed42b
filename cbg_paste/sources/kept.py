"""Reads the last line of a kept file."""

import re
from typing import get_args

from cbg_paste.model import Conversation, Doubt, Message, Origin

FOOTER = "Kept by cbg-paste:"


def as_message(text: str, path: str) -> Message:
    """The text of a file. If it is a kept block, the facts of its last line go into the origin."""
    origin = Origin(path, path)
    last_line = "".join(text[-500:].rstrip().splitlines()[-1:])
    if not last_line.startswith(FOOTER):
        return Message(text, origin, whole=True)
    facts = dict(re.findall(r"(\w+)=([\w.-]+)", last_line))
    doubt = next((known for known in get_args(Doubt) if known == facts.get("doubt")), None)
    conversation = Conversation(project=facts["project"]) if "project" in facts else None
    role = "tool" if doubt == "tool-text" else None
    time = float(facts["at"]) if re.fullmatch(r"[0-9]{1,11}(\.[0-9]*)?", facts.get("at", "")) else None
    origin = origin._replace(conversation=conversation, role=role, time=time, doubt=doubt, after=facts.get("after"))
    return Message(text[: text.rindex(last_line)], origin)
