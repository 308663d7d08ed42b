"""The scripts that an operator would write instead. Each prints the seq of every valid delta.

python baseline.py export FILE    an export, plain or zipped
python baseline.py expert FILE    the same as an expert would write it, with orjson and jsonschema-rs
python baseline.py text PATH      a transcript, a saved page, or a folder of transcripts
python baseline.py bare FILE      one delta as bare JSON
python baseline.py trusting FILE  the same, without the check of the schema that jsonschema.validate makes
"""

import json
import os
import sys

kind, path = sys.argv[1:]
if kind == "expert":
    import jsonschema_rs as jsonschema
    from orjson import loads
else:
    from json import loads

    import jsonschema


def load(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


schemas = os.path.join(os.path.dirname(__file__), "..", "schemas")
schema, state = (load(f"{schemas}/{name}.schema.json") for name in ("CANON_STATE_DELTA", "SESSION_STATE"))
schema["properties"]["current_state"], schema["$defs"] = state, state["$defs"]
validator = jsonschema.Draft202012Validator(schema)


def search(text):
    at = 0
    while (at := text.find('"type": "CANON_STATE_DELTA"', at)) >= 0:
        value, at = json.JSONDecoder().raw_decode(text, text.rfind("{", 0, at))
        if not list(validator.iter_errors(value)):
            print(value["seq"])


if kind == "bare":
    jsonschema.validate(value := load(path), schema)
    print(value["seq"])
elif kind == "trusting":
    validator.validate(value := load(path))
    print(value["seq"])
elif kind in ("export", "expert"):
    import zipfile

    with zipfile.ZipFile(path).open("conversations.json") if path.endswith(".zip") else open(path, "rb") as file:
        chats = loads(file.read())
    for chat in chats:
        for node in chat["mapping"].values():
            for part in ((node["message"] or {}).get("content") or {}).get("parts") or []:
                if isinstance(part, str):
                    search(part)
else:
    for name in [f"{path}/{name}" for name in sorted(os.listdir(path))] if os.path.isdir(path) else [path]:
        with open(name, encoding="utf-8") as file:
            text = file.read()
        if name.endswith(".html"):
            from html.parser import HTMLParser

            parser, parts = HTMLParser(), []
            parser.handle_data = parts.append
            parser.feed(text)
            text = "".join(parts)
        search(text)
