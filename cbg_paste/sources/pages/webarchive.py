"""A page that Safari saved: a property list of the page, its frames and their resources."""

import html
import mimetypes
import plistlib

from cbg_paste.model import Json, Source
from cbg_paste.sources.base import File, Opened, Read, damage_reported, inner_file
from cbg_paste.sources.pages.markup import SAVED_FRAME


def read(it: Opened) -> Read:
    files: list[File | Source] = []
    with damage_reported("web archive"):
        archives = [plistlib.loads(it.joined(it.chunks))]
        seen: set[int] = set()  # a property list may refer to one thing any number of times
        for archive in archives:
            if id(archive) in seen:
                continue
            seen.add(id(archive))
            archives += archive.get("WebSubframeArchives", ())
            for resource in (archive["WebMainResource"], *archive.get("WebSubresources", ())):
                if id(data := resource["WebResourceData"]) not in seen and isinstance(data, bytes):
                    seen.add(id(data))
                    if resource is archive["WebMainResource"]:
                        data = _with_saved_frames_marked(data, archive)
                    name = f"part-{len(files) + 1}{mimetypes.guess_extension(resource['WebResourceMIMEType']) or ''}"
                    file = inner_file(it.file, name, data, resource.get("WebResourceTextEncodingName"))
                    files.append(file._replace(is_incidental=resource is not archive["WebMainResource"]))
    yield files
    yield Source(it.file.path, "webarchive")


def _with_saved_frames_marked(page: bytes, archive: Json) -> bytes:
    """Return the page with its saved frames addressed as in a single-file page, so that none counts as missing."""
    for frame in archive.get("WebSubframeArchives", ()):
        if address := html.escape(frame["WebMainResource"].get("WebResourceURL", ""), quote=False):
            page = page.replace(f' src="{address}"'.encode(), f' src="{SAVED_FRAME}{address}"'.encode())
    return page
