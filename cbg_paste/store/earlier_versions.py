"""Reads the files of a kept folder's versions 1 and 2 into today's events and answers.

Such a file ends with one line of facts for each place where its block or sign was seen. Each line becomes a short chat:
the backup at which the chat stood, the block or sign itself, and the backup with which the chat went on.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, get_args

from cbg_paste.judge.garbling import garbled_values
from cbg_paste.model import Answer, Block, Conversation, Doubt, Event, Json, Origin, Save, Sign, SignKind
from cbg_paste.recovery.changes import id_of_a_change
from cbg_paste.recovery.entries import plain
from cbg_paste.recovery.forks import id_of_a_fork
from cbg_paste.recovery.questions import question_id
from cbg_paste.recovery.trail import kind_of_change
from cbg_paste.store import block_files
from cbg_paste.store.names import BLOCK_NAME, SIGNATURE
from cbg_paste.wording import file_name, short_hash

_FOOTER_LINE = re.compile(rf"(?m)^{SIGNATURE}(.*)$")

Facts = dict[str, str]


class EarlierFile(NamedTuple):
    path: str
    blocks: list[Block]
    lines: list[Facts]

    @property
    def is_as_written(self) -> bool:
        """Whether it holds what its name says. A rejected block may have been mended by hand."""
        name = re.fullmatch(BLOCK_NAME, file_name(self.path))
        if name is None:
            return bool(self.blocks) or any("sign" in facts or "picked" in facts for facts in self.lines)
        return bool(self.blocks) if name["errors"] else any(block.id == name["id"] for block in self.blocks)

    @property
    def is_of_a_later_version(self) -> bool:
        return any((_number(facts.get("v")) or 1) > 2 for facts in self.lines)


def read_file(text: str, path: str) -> EarlierFile:
    text = block_files.normalised(text)
    lines = [dict(word.partition("=")[::2] for word in line.split()) for line in _FOOTER_LINE.findall(text)]
    is_alone = not lines or "a-file" in lines[0]
    return EarlierFile(path, block_files.blocks_in(_FOOTER_LINE.sub("", text), path, is_alone), lines)


def events_in(files: list[EarlierFile]) -> Iterator[Event]:
    backups = {block.id: _placed(block, file.lines[0] if file.lines else {}) for file in files for block in file.blocks}
    backups = {block_id: block for block_id, block in backups.items() if block.accepted}
    for file in files:
        for number, facts in enumerate(file.lines or [{}]):
            own: list[Event] = [_placed(block, facts) for block in file.blocks]
            own += _sign_in(file.path, facts)
            after = backups.get(facts.get("after", ""))
            before = backups.get(facts.get("before", "")) or _went_on_with(file, facts, backups)
            chat = [*filter(None, [after]), *own, *filter(None, [before])] if own else []
            for event in chat:
                yield event._replace(origin=event.origin._replace(thread=f"{file.path}#{number}"))


def _went_on_with(file: EarlierFile, facts: Facts, backups: dict[str, Block]) -> Block | None:
    """Return the backup that followed a rejected block of version 1.

    Such a file has `after=` only if it came after a backup with its seq. Otherwise that backup came after it.
    """
    seqs = [block.seq for block in file.blocks if not block.accepted and block.seq is not None]
    if "v" in facts or "after" in facts or not seqs:
        return None
    later = [backup for backup in backups.values() if (backup.highest_seq or 0) >= seqs[0]]
    return min(later, key=lambda backup: (backup.highest_seq, backup.id), default=None)


def _origin(origin: Origin, facts: Facts) -> Origin:
    doubt = next((known for known in get_args(Doubt) if known == facts.get("doubt")), None)
    role = None
    if doubt == "tool-text":
        role = "tool"
    elif "pasted" in facts:
        role = "user"
    elif "after" in facts:
        role = "assistant"
    time = float(facts["at"]) if re.fullmatch(r"[0-9]{1,11}(\.[0-9]*)?", facts.get("at", "")) else None
    chat = Conversation(project=facts["project"]) if facts.get("project") else None
    return origin._replace(conversation=chat, role=role, time=time, doubt=doubt, save=Save(""))


def _placed(block: Block, facts: Facts) -> Block:
    fingerprint = "" if block.accepted else _fingerprint(block.id, facts)
    origin = _origin(block.origin, facts)
    return block._replace(origin=origin, fingerprint=fingerprint, has_bare_markup="bare-markup" in facts)


def _sign_in(path: str, facts: Facts) -> list[Event]:
    """Return a line's sign, after the number that its chat had named, if it had shown no backup."""
    kinds: list[SignKind] = [kind for kind in get_args(SignKind) if facts.get("sign") == kind]
    origin = _origin(Origin(path, path), facts)
    signs: list[Event] = []
    for kind in kinds:
        if "stated" in facts:
            signs.append(Sign("number", _number(facts["stated"]), origin, _fingerprint("stated", facts)))
        signs.append(Sign(kind, _number(facts.get("seq")), origin, _fingerprint(_sign_name(facts), facts)))
    return signs


def _sign_name(facts: Facts) -> str:
    return "-".join(facts[word] for word in ("sign", "seq") if word in facts)


def _fingerprint(what: str, facts: Facts) -> str:
    return short_hash(f"{what} {facts.get('after')} {facts.get('spot')} {_occurrence(facts)}")


def _occurrence(facts: Facts) -> int:
    return (_number(facts.get("version")) or 0) // 100


def _number(text: str | None) -> int | None:
    return int(text) if text and re.fullmatch("[0-9]{1,18}", text) else None


# Picks


def answers_in(files: list[EarlierFile]) -> Iterator[Answer]:
    """Give each pick, and an acceptance of each question for which it had overruled the hold."""
    picks = [facts for file in files for facts in file.lines if "picked" in facts]
    overruled = {key for facts in picks for key in facts.get("settles", "").split(",")}
    set_aside: set[str] = set()
    for facts in sorted(picks, key=lambda facts: _number(facts.get("pick")) or 0):
        set_aside = (set_aside - {facts["picked"]}) | set(filter(None, facts.get("over", "").split(",")))
        yield Answer("pick", (facts["picked"], *sorted(set_aside)), time=_number(facts.get("pick")) or 0)
    if picks:
        accepted = (identity for hold, identity in _holds_and_questions(files) if short_hash(hold) in overruled)
        yield Answer("accept", tuple(dict.fromkeys(accepted)))


def _holds_and_questions(files: list[EarlierFile]) -> Iterator[tuple[str, str]]:
    """Give each hold that version 2 could have had, as it named it, with the id of today's question or step."""
    approvals: dict[str, list[Json]] = defaultdict(list)
    for file in files:
        for facts in file.lines:
            if "sign" in facts:
                hold = f"moved-on {_sign_name(facts)} {facts.get('after')} {facts.get('spot', '')} {_occurrence(facts)}"
                yield hold, _fingerprint(_sign_name(facts), facts)
        for block in file.blocks:
            places = block.seq is None and sorted(str(facts.get("after")) for facts in file.lines)
            yield f"newer-rejected {block.id} {places}", block.id
            for code in ("conflict", "out-of-order", "not-recorded", "approval-pending", "not-bootstrapped"):
                yield f"{code} {block.id}", block.id
            yield f"unsure-origin {block.id}", question_id("unsure", block.id)
            if block.accepted:
                yield from ((f"garbled {value}", question_id("garbled", value)) for value in garbled_values(block))
                for entry in block.raw_state["authorized_deltas"]:
                    if entry not in approvals[entry["delta_id"]]:
                        approvals[entry["delta_id"]].append(entry)
    for versions in approvals.values():
        yield from _holds_about_an_approval(versions)


def _holds_about_an_approval(versions: list[Json]) -> Iterator[tuple[str, str]]:
    for entry in versions:
        words = "".join(plain(entry["scope"]).split())
        yield f"entries-lost {words}", id_of_a_change("removed", entry, None)
        yield f"entries-lost {words}", id_of_a_fork(entry, None)
        yield f"entries-lost revoked {words}", id_of_a_fork(entry, None)
        for earlier in versions:
            kind = kind_of_change(earlier, entry)
            if kind == "revived":
                yield f"entries-lost revoked {words}", id_of_a_change(kind, earlier, entry)
            elif kind:
                yield f"entries-rewritten {words} {entry.get('target')}", id_of_a_change(kind, earlier, entry)
                yield f"entries-rewritten {words} {entry.get('target')}", id_of_a_fork(earlier, entry)
