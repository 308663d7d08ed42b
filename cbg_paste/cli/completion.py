"""A script with which a shell completes our commands, options and file names."""

from argparse import ArgumentParser

import shtab

# shtab leaves a name with a space unquoted in PowerShell, so we ask PowerShell itself.
_ASK_POWERSHELL = """
function _cbg_paste_names($word) {
  [System.Management.Automation.CompletionCompleters]::CompleteFilename($word) | ForEach-Object CompletionText
}
"""
_FILE, _FOLDER = ({**names, "powershell": "_cbg_paste_names"} for names in (shtab.FILE, shtab.DIRECTORY))
_NAMES = {"SOURCE": _FILE, "FILE": _FILE, "FOLDER": _FOLDER}


def script(shell: str, unnamed: ArgumentParser, commands: dict[str, ArgumentParser]) -> str:
    """`unnamed` has the options that need no command before them."""
    whole = ArgumentParser("cbg-paste", add_help=False)
    first_word = whole.add_subparsers()
    for name, parser in commands.items():
        first_word.add_parser(name, help=parser.description, parents=[parser], add_help=False)
    for parser in (unnamed, *commands.values()):
        for action in parser._actions:
            if action.metavar in _NAMES:
                vars(action)["complete"] = _NAMES[str(action.metavar)]
            if parser is unnamed and action.option_strings:
                whole._add_action(action)
    return shtab.complete(whole, shell, preamble=_ASK_POWERSHELL if shell == "powershell" else "")
