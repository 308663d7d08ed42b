"""Holds the files that an export's chats sent or made.

They are read before the chats. Each is then yielded at the message or chat that it is tied to, so that a state file
counts as shown at that time and in that Project. A message names the files that it sent. The export's catalogue names
the chat and the message that made each of the others.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from cbg_paste.encoding import to_text
from cbg_paste.markers import Data, Haystack, offsets
from cbg_paste.model import Conversation, Json, Message, Origin, Source
from cbg_paste.sources.exports.fields import as_project, as_time

_ABSENT = "this file of a chat is not here; add the export's other files, or the file itself"
_NAMED_LIKE_A_STATE = (
    r"(?i)(?!.*schema)(?:.*(?:session.?state|state.?delta)|(?:state|delta|seq)[\W\d_]*(?:seq\W?\d+)?\.\w+$)"
)

# These match undecoded JSON. The first two start right after a key, and capture its value.
_LIST_OF_OBJECTS = re.compile(rb'\s*:\s*\[\s*(\{(?:"(?:[^"\\]|\\.)*+"|\[[^\[\]]*\]|[^"\]])*+)')
_STRING = re.compile(rb'\s*:\s*"([^"]*)')
_ID_OR_NAME = r'"(id|name)"\s*:\s*"([^"]*)'
_LONG_PASTE = rb'"is_big_paste"\s*:\s*true'


def is_named_like_a_state(name: object) -> bool:
    """Return whether a file's name says that it is a backup, as "SESSION_STATE (2).json" does, and a schema's not."""
    return isinstance(name, str) and bool(re.match(_NAMED_LIKE_A_STATE, name[:300]))


def absent_file(name: object, sent: Origin) -> Source:
    """Return the source for a file that a chat sent or made, and that the export lacks."""
    return Source(f"{sent.path}/{name}", error=_ABSENT, code="missing-part", sent=sent)


class Attachments:
    """The files of one export, by their ids."""

    def __init__(self, catalogue: dict[str, Json] | None = None) -> None:
        self._catalogue = catalogue or {}
        self._items: dict[str, list[Message | Source]] = {}  # of each file: its texts with a marker, and its errors
        self._made_by_chat: defaultdict[str, list[str]] = defaultdict(list)  # only the files that matter
        self._yielded: set[str] = set()

        # A state file that a chat made matters even if it turns out to be absent.
        self._state_files: dict[str, Json] = {}
        for file_id, entry in self._catalogue.items():
            chat_id = entry.get("origination_thread_id")
            if chat_id and is_named_like_a_state(entry.get("file_name")):
                self._state_files[file_id] = entry
                self._made_by_chat[str(chat_id)].append(file_id)

    def __contains__(self, file_id: str) -> bool:
        return file_id in self._items

    def is_a_state_file(self, file_id: str, name_in_the_export: str) -> bool:
        """Return whether a file is named like a state, by its first name if the catalogue has that."""
        entry = self._catalogue.get(file_id, {})
        return is_named_like_a_state(entry.get("file_name", name_in_the_export))

    def add(self, file_id: str, items: list[Message | Source]) -> None:
        """Keep what was read from a file, until its message comes by."""
        self._items.setdefault(file_id, []).extend(items)
        chat_id = self._catalogue.get(file_id, {}).get("origination_thread_id")
        if items and chat_id and file_id not in self._state_files:
            self._made_by_chat[str(chat_id)].append(file_id)

    def matter_to(self, record: Data) -> bool:
        """Return whether a chat sent or made a file that matters. Every chat is asked this, so it decodes nothing."""
        for uploads in _values_of(b'"attachments"', _LIST_OF_OBJECTS, record):
            if self._any_matters(uploads):
                return True
        if not self._made_by_chat:
            return False
        chat_ids = _values_of(b'"conversation_id"', _STRING, record)
        return any(to_text(chat_id) in self._made_by_chat for chat_id in chat_ids)

    def _any_matters(self, uploads: bytes) -> bool:
        if re.search(_LONG_PASTE, uploads):
            return True
        for key, value in re.findall(_ID_OR_NAME, to_text(uploads)):
            if key == "id" and self._items.get(value):
                return True
            if key == "name" and is_named_like_a_state(value):
                return True
        return False

    def made_in(self, chat: Origin) -> dict[str, list[str]]:
        """Return the ids of the files that a chat made, by the id of the message that made them."""
        by_message: dict[str, list[str]] = {}
        for file_id in self._files_of(chat):
            message_id = str(self._catalogue[file_id].get("origination_message_id"))
            by_message.setdefault(message_id, []).append(file_id)
        return by_message

    def items_at(self, file_id: str, origin: Origin) -> Iterator[Message | Source]:
        """Yield what a file holds, as a part of the message or chat at this origin."""
        self._yielded.add(file_id)
        if file_id not in self._items and origin.live:
            yield self._absent_state_file(file_id, origin)
        for item in self._items.get(file_id, ()):
            if isinstance(item, Source):
                yield item._replace(sent=origin)
            else:
                yield item._replace(origin=_tied_to(origin, item.origin))

    def left_in(self, chat: Origin) -> Iterator[Message | Source]:
        """Yield the files that a chat made, though in no message that we know."""
        for file_id in self._files_of(chat):
            if file_id not in self._yielded:
                yield from self.items_at(file_id, chat)

    def left_over(self) -> Iterator[Message | Source]:
        """Yield the files of no chat that we know. They count in no Project, unless the catalogue names one."""
        for file_id in [*self._items, *self._state_files]:
            if file_id not in self._yielded:
                project = as_project(self._catalogue.get(file_id, {}).get("gizmo_id"))
                origin = Origin(file_id, file_id, conversation=Conversation(project=project))
                yield from self.items_at(file_id, origin)

    def _files_of(self, chat: Origin) -> list[str]:
        if not chat.conversation or not chat.conversation.id:
            return []
        return self._made_by_chat.get(chat.conversation.id, [])

    def _absent_state_file(self, file_id: str, origin: Origin) -> Source:
        """Return its source, dated by its message, or else by the catalogue, or else by the end of its chat."""
        entry = self._state_files[file_id]
        conversation = origin.conversation or Conversation()
        time = origin.time or as_time(entry.get("created_at")) or conversation.updated
        return absent_file(entry["file_name"], origin._replace(time=time))


def _tied_to(in_chat: Origin, in_file: Origin) -> Origin:
    """Return the origin of a file's text, once its chat is known, and perhaps its message."""
    if in_chat.message is None:
        return in_file._replace(conversation=in_chat.conversation)
    return in_chat._replace(path=in_file.path, doubt=in_file.doubt or in_chat.doubt, place=in_file.place)


def _values_of(key: bytes, pattern: re.Pattern[bytes], record: Data) -> Iterator[bytes]:
    """Yield each value that stands under this key anywhere in the record, and that the pattern matches."""
    for at in offsets(Haystack(record), key):
        value = pattern.match(record, at + len(key))
        if value:
            yield value[1]
