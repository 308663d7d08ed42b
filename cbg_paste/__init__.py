"""Find, judge and hand over Canon Boundary Guard recovery blocks.

Text flows one way, and each package imports only from those before it. `sources/` reads files and the clipboard as
messages. `blocks/` finds the blocks in a message, and `judge/` says whether each is a whole and valid backup. That
gives a `Report`, from which `recovery/` works out which backup is the newest, and what must be asked before it is
handed over. `store/` keeps backups and answers in a folder.

`app/` runs one request from end to end, and `present/` words its result. `cli/` and `page/` are the two front ends.
`model.py` has the records that pass between them all.
"""

from importlib import import_module

__version__ = "0.3.0"

# For one paste, importing is most of the work. So each public name is imported when it is first used.
_HOMES = {
    "model": ("Block", "Conversation", "Finding", "Framing", "Origin", "Refused", "Report", "Said", "Sign", "Source"),
    "api": ("check", "check_text"),
    "recovery.narrowing": ("narrow",),
    "recovery.verdict": ("Preflight", "preflight"),
    "recovery.requests": ("ask_again_message",),
    "recovery.handover": ("fresh_install_message", "l1a_message", "paste_message", "state_file"),
    "recovery.differences": ("Change",),
    "recovery.questions": ("Question",),
    "recovery.history": ("Step", "history"),
    "store.saving": ("Kept", "keep"),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            value = getattr(import_module(f"{__name__}.{home}"), name)
            globals()[name] = value  # so that Python does not ask again
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
