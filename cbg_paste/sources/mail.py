"""Saved mail and single-file web pages (MHTML). Read as plain text, their transfer encoding would change a block."""

import email
import mimetypes
from email.message import Message as Part

from cbg_paste.model import Source
from cbg_paste.sources.base import File, Opened, Read, inner_file


def read(it: Opened) -> Read:
    leaves = (part for part in email.message_from_bytes(it.whole(it.chunks)).walk() if not part.is_multipart())
    yield [_file(it.file, number, part) for number, part in enumerate(leaves, 1)]
    yield Source(it.file.path, "mail")


def _file(mail: File, number: int, part: Part) -> File:
    content = part.get_payload(decode=True)
    assert isinstance(content, bytes)
    name = part.get_filename() or f"part-{number}{mimetypes.guess_extension(part.get_content_type()) or ''}"
    return inner_file(mail, name, content, part.get_content_charset())
