"""The files that come with an export's conversations, and what each is for."""

import json
import re
from typing import Any, NamedTuple

from cbg_paste import limits
from cbg_paste.model import Source
from cbg_paste.sources.base import File, Unreadable

_MISSING = Unreadable("missing-part", "this part of the export is missing; unpack or download it again")
_NOT_CHATS = {
    *("user.json", "user_settings.json", "message_feedback.json", "model_comparisons.json", "sora.json"),
    *("shared_conversations.json", "export_manifest.json", "conversation_asset_file_names.json", "shopping.json"),
    *("library_files.json", "library-files.json", "users.json", "memories.json"),
}
_PART = r"-part-[0-9]+(?: \([0-9]+\))?|(?<![^/\\])(?:Conversations|Files)__[^/\\]*"


class Bundle(NamedTuple):
    attached: list[tuple[str, File]]  # with the id by which a message names each
    catalogue: dict[str, dict[str, Any]]  # by that id, what the export says of a file
    others: list[File | Source]


def holds_conversations(name: str) -> bool:
    return name.startswith("conversations") and name.endswith(".json")


def is_a_part(file: File) -> bool:
    """Of an export that came as several zips."""
    return file.name.endswith(".zip") and bool(re.search(_PART, file.path[-len(file.name) :]))


def home(path: str) -> str:
    """The same for every part of one export."""
    return re.sub(_PART, "", path)


def sort_out(entries: list[File | Source]) -> Bundle:
    files = [entry for entry in entries if isinstance(entry, File)]
    exports = {home(file.folder) for file in files if holds_conversations(file.name)}
    bundle = Bundle([], {}, [])
    listed: list[str] = []
    for file in entries:
        if isinstance(file, Source):
            bundle.others.append(file)
            continue
        name, is_beside = file.name, bool(exports) and home(file.folder) in exports
        file_id = re.match("file[-_][0-9A-Za-z]+", file.path[-len(name) :])
        if is_beside and name in _NOT_CHATS:
            bundle.others.append(Source(file.path, skipped="account data, not chats"))
            listed += _listed_shards(file) if name == "export_manifest.json" else ()
            bundle.catalogue.update(_catalogue(file) if name.startswith("library") else ())
        elif file_id and (name.endswith(".dat") or (exports and home(file.folder).startswith(tuple(exports)))):
            bundle.attached.append((file_id[0], file._replace(is_named=False)))
        else:
            bundle.others.append(file._replace(is_beside_an_export=True) if is_beside else file)
    if exports:
        bundle.others.extend(_missing_shards([entry.path for entry in entries], listed))
    return bundle


def _load(file: File) -> Any:
    """None, if it cannot be read: the chats are read without it."""
    try:
        return json.loads(b"".join(file.chunks())) if file.size <= limits.ZIP_MEMBER_BYTES else None
    except (Unreadable, OSError, ValueError, RecursionError):
        return None


def _listed_shards(manifest: File) -> list[str]:
    """Wherever it names them: it has a list of files, and another of the files that were split."""
    listed = re.findall(r'["/](conversations-[0-9]+\.json)"', json.dumps(_load(manifest)))
    return [manifest.path[: -len(manifest.name)] + name for name in listed]


def _catalogue(file: File) -> dict[str, dict[str, Any]]:
    entries = _load(file)
    return {str(e.get("file_id")): e for e in entries if isinstance(e, dict)} if isinstance(entries, list) else {}


def _missing_shards(paths: list[str], listed: list[str]) -> list[Source]:
    """Those that the manifest lists, and those before the last that is there. They count from 000."""
    shards = filter(None, (re.fullmatch(r"(.*conversations-)([0-9]{3})\.json", path) for path in sorted(paths)))
    last = {shard[1]: int(shard[2]) for shard in shards}
    earlier = (f"{stem}{number:03}.json" for stem, most in last.items() for number in range(most))
    present = set(map(home, paths))
    return [_MISSING.of(path) for path in dict.fromkeys([*earlier, *listed]) if home(path) not in present]
