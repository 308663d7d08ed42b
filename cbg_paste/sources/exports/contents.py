"""Sorts the files that come with an export's conversations by what each is for, and notices the missing ones.

A large export has its conversations in numbered shards, and may come as several zips, which are its parts.
"""

import json
import re
from typing import Any, NamedTuple

from cbg_paste import limits
from cbg_paste.model import Json, Source
from cbg_paste.sources.base import Entry, File, Unreadable

_MISSING = Unreadable("missing-part", "this part of the export is missing; unpack or download it again")

_MANIFEST = "export_manifest.json"
_CATALOGUES = ("library_files.json", "library-files.json")
_ACCOUNT_DATA = {
    _MANIFEST,
    *_CATALOGUES,
    "conversation_asset_file_names.json",
    "memories.json",
    "message_feedback.json",
    "model_comparisons.json",
    "shared_conversations.json",
    "shopping.json",
    "sora.json",
    "user.json",
    "user_settings.json",
    "users.json",
}

# What tells one part from another in a path: "-part-0002", or a name that starts with "Conversations__" or "Files__".
_NAME_OF_A_PART = r"-part-[0-9]+(?: \([0-9]+\))?|(?<![^/\\])(?:Conversations|Files)__[^/\\]*"
_FILE_ID = r"file[-_][0-9A-Za-z]+"
_SHARD = r"(?P<stem>.*conversations-)(?P<number>[0-9]{3})\.json"


class Contents(NamedTuple):
    """Some files, sorted. If there is no export among them, nearly all are `others`."""

    attached: list[tuple[str, File]]  # with the id by which a message names each
    catalogue: dict[str, Json]  # by that id, what the export says of a file
    others: list[Entry]


def holds_conversations(name: str) -> bool:
    """Return whether a file is named as an export's conversations are, or a shard of them."""
    return name.startswith("conversations") and name.endswith(".json")


def is_json_lines(name: str) -> bool:
    return name.endswith((".jsonl", ".ndjson"))


def is_a_part(file: File) -> bool:
    """Return whether a file is one zip of an export that came as several."""
    return file.name.endswith(".zip") and bool(re.search(_NAME_OF_A_PART, file.name_as_written))


def sort_out(entries: list[Entry]) -> Contents:
    """Return the entries by what they are for, with an error for each shard that is missing."""
    files = [entry for entry in entries if isinstance(entry, File)]
    export_folders = {_in_any_part(file.folder) for file in files if holds_conversations(file.name)}
    contents = Contents([], {}, [])
    listed_shards: list[str] = []
    for entry in entries:
        if isinstance(entry, Source):
            contents.others.append(entry)
            continue
        is_beside_an_export = bool(export_folders) and _in_any_part(entry.folder) in export_folders
        file_id = _attachment_id(entry, export_folders)
        if is_beside_an_export and entry.name in _ACCOUNT_DATA:
            contents.others.append(Source(entry.path, skipped="account data, not chats"))
            if entry.name == _MANIFEST:
                listed_shards += _shards_listed_in(entry)
            elif entry.name in _CATALOGUES:
                contents.catalogue.update(_catalogue_in(entry))
        elif file_id:
            contents.attached.append((file_id, entry._replace(is_named=False)))
        elif is_beside_an_export:
            contents.others.append(entry._replace(is_beside_an_export=True))
        else:
            contents.others.append(entry)
    if export_folders:
        contents.others.extend(_missing_shards([entry.path for entry in entries], listed_shards))
    return contents


def _in_any_part(path: str) -> str:
    """Return a path without the name of its part, so that it is the same in all parts of one export."""
    return re.sub(_NAME_OF_A_PART, "", path)


def _attachment_id(file: File, export_folders: set[str]) -> str | None:
    """Return the id with which an attachment's name starts, or None if the file is no attachment."""
    file_id = re.match(_FILE_ID, file.name_as_written)
    if not file_id:
        return None
    folder = _in_any_part(file.folder)
    is_in_an_export = any(_is_within(folder, export_folder) for export_folder in export_folders)
    return file_id[0] if is_in_an_export or file.name.endswith(".dat") else None


def _is_within(folder: str, other: str) -> bool:
    """Return whether a folder is another, or lies inside it. "export-old" is not within "export"."""
    return not other or f"{folder}/".startswith(f"{other}/")


def _load(file: File) -> Any:
    """Return the JSON in a file, or None if it cannot be read. The chats can be read without it."""
    if file.size > limits.ZIP_MEMBER_BYTES:
        return None
    try:
        return json.loads(b"".join(file.chunks()))
    except (Unreadable, OSError, ValueError, RecursionError):
        return None


def _shards_listed_in(manifest: File) -> list[str]:
    """Return the path of each shard that a manifest names anywhere. It has one list of files, and one of shards."""
    names = re.findall(r'["/](conversations-[0-9]+\.json)"', json.dumps(_load(manifest)))
    folder = manifest.path.removesuffix(manifest.name_as_written)
    return [folder + name for name in names]


def _catalogue_in(file: File) -> dict[str, Json]:
    entries = _load(file)
    if not isinstance(entries, list):
        return {}
    return {str(entry.get("file_id")): entry for entry in entries if isinstance(entry, dict)}


def _missing_shards(paths: list[str], listed: list[str]) -> list[Source]:
    """Return an error for each absent shard that is listed, or comes before one that is there. They count from 000."""
    last_numbers: dict[str, int] = {}
    for path in sorted(paths):
        shard = re.fullmatch(_SHARD, path)
        if shard:
            last_numbers[shard["stem"]] = int(shard["number"])
    earlier = [f"{stem}{number:03}.json" for stem, last in last_numbers.items() for number in range(last)]
    expected = dict.fromkeys([*earlier, *listed])
    present = set(map(_in_any_part, paths))
    return [_MISSING.as_source(path) for path in expected if _in_any_part(path) not in present]
