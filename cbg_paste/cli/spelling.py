"""Spells a request as a command that can be pasted into a shell, and reads that spelling back.

On Windows we cannot tell cmd from PowerShell, and no quoting keeps `$` or `%` as it is in both. Nor does any quoting
carry a letter that the output cannot show. Such a character is written as its code, and `--escaped` says so.
"""

import os
import re
import sys
from typing import NamedTuple

from cbg_paste.app.request import FRONT_END, Request
from cbg_paste.folders import usual_folder

ESCAPED = "--escaped"

_CODE = r"\{U\+((?:10|[0-9A-F])?[0-9A-F]{4})\}"
_ACTS_ON_WINDOWS = r'["$`%“”„]|\\\Z'  # even between double quotes
_NEEDS_NO_QUOTES_ON_WINDOWS = r"[\w:./-]+"
_NEEDS_NO_QUOTES = r"[\w@+:,./-][\w@+=:,./-]*"

# An option with its value. It is left out if that is None or False, and stands alone if that is True.
Option = tuple[str, str | bool | None]


def spell(request: Request, encoding: str = "utf-8", for_windows: bool = sys.platform == "win32") -> str:
    """Return the command for a request. `encoding` has the letters that will reach the reader as they are."""
    shell = _Shell(encoding, for_windows)
    words = _operands(request, shell)
    for option, value in _options(request, shell):
        words += _option_words(option, value)
    if not all(map(shell.carries, words)):
        words = [ESCAPED, *map(shell.escaped, words)]
    return " ".join(["cbg-paste", request.command, *map(shell.quoted, words)])


def spell_option(field: str, value: str) -> str:
    """Return the option that sets one field of a request to a plain word."""
    return f"--{field} {value}"


def unescaped(words: list[str]) -> list[str]:
    """Return the words of a call with each code as its character, if the call asks for that."""
    if ESCAPED not in words:
        return words
    return [re.sub(_CODE, lambda code: chr(int(code[1], 16)), word) for word in words]


class _Shell(NamedTuple):
    """What a command passes through on its way back to us: our output, and then the user's shell."""

    encoding: str
    is_windows: bool

    def carries(self, text: str) -> bool:
        """Return whether a text arrives as it is, once it is quoted."""
        if self.is_windows and re.search(_ACTS_ON_WINDOWS, text):
            return False
        return text.isprintable() and text.encode(self.encoding, "replace").decode(self.encoding) == text

    def escaped(self, word: str) -> str:
        """Return a word with a code for each character that would not arrive."""
        spelled = ""
        for at, character in enumerate(word):
            if character == "\\":
                needs_a_code = at == len(word) - 1  # it would swallow the closing quote
            elif character == "{":
                needs_a_code = bool(re.match(_CODE, word[at:]))  # it would be read as the start of a code
            else:
                needs_a_code = not self.carries(character)
            spelled += f"{{U+{ord(character):04X}}}" if needs_a_code else character
        return spelled

    def quoted(self, word: str) -> str:
        if self.is_windows:
            return word if re.fullmatch(_NEEDS_NO_QUOTES_ON_WINDOWS, word) else f'"{word}"'
        if re.fullmatch(_NEEDS_NO_QUOTES, word):
            return word
        return "'" + word.replace("'", "'\"'\"'") + "'"

    def path(self, name: str) -> str:
        """Return a path that does not look like an option, and on Windows has no needless backslash at its end."""
        if self.is_windows:
            name = re.sub(r"(?<=[^:\\])\\+\Z", "", name)
        return os.path.join(".", name) if _looks_like_an_option(name) else name


def _operands(request: Request, shell: _Shell) -> list[str]:
    if request.command == "watch":
        return [shell.path(str(request.save))]
    operands = [shell.path(name) for name in request.sources]
    if request.project and _is_about_a_kept_record(request):
        operands.append(request.project)
    return operands


def _options(request: Request, shell: _Shell) -> list[Option]:
    """Return a request's options, leaving out what its command does anyway."""
    is_about_a_record = _is_about_a_kept_record(request)
    folder = shell.path(request.save) if request.save and _must_name_its_folder(request) else None
    since = request.since.replace(tzinfo=None).isoformat().removesuffix("T00:00:00") if request.since else None
    copies_anyway = request.command == "next" and not (request.message or request.state)
    return [
        ("--clipboard", request.clipboard and bool(request.sources)),
        ("--encoding", request.encoding),
        ("--project", None if is_about_a_record else request.project),
        ("--conversation", request.conversation),
        ("--since", since),
        ("--as-one", request.as_one),
        ("--folder" if is_about_a_record else "--save", folder),
        ("--pick", request.pick),
        ("--decided", request.decided),
        *(("--restore", name) for name in request.restore),
        *(("--accept", name) for name in request.accept),
        *(("--add", text) for text in request.add),
        ("--name", request.name),
        ("--same-as", request.same_as),
        ("--find", request.find),
        (f"--{request.purpose}", request.scope or request.purpose != "paste"),
        ("--copy", request.copy and not copies_anyway),
        ("--message", request.message),
        ("--state", request.state),
        ("--force", request.force),
        ("--yes", request.yes),
    ]


def _option_words(option: str, value: str | bool | None) -> list[str]:
    if isinstance(value, str):
        return [f"{option}={value}"] if _looks_like_an_option(value) else [option, value]
    return [option] if value else []


def _looks_like_an_option(word: str) -> bool:
    return word.startswith("-") and word != FRONT_END


def _is_about_a_kept_record(request: Request) -> bool:
    return request.command in ("records", "forget")


def _must_name_its_folder(request: Request) -> bool:
    """Return whether a request's folder needs an option. Some commands take the usual folder when none is named."""
    if request.command == "watch":
        return False  # it is the operand
    if request.command != "next" and not _is_about_a_kept_record(request):
        return True
    try:
        return request.save != usual_folder()
    except ValueError:
        return True
