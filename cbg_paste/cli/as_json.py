"""The `--json` report: one shape for every command."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TextIO

from cbg_paste import Block, Report
from cbg_paste.model import Json

_encode = json.JSONEncoder(check_circular=False).encode


def write_json(stream: TextIO, report: Report, **more: object) -> None:
    """One block or source to a line."""

    def write_list(key: str, items: Iterable[Json]) -> None:
        stream.write(f'  "{key}": [')
        for number, item in enumerate(items):
            stream.write(f"{',' if number else ''}\n    {_encode(item)}")
        stream.write("\n  ],\n")

    stream.write("{\n")
    write_list("blocks", map(_block, report.blocks))
    write_list("sources", (dict(zip(source._fields[:6], source, strict=False)) for source in report.sources))
    rest = {"left_out": {"blocks": len(report.left_out), "highest_seq": highest_seq(report.left_out)}, **more}
    stream.write(",\n".join(f'  "{key}": {_encode(value)}' for key, value in rest.items()) + "\n}\n")


def highest_seq(blocks: Iterable[Block]) -> int | None:
    return max((block.highest_seq for block in blocks if block.highest_seq is not None), default=None)


def _block(block: Block) -> Json:
    return {
        "id": block.id,
        "kind": block.kind,
        "accepted": block.accepted,
        "status": block.status,
        "seq": block.seq,
        "framing": {"label": block.framing.label, "banner": block.framing.banner, "fence": block.framing.fence},
        "labels": block.framing.labels,
        "origin": origin_json(block),
        "findings": [found._asdict() for found in block.findings],
        "text": block.text,
        "value": block.value,
    }


def origin_json(block: Block) -> Json:
    origin, chat = block.origin, block.origin.conversation
    return {
        "path": origin.path,
        "line": origin.line,
        "column": origin.column,
        "conversation": {"id": chat.id, "title": chat.title, "project": chat.project}
        if chat and (any(chat) or origin.message)
        else None,
        "url": chat and chat.url,
        "message": origin.message,
        "role": origin.role,
        "time": origin.time and datetime.fromtimestamp(origin.time, UTC).isoformat(),
        "live": origin.live,
        "aside": origin.aside,
        "doubt": origin.doubt,
    }
