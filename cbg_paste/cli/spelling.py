"""Spells a request as a command that can be pasted into a shell."""

import os
import re
import sys

from cbg_paste.app.request import FRONT_END, Request


def spell(request: Request) -> str:
    sources = (str(request.save),) if request.command == "watch" else request.sources
    words = [os.path.join(".", path) if path.startswith("-") and path != FRONT_END else path for path in sources]
    options = {
        "--clipboard": request.clipboard and bool(sources),
        "--encoding": request.encoding,
        "--project": request.project,
        "--conversation": request.conversation,
        "--since": request.since and request.since.replace(tzinfo=None).isoformat().removesuffix("T00:00:00"),
        "--save": request.command != "watch" and request.save,
        "--pick": request.pick,
        f"--{request.purpose}": request.scope or request.purpose != "paste",
        "--copy": request.copy,
        "--message": request.message,
        "--state": request.state,
        "--force": request.force,
        "--yes": request.yes,
    }
    for option, value in options.items():
        if isinstance(value, str):
            words += [f"{option}={value}"] if value.startswith("-") and value != FRONT_END else [option, value]
        elif value:
            words.append(option)
    return " ".join(["cbg-paste", request.command, *map(_quoted, words)])


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w@+:,./-][\w@+=:,./-]*", word.replace(os.sep, "/")):
        return word
    if sys.platform == "win32":  # no quoting keeps these inert in both cmd and PowerShell
        return '"' + re.sub('["$`%“”„]', "_", word) + '"'
    if word.isprintable():
        return "'" + word.replace("'", "'\"'\"'") + "'"
    data = word.encode(errors="surrogateescape" if re.search("[\udc80-\udcff]", word) else "replace")
    return "$'" + "".join(chr(byte) if chr(byte).isalnum() and byte < 128 else f"\\x{byte:02x}" for byte in data) + "'"
