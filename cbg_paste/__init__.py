"""Find, judge and hand over Canon Boundary Guard recovery blocks."""

from importlib import import_module

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cbg_paste.api import check, check_text
    from cbg_paste.model import Block, Finding, Refused, Report
    from cbg_paste.recovery.handover import (
        ask_again_message,
        fresh_install_message,
        l1a_message,
        paste_message,
        state_file,
    )
    from cbg_paste.recovery.narrowing import narrow
    from cbg_paste.recovery.timeline import history
    from cbg_paste.recovery.verdict import Preflight, preflight
    from cbg_paste.store.keep import keep
else:
    # For one paste, importing is most of the work. So each name is imported when it is first used.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (import_module(f"{__name__}.{home}") for home in _HOMES)
        globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__


_HOMES = (
    "model",
    "api",
    "recovery.narrowing",
    "recovery.verdict",
    "recovery.handover",
    "recovery.timeline",
    "store.keep",
)

__all__ = [
    "Block",
    "Finding",
    "Preflight",
    "Refused",
    "Report",
    "ask_again_message",
    "check",
    "check_text",
    "fresh_install_message",
    "history",
    "keep",
    "l1a_message",
    "narrow",
    "paste_message",
    "preflight",
    "state_file",
]
