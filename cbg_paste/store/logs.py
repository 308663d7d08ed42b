"""Writes and reads a save's log. Its field names are a stored format, so they never follow the code's."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from cbg_paste.model import Answer, Block, Conversation, Event, Json, Origin, Said, Save, Sign, Source
from cbg_paste.store.names import SIGNATURE
from cbg_paste.wording import file_name

VERSION = 3
FIRST_LINE = re.compile(rf"\ufeff?{SIGNATURE} log of version ([0-9]{{1,9}})\b")


class DamagedLog(Exception):
    """A log is not as it was written."""


class LaterVersion(Exception):
    """A log was written by a later release."""


class Log(NamedTuple):
    id: str  # a hash of the content, so the same save has the same name however often it is tried
    saved_at: float
    content: Json

    @property
    def record(self) -> str | None:
        """The id of the newest backup that its record had."""
        record: str | None = self.content["record"]
        return record

    @property
    def files(self) -> dict[str, str]:
        """The hash of each block file that this version wrote, by its name."""
        files: dict[str, str] = self.content["files"]
        return files

    @property
    def earlier_files(self) -> dict[str, str]:
        """The same for the files that an earlier version wrote."""
        files: dict[str, str] = self.content["earlier_files"]
        return files

    @property
    def name(self) -> str:
        return f"log-{self.id}.txt"

    @property
    def mark_name(self) -> str:
        return f"log-{self.id}.begun"

    @property
    def text(self) -> str:
        stored = {"id": self.id, "saved_at": self.saved_at, **self.content}
        return f"{SIGNATURE} log of version {VERSION}. Do not edit it.\n{json.dumps(stored, indent=1)}\n"


def new_log(content: Json, saved_at: float) -> Log:
    return Log(sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12], saved_at, content)


def parse(text: str) -> Log:
    """Return the log in a file's text. Raises DamagedLog or LaterVersion."""
    first_line = FIRST_LINE.match(text)
    if first_line and int(first_line[1]) > VERSION:
        raise LaterVersion
    try:
        content = json.loads(text[text.index("{") :]) if first_line else {}
        stored_id, saved_at = content.pop("id"), float(content.pop("saved_at"))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DamagedLog from None
    log = new_log(content, saved_at)
    if log.id != stored_id:
        raise DamagedLog
    return log


# Writing


def empty_content(record: str | None) -> Json:
    return {"record": record, "files": {}, "earlier_files": {}, "chats": [], "unread": [], "answers": []}


def stored_chat(events: Sequence[Event], files: dict[int, str]) -> Json:
    """Return a chat as it is stored. `files` has the name of each block's file, by the block's `id()`."""
    origin = events[0].origin
    chat = origin.conversation or Conversation()
    facts = {"id": chat.id, "title": chat.title, "project": chat.project, "address": chat.url}
    stored = _without_blanks({**facts, "source": origin.save.source if origin.save else file_name(origin.path)})
    return stored | {"events": [_stored_event(event, files) for event in events]}


def _stored_event(event: Event, files: dict[int, str]) -> Json:
    origin = event.origin
    own: Json = {"is": "talk"}
    if isinstance(event, Block):
        own = {"is": "block", "file": files[id(event)], "bare_markup": event.has_bare_markup, "aside": origin.aside}
    elif isinstance(event, Sign):
        own = {"is": "sign", "kind": event.kind, "number": event.seq}
    place = {"speaker": origin.role, "time": origin.time, "doubt": origin.doubt, "fingerprint": event.fingerprint}
    return _without_blanks(own | place)


def stored_unread(source: Source) -> Json:
    sent = source.sent
    facts = {"name": file_name(source.path), "code": source.code, "size": source.size}
    return _without_blanks(facts | {"time": sent and sent.time, "project": sent and sent.project})


def stored_answer(answer: Answer) -> Json:
    return _without_blanks({"says": answer.kind, "about": list(answer.ids), "text": answer.text, "time": answer.time})


def _without_blanks(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None and value is not False and value != ""}


# Reading


def events_in(log: Log, path: str, block_in: Callable[[str], Block | None]) -> Iterator[Event]:
    """Give a log's events. `block_in` gives the block of a listed file, or None if that is lost."""
    for number, chat in enumerate(log.content["chats"]):
        conversation = Conversation(chat.get("id"), chat.get("title"), chat.get("project"), chat.get("address"))
        base = Origin(
            path,
            f"{path}#{number}",
            conversation=conversation if any(conversation) else None,
            save=Save(log.id, log.saved_at, chat.get("source", ""), log.record),
        )
        for stored in chat["events"]:
            event = _event(stored, base, block_in)
            if event:
                yield event


def _event(stored: Json, base: Origin, block_in: Callable[[str], Block | None]) -> Event | None:
    origin = base._replace(role=stored.get("speaker"), time=stored.get("time"), doubt=stored.get("doubt"))
    fingerprint = stored.get("fingerprint", "")
    if stored["is"] == "talk":
        return Said(origin.role, "", origin, fingerprint)
    if stored["is"] == "sign":
        return Sign(stored["kind"], stored.get("number"), origin, fingerprint)
    block = block_in(stored["file"])
    if block is None:
        return None
    in_its_file = block.origin
    origin = origin._replace(path=in_its_file.path, line=in_its_file.line, aside=stored.get("aside"))
    return block._replace(origin=origin, fingerprint=fingerprint, has_bare_markup="bare_markup" in stored)


def unread_in(log: Log, path: str) -> Iterator[Source]:
    for stored in log.content["unread"]:
        chat = Conversation(project=stored["project"]) if "project" in stored else None
        save = Save(log.id, log.saved_at, stored["name"], log.record)
        sent = Origin(path, path, conversation=chat, time=stored.get("time"), save=save)
        error = "it was not read to its end when you last gave it; give it again, or go on without it"
        yield Source(stored["name"], error=error, code=stored["code"], sent=sent, size=stored["size"])


def answers_in(log: Log) -> Iterator[Answer]:
    for stored in log.content["answers"]:
        yield Answer(stored["says"], tuple(stored["about"]), stored.get("text", ""), stored["time"])
