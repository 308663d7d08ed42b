"""A kept folder as a zip."""

import io
import os
import zipfile
from tempfile import TemporaryDirectory

from cbg_paste.app.request import Result
from cbg_paste.store.saving import keep

FOLDER = "cbg-blocks"


def kept_zip(result: Result) -> bytes:
    """With the picks that its sources held, and the one that was just made."""
    data = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        keep(result.report, folder, result.answer.new_answers if result.answer else ())
        for name in sorted(os.listdir(folder)):
            archive.write(os.path.join(folder, name), f"{FOLDER}/{name}")
    return data.getvalue()
