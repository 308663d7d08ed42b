"""Bytes to text and back."""

import codecs

from conftest import rows

from cbg_paste.encoding import as_utf8, to_bytes, to_text
from cbg_paste.model import UNDECODABLE


@rows(
    ("data", "encoding", "text"),
    {
        "an invalid byte is undecodable": (b"a\xe9b", "utf-8", f"a{UNDECODABLE}b"),
        "a letter that is cut short counts once": (b"a\xe2\x80b", "utf-8", f"a{UNDECODABLE}b"),
        "an emoji written as two surrogates is whole": (b"\xed\xa0\xbd\xed\xb8\x80", "utf-8", "😀"),
        "a byte-order mark is no text": (codecs.BOM_UTF8 + b"abc", "utf-8-sig", "abc"),
        "a byte that the code page lacks is undecodable": (b"\xe9\x81", "cp1252", f"é{UNDECODABLE}"),
        "half an emoji in UTF-16 is undecodable": (b"a\0\x3d\xd8b\0", "utf-16-le", f"a{UNDECODABLE}b"),
        "an odd last byte of UTF-16 is undecodable": (b"a\0b", "utf-16-le", f"a{UNDECODABLE}"),
        "a text's own U+FFFD stays": ("a\ufffd".encode("utf-16"), "utf-16", "a\ufffd"),
        "Windows has a euro sign in GB18030": (b"5\x80 \xff ", "gb18030", f"5€ {UNDECODABLE} "),
    },
)
def test_what_bytes_mean_wherever_the_chunks_meet(data, encoding, text):
    for cut in range(min(3, len(data)), len(data) + 1):
        chunks = as_utf8(iter([data[:cut], data[cut:]]), encoding)
        assert to_text(b"".join(chunks)) == text


def test_damage_survives_the_way_to_bytes_and_back():
    assert to_text(to_bytes(f"é{UNDECODABLE}{UNDECODABLE}\ud83d")) == f"é{UNDECODABLE}{UNDECODABLE}\\ud83d"
