"""The name and the text of each file in a kept folder. `sources/kept.py` reads them back."""

import re
from collections.abc import Iterable

from cbg_paste.blocks.finder import Found, find
from cbg_paste.encoding import to_bytes, to_text
from cbg_paste.model import Block, Pick, Sighting, Sign
from cbg_paste.protocol import BANNER, DELTA_TYPE, RULE
from cbg_paste.sources.kept import FOOTER, VERSION
from cbg_paste.wording import fenced, short_hash


def file_stem(item: Block | Sign) -> str:
    """The same block with the same verdict has the same name."""
    if isinstance(item, Sign):
        return f"sign-{item.id}" + (f"-{short_hash(item.origin.project)}" if item.origin.project else "")
    seq = "unknown" if item.seq is None or item.seq < 0 else f"{item.seq:04d}"
    verdict = "-".join(sorted(item.errors))[:80]
    return f"seq-{seq}-{item.id}{'-' + verdict if verdict else ''}"


def body(item: Block | Sign) -> str:
    """A block with its own labels, in a frame in which it is found again, with the same verdict."""
    if isinstance(item, Sign):
        return "A chat showed a sign that the record had changed, but no block with the change.\n"
    if _is_a_state_file(item):
        return f"{item.text}\n"  # ready to upload
    text = _framed(item)
    if not item.accepted and not any(isinstance(one, Found) for one in find(to_text(to_bytes(text)))):
        return _framed(item._replace(framing=item.framing._replace(banner=True)))  # whatever lies in a banner is found
    return text


def _is_a_state_file(block: Block) -> bool:
    return block.kind == "session-state" and not block.has("state-in-chat")


def _framed(block: Block) -> str:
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


def footer(item: Block | Sign, project: str | None, sightings: Iterable[Sighting]) -> str:
    """One line for each sighting. An accepted block of which its chat showed nothing needs none."""
    own: dict[str, object] = {"project": re.sub(r"[^\w-]", "_", project or "", flags=re.ASCII)}
    lines = [{**own, **_facts(sighting)} for sighting in sightings]
    if isinstance(item, Sign):
        own = {"sign": item.kind, "seq": item.seq}
    elif item.accepted and not any(map(_words, lines)):
        return ""
    else:
        own = {"a-file": _is_a_state_file(item)}
    return "\n" + "".join(sorted(f"{FOOTER} {_words({'v': VERSION, **own, **facts})}\n" for facts in lines))


def _facts(sighting: Sighting) -> dict[str, object]:
    facts = {name.replace("_", "-"): value for name, value in sighting._asdict().items() if name != "time"}
    return {**facts, "version": sighting.version or None, "at": sighting.time and float(sighting.time)}


def _words(facts: dict[str, object]) -> str:
    def word(key: str, value: object) -> str:
        return key if value is True else f"{key}={','.join(map(str, value)) if isinstance(value, tuple) else value}"

    return " ".join(word(key, value) for key, value in facts.items() if value or type(value) is int)


def pick_file(pick: Pick) -> tuple[str, str]:
    facts = {"v": VERSION, "pick": pick.number, "picked": pick.block, "over": pick.over, "settles": pick.settles}
    text = f"You chose to go on from the block {pick.block}. Delete this file to take that back.\n"
    return f"pick-{pick.number:04d}-{pick.block}.txt", f"{text}\n{FOOTER} {_words(facts)}\n"
