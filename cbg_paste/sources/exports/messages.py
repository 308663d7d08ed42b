"""Yields the messages of one chat, whatever its layout, and an error for each part of it that the export lacks."""

from collections.abc import Callable, Iterator

from cbg_paste.markers import has_marker, names_a_seq, shows_a_state
from cbg_paste.model import Conversation, Message, Origin, Source
from cbg_paste.sources.base import Item, Unreadable
from cbg_paste.sources.exports.attachments import Attachments, absent_file, is_named_like_a_state
from cbg_paste.sources.exports.canvases import last_edits_of_states
from cbg_paste.sources.exports.chats import Chat, Turn, Upload, as_reasoning, in_reading_order, live_branch
from cbg_paste.sources.exports.lazy_json import Raw, dump
from cbg_paste.sources.exports.unknown_json import search_unknown_fields, unwrapped

TurnFilter = Callable[[Raw], bool]  # says whether an undecoded turn is wanted

_ABSENT_PASTE = Unreadable(
    "missing-part", "this long text was pasted into a chat, but the export lacks it; add the text, or copy that chat"
)
_ABSENT_END = Unreadable(
    "missing-part", "the export lacks the last message of this chat; export again, or copy the end of the chat"
)
_EDITED_CANVAS = Unreadable(
    "missing-part", "a backup in this canvas was edited, and the export lacks the result; open the canvas, and copy it"
)


def messages_of(chat: Chat, attachments: Attachments, is_wanted: TurnFilter) -> Iterator[Item]:
    """Yield all of each wanted turn, and the talk in which something may have been decided since.

    That is all live talk after the chat showed a state, and the operator's after it only named a seq.
    """
    made_files = attachments.made_in(chat.origin)
    wanted = dict.fromkeys(key for key, raw in chat.turns.items() if key in made_files or is_wanted(raw))
    if not wanted:
        return

    talkers: set[str | None] = set()  # the roles whose talk matters from here on
    has_a_state_in_a_canvas = False
    for key, origin in in_reading_order(chat, wanted):
        if key not in wanted:
            if talkers:
                yield from _talk_in(chat.turn(key, origin), talkers)
            continue
        raw = memoryview(chat.turns[key])
        turn = chat.turn(key, origin)
        files = list(_files_of(turn, attachments, made_files.get(key, [])))
        yield from _texts_of(turn)
        yield from files
        yield from _unknown_texts_of(turn, raw)

        if any(step.writes_a_state for step in turn.canvas_steps):
            has_a_state_in_a_canvas = True
        if origin.doubt:  # it has no link to the tree, so nothing is known to come after it
            continue
        if files or shows_a_state(raw):
            talkers |= {"user", "assistant", None}
        elif names_a_seq(raw):
            talkers.add("user")

    if has_a_state_in_a_canvas:
        yield from _edited_canvases(chat)
    if chat.last is not None and chat.last not in chat.turns:
        yield _absent_end(chat)


def _texts_of(turn: Turn) -> Iterator[Message]:
    for message in turn.messages:
        yield from unwrapped(message, may_be_cut=turn.has_a_broken_call)


def _talk_in(turn: Turn, roles: set[str | None]) -> Iterator[Message]:
    """Yield what a turn says, if it has one of these roles. Its reasoning and its tools' texts are no talk."""
    if turn.origin.role not in roles:
        return
    for message in _texts_of(turn):
        is_said = message.origin.live and message.origin.role != "tool"
        if is_said and not message.may_repeat:
            yield message


def _files_of(turn: Turn, attachments: Attachments, made: list[str]) -> Iterator[Item]:
    """Yield the files that a turn made or sent, and an error for each absent one that may be a backup."""
    origin = turn.origin
    uploads = {upload.file_id: upload for upload in (*map(Upload, made), *turn.uploads)}
    for file_id, upload in uploads.items():
        if file_id in attachments or file_id in made:
            yield from attachments.items_at(file_id, origin)
        elif origin.live and upload.is_a_long_paste:
            yield _ABSENT_PASTE.as_source(f"{origin.path}/{upload.name or file_id}", sent=origin)
        elif origin.live and is_named_like_a_state(upload.name):
            yield absent_file(upload.name, origin)


def _unknown_texts_of(turn: Turn, raw: Raw) -> Iterator[Message]:
    """Yield the texts with a marker that a turn has in fields which its layout's reader does not know."""
    if not has_marker(dump(turn.unknown_fields)):
        return
    origin = turn.origin
    if turn.messages and not any(message.origin.live for message in turn.messages):
        origin = as_reasoning(origin)
    for found in search_unknown_fields(raw, origin):
        if not any(found.text in message.text for message in turn.messages):
            yield found


def _edited_canvases(chat: Chat) -> Iterator[Source]:
    steps = []
    for key, number in live_branch(chat).items():
        turn = chat.turn(key, chat.origin._replace(message=number))
        steps += [(turn.origin, step) for step in turn.canvas_steps]
    for edit in last_edits_of_states(steps):
        yield _EDITED_CANVAS.as_source(f"{_path_of(chat)}/canvas at message {edit.message}", sent=edit)


def _absent_end(chat: Chat) -> Source:
    """Return the source for a last message that the export names, but lacks.

    It is from when the chat was last updated. If the export gives no such time after its other turns, it may be of any.
    """
    time = _conversation_of(chat.origin).updated
    if time and time < max(map(chat.time_of, chat.turns)):
        time = None
    return _ABSENT_END.as_source(_path_of(chat), sent=chat.origin._replace(time=time))


def _path_of(chat: Chat) -> str:
    title = _conversation_of(chat.origin).title or "a chat with no title"
    return f"{chat.origin.path}/{title}"


def _conversation_of(origin: Origin) -> Conversation:
    return origin.conversation or Conversation()
