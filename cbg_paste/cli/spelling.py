"""Spells a request as a command that can be pasted into a shell, and reads that spelling back.

On Windows we cannot tell cmd from PowerShell, and no quoting keeps `$` or `%` as it is in both. Nor does any quoting
carry a letter that the output cannot show. Such a character is written as its code, and `--escaped` says so.
"""

import os
import re
import sys
from contextlib import suppress

from cbg_paste.app.request import FRONT_END, Request
from cbg_paste.folders import usual_folder

ESCAPED = "--escaped"

_CODE = r"\{U\+((?:10|[0-9A-F])?[0-9A-F]{4})\}"
_ACTS_ON_WINDOWS = r'["$`%“”„]|\\\Z'  # even between double quotes


def spell(request: Request, encoding: str = "utf-8", for_windows: bool = sys.platform == "win32") -> str:
    """`encoding` has the letters that will reach the reader as they are."""

    def is_safe(text: str) -> bool:
        is_shown = text.isprintable() and text.encode(encoding, "replace").decode(encoding) == text
        return is_shown and not (for_windows and re.search(_ACTS_ON_WINDOWS, text))

    def escaped(word: str) -> str:
        """A backslash is unsafe only at the end. A brace is, where it would be read as a code."""
        return "".join(
            letter
            if is_safe(f"{letter} ") and not re.match(rf"\\\Z|{_CODE}", word[at:])
            else f"{{U+{ord(letter):04X}}}"
            for at, letter in enumerate(word)
        )

    words = _words(request, for_windows)
    if not all(map(is_safe, words)):
        words = [ESCAPED, *map(escaped, words)]
    return " ".join(["cbg-paste", request.command, *(_quoted(word, for_windows) for word in words)])


def spell_option(field: str, value: str) -> str:
    """Return the option that sets one field of a request to a plain word."""
    return f"--{field} {value}"


def unescaped(words: list[str]) -> list[str]:
    if ESCAPED not in words:
        return words
    return [re.sub(_CODE, lambda code: chr(int(code[1], 16)), word) for word in words]


def _words(request: Request, for_windows: bool) -> list[str]:
    def path(name: str) -> str:
        name = re.sub(r"(?<=[^:\\])\\+\Z", "", name) if for_windows else name  # it would swallow the closing quote
        return os.path.join(".", name) if name.startswith("-") and name != FRONT_END else name

    about_a_record = request.command in ("records", "forget")
    sources = (str(request.save),) if request.command == "watch" else request.sources
    words = [path(name) for name in sources]
    words += [request.project] if about_a_record and request.project else []
    folder = request.save and not _is_the_usual_one(request) and path(request.save)
    options: list[tuple[str, object]] = [
        ("--clipboard", request.clipboard and bool(sources)),
        ("--encoding", request.encoding),
        ("--project", not about_a_record and request.project),
        ("--conversation", request.conversation),
        ("--since", request.since and request.since.replace(tzinfo=None).isoformat().removesuffix("T00:00:00")),
        ("--as-one", request.as_one),
        ("--folder" if about_a_record else "--save", request.command != "watch" and folder),
        ("--pick", request.pick),
        ("--decided", request.decided),
        *(("--restore", name) for name in request.restore),
        *(("--accept", name) for name in request.accept),
        *(("--add", text) for text in request.add),
        ("--name", request.name),
        ("--same-as", request.same_as),
        ("--find", request.find),
        (f"--{request.purpose}", request.scope or request.purpose != "paste"),
        ("--copy", request.copy and (request.command != "next" or bool(request.message or request.state))),
        ("--message", request.message),
        ("--state", request.state),
        ("--force", request.force),
        ("--yes", request.yes),
    ]
    for option, value in options:
        if isinstance(value, str):
            words += [f"{option}={value}"] if value.startswith("-") and value != FRONT_END else [option, value]
        elif value:
            words.append(option)
    return words


def _is_the_usual_one(request: Request) -> bool:
    """Return whether a request's folder is the one that its command takes when none is named."""
    with suppress(ValueError):
        return request.command in ("next", "records", "forget") and request.save == usual_folder()
    return False


def _quoted(word: str, for_windows: bool) -> str:
    if for_windows:
        return word if re.fullmatch(r"[\w:./-]+", word) else f'"{word}"'
    return word if re.fullmatch(r"[\w@+:,./-][\w@+=:,./-]*", word) else "'" + word.replace("'", "'\"'\"'") + "'"
