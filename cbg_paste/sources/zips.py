"""Lists a zip's members, which are inflated as they are read. Nothing is unpacked to disk."""

import io
import zipfile
from collections.abc import Iterator
from typing import IO

from cbg_paste import limits
from cbg_paste.model import Source
from cbg_paste.sources import inflating
from cbg_paste.sources.base import (
    Entry,
    File,
    OpenFile,
    ReaderOutput,
    Unreadable,
    chunks_of,
    damage_reported,
    depth_inside,
)

_WHAT = "zip or document"  # as an error calls it: with no index, we cannot tell which it was


def read(opened: OpenFile) -> ReaderOutput:
    file = opened.file
    stream = file.open() if file.open else io.BytesIO(opened.read())
    with stream:
        try:
            entries = members(file, stream)
        except Unreadable as error:
            if error.code == "damaged":
                yield _first_member(file, stream)
            raise
        names = [entry.path.removeprefix(f"{file.path}/") for entry in entries]
        if any(map(_is_part_of_a_document, names)):
            from cbg_paste.sources.documents.office import read_package

            yield from read_package(file.path, dict(zip(names, entries, strict=True)))
        else:
            yield entries
            yield Source(file.path, "zip")


def _is_part_of_a_document(name: str) -> bool:
    """Return whether a member's name shows its zip to be a file of Office, OpenDocument or Apple's Pages."""
    return name in ("[Content_Types].xml", "mimetype") or name.endswith(".iwa")


def members(file: File, stream: IO[bytes]) -> list[Entry]:
    """Return the files in a zip. They can be read for as long as the stream stays open."""
    depth = depth_inside(file)
    with damage_reported(_WHAT):
        archive = zipfile.ZipFile(stream)
    infos = [info for info in archive.infolist() if not info.filename.endswith("/")]
    return [_member(file, depth, archive, stream, info) for info in infos]


def _member(outer: File, depth: int, archive: zipfile.ZipFile, stream: IO[bytes], info: zipfile.ZipInfo) -> Entry:
    path = f"{outer.path}/{info.filename}"
    if info.flag_bits & inflating.ENCRYPTED:
        return Unreadable("password", "it has a password; unpack the zip first").as_source(path)
    if inflating.expands_too_far(info.file_size, info.compress_size):
        limit = f"over {limits.ZIP_MEMBER_BYTES // limits.MIB} MiB and expands more than {limits.ZIP_RATIO}-fold"
        return Unreadable("past-limit", f"it is {limit}, which is past the limit; unpack the zip first").as_source(path)

    def open_member() -> IO[bytes]:
        with damage_reported(_WHAT):
            return archive.open(info)

    def chunks() -> Iterator[bytes]:
        # zipfile opens it in any case, which checks its header.
        with open_member() as member, damage_reported(_WHAT):
            if info.compress_type == zipfile.ZIP_DEFLATED:
                yield from inflating.member_chunks(stream, info)
            else:
                yield from chunks_of(member)

    return File(path, info.file_size, chunks, open_member, depth=depth, is_incidental=outer.is_incidental)


def _first_member(file: File, stream: IO[bytes]) -> list[Entry]:
    """Return the first member of a half-downloaded zip. The index is lost, but what came of this can still be read."""
    with damage_reported(_WHAT):
        name = inflating.name_of_first_member(stream)
    if name is None:
        return []

    def chunks() -> Iterator[bytes]:
        with damage_reported(_WHAT):
            yield from inflating.inflated(stream, 0)

    return [File(f"{file.path}/{name}", 0, chunks, depth=file.depth + 1)]
