"""Find, judge and hand over Canon Boundary Guard recovery blocks."""

from cbg_paste.api import check, check_text
from cbg_paste.model import Block, Finding, Refused, Report
from cbg_paste.recovery.handover import ask_again_message, fresh_install_message, l1a_message, paste_message, state_file
from cbg_paste.recovery.narrowing import narrow
from cbg_paste.recovery.timeline import history
from cbg_paste.recovery.verdict import Preflight, preflight
from cbg_paste.store.keep import keep

__version__ = "0.1.0"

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
