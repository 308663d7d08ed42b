"""Reads a page that Safari saved: a property list of the page, its frames and their resources."""

import html
import mimetypes
import plistlib
from collections.abc import Iterator

from cbg_paste.model import Json, Source
from cbg_paste.sources.base import Entry, OpenFile, ReaderOutput, damage_reported, inner_file
from cbg_paste.sources.pages.markup import SAVED_FRAME


def read(opened: OpenFile) -> ReaderOutput:
    files: list[Entry] = []
    with damage_reported("web archive"):
        for number, (archive, resource) in enumerate(_resources(plistlib.loads(opened.read())), 1):
            is_a_page = resource is archive["WebMainResource"]
            data = _with_saved_frames_marked(archive) if is_a_page else resource["WebResourceData"]
            extension = mimetypes.guess_extension(resource["WebResourceMIMEType"]) or ""
            charset = resource.get("WebResourceTextEncodingName")
            file = inner_file(opened.file, f"part-{number}{extension}", data, charset)
            files.append(file._replace(is_incidental=not is_a_page))
    yield files
    yield Source(opened.path, "webarchive")


def _resources(top: Json) -> Iterator[tuple[Json, Json]]:
    """Yield each resource with the archive that has it. A frame is an archive inside that of its page.

    A property list may refer to one thing any number of times, even from inside it. Each is yielded once.
    """
    archives = [top]
    seen: set[int] = set()
    for archive in archives:
        if id(archive) in seen:
            continue
        seen.add(id(archive))
        archives += archive.get("WebSubframeArchives", ())
        for resource in (archive["WebMainResource"], *archive.get("WebSubresources", ())):
            data = resource["WebResourceData"]
            if isinstance(data, bytes) and id(data) not in seen:
                seen.add(id(data))
                yield archive, resource


def _with_saved_frames_marked(archive: Json) -> bytes:
    """Return a page with its saved frames addressed as in a single-file page, so that none counts as missing."""
    page: bytes = archive["WebMainResource"]["WebResourceData"]
    for frame in archive.get("WebSubframeArchives", ()):
        address = html.escape(frame["WebMainResource"].get("WebResourceURL", ""), quote=False)
        if address:
            page = page.replace(f' src="{address}"'.encode(), f' src="{SAVED_FRAME}{address}"'.encode())
    return page
