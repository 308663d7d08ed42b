"""Reads Word's .docx and OpenDocument's .odt, which are zips with their text in XML. Each paragraph becomes a line."""

import re

from cbg_paste import limits
from cbg_paste.model import Source
from cbg_paste.sources.base import Entry, File, ReaderOutput, Unreadable, damage_reported, too_large
from cbg_paste.sources.completeness import CompletenessCheck
from cbg_paste.sources.documents.document import Document, Styles
from cbg_paste.sources.documents.office_xml import XmlReader
from cbg_paste.sources.documents.opendocument import OpenDocumentReader
from cbg_paste.sources.documents.word import WordReader

# The names of members of the zip.
_WORD_BODY = r"word/document[0-9]*\.xml"
_OPENDOCUMENT_BODY = "content.xml"
_STYLES = r"(?:word/)?styles[0-9]*\.xml"
_OTHER_TEXTS = r"word/(?:header|footer|footnotes|endnotes|comments)[0-9]*\.xml"
_NEVER_A_CHAT = (".xml", ".rels", ".rdf", "mimetype", ".png", ".jpeg", "layout-cache")

NOT_READABLE = Unreadable(
    "unknown-format", "it is a kind of document or archive that cannot be read; open it, and copy the chat's text"
)
HAS_A_PASSWORD = Unreadable("password", "it has a password; open it, and copy the chat's text")


def read_package(path: str, members: dict[str, Entry]) -> ReaderOutput:
    """Yield the body, then the headers, notes and comments, and then any embedded files, such as a pasted page."""
    body = _name_of_the_body(members)
    if b"encryption-data" in _first_chunk(members.get("META-INF/manifest.xml")):
        raise HAS_A_PASSWORD
    is_opendocument = body == _OPENDOCUMENT_BODY
    styles = Styles()

    def read(name: str) -> Document:
        reader = OpenDocumentReader(styles) if is_opendocument else WordReader(styles)
        return _read_member(members[name], reader)

    # The styles are read first, since they may hide some of the body. OpenDocument keeps its headers with them.
    lesser_parts = {name: read(name) for name in members if re.fullmatch(_STYLES, name)}
    yield from read(body).messages(path)
    lesser_parts |= {name: read(name) for name in members if re.fullmatch(_OTHER_TEXTS, name)}
    for name, part in lesser_parts.items():
        yield from part.messages(path, name)

    embedded = [member for name, member in members.items() if not name.endswith(_NEVER_A_CHAT)]
    yield [file._replace(is_incidental=True) for file in embedded if isinstance(file, File)]
    yield Source(path, "odt" if is_opendocument else "docx")


def _name_of_the_body(members: dict[str, Entry]) -> str:
    """Return the name of the member with the main text. Raise Unreadable if there is none, as in a spreadsheet."""
    for name in members:
        if re.fullmatch(_WORD_BODY, name):
            return name
    if _OPENDOCUMENT_BODY in members and b"opendocument.text" in _first_chunk(members.get("mimetype")):
        return _OPENDOCUMENT_BODY
    raise NOT_READABLE


def _first_chunk(member: Entry | None) -> bytes:
    return next(member.chunks(), b"") if isinstance(member, File) else b""


def _read_member(member: Entry, reader: XmlReader) -> Document:
    if isinstance(member, Source):
        raise Unreadable(str(member.code), str(member.error))
    if member.size > limits.TEXT_BYTES:
        raise too_large("the document")
    check = CompletenessCheck()
    with damage_reported("document"):
        document = reader.read(check.watching(member.chunks()))
    document.require_whole(check)
    return document
