"""The files that come with an export's conversations, and what each is for."""

import re
from typing import NamedTuple

from cbg_paste.model import Source
from cbg_paste.sources.base import File, Unreadable

_MISSING = Unreadable("missing-part", "this part of the export is missing; unpack or download it again")
_NOT_CHATS = {
    *("user.json", "user_settings.json", "message_feedback.json", "model_comparisons.json", "sora.json"),
    *("shared_conversations.json", "export_manifest.json", "conversation_asset_file_names.json", "shopping.json"),
    *("library_files.json", "users.json", "projects.json", "memories.json"),
}


class Bundle(NamedTuple):
    attached: list[tuple[str, File]]  # with the id by which a message names each
    others: list[File]
    not_read: list[Source]


def holds_conversations(name: str) -> bool:
    return name.startswith("conversations") and name.endswith(".json")


def sort_out(files: list[File]) -> Bundle:
    exports = {file.folder for file in files if holds_conversations(file.name)}
    if not exports:
        return Bundle([], files, [])
    bundle = Bundle([], [], _missing_shards(files))
    for file in files:
        if file.folder in exports and file.name in _NOT_CHATS:
            bundle.not_read.append(Source(file.path, skipped="account data, not chats"))
        elif file_id := re.match("file[-_][0-9A-Za-z]+", file.path[-len(file.name) :]):
            bundle.attached.append((file_id[0], file._replace(is_named=False)))
        else:
            bundle.others.append(
                file._replace(repeats_conversations=file.folder in exports and file.name == "chat.html")
            )
    return bundle


def _missing_shards(files: list[File]) -> list[Source]:
    shards: dict[str, set[int]] = {}
    for file in files:
        if shard := re.fullmatch(r"(.*conversations-)([0-9]{3})\.json", file.path):
            shards.setdefault(shard[1], set()).add(int(shard[2]))
    return [
        _MISSING.of(f"{stem}{number:03}.json")
        for stem, numbers in shards.items()
        for number in range(min(numbers), max(numbers))
        if number not in numbers
    ]
