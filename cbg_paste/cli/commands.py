"""Commands to suggest, written so that they can be pasted into a shell."""

import os
import re
import sys
from argparse import Namespace

from cbg_paste.cli.terminal import Styled, Terminal

Suggestion = tuple[str, str]  # when to run it, and the command


def suggest(options: Namespace, command: str, *extra: str) -> str:
    """`command` on the sources of this run, narrowed in the same way unless `extra` says otherwise."""
    words = source_words(options)
    since = options.since and options.since.replace(tzinfo=None).isoformat().removesuffix("T00:00:00")
    for option, value in {
        "--project": options.project,
        "--conversation": options.conversation,
        "--since": since,
    }.items():
        if value and option not in extra:
            words += with_value(option, value)
    return spell(command, *words, *extra)


def source_words(options: Namespace) -> list[str]:
    words = [*map(as_argument, options.sources), *(["--clipboard"] if options.clipboard and options.sources else [])]
    return words + (with_value("--encoding", options.encoding) if options.encoding else [])


def as_argument(path: str) -> str:
    return os.path.join(".", path) if path.startswith("-") and path != "-" else path


def with_value(option: str, value: str) -> list[str]:
    return [f"{option}={value}"] if value.startswith("-") and value != "-" else [option, value]


def spell(*words: str) -> str:
    return " ".join(["cbg-paste", *map(_quoted, words)])


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w@+:,./-][\w@+=:,./-]*", word.replace(os.sep, "/")):
        return word
    if sys.platform == "win32":  # no quoting keeps these inert in both cmd and PowerShell
        return '"' + re.sub('["$`%“”„]', "_", word) + '"'
    if word.isprintable():
        return "'" + word.replace("'", "'\"'\"'") + "'"
    data = word.encode(errors="surrogateescape" if re.search("[\udc80-\udcff]", word) else "replace")
    return "$'" + "".join(chr(byte) if chr(byte).isalnum() and byte < 128 else f"\\x{byte:02x}" for byte in data) + "'"


def show_next(out: Terminal, options: Namespace, suggestions: list[Suggestion]) -> None:
    out.gap()
    if "-" in options.sources and suggestions:
        out.line("Send the same text to standard input again.")
    out.table([(f"{when}:", Styled(command, "cyan")) for when, command in suggestions], indent="")
