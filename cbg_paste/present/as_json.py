"""Writes the JSON report, which has one shape for every command."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from cbg_paste import Block, Preflight, Question, Step
from cbg_paste.app.request import Result
from cbg_paste.model import Json, Origin
from cbg_paste.present.parts import highest_seq
from cbg_paste.present.show_view import chapters, shown_block
from cbg_paste.present.view import Action, View
from cbg_paste.recovery.overview import Group
from cbg_paste.recovery.records import Record
from cbg_paste.recovery.search import Match
from cbg_paste.wording import date_of

_encode = json.JSONEncoder(check_circular=False, default=datetime.isoformat).encode
_QUESTION_KEYS = ("id", "code", "step", "was", "now", "kind", "says", "decision", "prompt", "answer")
_SOURCE_KEYS = ("path", "format", "error", "code", "skipped", "note", "conversations")


def json_lines(result: Result, view: View) -> Iterator[str]:
    """Give the report as JSON, with one block or source to a line."""

    def listed(key: str, items: Iterable[Json]) -> Iterator[str]:
        yield f'  "{key}": ['
        yield from (f"{',' if number else ''}\n    {_encode(item)}" for number, item in enumerate(items))
        yield "\n  ],\n"

    yield "{\n"
    yield from listed("blocks", map(_block, result.report.blocks))
    yield from listed("sources", ({key: getattr(one, key) for key in _SOURCE_KEYS} for one in result.report.sources))
    yield ",\n".join(f'  "{key}": {_encode(value)}' for key, value in _rest(result, view)) + "\n}\n"


def _rest(result: Result, view: View) -> Iterator[tuple[str, object]]:
    left_out, command = result.report.left_out, result.request.command
    yield "left_out", {"blocks": len(left_out), "highest_seq": highest_seq(left_out)}
    if result.request.is_a_preflight and result.preflight:
        yield "preflight", _preflight(result, result.preflight)
    elif command == "show" and result.preflight:
        block = shown_block(result.preflight)
        yield "preflight", _preflight(result, result.preflight)
        yield "record", block and {"block": block.id, "seq": block.highest_seq, **dict(chapters(block.raw_state))}
    elif command == "scan":
        yield "groups", [_group(group) for group in result.groups]
    elif command == "history":
        yield "history", [_step(step) for step in result.steps]
    if result.request.find is not None:
        yield "matches", [_match(match) for match in result.matches]
    if command == "records" or result.is_idle:
        yield "records", [_group(group) for group in result.groups if group.record]
    yield "signs", [{"kind": one.kind, "seq": one.seq, "origin": _origin(one.origin)} for one in result.report.signs]
    yield from ((key, one._asdict()) for key, one in (("saved", result.saved), ("rescued", result.rescued)) if one)
    yield "headline", {"word": view.word and view.word.text, "sentence": view.sentence}
    yield "actions", [_action(action) for action in view.actions]


def _action(action: Action) -> Json:
    request = {key: value for key, value in action.request._asdict().items() if value}
    return {**action._asdict(), "request": request}


def _verdict(preflight: Preflight) -> Json:
    findings = [found._asdict() for found in preflight.findings]
    return {"verdict": preflight.verdict, "block": preflight.block and preflight.block.id, "findings": findings}


def _record(record: Record) -> Json:
    head = record.head
    when = date_of(head.original) if head else None
    return {"id": record.id, "name": record.name, "seq": head and head.seq, "date": when and when.isoformat()}


def _group(group: Group) -> Json:
    about = _record(group.record) if group.record else dict.fromkeys(("id", "name", "seq", "date"))
    return {
        **about,
        "project": group.project,
        **_verdict(group.preflight),
        "open_questions": len(group.preflight.questions),
    }


def _question(question: Question) -> Json:
    known = {key: getattr(question, key) for key in _QUESTION_KEYS}
    return {**known, "origin": question.origin and _origin(question.origin)}


def _match(match: Match) -> Json:
    versions = [
        {
            "entry": entry,
            "block": block.id,
            "seq": block.highest_seq,
            "time": block.time,
            "origin": _origin(block.origin),
        }
        for entry, block in match.versions
    ]
    return {"name": match.record, "today": match.today, "versions": versions}


def _preflight(result: Result, preflight: Preflight) -> Json:
    return {
        **_verdict(preflight),
        "route": preflight.route,
        "candidate": preflight.candidate and preflight.candidate.id,
        "mended": preflight.mended and preflight.mended.data,
        "questions": [_question(question) for question in preflight.questions],
        "answered": [_question(question) for question in preflight.answered],
        "of_record": preflight.record and {**_record(preflight.record), "new": not preflight.record.is_kept},
        "choices": [_record(record) for record in preflight.choices],
        "said_since": [
            {"role": one.role, "text": one.text, "origin": _origin(one.origin)} for one in preflight.said_since
        ],
        "message": result.message,
        "delivered": [
            {"what": what, "to": to or "clipboard", "error": error and str(error), "code": error and error.code}
            for what, to, _, error in result.deliveries
        ],
        "refused": {what: str(refusal) for what, refusal in result.refusals},
        "refusals": [{"what": what, "code": refusal.code} for what, refusal in result.refusals],
    }


def _block(block: Block) -> Json:
    return {
        "id": block.id,
        "kind": block.kind,
        "accepted": block.accepted,
        "status": block.status,
        "seq": block.seq,
        "framing": {"label": block.framing.label, "banner": block.framing.banner, "fence": block.framing.fence},
        "labels": block.framing.labels,
        "origin": _origin(block.origin),
        "findings": [found._asdict() for found in block.findings],
        "text": block.text,
        "value": block.data,
    }


def _origin(origin: Origin) -> Json:
    chat = origin.conversation
    return {
        "path": origin.path,
        "line": origin.line,
        "column": origin.column,
        "conversation": {"id": chat.id, "title": chat.title, "project": chat.project}
        if chat and (any(chat) or origin.message)
        else None,
        "place": origin.place,
        "url": chat and chat.url,
        "message": origin.message,
        "role": origin.role,
        "time": origin.time and datetime.fromtimestamp(origin.time, UTC).isoformat(),
        "live": origin.live,
        "aside": origin.aside,
        "doubt": origin.doubt,
    }


def _step(step: Step) -> Json:
    known = {"kind": step.kind, "seq": step.seq, "project": step.project, "name": step.record}
    if step.block is None:
        return {**known, "last_seq": step.last_seq}
    return {
        **known,
        "block": step.block.id,
        "time": step.block.time,
        "mode": step.block.mode,
        "summary": step.block.summary,
        "origin": _origin(step.block.origin),
        "copies": step.copies,
        "fork": step.is_fork,
        "restart": step.is_restart,
        "parent": step.parent and step.parent.id,
        "since": step.since and step.since.id,
        "changes": [change._asdict() for change in step.changes],
    }
