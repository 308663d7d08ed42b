"""The kept folder, as the page uses it: its files are remembered on the device, or downloaded as a zip.

The scripts store the files. Here they are on Pyodide's disk only while the store's code reads or writes them.
"""

import io
import re
import shutil
from pathlib import Path

from cbg_paste.app.memory import kept_record
from cbg_paste.encoding import to_bytes, to_text
from cbg_paste.model import Report
from cbg_paste.page.state import Visit
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.store import saving
from cbg_paste.store.forgetting import files_to_forget
from cbg_paste.store.reading import Folder
from cbg_paste.wording import date_of, file_name

Files = dict[str, str]  # each one's text, by its name


def opened(path: Path, files: Files, beside: Report) -> Folder:
    """Return these files as a kept folder, whose report is also on the sources beside it."""
    path.mkdir(parents=True, exist_ok=True)
    try:
        for name, text in files.items():
            (path / file_name(name)).write_bytes(to_bytes(text))
        return Folder(str(path), beside)
    finally:
        shutil.rmtree(path)


def new_files(folder: Folder, report: Report, preflight: Preflight) -> Files:
    """Return the files that a save adds to a folder. They hold backups and answers, and never talk."""
    path = Path(folder.path)
    try:
        saving.save(folder, report, preflight.new_answers, preflight.record)
        return {file.name: to_text(file.read_bytes()) for file in sorted(path.iterdir())}
    finally:
        shutil.rmtree(path, ignore_errors=True)


def without_a_record(path: Path, files: Files, record_id: str) -> Files:
    folder = opened(path, files, Report())
    going = set(map(file_name, files_to_forget(folder, kept_record(folder, record_id))))
    return {name: text for name, text in files.items() if name not in going}


def zipped(path: Path, visit: Visit) -> bytes:
    """Return the record in hand as a kept folder in a zip, which the page and the command both read."""
    import zipfile

    folder = opened(path, {}, visit.result.report)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in new_files(folder, folder.report, visit.preflight).items():
            archive.writestr(f"cbg-blocks/{name}", to_bytes(text))
    return data.getvalue()


def download_name(preflight: Preflight, extension: str) -> str:
    """Return a name such as "Library handbook - backup 3 - 2026-10-08.zip", which every system allows."""
    block = preflight.mended or preflight.candidate
    if preflight.record is None or block is None:
        return f"Backups.{extension}"
    name = " ".join(re.sub(r"[^\w,()'-]", " ", preflight.record.name).split()) or "Record"
    when = date_of(block)
    parts = [name, f"backup {block.highest_seq}", when.isoformat() if when else ""]
    return f"{' - '.join(filter(None, parts))}.{extension}"
