"""A kept folder as a zip."""

import io
import os
import zipfile
from tempfile import TemporaryDirectory

from cbg_paste import keep
from cbg_paste.app.request import Result
from cbg_paste.recovery.verdict import as_a_pick
from cbg_paste.store.keep import keep_a_pick

FOLDER = "cbg-blocks"


def kept_zip(result: Result) -> bytes:
    """With the picks that its sources held, and the one that was just made."""
    pick = as_a_pick(result.answer) if result.request.pick and result.answer else None
    data = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        keep(result.report, folder)
        for one in filter(None, (*result.report.picks, pick)):
            keep_a_pick(one, folder)
        for name in sorted(os.listdir(folder)):
            archive.write(os.path.join(folder, name), f"{FOLDER}/{name}")
    return data.getvalue()
