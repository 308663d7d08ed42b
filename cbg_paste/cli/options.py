"""The commands and their options. An option's `dest` is the field of `Request` that it sets."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from datetime import UTC, datetime
from typing import Any, NamedTuple, NoReturn

from cbg_paste import __version__
from cbg_paste.cli import names
from cbg_paste.cli.spelling import ESCAPED
from cbg_paste.folders import USUAL_FOLDER
from cbg_paste.wording import inert


class Help(NamedTuple):
    """What `--help` says of a command."""

    purpose: str
    success: str  # when it exits with 0
    operands: str = "[SOURCE...]"


COMMANDS = {
    "next": Help(
        "Keep the chat that I copied, and copy the message for the next one.",
        "the verdict is ready and it was handed over, or the message asked for was written",
    ),
    "check": Help(
        "Which blocks are here, and is each one good? (the default)", "there are blocks and all are accepted"
    ),
    "preflight": Help(
        "What do I start the next chat with?", "the verdict is ready, or the message asked for was written"
    ),
    "scan": Help("Which of my chats hold recovery material?", "some block is accepted"),
    "history": Help("What changed from one backup to the next?", "some block is accepted, or --find found something"),
    "show": Help("What does the record say?", "the verdict is ready"),
    "records": Help("Which records do I keep?", "some record is kept", "[RECORD]"),
    "forget": Help("Delete a kept record, or one of its saves.", "it was deleted", "RECORD"),
    "watch": Help("Keep each block that I copy.", "stopped with Ctrl-C", "[FOLDER]"),
}
DEFAULT_COMMAND = "check"
THE_USUAL_FOLDER = object()  # the value of `save` if a folder is wanted and none is named

_SHELLS = ("bash", "zsh", "fish", "powershell")
_USUAL = f"{USUAL_FOLDER}, or else your data folder"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(inert(message))  # it may repeat a file's name


def parser_for(command: str) -> ArgumentParser:
    """Return the parser for the words after a command's name."""
    about = COMMANDS[command]
    parser = _new_parser(f"cbg-paste {command}", f"[OPTION...] {about.operands}", about.purpose, about.success)
    _add_options(parser, command)
    return parser


def default_parser() -> ArgumentParser:
    """Return the parser for a call that names no command. Its help lists the commands."""
    overview = "Find and judge Canon Boundary Guard recovery blocks (CANON_STATE_DELTA).\n\ncommands:\n"
    overview += "".join(f"  {name:<11}{about.purpose}\n" for name, about in COMMANDS.items())
    overview += f"\nEach has its own --help. The options of {DEFAULT_COMMAND} follow."
    about = COMMANDS[DEFAULT_COMMAND]
    parser = _new_parser("cbg-paste", f"[COMMAND] [OPTION...] {about.operands}", overview, about.success)
    parser.add_argument("--completion", choices=_SHELLS, help="print a script that lets the Tab key complete commands")
    _add_options(parser, DEFAULT_COMMAND)
    return parser


def _new_parser(name: str, usage: str, description: str, success: str) -> ArgumentParser:
    parser = _Parser(
        prog=name,
        usage=f"{name} {usage}",
        description=description,
        epilog=f"exit 0: {success}\nexit 2: a wrong call, or a source could not be read\nexit 1: otherwise",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--version", action="version", version=f"cbg-paste {__version__}")
    add(ESCAPED, action="store_true", help="read {U+00E9} in the other words as the character with that code")
    return parser


def _add_options(parser: ArgumentParser, command: str) -> None:
    add = parser.add_argument
    folder: dict[str, Any] = {"metavar": "FOLDER", "nargs": "?", "type": _path, "const": THE_USUAL_FOLDER}
    keeps_blocks = f"keep each live block there (with no FOLDER: {_USUAL})"
    match command:
        case "check" | "scan":
            _add_sources(parser)
            add("--save", **folder, help=keeps_blocks)
        case "preflight":
            _add_sources(parser)
            add("--save", **folder, help=f"read this folder too, and {keeps_blocks}")
            _add_answers(parser)
            _add_hand_over(parser)
        case "next":
            _add_sources(parser)
            add("--save", **folder, default=THE_USUAL_FOLDER, help=f"where your records are kept (default: {_USUAL})")
            _add_answers(parser)
            _add_hand_over(parser)
        case "show":
            _add_sources(parser, may_name_a_record=True)
            _add_output(parser, "markdown", "print the record as Markdown")
            add("--pick", metavar="ID", help="show this accepted block, not the newest")
        case "history":
            _add_sources(parser, may_name_a_record=True)
            add("--find", metavar="WORDS", type=_text, help="show what was decided about this, when, and in which chat")
        case "records":
            _add_kept_record(parser, nargs="?")
            _add_output(parser, "json", "print the report as JSON")
            add("--name", metavar="TEXT", type=_text, help="give that record a new name")
            add("--same-as", metavar="RECORD", type=_text, help="say that it and this other one are one record")
        case "forget":
            _add_kept_record(parser)
            add("--only", metavar="ID", type=_text, help="only this save; `cbg-paste records RECORD` lists them")
            add("--yes", action="store_true", help="do not ask first")
        case "watch":
            add("save", **folder, default=THE_USUAL_FOLDER, help=f"where to keep the blocks (default: {_USUAL})")


# ---- The options that several commands share


def _add_output(parser: ArgumentParser, output: str, words: str) -> None:
    parser.add_argument(f"--{output}", dest="output", action="store_const", const=output, help=words)


def _add_kept_record(parser: ArgumentParser, **how_many: Any) -> None:
    add = parser.add_argument
    add("project", metavar="RECORD", type=_text, **how_many, help="a record's name, or a part of it")
    add("--folder", dest="save", metavar="FOLDER", type=_path, default=THE_USUAL_FOLDER, help=f"(default: {_USUAL})")


def _add_sources(parser: ArgumentParser, may_name_a_record: bool = False) -> None:
    source = "a file, folder or zip, or - for standard input (default: a pipe if there is one, else the clipboard)"
    if may_name_a_record:
        source += "; or the name of a kept record"
    add = parser.add_argument
    add("sources", nargs="*", metavar="SOURCE", type=names.path, help=source)
    add("--clipboard", action="store_true", help="read the clipboard as well")
    _add_output(parser, "json", "print the report as JSON")
    add("--encoding", type=_encoding, metavar="NAME", help="of files with no byte-order mark (default: UTF-8)")

    add = parser.add_argument_group("narrow it down").add_argument
    record = "only this record: its name, part of one of its chats' titles, its id, or none for those in no Project"
    add("--project", metavar="TEXT", type=_text, help=record)
    add("--conversation", metavar="TEXT", type=_text, help="only this chat: its id, or part of its title")
    add("--since", metavar="DATE", type=_date, help="only messages from this day on, such as 2026-09-01")


def _add_answers(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("answer (an ID is a question's, a step's, or all; each may be repeated)")
    add = group.add_argument
    repeated: dict[str, Any] = {"action": "append", "default": [], "type": _text}
    add("--accept", metavar="ID", **repeated, help="the newest backup is right as it stands")
    add("--restore", metavar="ID", **repeated, help="put back what it lost or changed; of two chats, keep both")
    add("--add", metavar="TEXT", **repeated, help="record an approval that no backup has")
    add("--yes", action="store_true", help="nothing was decided in the talk since the backup, so do not ask")
    add("--decided", action="store_true", help="something was, so hold until a backup has it")
    add("--as-one", action="store_true", help="the several records are one")
    add("--pick", metavar="ID", help="go on from this accepted block, whatever holds it")
    add("--name", metavar="TEXT", type=_text, help="keep the record under this name")


def _add_hand_over(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("hand over (FILE may be - for standard output)").add_argument
    add("--copy", action="store_true", help="put the message on the clipboard")
    add("--message", metavar="FILE", type=_path, help="write the message to a file")
    add("--state", metavar="FILE", type=_path, help="write the state, to upload as SESSION_STATE.json")
    add("--force", action="store_true", help="replace a file that has other content (never a source)")

    add = parser.add_argument_group("make the message something else").add_mutually_exclusive_group().add_argument
    purpose: dict[str, Any] = {"dest": "purpose", "action": "store_const", "default": "paste"}
    ask_again = "a request to the old chat, that mends the hold; with none, for a new backup"
    authorize = "where no backup is usable: your authorisation to rebuild the record, in this scope"
    add("--ask-again", **purpose, const="ask-again", help=ask_again)
    add("--authorize-l1a", dest="scope", metavar="SCOPE", help=authorize)
    add("--fresh-install", **purpose, const="fresh-install", help="a declaration that there is no earlier record")


# ---- The types of their values


def _text(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("it is empty")
    return text


def _path(name: str) -> str:
    return _text(names.path(name))


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"{name!r} is not a known encoding; try cp1252 or utf-16-le") from None
    return name


def _date(text: str) -> datetime:
    try:
        day = datetime.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date like 2026-09-01 (year-month-day)") from None
    # Windows knows the local time of these years only. No chat is from any other, so there the zone does not matter.
    return day.astimezone() if 1970 < day.year < 3000 else day.replace(tzinfo=UTC)
