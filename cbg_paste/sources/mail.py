"""Saved mail and single-file web pages (MHTML). Read as plain text, their transfer encoding would change a block."""

import email
import mimetypes
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from cbg_paste.encoding import as_utf8
from cbg_paste.sources.base import File


def parts(file: File, data: bytes) -> Iterator[File]:
    leaves = (part for part in email.message_from_bytes(data).walk() if not part.is_multipart())
    for number, part in enumerate(leaves, 1):
        content = part.get_payload(decode=True)
        assert isinstance(content, bytes)
        with suppress(LookupError, ValueError):  # with an unknown character set, it stays UTF-8
            content = b"".join(as_utf8(content, iter(()), part.get_content_charset()))
        name = part.get_filename() or f"part-{number}{mimetypes.guess_extension(part.get_content_type()) or ''}"
        yield File(f"{file.path}/{name}", len(content), partial(iter, [content]), zip_depth=file.zip_depth + 1)
