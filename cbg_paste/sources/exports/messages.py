"""Gives the turns of one conversation as messages, whatever its layout."""

import json
from collections.abc import Callable, Iterator

from cbg_paste.markers import has_marker, names_a_seq, shows_a_state
from cbg_paste.model import Doubt, Message, Origin, Source
from cbg_paste.sources.base import Item, Unreadable
from cbg_paste.sources.exports.attachments import Attachments, absent_file, is_named_like_a_state
from cbg_paste.sources.exports.canvases import last_edits_of_states
from cbg_paste.sources.exports.chats import Chat, Turn, Upload, in_reading_order, live_branch
from cbg_paste.sources.exports.lazy_json import Raw
from cbg_paste.sources.exports.unknown_json import Stranger, unwrapped

_ABSENT_PASTE = Unreadable(
    "missing-part", "this long text was pasted into a chat, but the export lacks it; add the text, or copy that chat"
)
_ABSENT_END = Unreadable(
    "missing-part", "the export lacks the last message of this chat; export again, or copy the end of the chat"
)
_EDITED_CANVAS = Unreadable(
    "missing-part", "a backup in this canvas was edited, and the export lacks the result; open the canvas, and copy it"
)


def messages_of(
    chat: Chat, origin: Origin, attachments: Attachments, is_wanted: Callable[[Raw], bool]
) -> Iterator[Item]:
    """The wanted turns, and the live talk: all since the chat showed a state, and the operator's since it named one."""
    made = attachments.made_in(chat.conversation.id if chat.conversation else None)
    wanted = {key: None for key, turn in chat.turns.items() if key in made or is_wanted(turn)}
    heard: set[str | None] = set()  # the roles whose talk is given
    has_a_state_in_a_canvas = False
    for key, number, aside, is_linked in in_reading_order(chat, wanted) if wanted else ():
        if key not in wanted and not heard:
            continue
        turn = chat.read_turn(raw := chat.turns[key])
        if key not in wanted and turn.role not in heard:
            continue
        doubt: Doubt | None = None if is_linked else "unknown-layout"
        here = origin._replace(message=number or 1, role=turn.role, time=turn.time, aside=aside, doubt=doubt)
        here = here._replace(place=chat.place(key)) if chat.place else here
        said = _said(turn, here)
        if key not in wanted:
            yield from (one for one in said if one.origin.live and one.origin.role != "tool" and not one.may_repeat)
            continue
        has_a_state_in_a_canvas |= any(step.writes_a_state for step in turn.canvas_steps)
        files = list(_files(turn, here, attachments, made.get(key, [])))
        yield from (*said, *files, *_strays_of(turn, raw, here))
        if is_linked and (files or shows_a_state(memoryview(raw))):
            heard |= {"user", "assistant", None}
        elif is_linked and names_a_seq(memoryview(raw)):
            heard.add("user")
    if has_a_state_in_a_canvas:
        yield from _edited_canvases(chat, origin)
    if wanted and chat.last is not None and chat.last not in chat.turns:
        yield _absent_end(chat, origin)


def _edited_canvases(chat: Chat, origin: Origin) -> Iterator[Source]:
    steps = []
    for key, number in live_branch(chat).items():
        turn = chat.read_turn(chat.turns[key])
        here = origin._replace(message=number, role=turn.role, time=turn.time)
        steps += [(here, step) for step in turn.canvas_steps]
    for edit in last_edits_of_states(steps):
        yield _EDITED_CANVAS.of(f"{_path_of_chat(origin)}/canvas at message {edit.message}")._replace(sent=edit)


def _absent_end(chat: Chat, origin: Origin) -> Source:
    """Return the source for a last message that the export names, but lacks.

    It is from when the chat was last updated. If the export gives no such time after its other turns, it may be of any.
    """
    updated = chat.conversation.updated if chat.conversation else None
    last_seen = max(chat.read_turn(raw).time or 0 for raw in chat.turns.values())
    time = updated if updated and updated >= last_seen else None
    return _ABSENT_END.of(_path_of_chat(origin))._replace(sent=origin._replace(time=time))


def _path_of_chat(origin: Origin) -> str:
    title = origin.conversation.title if origin.conversation else None
    return f"{origin.path}/{title or 'a chat with no title'}"


def _said(turn: Turn, origin: Origin) -> Iterator[Message]:
    for text in turn.texts:
        here = origin._replace(role=text.role, aside=origin.aside or ("reasoning" if text.is_reasoning else None))
        yield from unwrapped(Message(text.text, here, may_repeat=text.may_repeat), may_be_cut=text.is_call)


def _files(turn: Turn, origin: Origin, attachments: Attachments, made: list[str]) -> Iterator[Message | Source]:
    for file_id, upload in (dict.fromkeys(made, Upload(None)) | turn.attachments).items():
        if file_id in attachments or file_id in made:
            yield from attachments.at(file_id, origin)
        elif origin.live and upload.is_a_long_paste:
            yield _ABSENT_PASTE.of(f"{origin.path}/{upload.name or file_id}")._replace(sent=origin)
        elif origin.live and is_named_like_a_state(upload.name):
            yield absent_file(upload.name, origin)


def _strays_of(turn: Turn, raw: Raw, origin: Origin) -> Iterator[Message]:
    if has_marker(json.dumps(turn.rest)):
        is_reasoning = turn.texts and all(text.is_reasoning for text in turn.texts)
        found = strays(raw, origin._replace(aside=origin.aside or ("reasoning" if is_reasoning else None)))
        yield from (stray for stray in found if not any(stray.text in text.text for text in turn.texts))


def strays(raw: Raw, origin: Origin) -> Iterator[Message]:
    """Fields that we do not know, in a layout that we do, are searched as any JSON is."""
    for message in Stranger(origin._replace(doubt="unknown-layout")).messages(raw):
        yield message._replace(may_repeat=True)
