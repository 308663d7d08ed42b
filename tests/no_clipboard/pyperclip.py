"""Stands before the real pyperclip in each test that has no desktop of its own: a machine with no clipboard."""


class PyperclipException(RuntimeError):
    pass


def _refuse(*_):
    raise PyperclipException("Pyperclip could not find a copy/paste mechanism for your system.")


def determine_clipboard():
    return _refuse, _refuse
