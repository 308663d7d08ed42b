"""The commands and their options."""

import argparse
import os
from datetime import UTC, datetime
from typing import Any, NoReturn, cast

from cbg_paste import __version__
from cbg_paste.app.request import FRONT_END, Command, Request
from cbg_paste.cli import names
from cbg_paste.cli.spelling import ESCAPED, unescaped
from cbg_paste.wording import inert, nearest

COMMANDS = {
    "check": "Which blocks are here, and is each one good? (the default)",
    "preflight": "What do I start the next chat with?",
    "scan": "Which of my chats hold recovery material?",
    "history": "What changed from one snapshot to the next?",
    "show": "What does the record say?",
    "watch": "Keep each block that I copy.",
}
_EXITS = {
    "check": "there are blocks and all are accepted",
    "preflight": "the verdict is ready, or the message asked for was written",
    "scan": "some block is accepted",
    "history": "some block is accepted",
    "show": "the verdict is ready",
    "watch": "stopped with Ctrl-C",
}
_SOURCES = "a file, folder or zip, or - for standard input (default: a pipe if there is one, else the clipboard)"
_SHELLS = ("bash", "zsh", "fish", "powershell")
_USUAL_FOLDER = "CBG_PASTE_FOLDER"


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
    request = Request(cast(Command, command), **{**given, "sources": tuple(given.get("sources", ()))})
    if command == "preflight":
        if options.message == options.state == "-":
            parser.error("--message and --state cannot both go to standard output")
        if options.scope is not None and not options.scope.strip():
            parser.error("--authorize-l1a needs a scope: say what may be rebuilt")
        request = request._replace(purpose="authorize-l1a") if options.scope else request
        if request.purpose != "paste" and not (
            request.copy or request.message or options.output or request.state == "-"
        ):
            request = request._replace(message=FRONT_END)
    return request, getattr(options, "output", None) or "text"


def _usual_folder(parser: argparse.ArgumentParser) -> str:
    """Only a whole path means the same folder wherever the command is run."""
    if not (folder := os.environ.get(_USUAL_FOLDER, "").strip('"')):  # cmd's `set` keeps the quotes
        parser.error(f"name a FOLDER to keep the blocks in, or set {_USUAL_FOLDER} to one")
    if not os.path.isabs(folder := os.path.expanduser(folder)):
        parser.error(f"{_USUAL_FOLDER} is {folder}, but must be a whole path, such as {os.path.abspath(folder)}")
    return folder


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
        usage=f"cbg-paste {command if is_named else '[COMMAND]'} [OPTION...] "
        + ("[FOLDER]" if command == "watch" else "[SOURCE...]"),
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
        add("save", **folder, default=True, help=f"where to keep the blocks (default: {_USUAL_FOLDER})")
        return parser
    add("sources", nargs="*", metavar="SOURCE", type=names.path, help=_SOURCES)
    add("--clipboard", action="store_true", help="read the clipboard as well")
    add("--json", dest="output", action="store_const", const="json", help="print the report as JSON")
    add("--encoding", type=_encoding, metavar="NAME", help="of files with no byte-order mark (default: UTF-8)")
    if command in ("check", "scan", "preflight"):
        also = "read this folder too, and " if command == "preflight" else ""
        add("--save", **folder, const=True, help=f"{also}keep each live block there (with no FOLDER: {_USUAL_FOLDER})")
    if command == "show":
        add("--markdown", dest="output", action="store_const", const="markdown", help="print the record as Markdown")
        add("--pick", metavar="ID", help="show this accepted block, not the newest")
    add = parser.add_argument_group("narrow an export").add_argument
    add(
        "--project",
        metavar="TEXT",
        type=_filled,
        help="only this Project: part of one of its chats' titles, its id, or none",
    )
    add("--conversation", metavar="TEXT", type=_filled, help="only this chat: its id, or part of its title")
    add("--since", metavar="DATE", type=_date, help="only messages from this day on, such as 2026-09-01")
    if command == "preflight":
        _add_hand_over(parser)
    return parser


def _add_hand_over(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("hand over (FILE may be - for standard output)").add_argument
    add("--copy", action="store_true", help="put the message on the clipboard")
    add("--message", metavar="FILE", type=_path, help="write the message to a file")
    add("--state", metavar="FILE", type=_path, help="write the state, to upload as SESSION_STATE.json")
    add("--force", action="store_true", help="replace a file that has other content (never a source)")
    add("--pick", metavar="ID", help="go on from this accepted block, whatever holds it")
    add("--yes", action="store_true", help="do not ask whether the talk since the delta decided anything")
    add = parser.add_argument_group("make the message something else").add_mutually_exclusive_group().add_argument
    purpose: dict[str, Any] = {"dest": "purpose", "action": "store_const", "default": "paste"}
    add(
        "--ask-again",
        **purpose,
        const="ask-again",
        help="a request to the old chat, that mends the hold; with none, for a fresh delta",
    )
    add(
        "--authorize-l1a",
        dest="scope",
        metavar="SCOPE",
        help="your explicit authorisation to rebuild the record, in this scope",
    )
    add("--fresh-install", **purpose, const="fresh-install", help="a declaration that there is no earlier record")


def _filled(text: str) -> str:
    if not text:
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
