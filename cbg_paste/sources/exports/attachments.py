"""An export's files. They are read before its chats, and then given at the message or chat that they are tied to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from cbg_paste.encoding import to_text
from cbg_paste.markers import Data, Haystack, offsets
from cbg_paste.model import Conversation, Message, Origin, Source
from cbg_paste.sources.exports.fields import as_time

_LIST = re.compile(rb'\s*:\s*\[\s*(\{(?:"(?:[^"\\]|\\.)*+"|\[[^\[\]]*\]|[^"\]])*+)')
_TEXT = re.compile(rb'\s*:\s*"([^"]*)')
_ID_OR_NAME = re.compile(r'"(id|name)"\s*:\s*"([^"]*)').findall
_HAS_A_LONG_PASTE = re.compile(rb'"is_big_paste"\s*:\s*true').search
_ABSENT = "this file of a chat is not here; add the export's other files, or the file itself"
_NAMED_LIKE_A_STATE = (
    r"(?i)(?!.*schema)(?:.*(?:session.?state|state.?delta)|(?:state|delta|seq)[\W\d_]*(?:seq\W?\d+)?\.\w+$)"
)


def is_named_like_a_state(name: object) -> bool:
    return isinstance(name, str) and bool(re.match(_NAMED_LIKE_A_STATE, name[:300]))


def absent_file(name: object, sent: Origin) -> Source:
    """Return the source for a file that a chat sent or made, and that the export lacks."""
    return Source(f"{sent.path}/{name}", error=_ABSENT, code="missing-part", sent=sent)


class Attachments:
    def __init__(self, catalogue: dict[str, dict[str, Any]] | None = None) -> None:
        self._catalogue = catalogue or {}
        self._items: dict[str, list[Message | Source]] = {}  # by file id: its marked texts, and its errors
        self._made_in: defaultdict[str, list[str]] = defaultdict(list)  # file ids, by chat id
        self._given: set[str] = set()
        # The state files that chats made. Each matters even if it turns out to be absent.
        self._state_files = {
            file_id: entry
            for file_id, entry in self._catalogue.items()
            if entry.get("origination_thread_id") and is_named_like_a_state(entry.get("file_name"))
        }
        for file_id, entry in self._state_files.items():
            self._made_in[str(entry["origination_thread_id"])].append(file_id)

    def __contains__(self, file_id: str) -> bool:
        return file_id in self._items

    def add(self, file_id: str, items: list[Message | Source]) -> None:
        self._items.setdefault(file_id, []).extend(items)
        chat_id = self._catalogue.get(file_id, {}).get("origination_thread_id")
        if items and chat_id and file_id not in self._state_files:
            self._made_in[str(chat_id)].append(file_id)

    def matter_to(self, record: Data) -> bool:
        """Did this chat send or make a file that matters? This is asked of every chat, so it decodes nothing."""
        for files in _values(record, b'"attachments"', _LIST):
            if _HAS_A_LONG_PASTE(files):
                return True
            for key, value in _ID_OR_NAME(to_text(files)):
                if self._items.get(value) if key == "id" else is_named_like_a_state(value):
                    return True
        chat_ids = _values(record, b'"conversation_id"', _TEXT) if self._made_in else ()
        return any(to_text(chat_id) in self._made_in for chat_id in chat_ids)

    def made_in(self, chat_id: str | None) -> dict[str, list[str]]:
        """File ids, by the id of the message that made them."""
        files: dict[str, list[str]] = {}
        for file_id in self._made_in.get(chat_id or "", ()):
            files.setdefault(str(self._catalogue[file_id].get("origination_message_id")), []).append(file_id)
        return files

    def at(self, file_id: str, origin: Origin) -> Iterator[Message | Source]:
        self._given.add(file_id)
        if file_id not in self._items and origin.live:
            yield self._absent_state_file(file_id, origin)
        for item in self._items.get(file_id, ()):
            if isinstance(item, Source):
                yield item._replace(sent=origin)
            elif origin.message is None:  # its place in the chat is not known
                yield item._replace(origin=item.origin._replace(conversation=origin.conversation))
            else:
                own = item.origin
                yield item._replace(
                    origin=origin._replace(path=own.path, doubt=own.doubt or origin.doubt, place=own.place)
                )

    def _absent_state_file(self, file_id: str, origin: Origin) -> Source:
        """It is dated by its message, or else by the export's list of files, or else by the end of its chat."""
        entry = self._state_files[file_id]
        chat = origin.conversation or Conversation()
        time = origin.time or as_time(entry.get("created_at")) or chat.updated
        return absent_file(entry["file_name"], origin._replace(time=time))

    def left_in(self, chat: Origin) -> Iterator[Message | Source]:
        """The files that this chat made, though in no message that we know."""
        for file_id in self._made_in.get((chat.conversation and chat.conversation.id) or "", ()):
            if file_id not in self._given:
                yield from self.at(file_id, chat)

    def left_over(self) -> Iterator[Message | Source]:
        """The files of no chat that we know. They count in no Project, unless the export names one."""
        for file_id in [*self._items, *self._state_files]:
            if file_id not in self._given:
                owner = str(self._catalogue.get(file_id, {}).get("gizmo_id"))
                chat = Conversation(project=owner if owner.startswith("g-p-") else None)
                yield from self.at(file_id, Origin(file_id, file_id, conversation=chat))


def _values(record: Data, key: bytes, value: re.Pattern[bytes]) -> Iterator[bytes]:
    found = (value.match(record, at + len(key)) for at in offsets(Haystack(record), key))
    return (one[1] for one in found if one)
