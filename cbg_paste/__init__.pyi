"""The public names, for type checkers."""

from cbg_paste.api import check as check
from cbg_paste.api import check_text as check_text
from cbg_paste.model import Block as Block
from cbg_paste.model import Conversation as Conversation
from cbg_paste.model import Finding as Finding
from cbg_paste.model import Framing as Framing
from cbg_paste.model import Origin as Origin
from cbg_paste.model import Refused as Refused
from cbg_paste.model import Report as Report
from cbg_paste.model import Said as Said
from cbg_paste.model import Sign as Sign
from cbg_paste.model import Source as Source
from cbg_paste.recovery.differences import Change as Change
from cbg_paste.recovery.handover import fresh_install_message as fresh_install_message
from cbg_paste.recovery.handover import l1a_message as l1a_message
from cbg_paste.recovery.handover import paste_message as paste_message
from cbg_paste.recovery.handover import state_file as state_file
from cbg_paste.recovery.history import Step as Step
from cbg_paste.recovery.history import history as history
from cbg_paste.recovery.narrowing import narrow as narrow
from cbg_paste.recovery.questions import Question as Question
from cbg_paste.recovery.requests import ask_again_message as ask_again_message
from cbg_paste.recovery.verdict import Preflight as Preflight
from cbg_paste.recovery.verdict import preflight as preflight
from cbg_paste.store.saving import Kept as Kept
from cbg_paste.store.saving import keep as keep

__version__: str
