r"""Reads rich text, as WordPad, TextEdit and word processors save it.

RTF is text mixed with control words, such as \par, in groups that are marked by braces. A group starts with the
settings of the one around it, and its own end with it. A letter outside ASCII is either \uN, followed by a stand-in for
old readers, or bytes in the code page of the current font.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from cbg_paste import limits
from cbg_paste.model import Source
from cbg_paste.sources.base import OpenFile, ReaderOutput, Unreadable, too_deep
from cbg_paste.sources.completeness import CompletenessCheck
from cbg_paste.sources.documents.document import LOST, OBJECT, Document, Look, is_a_drawing_field, is_a_symbol_font

_TOKEN = re.compile(
    r"""(?P<controls>(?:\\(?!bin[0-9])(?:[a-zA-Z]++(?:-?[0-9]++)?[ ]?|[^\\{}'])[\r\n]*+)++)
      | (?P<brace>[{}])[\r\n]*+
      | (?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)
      | \\bin(?P<binary>[0-9]{1,10})[ ]?
      | (?P<broken>\\)""",
    re.VERBOSE,
)
_CONTROL = re.compile(r"\\([a-zA-Z]+)(-?[0-9]{1,10})?|(\\.)", re.DOTALL)
_ESCAPE = re.compile(r"\\'(..)|\\(.)")

# The control words and signs that stand for a character.
_CHARACTERS = {
    **dict.fromkeys(("par", "line", "sect", "page", "column", "cell", "nestcell", "row", "\\\n", "\\\r"), "\n"),
    **dict.fromkeys(("chdate", "chdpl", "chdpa", "chtime", "chpgn", "sectnum"), OBJECT),
    "tab": "\t",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "enspace": "\u2002",
    "emspace": "\u2003",
    "qmspace": "\u2005",
    "zwbo": "\u200b",
    "zwnj": "\u200c",
    "zwj": "\u200d",
    "ltrmark": "\u200e",
    "rtlmark": "\u200f",
    "zwnbo": "\u2060",
    "\\~": "\xa0",
    "\\-": "\xad",
    "\\_": "\u2011",
}

# What a group's text is for. A "wrapper" has no text of its own that counts, but a group inside it may.
_Purpose = Literal["text", "aside", "font table", "instruction", "wrapper", "object", "nothing"]
_PURPOSES: dict[str, _Purpose] = {
    **dict.fromkeys(("header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf"), "aside"),
    **dict.fromkeys(("footnote", "annotation", "shptxt"), "aside"),
    **dict.fromkeys(("pict", "shppict", "object", "mmath", "NeXTGraphic"), "object"),
    **dict.fromkeys(("colortbl", "stylesheet", "info", "filetbl", "listtable", "revtbl", "xe", "tc"), "nothing"),
    **dict.fromkeys(("pntext", "listtext", "nonshppict", "nonesttables", "sp", "shprslt"), "nothing"),
    "\\*": "nothing",  # this says: ignore the group, unless you know the next word
    "fonttbl": "font table",
    "fldinst": "instruction",
    "shpinst": "wrapper",
    "upr": "wrapper",  # the same text twice: first in a code page, and then in Unicode, under \ud
    "ud": "text",
}

_CODE_PAGES = {"ansi": 1252, "mac": 10000, "pc": 437, "pca": 850}
_CODE_PAGE_OF_CHARSET = {
    0: 1252,  # Western
    77: 10000,  # Western, on a Mac
    85: 10006,  # Greek, on a Mac
    86: 10081,  # Turkish, on a Mac
    88: 10029,  # Central European, on a Mac
    89: 10007,  # Cyrillic, on a Mac
    128: 932,  # Japanese
    129: 949,  # Korean
    130: 1361,  # Korean, Johab
    134: 936,  # Simplified Chinese
    136: 950,  # Traditional Chinese
    161: 1253,  # Greek
    162: 1254,  # Turkish
    163: 1258,  # Vietnamese
    177: 1255,  # Hebrew
    178: 1256,  # Arabic
    186: 1257,  # Baltic
    204: 1251,  # Cyrillic
    222: 874,  # Thai
    238: 1250,  # Central European
    254: 437,  # DOS
    255: 850,  # DOS, Western
}
_MAC_CODECS = {10000: "mac-roman", 10006: "mac-greek", 10007: "mac-cyrillic", 10029: "mac-latin2", 10081: "mac-turkish"}
_DOUBLE_BYTE_CODE_PAGES = (932, 936, 949, 950, 1361)
_DEFAULT_CHARSET, _SYMBOL_CHARSET = 1, 2
_UNKNOWN_CODE_PAGE = -1


def read(opened: OpenFile) -> ReaderOutput:
    reader = _Reader()
    reader.read(opened.read().decode("latin-1"))
    yield from reader.document.messages(opened.path)
    if reader.is_in_a_group:
        raise Unreadable("damaged", "the document is cut short; save or download it again")
    reader.document.require_whole(CompletenessCheck())
    yield Source(opened.path, "rtf")


@dataclass
class _Font:
    name: str = ""
    charset: int = _DEFAULT_CHARSET
    code_page: int | None = None  # if it differs from the document's

    @property
    def draws_symbols(self) -> bool:
        return self.charset == _SYMBOL_CHARSET or is_a_symbol_font(self.name.partition(";")[0])


@dataclass
class _Group:
    """The settings that end with a group."""

    purpose: _Purpose = "text"
    look: Look = field(default_factory=dict)
    is_deleted: bool = False  # by a tracked change
    font: int | None = None
    is_double_byte: bool = False  # \dbch is in force
    double_byte_font: int | None = None
    stand_in_size: int = 1


class _Reader:
    """Follows the tokens of one file, and hands their text to its `document`."""

    def __init__(self) -> None:
        self.document = Document()
        self._group = _Group(look={"hidden": True})  # no program shows what follows the last brace
        self._outer: list[_Group] = []
        self._fonts: dict[int | None, _Font] = {}
        self._default_font: int | None = None
        self._code_page = _CODE_PAGES["ansi"]
        self._to_skip = 0  # how much of a stand-in is still to come

    @property
    def is_in_a_group(self) -> bool:
        return bool(self._outer)

    def read(self, source: str) -> None:
        for kind, token in _tokens(source):
            if kind == "brace":
                self._brace(token)
            elif self._group.purpose == "nothing":
                continue
            elif kind == "controls":
                self._controls(token)
            elif kind == "text":
                self._text(_bytes_of(token))
            else:  # raw bytes, or a backslash that starts nothing
                self._show(LOST)

    def _brace(self, brace: str) -> None:
        self._to_skip = 0
        if brace == "{":
            if len(self._outer) >= limits.MARKUP_DEPTH:
                raise too_deep()
            self._outer.append(self._group)
            self._group = _Group(**vars(self._group))
        elif self._outer:
            self._group = self._outer.pop()

    def _controls(self, run: str) -> None:
        for word, number in _parsed(run):
            if self._to_skip:
                self._to_skip -= 1
            elif word in _SETTINGS:
                _SETTINGS[word](self, word, number)
            elif word in _CHARACTERS:
                self._show(_CHARACTERS[word])
            elif word == "u" and number is not None:
                self._show(_character(number))
                self._to_skip = self._group.stand_in_size
            elif word in _PURPOSES:
                self._begin(_PURPOSES[word])
                if self._group.purpose == "nothing":
                    return

    def _begin(self, purpose: _Purpose) -> None:
        if purpose == "object":
            self._show(OBJECT)
            purpose = "nothing"
        elif purpose == "aside":
            self._group.look = {"aside": True}
            purpose = "text"
            self.document.add("\n", self._group.look)
        self._group.purpose = purpose

    def _text(self, data: bytes) -> None:
        skipped = min(self._to_skip, len(data))
        self._to_skip -= skipped
        data = data[skipped:]
        group = self._group
        if group.purpose == "font table":
            self._font_being_defined().name += data.decode("latin-1")
        elif group.purpose == "instruction":
            if is_a_drawing_field(data.decode("latin-1")) and not group.is_deleted:
                self.document.add(OBJECT, group.look)
        elif data:
            self._show(self._decoded(data))

    def _decoded(self, data: bytes) -> str:
        font = self._current_font()
        if font.draws_symbols:
            return re.sub("[^ ]", LOST, data.decode("latin-1"))
        if data.isascii():
            return data.decode()
        code_page = font.code_page or self._code_page
        try:
            return data.decode(_MAC_CODECS.get(code_page, f"cp{code_page}"), "replace")
        except LookupError:
            return data.decode("ascii", "replace")

    def _current_font(self) -> _Font:
        group = self._group
        if group.is_double_byte:
            font = self._fonts.get(group.double_byte_font)
            if font and font.code_page in _DOUBLE_BYTE_CODE_PAGES:
                return font
        number = self._default_font if group.font is None else group.font
        return self._fonts.get(number) or _Font()

    def _font_being_defined(self) -> _Font:
        return self._fonts.setdefault(self._group.font, _Font())

    def _show(self, text: str) -> None:
        if self._group.purpose == "text" and not self._group.is_deleted:
            self.document.add(text, self._group.look)

    # What each control word in _SETTINGS does

    def set_for_the_document(self, word: str, number: int | None) -> None:
        if word == "rtf":
            self._group.look = {}
        elif word == "deff":
            self._default_font = number
        else:
            self._code_page = _CODE_PAGES.get(word) or number or self._code_page

    def set_for_the_font(self, word: str, number: int | None) -> None:
        if self._group.purpose != "font table" or number is None:
            return
        font = self._font_being_defined()
        if word == "cpg":
            font.code_page = number
        elif number != _DEFAULT_CHARSET:
            font.charset = number
            font.code_page = _CODE_PAGE_OF_CHARSET.get(number, _UNKNOWN_CODE_PAGE)

    def choose_a_font(self, word: str, number: int | None) -> None:
        group = self._group
        if word == "af":  # the font for the kind of letters that was just named
            if group.is_double_byte:
                group.double_byte_font = number
            return
        group.is_double_byte = word == "dbch"
        if word == "f":
            group.font = number

    def set_for_the_group(self, word: str, number: int | None) -> None:
        group = self._group
        if word == "uc":
            group.stand_in_size = max(0, number or 0)
        elif word == "v":
            group.look = group.look | {"hidden": number != 0}
        elif word == "plain":
            group.look = {"aside": True} if group.look.get("aside") else {}
            group.font = group.double_byte_font = None
            group.is_deleted = group.is_double_byte = False
        else:  # \deleted, or \mvf for text that was moved away
            group.is_deleted = number != 0


_SETTINGS = {
    **dict.fromkeys(("rtf", "deff", "ansicpg", *_CODE_PAGES), _Reader.set_for_the_document),
    **dict.fromkeys(("fcharset", "cpg"), _Reader.set_for_the_font),
    **dict.fromkeys(("f", "af", "loch", "hich", "dbch", "ltrch", "rtlch"), _Reader.choose_a_font),
    **dict.fromkeys(("uc", "v", "plain", "deleted", "mvf"), _Reader.set_for_the_group),
}


def _tokens(source: str) -> Iterator[tuple[str, str]]:
    r"""Yield each token's kind and text. The raw bytes that follow \bin are passed over."""
    tokens = _TOKEN.finditer(source)
    while token := next(tokens, None):
        kind = str(token.lastgroup)
        if kind == "binary":
            tokens = _TOKEN.finditer(source, token.end() + int(token[kind]))
        yield kind, token[kind]


@lru_cache(maxsize=1000)
def _parsed(run: str) -> list[tuple[str, int | None]]:
    """Return each word or sign of a run of controls, with its number. Most runs come again in every paragraph."""
    controls: list[tuple[str, int | None]] = []
    for word, number, sign in _CONTROL.findall(run):
        if word in _PURPOSES and controls[-1:] == [("\\*", None)]:
            controls.pop()
        controls.append((word or sign, int(number) if number else None))
    return controls


def _bytes_of(text: str) -> bytes:
    """Return the bytes that a run of text stands for. The file's own line breaks mean nothing."""
    text = text.replace("\r", "").replace("\n", "")
    if "\\" in text:
        text = _ESCAPE.sub(lambda escape: escape[2] or chr(int(escape[1], 16)), text)
    return text.encode("latin-1")


def _character(number: int) -> str:
    r"""Return the character of \uN. The number is signed, and has 16 bits."""
    if number == 0x2028:  # TextEdit's way to break a line
        return "\n"
    if number < 0:
        number += 0x10000
    return chr(number) if 0 <= number <= 0x10FFFF else LOST
