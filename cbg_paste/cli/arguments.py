"""The commands and their options."""

import argparse
import os
from datetime import UTC, datetime
from typing import Any, NoReturn, cast

from cbg_paste import __version__
from cbg_paste.app.request import FRONT_END, Command, Request
from cbg_paste.cli import names
from cbg_paste.cli.spelling import ESCAPED, unescaped
from cbg_paste.folders import USUAL_FOLDER, usual_folder
from cbg_paste.wording import inert, nearest

COMMANDS = {
    "next": "Keep the chat that I copied, and copy the message for the next one.",
    "check": "Which blocks are here, and is each one good? (the default)",
    "preflight": "What do I start the next chat with?",
    "scan": "Which of my chats hold recovery material?",
    "history": "What changed from one backup to the next?",
    "show": "What does the record say?",
    "records": "Which records do I keep?",
    "forget": "Delete a kept record, or one of its saves.",
    "watch": "Keep each block that I copy.",
}
_EXITS = {
    "next": "the verdict is ready and it was handed over, or the message asked for was written",
    "records": "some record is kept",
    "forget": "it was deleted",
    "check": "there are blocks and all are accepted",
    "preflight": "the verdict is ready, or the message asked for was written",
    "scan": "some block is accepted",
    "history": "some block is accepted, or --find found something",
    "show": "the verdict is ready",
    "watch": "stopped with Ctrl-C",
}
_SOURCES = "a file, folder or zip, or - for standard input (default: a pipe if there is one, else the clipboard)"
_OPERANDS = {"watch": "[FOLDER]", "records": "[RECORD]", "forget": "RECORD"}
_SHELLS = ("bash", "zsh", "fish", "powershell")
_USUAL = f"{USUAL_FOLDER}, or else your data folder"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(inert(message))  # it may repeat a file's name


def parse(words: list[str]) -> tuple[Request, str]:
    """The request, and the form of the report: "text", "json" or "markdown"."""
    words = unescaped(words)
    is_named = bool(words) and words[0] in COMMANDS
    command, words = (words[0], words[1:]) if is_named else ("check", words)
    parser = _parser(command, is_named)
    options, unplaced = parser.parse_known_args(words)
    if not is_named:
        _refuse_a_missed_command(parser, options.sources, unplaced)
    if unplaced:  # options stand between the sources, or are wrong
        options = parser.parse_intermixed_args(words)
    if shell := getattr(options, "completion", None):
        from cbg_paste.cli.completion import script

        print(script(shell, parser, {name: _parser(name, True) for name in COMMANDS}))
        parser.exit()
    if getattr(options, "save", None) is True:  # with no FOLDER
        options.save = _usual_folder(parser)
    given = {name: value for name, value in vars(options).items() if name in Request._fields}
    given = {name: tuple(value) if isinstance(value, list) else value for name, value in given.items()}
    request, output = Request(cast(Command, command), **given), getattr(options, "output", None) or "text"
    if request.is_a_preflight:
        request = _with_a_destination(parser, request, output)
    if (request.same_as or request.name) and command == "records" and not request.project:
        parser.error("name the record first, as in: cbg-paste records OLD --name NEW")
    return request, output


def _with_a_destination(parser: argparse.ArgumentParser, request: Request, output: str) -> Request:
    """Return a pre-flight whose message goes somewhere, if it is to make one."""
    if request.message == request.state == FRONT_END:
        parser.error("--message and --state cannot both go to standard output")
    if request.yes and request.decided:
        parser.error("--yes says that nothing was decided, and --decided that something was")
    if request.name and not request.save:
        parser.error("--name needs --save, as only a kept folder can remember it")
    if request.scope is not None:
        if not request.scope.strip():
            parser.error("--authorize-l1a needs a scope: say what may be rebuilt")
        request = request._replace(purpose="authorize-l1a")
    if request.command == "next" and not (request.message or request.state):
        return request._replace(copy=True)
    has_a_destination = request.copy or request.message or output == "json" or request.state == FRONT_END
    return request if request.purpose == "paste" or has_a_destination else request._replace(message=FRONT_END)


def _usual_folder(parser: argparse.ArgumentParser) -> str:
    try:
        return usual_folder()
    except ValueError as error:
        parser.error(str(error))


def _refuse_a_missed_command(parser: argparse.ArgumentParser, sources: list[str], unplaced: list[str]) -> None:
    if unplaced and unplaced[0] in _parser("preflight", True).format_help().split():
        if unplaced[0].startswith("--"):
            parser.error(f"{unplaced[0]} is an option of preflight, as in: cbg-paste preflight {unplaced[0]}")
    for word in sources[:1]:
        if word.isalpha() and not os.path.exists(word) and (guess := nearest(word, *COMMANDS)):
            parser.error(f"there is no file {word!r}, and a command must be the first word{guess}")


def _parser(command: str, is_named: bool) -> argparse.ArgumentParser:
    overview = "Find and judge Canon Boundary Guard recovery blocks (CANON_STATE_DELTA).\n\ncommands:\n"
    overview += "".join(f"  {name:<11}{question}\n" for name, question in COMMANDS.items())
    overview += "\nEach has its own --help. The options of check follow."
    parser = _Parser(
        prog=f"cbg-paste {command}" if is_named else "cbg-paste",
        usage=f"cbg-paste {command if is_named else '[COMMAND]'} [OPTION...] " + _OPERANDS.get(command, "[SOURCE...]"),
        description=COMMANDS[command] if is_named else overview,
        epilog=f"exit 0: {_EXITS[command]}\nexit 2: a wrong call, or a source could not be read\nexit 1: otherwise",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--version", action="version", version=f"cbg-paste {__version__}")
    add(ESCAPED, action="store_true", help="read {U+00E9} in the other words as the character with that code")
    if not is_named:
        add("--completion", choices=_SHELLS, help="print a script that lets the Tab key complete commands")
    folder: dict[str, Any] = {"metavar": "FOLDER", "nargs": "?", "type": _path}
    if command == "watch":
        add("save", **folder, default=True, help=f"where to keep the blocks (default: {_USUAL})")
    elif command in ("records", "forget"):
        _add_kept_records(parser, command)
    else:
        _add_sources(parser, command, folder)
    if command in ("preflight", "next"):
        _add_answers(parser)
        _add_hand_over(parser)
    return parser


def _add_kept_records(parser: argparse.ArgumentParser, command: str) -> None:
    add = parser.add_argument
    how_many: dict[str, Any] = {"nargs": "?"} if command == "records" else {}
    add("project", metavar="RECORD", type=_filled, **how_many, help="a record's name, or a part of it")
    add("--folder", dest="save", metavar="FOLDER", type=_path, default=True, help=f"(default: {_USUAL})")
    if command == "records":
        add("--json", dest="output", action="store_const", const="json", help="print the report as JSON")
        add("--name", metavar="TEXT", type=_filled, help="give that record a new name")
        add("--same-as", metavar="RECORD", type=_filled, help="say that it and this other one are one record")
    else:
        add("--only", metavar="ID", type=_filled, help="only this save; `cbg-paste records RECORD` lists them")
        add("--yes", action="store_true", help="do not ask first")


def _add_sources(parser: argparse.ArgumentParser, command: str, folder: dict[str, Any]) -> None:
    add = parser.add_argument
    or_a_name = "; or the name of a kept record" if command in ("show", "history") else ""
    add("sources", nargs="*", metavar="SOURCE", type=names.path, help=_SOURCES + or_a_name)
    add("--clipboard", action="store_true", help="read the clipboard as well")
    add("--json", dest="output", action="store_const", const="json", help="print the report as JSON")
    add("--encoding", type=_encoding, metavar="NAME", help="of files with no byte-order mark (default: UTF-8)")
    if command == "next":
        add("--save", **folder, const=True, default=True, help=f"where your records are kept (default: {_USUAL})")
    elif command in ("check", "scan", "preflight"):
        also = "read this folder too, and " if command == "preflight" else ""
        add("--save", **folder, const=True, help=f"{also}keep each live block there (with no FOLDER: {_USUAL})")
    if command == "show":
        add("--markdown", dest="output", action="store_const", const="markdown", help="print the record as Markdown")
        add("--pick", metavar="ID", help="show this accepted block, not the newest")
    if command == "history":
        add("--find", metavar="WORDS", type=_filled, help="show what was decided about this, when, and in which chat")
    add = parser.add_argument_group("narrow it down").add_argument
    record = "only this record: its name, part of one of its chats' titles, its id, or none for those in no Project"
    add("--project", metavar="TEXT", type=_filled, help=record)
    add("--conversation", metavar="TEXT", type=_filled, help="only this chat: its id, or part of its title")
    add("--since", metavar="DATE", type=_date, help="only messages from this day on, such as 2026-09-01")


def _add_answers(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "answer (an ID is a question's, a step's, or all; each may be repeated)"
    ).add_argument
    repeated: dict[str, Any] = {"action": "append", "default": [], "type": _filled}
    add("--accept", metavar="ID", **repeated, help="the newest backup is right as it stands")
    add("--restore", metavar="ID", **repeated, help="put back what it lost or changed; of two chats, keep both")
    add("--add", metavar="TEXT", **repeated, help="record an approval that no backup has")
    add("--yes", action="store_true", help="nothing was decided in the talk since the backup, so do not ask")
    add("--decided", action="store_true", help="something was, so hold until a backup has it")
    add("--as-one", action="store_true", help="the several records are one")
    add("--pick", metavar="ID", help="go on from this accepted block, whatever holds it")
    add("--name", metavar="TEXT", type=_filled, help="keep the record under this name")


def _add_hand_over(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("hand over (FILE may be - for standard output)").add_argument
    add("--copy", action="store_true", help="put the message on the clipboard")
    add("--message", metavar="FILE", type=_path, help="write the message to a file")
    add("--state", metavar="FILE", type=_path, help="write the state, to upload as SESSION_STATE.json")
    add("--force", action="store_true", help="replace a file that has other content (never a source)")
    add = parser.add_argument_group("make the message something else").add_mutually_exclusive_group().add_argument
    purpose: dict[str, Any] = {"dest": "purpose", "action": "store_const", "default": "paste"}
    add(
        "--ask-again",
        **purpose,
        const="ask-again",
        help="a request to the old chat, that mends the hold; with none, for a new backup",
    )
    add(
        "--authorize-l1a",
        dest="scope",
        metavar="SCOPE",
        help="where no backup is usable: your authorisation to rebuild the record, in this scope",
    )
    add("--fresh-install", **purpose, const="fresh-install", help="a declaration that there is no earlier record")


def _filled(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("it is empty")
    return text


def _path(name: str) -> str:
    return _filled(names.path(name))


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{name!r} is not a known encoding; try cp1252 or utf-16-le") from None
    return name


def _date(text: str) -> datetime:
    try:
        day = datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date like 2026-09-01 (year-month-day)") from None
    # Windows knows the local time of these years only. No chat is from any other, so there the zone does not matter.
    return day.astimezone() if 1970 < day.year < 3000 else day.replace(tzinfo=UTC)
