"""From the messages of all sources to one report."""

from collections import defaultdict
from collections.abc import Iterable

from cbg_paste.judge.threads import Thread
from cbg_paste.model import Block, Footer, Message, Pick, Report, Sign, Source

_CHANGED = "this kept file no longer holds its block; copy that chat again, or save it into this folder again"


def report_on(items: Iterable[Message | Source]) -> Report:
    sources: list[Source] = []
    threads: dict[str, Thread] = defaultdict(Thread)
    footers: dict[str, Footer] = {}
    for item in items:
        if isinstance(item, Source):
            sources.append(item)
        else:
            threads[item.origin.thread].read(item)
            if item.footer:
                footers[item.origin.thread] = item.footer
    by_thread = {path: thread.found() for path, thread in threads.items()}
    spoilt = {path for path, footer in footers.items() if not _is_as_written(footer, by_thread[path])}
    found = [one for path, own in by_thread.items() if path not in spoilt for one in own]
    found += [footer.other for footer in footers.values() if isinstance(footer.other, Sign)]
    ids = {one.id for one in found} if spoilt else set()
    lost = {path for path in spoilt if footers[path].named not in ids}
    return Report(
        blocks=tuple(one for one in found if isinstance(one, Block)),
        sources=tuple(one._replace(error=_CHANGED, code="damaged") if one.path in lost else one for one in sources),
        signs=tuple(one for one in found if isinstance(one, Sign)),
        talk=tuple(said for thread in threads.values() for said in thread.said()),
        picks=tuple(footer.other for footer in footers.values() if isinstance(footer.other, Pick)),
    )


def _is_as_written(footer: Footer, found: list[Block | Sign]) -> bool:
    """A rejected block may have been mended by hand. An accepted one must be the one that its file is named for."""
    if footer.is_named_accepted:
        return any(block.id == footer.named for block in found)
    return bool(found or footer.other or not footer.named)
