"""Gives a kept block's file its name and its text, and reads it back."""

from hashlib import sha256

from cbg_paste.blocks.finder import Found, find
from cbg_paste.cursor import Cursor
from cbg_paste.encoding import to_bytes, to_text
from cbg_paste.judge.block import judge
from cbg_paste.model import Block, Message, Origin
from cbg_paste.protocol import BANNER, DELTA_TYPE, RULE
from cbg_paste.wording import fenced


def stem_of(block: Block) -> str:
    """Return a block's file name without its ending. The same block with the same verdict has the same."""
    seq = "unknown" if block.seq is None or block.seq < 0 else f"{block.seq:04d}"
    verdict = "-".join(sorted(block.errors))[:80]
    return f"seq-{seq}-{block.id}{'-' + verdict if verdict else ''}"


def normalised(text: str) -> str:
    """Return a file's text without what editors and git change: its line ends, and its last empty lines."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")


def hash_of(text: str) -> str:
    return sha256(to_bytes(normalised(text))).hexdigest()[:32]


def text_of(block: Block) -> str:
    """Return a block with its own labels, in a frame in which it is found again with the same verdict."""
    if block.kind == "session-state" and not block.has("state-in-chat"):
        return f"{block.text}\n"  # ready to upload
    text = _framed(block)
    if block.has("state-in-chat"):
        text = f"A chat only showed this state.\n{text}"
    if not block.accepted and not blocks_in(to_text(to_bytes(text)), ""):
        return _framed(block._replace(framing=block.framing._replace(banner=True)))  # all in a banner is found
    return text


def _framed(block: Block) -> str:
    text = block.text
    if block.form == "frame only" or (block.has("placeholder") and DELTA_TYPE in text.upper()):
        return f"{text}\n"
    labels = "".join(f"{label}\n" for label in block.framing.labels)
    if block.form == "object" or block.framing.fence or not block.framing.banner:
        text = fenced(text, "json" if block.form == "object" else "text")
    if block.framing.banner:
        return f"{labels}{BANNER}\n{text}\n{RULE}\n"
    may_not_say_what_it_is = not block.accepted and block.kind != "session-state" and block.form == "object"
    heading = f"{DELTA_TYPE}:\n" if may_not_say_what_it_is and not block.framing.label else ""
    return f"{labels}{heading}{text}\n"


def blocks_in(text: str, path: str, is_alone: bool = True) -> list[Block]:
    """Return the blocks of a kept file, judged anew. It is no chat, so it has no speakers and no talk."""
    message = Message(normalised(text) + "\n", Origin(path, path), is_alone)
    cursor = Cursor(message.text, 1, 1)
    found = [item for item in find(message.text) if isinstance(item, Found)]
    return [judge(message, item, Origin(path, path, *cursor.move_to(item.start))) for item in found]
