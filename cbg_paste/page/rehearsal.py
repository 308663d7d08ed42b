"""Run once by the build, inside Pyodide: it proves that the page can start, and leaves what makes it start quickly."""

import json
import os
import py_compile
import sys
import zipfile
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import cbg_paste
from cbg_paste.page.desk import Desk

_NOT_FOR_THE_PAGE = ("cbg_paste.cli", "cbg_paste.__main__", "cbg_paste.sources.clipboard")
_NEVER_NEEDED = (  # of the standard library: for developers, servers and terminals
    *("_pyrepl", "pdb", "bdb", "doctest", "pydoc", "unittest", "pickletools", "profile", "pstats", "trace", "optparse"),
    *("multiprocessing", "xmlrpc", "wsgiref", "imaplib", "smtplib", "ftplib", "poplib", "socketserver", "sqlite3"),
)


def rehearse(samples: str) -> None:
    """Every screen of every sample. That imports what a first verdict needs, and fills the grammar's cache."""
    for number, name in enumerate(sorted(os.listdir(samples))):
        desk, files = Desk(), [{"id": number, "path": os.path.join(samples, name)}]
        for command in ("preflight", "show", "history", "check", "scan"):
            desk.show(order := json.dumps({"files": files, "pastes": [], "step": {"command": command}}))
        desk.keep(order)


def import_everything() -> None:
    """So that a module that Pyodide lacks stops the build, and not a person who drops a rare kind of file."""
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
    """Byte code takes the place of its source. What is seldom needed stays as source, which is smaller."""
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
