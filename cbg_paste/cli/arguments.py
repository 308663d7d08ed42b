"""Reads the words of a call as a request. A wrong call ends here, with a message and exit status 2."""

import os
from argparse import ArgumentParser, Namespace
from typing import Any, cast

from cbg_paste.app.request import FRONT_END, Command, Request
from cbg_paste.cli.options import COMMANDS, DEFAULT_COMMAND, THE_USUAL_FOLDER, default_parser, parser_for
from cbg_paste.cli.spelling import unescaped
from cbg_paste.folders import usual_folder
from cbg_paste.wording import nearest


def parse(words: list[str]) -> tuple[Request, str]:
    """Return the request, and the form of the report: "text", "json" or "markdown"."""
    words = unescaped(words)
    names_a_command = bool(words) and words[0] in COMMANDS
    command = DEFAULT_COMMAND
    if names_a_command:
        command, *words = words
    parser = parser_for(command) if names_a_command else default_parser()

    options, left_over = parser.parse_known_args(words)
    if not names_a_command:
        _refuse_a_missed_command(parser, options.sources, left_over)
    if left_over:  # options stand between the sources, or are wrong
        options = parser.parse_intermixed_args(words)
    if not names_a_command and options.completion:
        from cbg_paste.cli.completion import script

        print(script(options.completion))
        parser.exit()

    request = Request(cast(Command, command), **_fields(parser, options))
    output = getattr(options, "output", None) or "text"
    if request.is_a_preflight:
        _refuse_contradictions(parser, request)
        request = _with_a_destination(request, output)
    edits_a_record = command == "records" and (request.name or request.same_as)
    if edits_a_record and not request.project:
        parser.error("name the record first, as in: cbg-paste records OLD --name NEW")
    return request, output


def _refuse_a_missed_command(parser: ArgumentParser, sources: list[str], left_over: list[str]) -> None:
    """Refuse a call that names no command, if it looks as if the user meant one."""
    if left_over and left_over[0].startswith("--"):
        option = left_over[0]
        if option in parser_for("preflight").format_help().split():
            parser.error(f"{option} is an option of preflight, as in: cbg-paste preflight {option}")
    if sources and sources[0].isalpha() and not os.path.exists(sources[0]):
        suggestion = nearest(sources[0], *COMMANDS)
        if suggestion:
            parser.error(f"there is no file {sources[0]!r}, and a command must be the first word{suggestion}")


def _fields(parser: ArgumentParser, options: Namespace) -> dict[str, Any]:
    """Return the fields of a request that the options set."""
    fields = {}
    for name, value in vars(options).items():
        if name in Request._fields:
            fields[name] = tuple(value) if isinstance(value, list) else value
    if fields.get("scope") is not None:
        fields["purpose"] = "authorize-l1a"
    if fields.get("save") is THE_USUAL_FOLDER:
        try:
            fields["save"] = usual_folder()
        except ValueError as error:
            parser.error(str(error))
    return fields


def _refuse_contradictions(parser: ArgumentParser, request: Request) -> None:
    if request.message == request.state == FRONT_END:
        parser.error("--message and --state cannot both go to standard output")
    if request.yes and request.decided:
        parser.error("--yes says that nothing was decided, and --decided that something was")
    if request.name and not request.save:
        parser.error("--name needs --save, as only a kept folder can remember it")
    if request.scope is not None and not request.scope.strip():
        parser.error("--authorize-l1a needs a scope: say what may be rebuilt")


def _with_a_destination(request: Request, output: str) -> Request:
    """Return a pre-flight whose message goes somewhere, if it is to make one."""
    if request.command == "next" and not (request.message or request.state):
        return request._replace(copy=True)
    if request.purpose == "paste" or request.copy or request.message:
        return request
    standard_output_is_taken = output == "json" or request.state == FRONT_END
    return request if standard_output_is_taken else request._replace(message=FRONT_END)
