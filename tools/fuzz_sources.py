"""Fuzzes our own readers, without the finder: `python tools/fuzz_sources.py [LIBFUZZER_OPTION...]`.

It needs `pip install atheris`, and is not part of CI. XML is zipped on the way in, since a mutated zip seldom opens.
"""

import json
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import atheris

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))  # for the made-up sources

with atheris.instrument_imports(include=["cbg_paste"]):
    from cbg_paste import sources
    from cbg_paste.model import Source
    from cbg_paste.sources.reader import read_text

    # A reader is imported when a file needs it, which would be too late for the fuzzer to see into it.
    for module in walk_packages(sources.__path__, "cbg_paste.sources."):
        import_module(module.name)

import saved_as
from made_up import LABEL
from test_exports import page, zipped

SHORT = '{"type": "CANON_STATE_DELTA", "seq": 2, "current_state": {"state_seq": 2, "active_l0_sources": []}}'
TURN = {"uuid": "a", "id": "a", "parentId": None, "sender": "human", "text": SHORT, "content": [{"text": LABEL}]}
LIBRARY = json.dumps([{"file_id": "file_1", "origination_thread_id": "c", "origination_message_id": "n1"}])
SEEDS = [
    *(kind(SHORT, LABEL) for kind in saved_as.KINDS),
    page(saved_as.export(SHORT).decode()),
    json.dumps([{"chat_messages": [TURN]}, {"history": {"messages": {"a": TURN}, "currentId": "a"}}, "\ud83d"]),
    json.dumps({"a": [SHORT, json.loads(SHORT)], "CANON_STATE_DELTA": {}, "state_seq": 3}),
    zipped({"conversations.json": saved_as.export(SHORT), "library_files.json": LIBRARY, "file_1.dat": SHORT}, 0),
    f'<w:document><w:p><w:t>{SHORT}</w:t><w:br/><text:s text:c="2"/></w:p><w:del/></w:document>',
    r"{\rtf1\ansi \{state_seq: 2\u233\'e9\par}",
]


def try_one(data):
    """Nothing raises, the file gets its Source, and every error has a code."""
    if data.startswith(b"<w:"):
        data = zipped({"[Content_Types].xml": "", "word/document.xml": data})
    results = [item for item in read_text(data, "input") if isinstance(item, Source)]
    assert any(source.path == "input" for source in results)
    assert all(bool(source.error) == bool(source.code) for source in results)


with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(SEEDS):
        Path(corpus, str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
    atheris.Setup([sys.argv[0], "-max_len=3000", "-timeout=5", *sys.argv[1:], corpus], try_one)
    atheris.Fuzz()
