"""Word's .docx and OpenDocument's .odt: zips whose text is XML. Each paragraph becomes a line."""

import re

from cbg_paste import limits
from cbg_paste.model import Source
from cbg_paste.sources.base import File, Opened, Read, Unreadable, damage_reported, too_large
from cbg_paste.sources.completeness import Net
from cbg_paste.sources.documents.document import Document, Styles
from cbg_paste.sources.documents.office_xml import XmlReader
from cbg_paste.sources.documents.opendocument import OpenDocumentReader
from cbg_paste.sources.documents.word import WordReader

_BODY = r"word/document[0-9]*\.xml"
_STYLES = r"(?:word/)?styles[0-9]*\.xml"
_OTHER_TEXTS = r"word/(?:header|footer|footnotes|endnotes|comments)[0-9]*\.xml"

NOT_READABLE = Unreadable(
    "unknown-format", "it is a kind of document or archive that cannot be read; open it, and copy the chat's text"
)
HAS_A_PASSWORD = Unreadable("password", "it has a password; open it, and copy the chat's text")


def read_package(it: Opened, members: dict[str, File | Source]) -> Read:
    """The body first. Headers, notes and comments stand in no order with it, and a pasted page is a file of its own."""
    path = it.file.path
    body = next((name for name in members if re.fullmatch(_BODY, name)), None)
    if not body and b"opendocument.text" in _head(members.get("mimetype")):
        body = "content.xml"
    if body not in members:
        raise NOT_READABLE
    if b"encryption-data" in _head(members.get("META-INF/manifest.xml")):
        raise HAS_A_PASSWORD
    format_name, reader = ("odt", OpenDocumentReader) if body == "content.xml" else ("docx", WordReader)
    styles = Styles()
    # The styles are read first, since they may hide some of the body.
    parts = {name: _read(members[name], reader(styles)) for name in members if re.fullmatch(_STYLES, name)}
    yield from _read(members[body], reader(styles)).messages(path)
    parts |= {name: _read(members[name], reader(styles)) for name in members if re.fullmatch(_OTHER_TEXTS, name)}
    for name, part in parts.items():
        yield from part.messages(path, name)
    yield [
        file._replace(is_incidental=True)
        for name, file in members.items()
        if isinstance(file, File) and _may_be_a_chat(name)
    ]
    yield Source(path, format_name)


def _may_be_a_chat(name: str) -> bool:
    return not name.endswith((".xml", ".rels", ".rdf", "mimetype", ".png", ".jpeg", "layout-cache"))


def _head(member: File | Source | None) -> bytes:
    return next(member.chunks(), b"") if isinstance(member, File) else b""


def _read(member: File | Source, reader: XmlReader) -> Document:
    if isinstance(member, Source):
        raise Unreadable(str(member.code), str(member.error))
    if member.size > limits.TEXT_BYTES:
        raise too_large("the document")
    net = Net()
    with damage_reported("document"):
        document = reader.read(net.under(member.chunks()))
    document.check_read_whole(net)
    return document
