"""Run once by the build, inside Pyodide: it proves that the page can start, and leaves what makes it start quickly."""

import json
import os
import py_compile
import sys
import zipfile
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from typing import get_args

import cbg_paste
from cbg_paste.folders import cache_folder
from cbg_paste.page.session import Session
from cbg_paste.page.state import Tab

_NOT_FOR_THE_PAGE = (
    "cbg_paste.cli",
    "cbg_paste.__main__",
    "cbg_paste.sources.clipboard.system",
    "cbg_paste.sources.clipboard.helper",
)
_NEVER_NEEDED = (  # of the standard library: for developers, servers and terminals
    *("_pyrepl", "pdb", "bdb", "doctest", "pydoc", "unittest", "pickletools", "profile", "pstats", "trace", "optparse"),
    *("multiprocessing", "xmlrpc", "wsgiref", "imaplib", "smtplib", "ftplib", "poplib", "socketserver", "sqlite3"),
)


def run_the_samples(samples: str) -> None:
    """Draw every tab of every sample, which imports all that a first verdict needs and fills the grammar's cache."""
    for name in sorted(os.listdir(samples)):
        session = Session("/tmp")
        batch = {"version": name, "paths": [os.path.join(samples, name)], "is_a_paste": False}
        for tab in get_args(Tab):
            order = json.dumps({"batches": [batch], "remembered": {"version": "", "files": {}}, "state": {"tab": tab}})
            session.show(order)
        session.remember(order)
        session.zip(order)
    if not cache_folder() or not os.listdir(cache_folder()):
        raise RuntimeError("the grammar's tables were not kept, so the page would compile them at each start")


def import_everything() -> None:
    """Import every module, so that one that Pyodide lacks stops the build and not a person with a rare file."""
    for module in walk_packages(cbg_paste.__path__, "cbg_paste."):
        if not module.name.startswith(_NOT_FOR_THE_PAGE):
            try:
                import_module(module.name)
            except ModuleNotFoundError as error:
                if (error.name or "").partition(".")[0] not in os.environ["LEFT_OUT"].split():
                    raise
    if needed := set(_NEVER_NEEDED).intersection(sys.modules):
        raise ImportError(f"these are needed after all, so take them out of _NEVER_NEEDED: {sorted(needed)}")


def imported_files() -> set[str]:
    return {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}


def compile_files(used: set[str], site: str, library: str, new_library: str) -> None:
    """Put byte code in the place of each source that was used. The rest stays as source, which is smaller."""
    for path in Path(site).rglob("*.py"):
        if str(path) in used:
            path.with_suffix(".pyc").write_bytes(_byte_code(path.read_bytes(), str(path)))
            path.unlink()
    with zipfile.ZipFile(library) as old, zipfile.ZipFile(new_library, "w") as new:
        for name in old.namelist():
            if name.endswith(".py") and f"{library}/{name}" in used:
                new.writestr(zipfile.ZipInfo(f"{name}c"), _byte_code(old.read(name), name), zipfile.ZIP_DEFLATED, 9)
            elif name.partition("/")[0].removesuffix(".py") not in _NEVER_NEEDED:
                new.writestr(zipfile.ZipInfo(name), old.read(name), zipfile.ZIP_DEFLATED, 9)


def _byte_code(source: bytes, name: str) -> bytes:
    Path("/tmp/source.py").write_bytes(source)
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("/tmp/source.py", "/tmp/source.pyc", name, doraise=True, invalidation_mode=mode)
    return Path("/tmp/source.pyc").read_bytes()
