"""Makes the view of `scan`, which lists each record with its chats."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from cbg_paste import Block
from cbg_paste.app.request import Result
from cbg_paste.present import parts
from cbg_paste.present.view import Action, Styled, View
from cbg_paste.recovery.overview import Group, last_active
from cbg_paste.recovery.repeats import without_repeated_states
from cbg_paste.wording import count, shorten

_LEGEND = {"!": "! rejected", "?": "? seq not readable", "(": "( ) abandoned branch or reasoning"}


def view_of(result: Result) -> View:
    blocks, groups = result.report.blocks, result.groups
    accepted, chats = sum(block.accepted for block in blocks), sum(len(group.chats) for group in groups)
    noun = "chat" if all(block.origin.message for block in blocks) else "place"
    sentence = f"{count(len(blocks), 'block')} in {count(chats, noun)}; {accepted:,} accepted."
    view = parts.new_view(result, Styled("FOUND", "good" if accepted else "bad"), sentence)
    _show_groups(view, groups)
    parts.end_view(view, result, always_name_sources=bool(blocks))
    if len(groups) > 1:
        request = result.request.again("preflight")
        records = [group.record for group in groups if group.record]
        view.actions = [
            Action("project", f"To go on with “{one.name}”", request._replace(project=one.id)) for one in records
        ]
    return view


def _title(group: Group) -> str:
    if group.record is None:
        return "Of no known record"
    return f"“{group.record.name}”" + (f" (Project {group.project})" if group.project else "")


def _show_groups(view: View, groups: tuple[Group, ...]) -> None:
    tables = [[_row(chat) for chat in group.chats] for group in groups]
    for group, rows in zip(groups, tables, strict=True):
        preflight = group.preflight
        view.section("project")
        view.line(Styled(_title(group), "strong"), "  ", parts.verdict(preflight))
        view.line(parts.in_a_sentence(preflight), indent=1)
        view.table(rows)
    used = "".join(row[2] for rows in tables for row in rows)
    legend = [meaning for sign, meaning in _LEGEND.items() if sign in used]
    if legend:
        view.section("legend")
        view.line(Styled("   ".join(legend), "faint"))


def _row(chat: list[Block]) -> tuple[str, str, str, str]:
    origin = chat[0].origin
    conversation = origin.conversation if origin.message or (origin.conversation and origin.conversation.id) else None
    title = shorten(conversation.title or "Untitled", 50) if conversation else origin.path
    time = last_active(chat)
    day = datetime.fromtimestamp(time).strftime("%Y-%m-%d") if time else "no date"
    return title, day, _run_of_seqs(without_repeated_states(chat)), (conversation and conversation.url) or ""


def _run_of_seqs(chat: Sequence[Block]) -> str:
    """Return a chat's seqs, as in `1-4 5! (6)`. Three or more accepted ones in a row make a range."""

    def run_key(item: tuple[int, Block]) -> object:
        index, block = item
        return (block.seq or 0) - index if block.accepted and block.origin.live else str(index)

    words = []
    for _, group in groupby(enumerate(chat), run_key):
        run = [block for _, block in group]
        for word in [f"{run[0].seq}-{run[-1].seq}"] if len(run) > 2 else [str(block.seq) for block in run]:
            word = word.replace("None", "?") + ("" if run[0].accepted else "!")
            words.append(word if run[0].origin.live else f"({word})")
    return " ".join(words if len(words) <= 14 else [*words[:3], "...", *words[-10:]])
