"""Find, judge and hand over Canon Boundary Guard recovery blocks."""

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
            return globals().setdefault(name, getattr(import_module(f"{__name__}.{home}"), name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
