"""A script with which a shell completes our commands, options and file names."""

from argparse import ArgumentParser

import shtab

from cbg_paste.cli.options import COMMANDS, default_parser, parser_for

# shtab leaves a name with a space unquoted in PowerShell, so we ask PowerShell itself.
_ASK_POWERSHELL = """
function _cbg_paste_names($word) {
  [System.Management.Automation.CompletionCompleters]::CompleteFilename($word) | ForEach-Object CompletionText
}
"""
_FILE = {**shtab.FILE, "powershell": "_cbg_paste_names"}
_FOLDER = {**shtab.DIRECTORY, "powershell": "_cbg_paste_names"}
_BY_METAVAR = {"SOURCE": _FILE, "FILE": _FILE, "FOLDER": _FOLDER}


def script(shell: str) -> str:
    """Return the script for a shell. shtab wants one parser with subcommands, so ours are put together as one."""
    whole = ArgumentParser("cbg-paste", add_help=False)
    first_word = whole.add_subparsers()
    for command in COMMANDS:
        parser = _with_names_completed(parser_for(command))
        first_word.add_parser(command, help=parser.description, parents=[parser], add_help=False)
    # These options need no command before them. argparse has no public way to list or copy options.
    for action in _with_names_completed(default_parser())._actions:
        if action.option_strings:
            whole._add_action(action)
    return shtab.complete(whole, shell, preamble=_ASK_POWERSHELL if shell == "powershell" else "")


def _with_names_completed(parser: ArgumentParser) -> ArgumentParser:
    """Tell shtab which of a parser's arguments are names of files or folders."""
    for action in parser._actions:
        if action.metavar in _BY_METAVAR:
            vars(action)["complete"] = _BY_METAVAR[str(action.metavar)]
    return parser
