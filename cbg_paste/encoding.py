"""Bytes to text and back. Nothing is guessed: UTF-8, unless a byte-order mark or the user says otherwise."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import Any

from cbg_paste.model import UNDECODABLE

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_KEEP = "cbg-paste"
_TWO_HALVES = rb"\xed[\xa0-\xaf][\x80-\xbf]\xed[\xb0-\xbf][\x80-\xbf]"  # an emoji, as some exports write it

# Where webencodings names a narrower codec than browsers use.
_WIDER_CODECS = {"gbk": "gb18030", "iso-2022-jp": "iso2022_jp_ext"}
# What browsers refuse, or take from a page's own label, though a mail may really be in it.
_NOT_AS_IN_A_BROWSER = ("replacement", "x-user-defined", "utf-16le", "utf-16be")
# For the few codes on which they differ: what Python's codec gives, and what browsers and Windows show.
_JAPANESE = str.maketrans("〜‖−¢£¬", "～∥－￠￡￢")
_AS_SHOWN = {
    "euc_jp": _JAPANESE,
    "iso2022_jp_ext": _JAPANESE,
    "big5hkscs": str.maketrans("•､‾∼♁☉¥¢£", "‧﹑¯～⊕⊙￥￠￡"),
    "koi8-u": str.maketrans("╝╬", "ўЎ"),
    "gb18030": str.maketrans(
        "\ue5e5\ue78d\ue78e\ue78f\ue790\ue791\ue792\ue793\ue794\ue795\ue796\ue7c7"
        "\ue81e\ue826\ue82b\ue82c\ue832\ue843\ue854\ue864",
        "\u3000︐︒︑︓︔︕︖︗︘︙ḿ龴龵龶龷龸龹龺龻",
    ),
}


def _keep(error: UnicodeError) -> tuple[str | bytes, int]:
    """An undecodable byte stays undecodable both ways. Half a surrogate pair is written as its JSON escape."""
    if isinstance(error, UnicodeEncodeError):
        character = error.object[error.start]
        return b"\xff" if character == UNDECODABLE else f"\\u{ord(character):04x}", error.start + 1
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding == "utf-8" and (halves := re.compile(_TWO_HALVES).match(error.object, error.start)):
        return joined_halves(halves[0].decode("utf-8", "surrogatepass")), halves.end()
    if error.encoding == "gb18030" and error.object[error.start] == 0x80:  # as Windows writes it
        return "€", error.start + 1
    return UNDECODABLE, error.end


codecs.register_error(_KEEP, _keep)


def to_text(data: bytes | bytearray | memoryview) -> str:
    return str(data, "utf-8", _KEEP)


def to_texts(chunks: Iterable[Any], encoding: str = "utf-8") -> Iterator[str]:
    texts = codecs.iterdecode(chunks, encoding, _KEEP)
    if encoding in _AS_SHOWN:
        return (text.translate(_AS_SHOWN[encoding]) for text in texts)
    return texts


def joined_halves(text: str) -> str:
    """Each pair of surrogates as the one character that it stands for."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", _KEEP)


def marked_encoding(head: bytes) -> str | None:
    return next((name for mark, name in _MARKS if head.startswith(mark)), None)


def as_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    return map(to_bytes, to_texts(chunks, str(encoding))) if encoding not in (None, "utf-8") else chunks


def declared_encoding(charset: str | None) -> str | None:
    """Return the codec that a page or a mail means by a label, or None if we know of none.

    Labels are read as browsers read them: "latin1" means Windows-1252, and "gb2312" means GB18030.
    """
    if not charset or not charset.isascii():
        return None
    import webencodings

    known = webencodings.lookup(charset)
    if known and known.name not in _NOT_AS_IN_A_BROWSER:
        return _WIDER_CODECS.get(known.name, str(known.codec_info.name))
    try:
        "".encode(charset)  # mail has more labels than the web, such as "utf-7"
    except (LookupError, ValueError):
        return None
    return codecs.lookup(charset).name
