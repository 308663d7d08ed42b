"""What the readers assume of their libraries, and that they leave the program around them as they found it."""

import io
import json
import random
import runpy
import subprocess
import sys
import zipfile

import saved_as
from conftest import ROOT, rows
from made_up import delta, reply

from cbg_paste.sources import inflating
from cbg_paste.sources.exports.records import Extent, extent_of_first_value


@rows(
    ("data", "extent"),
    {
        "a value alone reaches to the end": (b'{"a": 1}', Extent(8)),
        "a value ends before the comma": (b'{"a": 1},{"b": 2}', Extent(8)),
        "the spaces after a value go with it": (b'{"a": 1}\n {"b": 2}', Extent(10)),
        "offsets count bytes, not letters": ('["é😀"]]'.encode(), Extent(10)),
        "a value that is cut short has no extent": (b'{"a": "b', Extent()),
        "a corrupt value is placed": (b'{"a": x}', Extent(corrupt_at=6)),
    },
)
def test_msgspec_s_errors_still_tell_where_a_value_ends(data, extent):
    assert extent_of_first_value(memoryview(data)) == extent


class Pipe(io.BytesIO):
    """A zip that is written to a stream has each member's sizes after its data."""

    def seek(self, *_):
        raise OSError


@rows("has_zlib_ng", {"zlib-ng": True, "zlib": False})
@rows(
    ("make_stream", "prefix", "is_zip64"),
    {
        "a plain zip": (io.BytesIO, b"", False),
        "sizes after the data": (Pipe, b"", False),
        "an extra field for zip64": (io.BytesIO, b"", True),
        "other bytes before the zip": (io.BytesIO, b"a program that unpacks it", False),
    },
)
def test_a_member_is_inflated_as_zipfile_does_it(make_stream, prefix, is_zip64, has_zlib_ng, monkeypatch):
    if not has_zlib_ng:
        monkeypatch.setitem(sys.modules, "zlib_ng", None)
    member_chunks = runpy.run_path(inflating.__file__)["member_chunks"]
    long_enough_for_a_thread = random.Random(0).randbytes(999) * 7000
    written = make_stream()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"empty": b"", "é/short": b"text", "long": long_enough_for_a_thread}.items():
            with archive.open(name, "w", force_zip64=is_zip64) as member:
                member.write(content)

    stream = io.BytesIO(prefix + written.getvalue())
    with zipfile.ZipFile(stream) as archive:
        for info in archive.infolist():
            assert b"".join(member_chunks(stream, info)) == archive.read(info)


# It runs in a process of its own, since an import that changes something does so only once.
WATCHING_THE_PROGRAM = """
import codecs, csv, gc, json, locale, logging, os, signal, sys, threading, warnings

def settings():
    return {
        "csv": csv.field_size_limit(),
        "gc": [gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()],
        "limits": [sys.getrecursionlimit(), sys.getswitchinterval(), sys.get_int_max_str_digits()],
        "locale": locale.setlocale(locale.LC_ALL),
        "logging": [repr(logging.getLogger(name).handlers) + repr(logging.getLogger(name)) for name in ("", "pypdf")],
        "process": [os.getcwd(), dict(os.environ), list(sys.path), threading.active_count()],
        "signals": repr(signal.getsignal(signal.SIGINT)),
        "streams": repr([sys.stdin, sys.stdout, sys.stderr]),
        "warnings": repr(warnings.filters),
    }

before = settings()
changes = []
codecs.register = codecs.register_error = lambda *arguments: changes.append(repr(arguments))

import cbg_paste

report = cbg_paste.check(*sys.argv[1:])
cbg_paste.preflight(report)
changes += [name for name, value in settings().items() if value != before[name]]
print(json.dumps({"changes": changes, "formats": sorted({str(source.format) for source in report.sources})}))
"""


def test_the_library_changes_no_global_state(write):
    for kind in saved_as.KINDS:
        folder = write(f"chats/{kind.__name__}", kind(reply(delta(1)))).parent
    write("chats/not UTF-8.txt", b"Caf\xe9 {'state_seq': 2")
    command = [
        sys.executable,
        "-c",
        WATCHING_THE_PROGRAM,
        folder,
        ROOT / "tests/documents",
        ROOT / "samples/export.zip",
    ]
    outcome = json.loads(subprocess.check_output(command))
    assert outcome["changes"] == []
    assert set(outcome["formats"]) >= {"chatgpt", "csv", "docx", "html", "mail", "odt", "pdf", "rtf", "text", "zip"}
