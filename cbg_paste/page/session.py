"""What the page's worker calls. An order comes in as JSON, in the shape that `web/shapes.d.ts` gives."""

import json
from collections.abc import Callable
from pathlib import Path

from cbg_paste.api import check_text
from cbg_paste.app import running
from cbg_paste.app.request import Request, Result
from cbg_paste.model import Answer, Json, Refused, Report
from cbg_paste.page import choosing, comments, keeping
from cbg_paste.page.reading import Batch, Reader
from cbg_paste.page.screens import screen_of
from cbg_paste.page.state import State, Visit, lines_of
from cbg_paste.protocol import DELTA_LABEL
from cbg_paste.recovery.narrowing import records_named, to_what_was_given
from cbg_paste.recovery.records import Record, records_in
from cbg_paste.recovery.verdict import as_one_record
from cbg_paste.store.reading import Folder
from cbg_paste.wording import sentence


class Session:
    """It keeps only what saves time. Any order would get the same answer from a new session."""

    def __init__(self, scratch: str, progress: Callable[[int, int], None] | None = None) -> None:
        self._folder_path = Path(scratch, "Remembered")
        self._zip_path = Path(scratch, "Zipped")
        self._reader = Reader(progress)
        self._folder: Folder | None = None
        self._folder_is_of: object = None

    def warm_up(self) -> None:
        """Load the grammar while the person is still looking for their chat."""
        check_text(DELTA_LABEL)

    def show(self, order_text: str) -> str:
        """Return the screen and the state after the order's reply, if it has one, or else why that was refused."""
        order = json.loads(order_text)
        visit = self._visit(order)
        try:
            if order.get("reply"):
                visit = self._visit(order, _with_a_reply(visit, order["reply"]))
            screen = screen_of(visit, self._comment(order, visit))
        except Refused as refusal:
            return json.dumps({"refusal": sentence(str(refusal))})
        zip_name = keeping.download_name(visit.preflight, "zip") if visit.result.report.live else None
        return json.dumps({"screen": screen, "state": visit.state._asdict(), "zip_name": zip_name})

    def remember(self, order_text: str) -> str:
        """Return the files that this visit adds to those that are remembered, and a card for each record."""
        order = json.loads(order_text)
        visit = self._visit(order)
        assert self._folder
        files = keeping.new_files(self._folder, visit.whole, visit.preflight)
        together = keeping.opened(self._folder_path, order["remembered"]["files"] | files, Report())
        return json.dumps({"files": files, "cards": choosing.remembered_cards(together.report)})

    def forget(self, order_text: str) -> str:
        """Return the files and the cards that are left without the order's record."""
        order = json.loads(order_text)
        files = keeping.without_a_record(self._folder_path, order["remembered"]["files"], order["state"]["record"])
        left = keeping.opened(self._folder_path, files, Report())
        return json.dumps({"files": files, "cards": choosing.remembered_cards(left.report)})

    def zip(self, order_text: str) -> bytes:
        return keeping.zipped(self._zip_path, self._visit(json.loads(order_text)))

    def _visit(self, order: Json, state: State | None = None) -> Visit:
        state = state or State.from_json(order["state"])
        report = self._read(order, state.encoding).report
        whole = report._replace(answers=(*report.answers, *state.all_answers))
        if state.pick and not any(block.id == state.pick for block in whole.blocks):
            state = state._replace(pick=None)
        # Sorting events into records takes time, and the pre-flight does it anyway. It lists all but those that have
        # nothing to do with the sources, and only a Project or the memory can hold such a record.
        needs_records = state.record or any(event.origin.project or event.origin.save for event in whole.events)
        records = records_in(whole) if needs_records else []
        if state.record and not _has_a_record(records, state.record):
            state = state._replace(record=None)  # its source was removed
        return Visit(state, whole, records, _decided(state, whole, records))

    def _read(self, order: Json, encoding: str | None) -> Folder:
        """Return the remembered files as a folder, with the order's sources beside it."""
        files = [Batch.from_json(one, encoding) for one in order["batches"] if not one["is_a_paste"]]
        pastes = [Batch.from_json(one, encoding) for one in order["batches"] if one["is_a_paste"]]
        wanted = (files, pastes, order["remembered"]["version"])
        if self._folder is None or self._folder_is_of != wanted:
            given = self._reader.read(files, pastes)
            self._folder = keeping.opened(self._folder_path, order["remembered"]["files"], given)
            self._folder_is_of = wanted
        return self._folder

    def _comment(self, order: Json, visit: Visit) -> Json | None:
        if not order["batches"]:
            return None
        last = Batch.from_json(order["batches"][-1], visit.state.encoding)
        return comments.on_the_last_source(visit, list(last.paths), self._reader.report_on(last))


def _has_a_record(records: list[Record], record_id: str) -> bool:
    return any(record_id in record.by_block or record_id in record.projects for record in records)


def _decided(state: State, whole: Report, records: list[Record], **reply: object) -> Result:
    """Return the core's decision on the chosen record, or else on those that the sources are of."""
    request = Request("preflight", pick=state.pick)._replace(**reply)  # type: ignore[arg-type]
    if len(records) < 2:
        return running.decide(request, whole)
    if state.record:
        return running.decide(request._replace(project=state.record), whole)
    has_kept_records = any(record.is_kept for record in records)
    return running.decide(request, to_what_was_given(whole) if has_kept_records else whole)


def _with_a_reply(visit: Visit, reply: Json) -> State:
    """Return the state with what one click answered. Raises Refused.

    Answers are kept as the core words them for a kept folder. So a "No" is about the talk that was on the screen, and
    never about more talk that is pasted later.
    """
    answers = _answers_to(visit, reply)
    return visit.state._replace(answers=(*visit.state.answers, answers)) if answers else visit.state


def _answers_to(visit: Visit, reply: Json) -> tuple[Answer, ...]:
    if "same_as" in reply:
        assert visit.preflight.record
        return as_one_record([*records_named(reply["same_as"], visit.records, visit.whole), visit.preflight.record])
    if "add" in reply:
        reply = reply | {"add": lines_of(reply["add"])}
        if not reply["add"]:
            raise Refused("not-an-approval", "write what you approved first")
    if not reply.get("name", "unchanged").strip():
        raise Refused("no-such-project", "write a name first")
    preflight = _decided(visit.state, visit.whole, visit.records, **reply).preflight
    assert preflight
    # A pick is in the state, where it can be undone by itself.
    of_the_pick = {(one.kind, one.ids) for one in visit.preflight.new_answers}
    return tuple(one for one in preflight.new_answers if (one.kind, one.ids) not in of_the_pick)
