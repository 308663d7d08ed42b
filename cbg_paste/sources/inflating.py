"""Inflates one member of a zip, which `zipfile` could do too. This module is here for two things that it cannot do.

It can use zlib-ng, on a thread of its own, which takes a third off the time for a zipped export. And it needs no index,
so it can read the start of a download that broke off. `tests/test_libraries.py` holds it to what `zipfile` reads.
"""

import struct
import sys
import zipfile
from collections.abc import Iterator
from typing import IO, NamedTuple

from cbg_paste import limits
from cbg_paste.sources.base import FIRST_CHUNK

try:
    from zlib_ng import zlib_ng as zlib
except ImportError:
    import zlib  # type: ignore[no-redef]

ENCRYPTED = 1  # a bit of a member's flags

_CHUNK = 1 << 21  # large, as the thread must wait for its turn several times for each
_CHUNKS_AHEAD = 3
_RAW_DEFLATE = -15  # as zlib's `wbits`
_HEADER = struct.Struct("<4s2xHH16xHH")


class _Header(NamedTuple):
    """What we need of the header that stands before each member. The name and an extra field follow it."""

    signature: bytes
    flags: int
    method: int
    name_size: int
    extra_size: int


def member_chunks(stream: IO[bytes], info: zipfile.ZipInfo) -> Iterator[bytes]:
    """Yield the chunks of a deflated member. Raise if they are not what the zip's index says."""
    chunks = _verified(inflated(stream, info.header_offset), info)
    has_threads = sys.platform != "emscripten"
    for chunk in chunks:
        yield chunk
        if len(chunk) == _CHUNK and has_threads:  # it is long enough to be worth a thread
            yield from _read_ahead(chunks)


def name_of_first_member(stream: IO[bytes]) -> str | None:
    """Return the name of the member with which a zip starts, or None if there is none that can be inflated."""
    header = _header_at(stream, 0)
    if header.signature != b"PK\x03\x04" or header.method != zipfile.ZIP_DEFLATED:
        return None
    if header.flags & ENCRYPTED:
        return None
    return stream.read(header.name_size).decode(errors="replace")


def inflated(stream: IO[bytes], header_offset: int) -> Iterator[bytes]:
    """Yield the chunks of the member whose header starts at this offset."""
    header = _header_at(stream, header_offset)
    position = header_offset + _HEADER.size + header.name_size + header.extra_size
    inflater = zlib.decompressobj(_RAW_DEFLATE)
    chunk_size = FIRST_CHUNK
    total_size = 0
    while not inflater.eof:
        packed = inflater.unconsumed_tail
        if not packed:
            stream.seek(position)  # another member may have been read meanwhile
            packed = stream.read(chunk_size // 2)
            position += len(packed)
        chunk = inflater.decompress(packed, chunk_size)
        if not chunk and not packed:
            raise EOFError("a member ends early")
        total_size += len(chunk)
        if expands_too_far(total_size, position - header_offset):
            raise zipfile.BadZipFile("a member expands without end")
        if chunk:
            yield chunk
            chunk_size = _CHUNK


def expands_too_far(size: int, packed_size: int) -> bool:
    return size > limits.ZIP_MEMBER_BYTES and size > packed_size * limits.ZIP_RATIO


def _header_at(stream: IO[bytes], offset: int) -> _Header:
    stream.seek(offset)
    data = stream.read(_HEADER.size).ljust(_HEADER.size)
    return _Header(*_HEADER.unpack(data))


def _verified(chunks: Iterator[bytes], info: zipfile.ZipInfo) -> Iterator[bytes]:
    size = 0
    checksum = 0
    for chunk in chunks:
        size += len(chunk)
        checksum = zlib.crc32(chunk, checksum)
        if size > info.file_size:
            raise zipfile.BadZipFile("a member expands past its stated size")
        yield chunk
    if checksum != info.CRC:
        raise zipfile.BadZipFile("a member fails its checksum")


def _read_ahead(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Yield the rest of the chunks, while a thread makes the next few."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        coming = [pool.submit(next, chunks, b"") for _ in range(_CHUNKS_AHEAD)]
        while chunk := coming.pop(0).result():
            coming.append(pool.submit(next, chunks, b""))
            yield chunk
