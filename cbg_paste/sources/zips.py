"""Lists a zip's members and inflates them as they are read. Nothing is unpacked to disk."""

import copy
import struct
import zipfile
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from typing import IO

from zlib_ng import zlib_ng

from cbg_paste import limits
from cbg_paste.model import Source
from cbg_paste.sources.base import CHUNK, FIRST_CHUNK, File, Unreadable, chunks_of

_ENCRYPTED = 1  # a bit of a member's flags
_LOCAL_HEADER = struct.Struct("<4s2xHH16xHH")  # signature, flags, method, and the sizes of name and extra field


@contextmanager
def damage_reported() -> Iterator[None]:
    """zipfile and its decompressors raise nearly anything on a corrupt archive."""
    try:
        yield
    except Unreadable:
        raise
    except NotImplementedError as error:
        raise Unreadable(f"the zip cannot be read here ({error}); unpack it and name the folder") from error
    except Exception as error:
        raise Unreadable(f"the zip is cut short or corrupt ({error}); download it again") from error


def members(file: File, stream: IO[bytes]) -> list[File | Source]:
    if file.zip_depth >= limits.ZIP_DEPTH:
        raise Unreadable(f"zips are nested more than the limit of {limits.ZIP_DEPTH} deep")
    with damage_reported():
        archive = zipfile.ZipFile(stream)
    return [_member(file, archive, info) for info in archive.infolist() if not info.filename.endswith("/")]


def _member(file: File, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> File | Source:
    path = f"{file.path}/{info.filename}"
    if info.flag_bits & _ENCRYPTED:
        return Source(path, error="it has a password; unpack the zip and name the folder")
    if _expands_too_far(info.file_size, info.compress_size):
        limit = f"over {limits.ZIP_MEMBER_BYTES // limits.MIB} MiB and expands more than {limits.ZIP_RATIO}-fold"
        return Source(path, error=f"it is {limit}, which is past the limit")

    def open_member() -> IO[bytes]:
        with damage_reported():
            return archive.open(info)

    return File(path, info.file_size, partial(_chunks, archive, info), open_member, zip_depth=file.zip_depth + 1)


def _expands_too_far(size: int, packed_size: int) -> bool:
    return size > limits.ZIP_MEMBER_BYTES and size > packed_size * limits.ZIP_RATIO


def _chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    with damage_reported():
        if info.compress_type != zipfile.ZIP_DEFLATED:
            with archive.open(info) as stream:
                yield from chunks_of(stream)
            return
        # zlib-ng inflates twice as fast as zipfile's zlib, so ask zipfile for the packed bytes, as if stored.
        packed = copy.copy(info)
        packed.compress_type, packed.file_size = zipfile.ZIP_STORED, info.compress_size
        del packed.CRC
        with archive.open(packed) as stream, closing(_one_ahead(_verified(_inflated(stream), info))) as chunks:
            yield from chunks


def _inflated(packed: IO[bytes]) -> Iterator[bytes]:
    inflater, size = zlib_ng.decompressobj(-15), FIRST_CHUNK
    while not inflater.eof:
        data = inflater.unconsumed_tail or packed.read(size // 2)
        if chunk := inflater.decompress(data, size):
            yield chunk
            size = CHUNK
        elif not data:
            raise EOFError("a member ends early")


def _verified(chunks: Iterator[bytes], info: zipfile.ZipInfo) -> Iterator[bytes]:
    size = checksum = 0
    for chunk in chunks:
        size, checksum = size + len(chunk), zlib_ng.crc32(chunk, checksum)
        if size > info.file_size:
            raise zipfile.BadZipFile("a member expands past its stated size")
        yield chunk
    if checksum != info.CRC:
        raise zipfile.BadZipFile("a member fails its checksum")


def _one_ahead(chunks: Iterator[bytes]) -> Generator[bytes, None, None]:
    """Once a member proves long, inflate its next chunk on another core while this one is searched."""
    for chunk in chunks:
        yield chunk
        if len(chunk) == CHUNK:
            with ThreadPoolExecutor(1) as pool:
                coming = pool.submit(next, chunks, b"")
                while chunk := coming.result():
                    coming = pool.submit(next, chunks, b"")
                    yield chunk


def first_member(file: File, stream: IO[bytes]) -> File | None:
    """A half-downloaded zip has lost its index, but what came of its first member can still be read."""
    stream.seek(0)
    header = stream.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size)
    signature, flags, method, name_size, extra_size = _LOCAL_HEADER.unpack(header)
    if signature != b"PK\x03\x04" or method != zipfile.ZIP_DEFLATED or flags & _ENCRYPTED:
        return None
    name = stream.read(name_size + extra_size)[:name_size].decode(errors="replace")

    def chunks() -> Iterator[bytes]:
        size = 0
        with damage_reported():
            for chunk in _inflated(stream):
                if _expands_too_far(size := size + len(chunk), stream.tell()):
                    raise zipfile.BadZipFile("a member expands without end")
                yield chunk

    return File(f"{file.path}/{name}", 0, chunks, zip_depth=file.zip_depth + 1)
