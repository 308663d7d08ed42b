"""Turns bytes into text and back. Nothing is guessed: it is UTF-8, unless a byte-order mark or a label says otherwise.

Bytes that are not valid raise nothing, since they matter only if they lie inside a backup. They become UNDECODABLE in a
text, and that becomes an invalid byte again. So a text can go to bytes and back, and still show where it was damaged.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from cbg_paste.model import UNDECODABLE

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

_REPLACEMENT = "\ufffd"
_INVALID_BYTE = b"\xff"
# These two match what "surrogateescape" makes of invalid bytes. Some exports write an emoji as two surrogates.
_ESCAPED_BYTES = "[\udc80-\udcff]+"
_ESCAPED_SURROGATE_PAIR = "\udced[\udca0-\udcaf][\udc80-\udcbf]\udced[\udcb0-\udcbf][\udc80-\udcbf]"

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


def to_text(data: bytes | bytearray | memoryview) -> str:
    """Return the text of some UTF-8."""
    try:
        return str(data, "utf-8")
    except UnicodeDecodeError:
        text = str(data, "utf-8", "surrogateescape")
    text = re.sub(_ESCAPED_SURROGATE_PAIR, _as_one_character, text)
    return re.sub(_ESCAPED_BYTES, _as_undecodable, text)


def _as_one_character(escaped_pair: re.Match[str]) -> str:
    data = escaped_pair[0].encode("utf-8", "surrogateescape")
    return join_surrogates(data.decode("utf-8", "surrogatepass"))


def _as_undecodable(escaped_bytes: re.Match[str]) -> str:
    """Return one UNDECODABLE for each character that the bytes fail to be."""
    data = escaped_bytes[0].encode("utf-8", "surrogateescape")
    return UNDECODABLE * len(data.decode("utf-8", "replace"))


def join_surrogates(text: str) -> str:
    """Return the text with each pair of surrogates as one character. A surrogate that stands alone becomes U+FFFD."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def to_bytes(text: str) -> bytes:
    """Return a text as UTF-8. Half an emoji, which UTF-8 cannot hold, is written as its JSON escape."""
    pieces = [piece.encode("utf-8", "backslashreplace") for piece in text.split(UNDECODABLE)]
    return _INVALID_BYTE.join(pieces)


def as_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    """Yield the chunks of a stream as UTF-8. A byte-order mark is dropped if the encoding is one that has it."""
    codec = codecs.lookup(encoding or "utf-8").name
    if codec == "utf-8":
        yield from chunks
    elif codec == "utf-8-sig":
        yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
        yield from chunks
    else:
        yield from (to_bytes(text) for text in _decoded(chunks, codec) if text)


def _decoded(chunks: Iterator[bytes], codec: str) -> Iterator[str]:
    """Yield the text of each chunk of a stream that is not UTF-8.

    A text may have a U+FFFD of its own. So a second decoder, which drops invalid bytes, tells whether there were any.
    """
    make_decoder = codecs.getincrementaldecoder(codec)
    marking = make_decoder("surrogateescape" if codec == "gb18030" else "replace")
    dropping = make_decoder("ignore")
    for chunk in chain(filter(None, chunks), [b""]):
        text = marking.decode(chunk, final=not chunk)
        if text != dropping.decode(chunk, final=not chunk):
            text = text.replace("\udc80", "€")  # Windows writes it as the byte 0x80, which GB18030 does not have
            text = re.sub(f"{_REPLACEMENT}|{_ESCAPED_BYTES}", UNDECODABLE, text)
        yield text.translate(_AS_SHOWN[codec]) if codec in _AS_SHOWN else text


def marked_encoding(head: bytes) -> str | None:
    """Return the codec that a file's byte-order mark names, or None if it starts with no such mark."""
    for mark, codec in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return codec
    return None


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
