"""With no usable backup: where else to look, the message that rebuilds a record, and the one that starts a new one."""

from cbg_paste.codes import what_is_wrong
from cbg_paste.model import Block, Json, Refused, Said, Source
from cbg_paste.page import faults, talk
from cbg_paste.page.elements import Child, button, buttons, element, facts, folded, go_button, headline, quoted
from cbg_paste.page.glossary import term
from cbg_paste.page.handing import FIRST_MESSAGE, asking_the_old_chat, copy_button
from cbg_paste.page.phrases import chat_of, day_of, dotted
from cbg_paste.page.state import Visit, lines_of
from cbg_paste.recovery.handover import fresh_install_message, l1a_evidence, l1a_message
from cbg_paste.recovery.legible import legible
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import backup_name, count, listing, sentence

_WHOLE_RECORD = "Rebuild the record from the evidence at hand"
_MOST_BLOCKS = 3
_FURTHER_UP = "ChatGPT’s page keeps only the last few turns, so a copy can miss a backup that is further up."


def screen(visit: Visit) -> list[Child]:
    preflight, report = visit.preflight, visit.preflight.report
    unusable = preflight.maybe_newer[-_MOST_BLOCKS:]
    is_a_copy = any(event.origin.role and event.origin.message is None for event in report.events)
    top = headline(
        "bad",
        "No backup",
        _heading(preflight),
        element("p", "Without a usable ", term("backup"), ", the next chat knows nothing that you approved."),
        is_a_copy and not report.blocks and element("p", _FURTHER_UP),
        verdict=preflight.verdict,
    )
    asking = asking_the_old_chat(preflight, "primary") if report.events else None
    return [
        element("div.headline", top, asking),
        [_unread_card(visit, source) for source in report.unread],
        [_unusable_card(visit, block) for block in unusable],
        _replaced_reply(preflight),
        _looking_elsewhere(),
        _way_to_rebuild(),
        _may_be_fresh(preflight) and _way_to_start_anew(),
    ]


def _heading(preflight: Preflight) -> str:
    if preflight.report.unread:
        return "Not everything could be read, and the rest has no usable backup."
    if len(preflight.maybe_newer) == 1:
        return f"The only backup here {what_is_wrong(preflight.maybe_newer[0])}."
    if preflight.maybe_newer:
        return "None of the backups here can be used."
    return "There is no backup in what you gave."


def _unread_card(visit: Visit, source: Source) -> Json:
    is_remembered = source.sent is not None and source.sent.save is not None
    leaving_out = not is_remembered and button("Leave it out", "remove", path=source.path)
    title = element("h2", element("bdi", source.path), " could not be read.")
    ways = buttons(faults.ways_to_read(visit, source), leaving_out)
    return element("section.card", title, faults.why_unread(source), ways)


def _unusable_card(visit: Visit, block: Block) -> Json:
    where = dotted(chat_of(block.origin), day_of(block))
    title = f"{backup_name(block.highest_seq)} {what_is_wrong(block)}"
    is_in_the_heading = len(visit.preflight.maybe_newer) == 1 and not visit.preflight.report.unread
    decision = block.summary or next(iter(legible(block).decision), "")
    return element(
        "section.card",
        element("h2", "What is left of it" if is_in_the_heading else sentence(title)),
        facts(("The decision", decision and quoted(decision)), ("Where", where)),
        element("p.faint", faults.advice_on(block)),
        buttons(faults.ways_to_read(visit, block)),
        faults.details_of(block),
    )


def _replaced_reply(preflight: Preflight) -> Json | None:
    """Return the offer of a backup that is sound, but is not in the chat as it now reads."""
    sound = [block for block in preflight.report.blocks if block.accepted]
    if not sound:
        return None
    newest = max(sound, key=lambda block: block.highest_seq or 0)
    where = "a part of the chat that was replaced" if newest.origin.aside == "abandoned" else "the model’s reasoning"
    return element(
        "section.card",
        element("h2", sentence(f"{backup_name(newest.highest_seq)} is only in {where}")),
        facts(("The decision", newest.summary and quoted(newest.summary)), ("Where", chat_of(newest.origin))),
        buttons(go_button("I did approve it: go on from it", pick=newest.id)),
    )


def _looking_elsewhere() -> Json:
    return element(
        "section.way",
        element("h2", "Look for a backup elsewhere"),
        element(
            "p.faint",
            ["There may be a ", term("SESSION_STATE.json"), " in your downloads or among your Project’s Sources. "],
            ["An account ", term("export"), " has every chat that was not deleted."],
        ),
        buttons(button("Choose a file", "choose")),
    )


def _way_to_rebuild() -> Json:
    return element(
        "section.way",
        element("h2", "If there is none anywhere"),
        element("p.faint", "Say what you approved, and the next chat rebuilds the ", term("record"), " on your word."),
        buttons(go_button("Rebuild my record", purpose="rebuild")),
    )


def _may_be_fresh(preflight: Preflight) -> bool:
    try:
        fresh_install_message(preflight.report)
    except Refused:
        return False
    return True


def _way_to_start_anew() -> Json:
    starting = go_button("Start a new, empty record", purpose="fresh-install")
    return element("section.way", element("h2", "If you never had a record"), buttons(starting))


# The two messages that need no backup


def _back_button() -> Json:
    return buttons(go_button("← Back", "quiet", purpose=None, scope=None, add=""))


def _preview(message: str) -> Json:
    return element("section.preview", element("h2", "What it says"), element("pre", message))


def fresh_install(visit: Visit) -> list[Child]:
    message = fresh_install_message(visit.preflight.report)
    warning = element("p", "Only if you never had a record. The next chat will know nothing that you approved before.")
    top = headline("warn", "New record", "This message starts an empty record.", warning)
    copying = buttons(copy_button("Copy the message", message, [FIRST_MESSAGE]))
    return [_back_button(), element("div.headline", top, element("div.next", copying)), _preview(message)]


def rebuild(visit: Visit) -> list[Child]:
    state, preflight = visit.state, visit.preflight
    if state.scope is None:
        return _rebuild_form(visit)
    approvals = lines_of(state.add)
    message = l1a_message(preflight, state.scope, approvals)
    evidence = [backup_name(block.highest_seq) for block in l1a_evidence(preflight)]
    carried = [count(len(approvals), "approval") + " in your words"] if approvals else []
    carried += [f"what is left of {listing(evidence)}"] if evidence else []
    attach = "Attach the old chat to it, or whatever you saved of it."
    top = headline(
        "warn",
        "Rebuild",
        "Read this message, then start the next chat with it.",
        element("p", f"It carries {listing(carried)}." if carried else "It carries no evidence.", " ", attach),
    )
    copying = copy_button("Copy the message", message, [FIRST_MESSAGE, attach])
    row = buttons(copying, go_button("Change it", scope=None))
    return [_back_button(), element("div.headline", top, element("div.next", row)), _preview(message)]


def _rebuild_form(visit: Visit) -> list[Child]:
    turns = [event for event in visit.preflight.report.events if isinstance(event, Said) and event.text]
    explanation = element(
        "p",
        "The next chat rebuilds it from what you write here and from the files that you attach, and marks it ",
        term("L1A"),
        ".",
    )
    top = headline("warn", "Rebuild", "With no backup, your own word can restore the record.", explanation)
    scope = element("textarea", name="scope", value=_WHOLE_RECORD, rows=2, dir="auto")
    limit = folded("Limit what may be rebuilt", element("label.field", element("b", "What may be rebuilt"), scope))
    form = talk.approvals_form(turns, go_button("Write the message", "primary"), visit.state.add, limit)
    return [_back_button(), element("div.headline", top, element("div.next", form))]
