"""What the page remembers on the device, and the zip that it offers instead."""

import json

from made_up import FOUR, chat, delta, resumed, scoped
from page_fixtures import browser as browser
from page_fixtures import command as command
from page_fixtures import open_page as open_page
from page_fixtures import own_visit as own_visit
from page_fixtures import visit as visit
from page_states import CUT_OFF, HEALTHY, REWRITTEN, TALKED, two_projects

from page_driver import BUILT

OTHER_RECORD = chat(scoped(1, "Raise the plot fee", summary="Raise the plot fee"))
DATABASES = "async () => [localStorage.length, sessionStorage.length, document.cookie, await indexedDB.databases()]"
STORED = """() => new Promise((resolve) => { indexedDB.open("cbg-paste").onsuccess = ({ target }) => {
    const reading = target.result.transaction("memory").objectStore("memory").getAll();
    reading.onsuccess = () => resolve(reading.result);
    target.result.close();
} })"""


def stored(visit):
    return json.dumps(visit.saved().page.evaluate(STORED))


def remembered(visit):
    return visit.saved().page.locator("#records h2").all_inner_texts()


def test_nothing_is_stored_until_asked_and_nothing_is_left_after_forgetting(visit):
    assert visit.paste(HEALTHY).page.evaluate(DATABASES) == [0, 0, "", []]
    assert "Anyone who uses this browser could read them" in visit.page.inner_text(".keeping")
    assert "Drop late fees" in stored(visit.remember())
    assert visit.forget_everything().page.evaluate(DATABASES) == [0, 0, "", []]


def test_the_next_visit_opens_on_the_records_and_is_paste_then_copy(own_visit):
    visit = own_visit().open().paste(REWRITTEN).press("I asked for that").remember().reopen()
    assert visit.dialogs == []  # nothing is lost by leaving
    visit.page.locator("#records", has_text="Backup 3").wait_for()
    visit.paste(resumed(scoped(3, "Lend books for two weeks only"), scoped(4, "Lend books for two weeks only")))
    assert '"seq": 4' in visit.copied_by("opy the message")
    assert "1 answer that you gave earlier" in visit.text


def test_the_records_show_without_python(own_visit):
    visit = own_visit().open().paste(HEALTHY).remember()
    visit.page.add_init_script("window.Worker = class { postMessage() {} }")
    assert remembered(visit.reopen()) == ["Lend books for three weeks"]


def test_talk_is_never_remembered_but_that_it_was_there_is(visit):
    assert "Sundays" not in stored(visit.paste(TALKED).remember())
    assert "you said more in a chat that was remembered" in visit.clear().go_on_with("Lend books").text
    assert "If a chat has gone on since, paste it" in visit.notices


def test_a_hold_is_remembered_so_an_older_paste_is_not_ready(visit):
    visit.paste(CUT_OFF).remember().clear()
    assert "1 thing to settle" in visit.page.inner_text("#records")
    assert visit.paste(chat(delta(1))).verdict == "hold"


def test_undo_and_remove_take_back_what_was_just_remembered(visit):
    visit.paste(TALKED).remember().press("Yes").page.get_by_role("checkbox", name=FOUR).check()
    assert FOUR in stored(visit.press("Add to my record"))
    assert FOUR not in stored(visit.press("Undo"))
    assert "plot fee" in stored(visit.paste(OTHER_RECORD))
    assert "plot fee" not in stored(visit.press("Remove Paste 2"))


def test_a_backup_that_was_handed_over_stays_remembered_when_its_paste_is_removed(visit):
    visit.paste(chat(delta(1))).remember().clear().paste(HEALTHY).copied_by("Copy the message")
    visit.button("Remove Paste 1").click()
    visit.page.locator("#notice", has_text="stay remembered").wait_for()
    assert "Backup 2" in visit.saved().page.inner_text("#records")


def test_the_sample_is_neither_remembered_nor_mixed_in(visit):
    before = stored(visit.paste(chat(delta(4))).remember().clear())
    assert "number 3" in visit.press("Try a sample").page.inner_text("#stage h1")
    visit.copied_by("No: copy")
    assert stored(visit.clear()) == before


def test_a_new_record_is_said_to_be_new_and_can_be_renamed_and_forgotten(visit):
    assert "This is a new record" in visit.paste(HEALTHY).remember().clear().paste(OTHER_RECORD).notices
    visit.unfold("Rename").page.get_by_label("Its name").fill("Garden")
    assert sorted(remembered(visit.press("Give it this name").clear())) == ["Garden", "Lend books for three weeks"]
    card = visit.page.locator("#records .record", has_text="Garden")
    card.get_by_role("button", name="Forget").click()
    card.wait_for(state="detached")
    assert visit.dialogs == ["confirm"]
    assert "plot fee" not in stored(visit) and "Drop late fees" in stored(visit)


def test_a_chat_with_no_backup_can_be_set_apart_from_what_is_remembered(visit):
    visit.paste(HEALTHY).remember().clear().paste("You said:\nPlant beans.\nChatGPT said:\nNoted.")
    assert visit.press("It is of another record").verdict == "recovery-mode"
    assert "Was anything approved" not in visit.clear().go_on_with("Lend books").text


def test_each_record_of_an_export_keeps_its_own_answers(visit, tmp_path):
    visit.choose(two_projects(tmp_path / "export.zip")).go_on_with("Garden rules").remember().unfold("Rename")
    visit.page.get_by_label("Its name").fill("Plots")
    visit.press("Give it this name").press("Choose another").go_on_with("Library handbook").clear()
    card = visit.page.locator("#records .record", has_text="Library handbook")
    card.get_by_role("button", name="Forget").click()
    card.wait_for(state="detached")
    assert remembered(visit) == ["Plots", "Choir plans"]


def test_an_open_tab_learns_what_another_has_remembered(own_visit):
    visit = own_visit().open().paste(HEALTHY).remember()
    first, visit.page = visit.page, visit.context.new_page()
    visit.page.goto(BUILT.as_uri())
    visit.paste(chat(delta(3))).saved()
    visit.page = first
    first.evaluate("dispatchEvent(new Event('focus'))")
    first.locator("h1", has_text="number 3").wait_for()
    assert '"seq": 3' in visit.copied_by("Copy the message")


def test_refused_storage_is_said_and_the_zip_is_offered(own_visit):
    refusing = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }"
    visit = own_visit(refusing).open().paste(HEALTHY).press("Remember on this device")
    visit.page.get_by_text("This could not be remembered").wait_for()
    assert visit.downloaded_by("Download the backups")[0] == "Lend books for three weeks - backup 2 - 2026-10-07.zip"


def test_the_zip_is_a_kept_folder_with_its_answers(visit, cli, write):
    expected = visit.paste(REWRITTEN).press("Put it back").copied_by("Copy the message")
    for name in ("first.zip", "second.zip"):
        kept = write(name, visit.downloaded_by("Download the backups")[1])
        assert cli("preflight", kept, "--message", "-").stdout == expected
        assert visit.clear().choose(kept).copied_by("Copy the message") == expected


def test_the_zip_has_what_was_remembered_too(visit, cli, write):
    visit.paste(HEALTHY).remember().clear().paste(chat(delta(3)))
    kept = write("kept.zip", visit.downloaded_by("Download the backups")[1])
    assert [block["seq"] for block in json.loads(cli("check", "--json", kept).stdout)["blocks"]] == [1, 2, 3]
