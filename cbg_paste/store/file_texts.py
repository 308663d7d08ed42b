"""The format of a kept block: its name, its frame, and the last line that carries what its chat showed.

Users store these files. Every later release must read what this one writes.
"""

import re

from cbg_paste.blocks.layout import Found
from cbg_paste.blocks.rules import find
from cbg_paste.encoding import to_bytes, to_text
from cbg_paste.model import Block, Origin
from cbg_paste.protocol import BANNER, DELTA_LABEL, DELTA_TYPE, RULE
from cbg_paste.sources.kept import FOOTER
from cbg_paste.wording import fenced


def file_name(block: Block) -> str:
    """The same block with the same verdict has the same name."""
    seq = "unknown" if block.seq is None else f"{block.seq:04d}"
    verdict = "-".join(sorted(block.errors))[:80]
    return f"seq-{seq}-{block.id}{'-' + verdict if verdict else ''}.txt"


def _is_state_file(block: Block) -> bool:
    return block.kind == "session-state" and not block.has("state-in-chat")


def _framed(block: Block) -> str:
    """A block with its own labels, in a frame in which it is found again, with the same verdict."""
    labels, text = "".join(f"{label}\n" for label in block.framing.labels), block.text
    if block.form == "frame only" or (block.has("placeholder") and DELTA_TYPE in text.upper()):
        return f"{text}\n"
    if block.form == "object" or block.framing.fence or not block.framing.banner:
        text = fenced(text, "json" if block.form == "object" else "text")
    if block.framing.banner:
        return f"{labels}{BANNER}\n{text}\n{RULE}\n"
    may_be_a_scrap = not block.accepted and block.kind != "session-state"  # it may not say what it is
    needs_a_name = may_be_a_scrap and block.form == "object" and not block.framing.label
    return labels + (f"{DELTA_TYPE}:\n" if needs_a_name else "") + f"{text}\n"


def file_text(block: Block, origin: Origin) -> str:
    """`origin` has the facts to carry: a doubt, a Project, a time, and the block that this one followed."""
    if _is_state_file(block):
        return f"{block.text}\n"  # ready to upload
    project = re.sub(r"[^\w-]", "_", origin.project or "", flags=re.ASCII)
    facts = {"doubt": origin.doubt, "project": project, "at": origin.time and float(origin.time), "after": origin.after}
    words = [f"{key}={value}" for key, value in facts.items() if value]
    if not block.is_delta:
        words.insert(0, "shown-in-a-chat")  # any such line keeps the file from being a state file
    text = _framed(block)
    if not block.accepted and not any(isinstance(one, Found) for one in find(to_text(to_bytes(text)))):
        text = f"{DELTA_LABEL}\n{text}"  # only its chat showed that it is a block, and it must not vanish
    return text + (f"\n{FOOTER} {' '.join(words)}\n" if words else "")
