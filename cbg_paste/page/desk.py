"""What the page's worker calls. JSON goes in and comes out, in the shapes of `web/shapes.d.ts`."""

import io
import json
from collections.abc import Callable

from cbg_paste import Refused, Report, check_text
from cbg_paste.app import running
from cbg_paste.app.request import FRONT_END, Request, Result
from cbg_paste.model import Json
from cbg_paste.page.archive import kept_zip
from cbg_paste.page.screens import screen_of
from cbg_paste.protocol import DELTA_LABEL


class Desk:
    """Files and pastes are read apart, so that one more paste does not have an export read again."""

    def __init__(self, progress: Callable[[int, int], None] | None = None) -> None:
        self._progress = progress
        self._read: dict[str, tuple[object, Report]] = {}

    def warm_up(self) -> None:
        """Loads the grammar while the person is still looking for their chat."""
        check_text(DELTA_LABEL)

    def show(self, order: str) -> str:
        return json.dumps(screen_of(*self._decided(json.loads(order))))

    def keep(self, order: str) -> bytes:
        return kept_zip(self._decided(json.loads(order), command="preflight")[0])

    def _decided(self, order: Json, **changes: str) -> tuple[Result, Report]:
        """With the report before any narrowing."""
        paths = tuple(one["path"] for one in order["files"])
        request = Request("preflight", paths)._replace(**order["step"] | changes)
        files = self._report("files", order["files"], request.encoding)
        report = files.joined(self._report("pastes", order["pastes"], None))
        try:
            return running.decide(request, report), report
        except Refused:  # the Project or the block was in a file that can no longer be read
            return running.decide(Request("preflight", paths, encoding=request.encoding), report), report

    def _report(self, kind: str, sources: list[Json], encoding: str | None) -> Report:
        key = [one["id"] for one in sources], encoding
        if kind not in self._read or self._read[kind][0] != key:
            paths = tuple(f"./{FRONT_END}" if one["path"] == FRONT_END else one["path"] for one in sources)
            request = Request("check", paths, encoding=encoding)
            self._read[kind] = key, running.read(request, io.BytesIO(), self._progress)
        return self._read[kind][1]
