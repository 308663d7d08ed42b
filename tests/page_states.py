"""Made-up inputs for the page, and a tour of its states: for the accessibility test and for looking at."""

import json
import zipfile

from made_up import approval, chat, conversation, delta, differential, edited, guide_form, pretty, reply

REWRITTEN = chat(
    delta(1), delta(2), edited(delta(3), "current_state.authorized_deltas.0.scope", "Lend books for two weeks only")
)
FAULTY = chat(delta(1), edited(delta(2), "current_state.authorized_deltas.1.status", "approved"))
UNUSABLE = chat(reply(delta(2))[:900])
CUT_OFF = chat(delta(1), reply(delta(2))[:900])


def winding():
    """A history with a gap, a rejected block, a fork and a restart."""
    rival = edited(delta(4), "current_state.authorized_deltas.3.scope", "Limit reservations to ten")
    restart = delta(1, authorized_deltas=[*map(approval, (1, 2, 3, 4)), {**approval(5), "scope": "Lend tools too"}])
    restart = edited(restart, "decision.summary", "Lend tools too")
    return (
        chat(delta(1), differential(3), delta(4), edited(restart, "current_state.updated_at", "2026-11-01T09:00:00Z")),
        chat(edited(rival, "decision.summary", "Limit reservations to ten")),
    )


def two_projects(path, title="Garden rules"):
    plots = edited(delta(1), "current_state.authorized_deltas.0.scope", "Raise the plot fee")
    chats = [
        conversation("Library handbook", delta(1), delta(2), project="g-p-library"),
        conversation("Opening hours", delta(3), project="g-p-library", start=1_791_100_000),
        conversation(title, plots, project="g-p-garden", start=1_791_200_000),
    ]
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("conversations.json", json.dumps(chats))
    return path


def long_export(path):
    """It takes seconds to read, and little time to make."""
    idle = json.dumps(conversation("Talk", *["Nothing of note. " * 50] * 20)).encode() + b","
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("conversations.json", "w") as member:
            member.write(b"[")
            for _ in range(5000):
                member.write(idle)
            member.write(json.dumps(conversation("Library handbook", delta(1))).encode() + b"]")
    return path


def break_the_worker(visit, how):
    """The next order makes Python fail."""
    visit.page.workers[-1].evaluate(f"() => {{ JSON.stringify = () => {{ {how} }} }}")


def tour(visit, folder):
    """Brings the page into each state, and gives that state's name."""
    yield "start"
    visit.press("Declare a fresh install")
    yield "fresh-install"
    visit.button("Undo").click()
    visit.press("Try a sample").copied_by("No: copy the message")
    yield "ready"
    for tab in ("Record", "Blocks"):
        visit.tab(tab)
        yield tab.lower()
    visit.clear().paste(pretty(guide_form(2)))
    yield "upload"
    visit.clear().paste(REWRITTEN)
    yield "rewritten"
    visit.clear().paste(UNUSABLE).press("Authorise a rebuild")
    yield "faulty"
    visit.press("Write the authorisation")
    yield "authorisation"
    visit.clear().paste("You said:\nHello\nChatGPT said:\nHello.")
    yield "nothing"
    visit.clear()
    for text in winding():
        visit.paste(text)
    visit.tab("History")
    yield "history"
    visit.clear().choose(two_projects(folder / "export.zip"))
    yield "projects"
    visit.press("Go on with this Project").tab("Chats")
    yield "chats"
    (folder / "half.zip").write_bytes(b"PK\x03\x04 and no more")
    visit.clear().paste(chat(delta(1))).choose(folder / "half.zip")
    yield "unread"
    visit.clear().paste(CUT_OFF)
    visit.page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject() }")
    visit.press("Copy a request").page.wait_for_selector(".refused")
    yield "clipboard-refused"
    break_the_worker(visit, "throw new Error('made to fail')")
    visit.tab("History")
    yield "failed"
    visit.page.set_input_files("#files", long_export(folder / "large.zip"))
    visit.page.wait_for_selector("progress[value]")
    visit.page.evaluate("() => { window.held = document.querySelector('.busy') }")
    visit.press("Cancel")
    yield "cancelled"
    visit.page.evaluate("() => document.querySelector('#stage').replaceChildren(held)")  # as it was, but standing still
    yield "reading"
