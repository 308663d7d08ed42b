"""Lists a zip's members and inflates them as they are read. Nothing is unpacked to disk."""

import io
import struct
import sys
import zipfile
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import IO

from cbg_paste import limits
from cbg_paste.model import Source
from cbg_paste.sources.base import (
    FIRST_CHUNK,
    File,
    Opened,
    Read,
    Unreadable,
    chunks_of,
    damage_reported,
    depth_inside,
)

try:
    from zlib_ng import zlib_ng as zlib  # twice as fast
except ImportError:
    import zlib  # type: ignore[no-redef]

_CHUNK = 1 << 21  # large, as the thread must wait for its turn several times for each
_AHEAD = 3  # chunks
_ENCRYPTED = 1  # a bit of a member's flags
_LOCAL_HEADER = struct.Struct("<4s2xHH16xHH")  # signature, flags, method, and the sizes of name and extra field


def read(it: Opened) -> Read:
    with it.file.open() if it.file.open else io.BytesIO(it.joined(it.chunks)) as stream:
        try:
            files = members(it.file, stream)
        except Unreadable as error:
            if error.code == "damaged":
                yield _first_member(it.file, stream)
            raise
        names = [file.path.removeprefix(f"{it.file.path}/") for file in files]
        if any(name in ("[Content_Types].xml", "mimetype") or name.endswith(".iwa") for name in names):
            from cbg_paste.sources.documents.office import read_package

            yield from read_package(it, dict(zip(names, files, strict=True)))
        else:
            yield [
                file._replace(is_incidental=it.file.is_incidental) if isinstance(file, File) else file for file in files
            ]
            yield Source(it.file.path, "zip")


def members(file: File, stream: IO[bytes]) -> list[File | Source]:
    depth = depth_inside(file)
    with damage_reported("zip or document"):
        archive = zipfile.ZipFile(stream)
    infos = (info for info in archive.infolist() if not info.filename.endswith("/"))
    return [_member(f"{file.path}/{info.filename}", depth, archive, stream, info) for info in infos]


def _member(path: str, depth: int, archive: zipfile.ZipFile, stream: IO[bytes], info: zipfile.ZipInfo) -> File | Source:
    if info.flag_bits & _ENCRYPTED:
        return Unreadable("password", "it has a password; unpack the zip first").of(path)
    if _expands_too_far(info.file_size, info.compress_size):
        limit = f"over {limits.ZIP_MEMBER_BYTES // limits.MIB} MiB and expands more than {limits.ZIP_RATIO}-fold"
        return Unreadable("past-limit", f"it is {limit}, which is past the limit; unpack the zip first").of(path)

    def open_member() -> IO[bytes]:
        with damage_reported("zip or document"):
            return archive.open(info)

    def chunks() -> Iterator[bytes]:
        with open_member() as member, damage_reported("zip or document"):
            if info.compress_type != zipfile.ZIP_DEFLATED:
                yield from chunks_of(member)
            else:
                with closing(_ahead(_verified(_inflated(stream, info.header_offset), info))) as inflated:
                    yield from inflated

    return File(path, info.file_size, chunks, open_member, depth=depth)


def _expands_too_far(size: int, packed_size: int) -> bool:
    return size > limits.ZIP_MEMBER_BYTES and size > packed_size * limits.ZIP_RATIO


def _inflated(stream: IO[bytes], header_offset: int) -> Iterator[bytes]:
    """The member whose header starts there. Unlike zipfile, this needs no index, and can use zlib-ng."""
    stream.seek(header_offset)
    *_, name_size, extra_size = _LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))
    at = header_offset + _LOCAL_HEADER.size + name_size + extra_size
    inflater, size, inflated = zlib.decompressobj(-15), FIRST_CHUNK, 0
    while not inflater.eof:
        if not (data := inflater.unconsumed_tail):
            stream.seek(at)  # another member may have been read meanwhile
            at += len(data := stream.read(size // 2))
        if chunk := inflater.decompress(data, size):
            if _expands_too_far(inflated := inflated + len(chunk), at - header_offset):
                raise zipfile.BadZipFile("a member expands without end")
            yield chunk
            size = _CHUNK
        elif not data:
            raise EOFError("a member ends early")


def _ahead(chunks: Iterator[bytes]) -> Generator[bytes, None, None]:
    """Once a member proves long, inflate its next chunks on another core, if there are threads."""
    for chunk in chunks:
        yield chunk
        if len(chunk) == _CHUNK and sys.platform != "emscripten":
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(1) as pool:
                coming = [pool.submit(next, chunks, b"") for _ in range(_AHEAD)]
                while chunk := coming.pop(0).result():
                    coming.append(pool.submit(next, chunks, b""))
                    yield chunk


def _verified(chunks: Iterator[bytes], info: zipfile.ZipInfo) -> Iterator[bytes]:
    size = checksum = 0
    for chunk in chunks:
        size, checksum = size + len(chunk), zlib.crc32(chunk, checksum)
        if size > info.file_size:
            raise zipfile.BadZipFile("a member expands past its stated size")
        yield chunk
    if checksum != info.CRC:
        raise zipfile.BadZipFile("a member fails its checksum")


def _first_member(file: File, stream: IO[bytes]) -> list[File | Source]:
    """A half-downloaded zip has lost its index, but what came of its first member can still be read."""
    with damage_reported("zip or document"):
        stream.seek(0)
        header = stream.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size)
        signature, flags, method, name_size, _ = _LOCAL_HEADER.unpack(header)
        name = stream.read(name_size).decode(errors="replace")
    if signature != b"PK\x03\x04" or method != zipfile.ZIP_DEFLATED or flags & _ENCRYPTED:
        return []

    def chunks() -> Iterator[bytes]:
        with damage_reported("zip or document"):
            yield from _inflated(stream, 0)

    return [File(f"{file.path}/{name}", 0, chunks, depth=file.depth + 1)]
