"""A page that Safari saved: a property list of the page, its frames and their resources."""

import mimetypes
import plistlib

from cbg_paste.model import Source
from cbg_paste.sources.base import File, Opened, Read, damage_reported, inner_file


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
                    name = f"part-{len(files) + 1}{mimetypes.guess_extension(resource['WebResourceMIMEType']) or ''}"
                    file = inner_file(it.file, name, data, resource.get("WebResourceTextEncodingName"))
                    files.append(file._replace(is_incidental=resource is not archive["WebMainResource"]))
    yield files
    yield Source(it.file.path, "webarchive")
