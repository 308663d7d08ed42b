"""Made-up replies, saved in each kind of source that a few lines can write. `documents/` has the others."""

import csv as csv_module
import html
import io
import json
import plistlib
from email.message import EmailMessage

from made_up import chat, conversation, delta, edited

IN_DOCUMENTS = [delta(2), edited(delta(3), "decision.summary", 'Café:  "A & B" <3 {x} \\ ’')]


def _turns(replies):
    pairs = ((("user", "That is approved."), ("assistant", text)) for text in replies)
    return [{"role": role, "content": text} for pair in pairs for role, text in pair]


def text(*replies):
    return chat(*replies).encode()


def utf16(*replies):
    return chat(*replies).encode("utf-16")


def page(*replies):
    return f"<!doctype html><pre>{html.escape(chat(*replies))}</pre>".encode()


def shared_page(*replies):
    return f"<!doctype html><script>streamController.enqueue({json.dumps(json.dumps(replies))})</script>".encode()


def export(*replies):
    return json.dumps([conversation("Rules", *replies)]).encode()


def turn_list(*replies):
    return json.dumps({"title": "Rules", "messages": _turns(replies)}).encode()


def jsonl(*replies):
    return "".join(f"{json.dumps(turn)}\n" for turn in _turns(replies)).encode()


def csv(*replies, delimiter=","):
    table = io.StringIO()
    csv_module.writer(table, delimiter=delimiter).writerows([("Role", "Text"), *map(dict.values, _turns(replies))])
    return table.getvalue().encode()


def mail(*replies):
    message = EmailMessage()
    message["From"] = "me@example.org"
    message.set_content(chat(*replies), cte="base64")
    return bytes(message)


def mbox(*replies):
    return b"".join(b"From me@example.org Thu Oct  8 12:00:00 2026\n" + mail(text) + b"\n" for text in replies)


def webarchive(*replies):
    def archive(data):
        return {"WebMainResource": {"WebResourceData": data, "WebResourceMIMEType": "text/html"}}

    frames = {"WebSubframeArchives": [archive(page(*replies))]}
    return plistlib.dumps(archive(b"<html><iframe></iframe>") | frames, fmt=plistlib.FMT_BINARY)


KINDS = [text, utf16, page, shared_page, export, turn_list, jsonl, csv, mail, mbox, webarchive]
