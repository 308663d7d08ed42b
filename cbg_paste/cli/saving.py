"""`--save`, for check and scan."""

import cbg_paste
from cbg_paste import Report
from cbg_paste.cli.terminal import Styled, Terminal, complain
from cbg_paste.model import Json
from cbg_paste.sources.files import describe
from cbg_paste.wording import count


def save(report: Report, folder: str | None) -> Json:
    """What happened, as the `saved` key of the JSON report. Empty if nothing was to be saved."""
    if folder is None:
        return {}
    try:
        kept = cbg_paste.keep(report.blocks, folder)
    except OSError as error:
        complain(f"cannot save in {folder}: {describe(error)}")
        return {"saved": {"folder": folder, "error": describe(error), "new": [], "present": []}}
    new = dict.fromkeys(one.path for one in kept if one.is_new)
    present = dict.fromkeys(one.path for one in kept if one.path not in new)
    return {"saved": {"folder": folder, "error": None, "new": list(new), "present": list(present)}}


def has_failed(outcome: Json) -> bool:
    return bool(outcome and outcome["saved"]["error"])


def show_saved(out: Terminal, outcome: Json) -> None:
    if has_failed(outcome):
        out.line(Styled(f"Not all blocks were saved in {outcome['saved']['folder']}.", "red"))
    elif saved := outcome.get("saved"):
        present = f"; {len(saved['present']):,} already there" if saved["present"] else ""
        out.line(f"Saved {count(len(saved['new']), 'block')} in {saved['folder']}{present}.")
