"""Made-up inputs for the page, and a tour of its states: for the accessibility test and for looking at."""

import json
import zipfile

from made_up import (
    FOUR,
    SAVED,
    approval,
    chat,
    conversation,
    delta,
    differential,
    edited,
    guide_form,
    pretty,
    reply,
    resumed,
    scoped,
)

HEALTHY = chat(delta(1), delta(2))
REWRITTEN = chat(delta(1), delta(2), scoped(3, "Lend books for two weeks only"))
LOST = chat(delta(1), delta(2), delta(3), delta(4, authorized_deltas=[approval(3), approval(4)]))
UNUSABLE = chat(reply(delta(2))[:900])
CUT_OFF = chat(delta(1), reply(delta(2))[:900])
MOVED_ON = chat(delta(1), delta(2), SAVED)
NO_BACKUP = "You said:\nI approve a fee of 10p a day.\nAnd what about Sundays?\nChatGPT said:\nNoted. Shall we open?\n"
TALKED = HEALTHY + "".join(
    f"You said:\n{words}\nChatGPT said:\nI see.\n"
    for words in (
        f"Approved:\n{FOUR}",
        "What about Sundays?",
        "Let me think.",
        "I will ask Thursday's group.",
        "Thanks.",
    )
)
BROKEN_ZIP = b"PK\x03\x04 and no more"


def going_on_with(*scopes):
    """A chat that starts from backup 2, and approves each of these in turn."""
    entries, deltas = [approval(1), approval(2)], []
    for seq, scope in enumerate(scopes, 3):
        entries = [*entries, {**approval(seq), "scope": scope}]
        deltas.append(edited(delta(seq, authorized_deltas=entries), "decision.summary", scope))
    return resumed(delta(2), *deltas)


FORK = (going_on_with("Close on Mondays", "Lend tools too"), going_on_with("Open at nine", "Buy a van", "Sell maps"))


def winding():
    """A history with a gap, an unusable backup, a revocation, a rewording and right-to-left text."""
    entries = [approval(1), {**approval(2), "status": "revoked"}]
    revoking = edited(delta(5, authorized_deltas=entries), "decision.summary", "Revoke AD-2")
    hebrew = {**approval(3), "scope": "הספרייה פתוחה 3 ימים בשבוע (לא בשבת).\nסגור בחגים."}
    entries = [{**approval(1), "scope": FOUR}, entries[1], hebrew]
    amending = edited(delta(6, authorized_deltas=entries), "decision.summary", "Amend AD-1, and add AD-3")
    return chat(delta(1), delta(2), differential(3), revoking, amending)


def two_projects(path, title="Garden rules"):
    plots = edited(delta(1), "current_state.authorized_deltas.0.scope", "Raise the plot fee")
    chats = [
        conversation("Library handbook", delta(1), delta(2), project="g-p-library"),
        conversation("Opening hours", delta(3), project="g-p-library", start=1_791_100_000),
        conversation(title, plots, project="g-p-garden", start=1_791_200_000),
        conversation("Choir plans", SAVED, project="g-p-choir", start=1_791_300_000),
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
    visit.press("start an empty record")
    yield "fresh-install"
    visit.clear().press("Try a sample")
    yield "sample"
    visit.copied_by("No: copy the message")
    yield "copied"
    visit.tab("Record")
    yield "record"
    visit.clear().paste(pretty(guide_form(2)))
    yield "upload"

    visit.clear().paste(REWRITTEN).page.locator(".term").first.click()
    yield "reworded"
    visit.tab("Record")
    yield "record-in-question"
    visit.tab("Next step").press("Put it back")
    yield "mended"
    visit.clear().paste(LOST).press("Put it back")
    yield "half-answered"
    visit.clear().paste(CUT_OFF).copied_by("Copy a request")
    yield "cut-off"
    visit.clear().paste(MOVED_ON)
    yield "moved-on"
    visit.clear().paste(FORK[0]).paste(FORK[1])
    yield "fork"
    visit.tab("History")
    yield "fork-history"
    visit.clear().paste(winding()).tab("History")
    yield "history"

    visit.clear().paste(TALKED)
    yield "talk"
    visit.press("Yes").page.get_by_label(FOUR).check()
    yield "decided"
    visit.clear().paste(UNUSABLE)
    yield "unusable"
    visit.clear().paste(NO_BACKUP)
    yield "no-backup"
    visit.press("Rebuild my record").page.get_by_label("I approve a fee").check()
    yield "rebuild"
    visit.press("Write the message")
    yield "rebuild-message"

    (folder / "half.zip").write_bytes(BROKEN_ZIP)
    visit.clear().paste(HEALTHY).choose(folder / "half.zip")
    yield "unread"
    visit.clear().choose(two_projects(folder / "export.zip"))
    yield "choosing"
    visit.press("Go on with this").remember()
    yield "chosen"
    visit.clear()
    yield "remembered"
    visit.forget_everything()

    visit.paste(CUT_OFF)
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
