"""The page's sources, its Record and History, its safety and its build."""

import json
import os
import re
import zipfile
from email.message import EmailMessage

import pytest
from conftest import ROOT
from made_up import FOUR, approval, chat, conversation, delta, edited, guide_form, pretty, reply
from page_fixtures import browser as browser
from page_fixtures import command as command
from page_fixtures import open_page as open_page
from page_fixtures import own_visit as own_visit
from page_fixtures import visit as visit
from page_states import (
    BROKEN_ZIP,
    CUT_OFF,
    FORK,
    HEALTHY,
    REWRITTEN,
    break_the_worker,
    long_export,
    tour,
    two_projects,
    winding,
)

import build_page
from page_driver import BUILT, Visit

DOCUMENTS = sorted((ROOT / "tests/documents").iterdir())
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b>'


# Handing over


def test_a_paste_gives_the_commands_message_and_state(visit, command):
    assert visit.paste(HEALTHY).verdict == "ready"
    assert visit.copied_by("Copy the message") == command(HEALTHY, "--message", "-")
    assert "paste it as the first message" in visit.text
    state = command(HEALTHY, "--state", "-").encode()
    assert visit.unfold("Upload a file").downloaded_by("Download SESSION_STATE.json") == ("SESSION_STATE.json", state)


def test_guide_form_is_only_offered_as_a_download(visit, command):
    visit.paste(text := pretty(guide_form(2)))
    assert visit.page.locator(".headline [data-does]").all_inner_texts() == ["Download SESSION_STATE.json"]
    assert visit.downloaded_by("Download SESSION_STATE.json")[1] == command(text, "--state", "-").encode()


def test_a_refused_clipboard_leaves_the_text_selected(own_visit, command):
    visit = own_visit().open().paste(HEALTHY)
    visit.context.clear_permissions()
    visit.context.grant_permissions([])
    visit.press("Copy the message").page.wait_for_selector(".refused")
    visit.page.keyboard.press("ControlOrMeta+C")
    visit.context.grant_permissions(["clipboard-read"])
    assert visit.page.evaluate("navigator.clipboard.readText()") == command(HEALTHY, "--message", "-")


# Sources


def test_sources_add_up_and_can_be_removed(visit, write):
    visit.choose(write("one/chat.txt", HEALTHY)).drop(write("two/chat.txt", chat(reply(delta(3))[:900])))
    assert (visit.sources, visit.verdict) == (["chat.txt", "(2)/chat.txt"], "hold")
    assert visit.press("Remove (2)/chat.txt").verdict == "ready"
    assert visit.clear().verdict is None


def test_a_double_click_removes_one_source_and_that_can_be_undone(visit, write):
    visit.choose(write("one.txt", HEALTHY), write("two.txt", chat(delta(3))), write("three.txt", chat(delta(4))))
    visit.button("Remove one.txt").dblclick()
    assert visit.settle().sources == ["two.txt", "three.txt"]
    assert visit.press("Undo").sources == ["one.txt", "two.txt", "three.txt"]


def test_starting_over_can_be_undone_with_its_answers(visit):
    assert visit.paste(REWRITTEN).press("Put it back").clear().sources == []
    assert "mended" in visit.press("Undo").text


def test_leaving_with_a_paste_gets_a_warning(own_visit):
    visit = own_visit().open().press("Try a sample").reopen()
    assert visit.dialogs == []
    assert visit.paste(HEALTHY).reopen().dialogs == ["beforeunload"]


@pytest.mark.parametrize("way", ["choose", "drop"])
def test_a_folder_is_read_to_its_depth(visit, write, tmp_path, way):
    for number in range(120):  # a browser lists a hundred at a time
        write(f"saved/note {number}.txt", "Nothing here.")
    write("saved/z/deeper/chat.txt", HEALTHY)
    getattr(visit, way)(tmp_path / "saved")
    assert (visit.sources, visit.verdict) == (["saved"], "ready")
    assert "121 files" in visit.page.inner_text("#sources")


def test_a_mail_is_read_with_what_pyodide_has(visit, write):
    mail = EmailMessage()
    mail.set_content("The chat is attached.")
    mail.add_attachment(HEALTHY, filename="chat.txt", charset="shift_jis")
    assert visit.choose(write("mail.eml", mail.as_bytes())).verdict == "ready"


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: path.name)
def test_a_document_gets_the_commands_verdict(visit, cli, path):
    assert visit.choose(path).verdict == json.loads(cli("preflight", "--json", path).stdout)["preflight"]["verdict"]
    assert "could not be read" not in visit.text


def test_the_sample_is_marked_and_never_mixes_with_a_real_chat(visit):
    assert "made-up sample" in visit.press("Try a sample").notices
    assert (visit.paste(HEALTHY).sources, visit.notices) == (["Paste 1"], "")
    assert "number 2" in visit.page.inner_text("#stage h1")


def test_an_empty_paste_says_so(visit):
    visit.page.evaluate("navigator.clipboard.writeText(' ')")
    visit.page.keyboard.press("ControlOrMeta+V")
    assert "no text" in visit.page.inner_text("#notice")
    assert visit.sources == []


def test_a_paste_that_adds_nothing_says_why(visit):
    visit.paste(CUT_OFF)
    assert "the same as Paste 1" in visit.paste(CUT_OFF).notices
    request = visit.copied_by("Copy a request")
    assert "Paste it into ChatGPT, not here" in visit.paste(request).notices
    assert visit.sources == ["Paste 1"]
    assert "Paste 2 has no backup that was not here already" in visit.paste(chat(delta(1))).notices
    assert "There is no backup in Paste 3" in visit.paste("Milk, eggs and tea").notices
    assert "Paste 1 is the request that this page made" in visit.clear().paste(request).notices


def test_a_phones_keyboard_can_fill_the_box(visit):
    visit.page.fill("#box", HEALTHY)
    assert visit.settle().verdict == "ready"


def test_on_a_phone_the_box_and_a_words_meaning_are_where_they_are_needed(own_visit):
    visit = own_visit(viewport={"width": 360, "height": 640}).open().paste(CUT_OFF)
    visit.page.locator(".term", has_text="backup").click()
    assert "ChatGPT prints after each decision" in visit.page.inner_text(".meaning")
    assert [0 < visit.page.locator(part).bounding_box()["y"] < 500 for part in ("#box", ".meaning")] == [True, True]
    visit.copied_by("Copy a request")
    visit.page.fill(".receipt .box", chat(delta(1), delta(2)))
    assert visit.settle().verdict == "ready"


def test_a_paste_while_the_file_still_loads_is_kept(own_visit):
    early = f"""new MutationObserver((_, observer) => {{
        if (!document.getElementById("part-worker")) return;
        observer.disconnect();
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", {json.dumps(HEALTHY)});
        window.pastedWhile = document.readyState;
        document.dispatchEvent(new ClipboardEvent("paste", {{ clipboardData }}));
    }}).observe(document, {{ childList: true, subtree: true }})"""
    visit = own_visit(early).open().settle()
    assert (visit.page.evaluate("pastedWhile"), visit.verdict) == ("loading", "ready")


def test_replacing_one_unread_file_leaves_the_other_in_question(visit, write):
    visit.paste(HEALTHY).choose(write("first.zip", BROKEN_ZIP), write("second.zip", BROKEN_ZIP))
    with visit.page.expect_file_chooser() as chooser:
        visit.page.locator(".card", has_text="first.zip").get_by_role("button", name="Choose a good copy").click()
    chooser.value.set_files(write("newer.txt", chat(delta(3))))
    assert (visit.settle().sources, visit.verdict) == (["Paste 1", "second.zip", "newer.txt"], "hold")
    assert visit.press("Go on without it").verdict == "ready"


def test_a_spreadsheet_in_a_folder_can_be_left_out(visit, write, tmp_path):
    write("saved/chat.txt", HEALTHY)
    with zipfile.ZipFile(tmp_path / "saved/budget.xlsx", "w") as spreadsheet:
        spreadsheet.writestr("[Content_Types].xml", "<Types/>")
        spreadsheet.writestr("xl/workbook.xml", "<workbook/>")
    assert visit.choose(tmp_path / "saved").verdict == "hold"
    assert "number 2" in visit.press("Go on without it").page.inner_text("[data-verdict=ready]")


def test_the_pages_own_file_in_a_folder_is_no_question(visit, write, tmp_path):
    write("saved/chat.txt", HEALTHY)
    write("saved/cbg-paste.html", BUILT.read_bytes())
    assert "number 2" in visit.choose(tmp_path / "saved").page.inner_text("[data-verdict=ready]")


def test_a_file_that_is_gone_is_an_unread_source(visit, write):
    visit.choose(gone := write("gone.txt", chat(delta(3))), write("chat.txt", HEALTHY), write("note.txt", "Tea"))
    gone.unlink()
    assert visit.press("Remove note.txt").verdict == "hold"  # what came with it is read again
    assert "gone.txt could not be read" in visit.text


def test_a_missing_part_of_an_export_can_come_later(visit, write):
    first = write("conversations-000.json", json.dumps([conversation("Loans", delta(1))]))
    second = write("conversations-001.json", json.dumps([conversation("Fees", delta(2), start=1_791_100_000)]))
    assert visit.choose(second).verdict == "hold"
    assert visit.choose(first).verdict == "ready"


def test_another_encoding_can_be_named(visit, write):
    text = chat(edited(delta(1), "current_state.authorized_deltas.0.scope", "Open the café"))
    assert visit.choose(write("chat.txt", text.encode("cp1252"))).verdict != "ready"
    assert "Open the café" in visit.press("Western ANSI").copied_by("Copy the message")


def test_reading_an_export_shows_progress_and_can_be_cancelled(visit, tmp_path):
    visit.paste(HEALTHY).page.set_input_files("#files", long_export(tmp_path / "large.zip"))
    visit.page.wait_for_selector("progress[value]")
    assert visit.verdict is None
    assert "no answer yet" in visit.press("Cancel").text
    assert (visit.sources, visit.verdict) == (["Paste 1", "large.zip"], None)
    assert "5,001 chats" in visit.press("Read again").text


# Choosing a record


def test_choosing_a_record_is_a_plain_question(visit, cli, tmp_path):
    export = two_projects(tmp_path / "export.zip")
    assert "hold" not in visit.drop(export).text.lower()
    library = visit.page.locator(".record", has_text="Library handbook").inner_text()
    assert "Open on Saturday mornings" in library and "4 October 2026" in library
    assert "No backup" in visit.page.locator(".record", has_text="Choir plans").inner_text()
    expected = cli("preflight", export, "--project", "g-p-library", "--message", "-").stdout
    assert visit.go_on_with("Library handbook").copied_by("Copy the message") == expected
    assert visit.press("Choose another").go_on_with("Choir plans").verdict == "recovery-mode"


def test_adding_a_file_keeps_the_choice_and_does_not_read_the_export_again(visit, write, tmp_path):
    visit.choose(export := two_projects(tmp_path / "export.zip")).go_on_with("Library handbook")
    export.unlink()
    assert "number 4" in visit.choose(write("chat.txt", chat(delta(4)))).page.inner_text("[data-verdict=ready]")


def test_a_paste_of_another_record_than_the_chosen_one_is_pointed_out(visit, tmp_path):
    visit.choose(two_projects(tmp_path / "export.zip")).go_on_with("Garden rules")
    assert "Paste 1 is of another record" in visit.paste(chat(delta(4))).notices
    assert "number 4" in visit.press("Go on with “Library handbook”").page.inner_text("#stage h1")


def test_two_records_can_be_made_one_and_two_again(visit, tmp_path):
    visit.choose(two_projects(tmp_path / "export.zip")).press("They are all one record")
    assert "Raise the plot fee" in visit.page.inner_text(".question")
    assert "Which one" in visit.press("Undo").text


# The Record and the History


def test_the_record_is_a_document_named_by_record_number_and_date(visit, cli, write):
    visit.choose(path := write("chat.txt", HEALTHY)).tab("Record")
    assert "Drop late fees for children" in visit.page.inner_text(".chapter")
    name, data = visit.downloaded_by("Download")
    assert name == "Lend books for three weeks - backup 2 - 2026-10-07.md"
    assert data.decode() == cli("show", path.name, "--markdown").stdout


def test_an_approval_in_question_is_marked_in_the_record(visit):
    marked = visit.paste(REWRITTEN).tab("Record").page.locator("li", has_text="In question")
    assert [marked.locator(tag).all_inner_texts() for tag in ("del", "ins")] == [["three"], ["two", "only"]]


@pytest.mark.parametrize("tab", ["Record", "History"])
def test_both_are_for_reading(visit, tab):
    text = visit.paste(winding().replace('"persisted"', '"pending_persistence"')).tab(tab).text
    assert not re.search(r"[0-9a-f]{8}|Paste 1:|pending_persistence|\d{4}-\d\d|\bseq\b|SKILL", text)
    assert "Drop late fees for children" in visit.page.inner_text(".struck")
    hebrew = visit.page.locator(".quoted", has_text="בחגים")
    assert hebrew.inner_text().endswith("\nסגור בחגים.")
    assert hebrew.evaluate("element => getComputedStyle(element).direction") == "rtl"


def test_a_branch_follows_its_parent(visit):
    visit.paste(FORK[0]).paste(FORK[1]).tab("History")
    line = visit.page.locator(".screen > .timeline > .step > .changes .quoted").all_inner_texts()
    assert line[:3] == ["Sell maps", "Buy a van", "Open at nine"]
    assert visit.page.locator(".branch .quoted").all_inner_texts() == ["Lend tools too", "Close on Mondays"]
    assert "Number 2" in visit.page.inner_text(".branch + .step")


def test_a_search_finds_every_wording_whatever_its_case_and_accents(visit):
    visit.paste(winding()).tab("History").page.get_by_label("Search").fill("THRÉE lend")
    assert visit.page.locator(".step:visible b").all_inner_texts() == ["Number 6", "Number 1"]
    visit.tab("Record").page.get_by_label("Search").fill("four")
    assert visit.page.locator(".entries .quoted:visible").all_inner_texts() == [FOUR]


def test_printing_prints_everything(visit):
    approvals = [{**approval(number), "scope": f"Rule {number}"} for number in range(1, 251)]
    visit.paste(chat(delta(1, authorized_deltas=approvals))).tab("Record").page.get_by_label("Search").fill("250")
    visit.page.evaluate("() => { window.print = () => dispatchEvent(new Event('beforeprint')) }")
    visit.press("Print").page.emulate_media(media="print")
    printed = visit.text
    visit.page.emulate_media(media="screen")
    assert len(re.findall(r"Rule \d+\n", printed)) == 250 and "SKILL.md" in printed


# Safety


def test_chat_text_is_only_ever_text(visit, write, tmp_path):
    marked = edited(delta(2), "current_state.authorized_deltas.1.scope", MARKUP + "\u202e")
    text = chat(delta(1), edited(marked, "decision.summary", MARKUP)) + f"You said:\n{MARKUP}\n"
    name = "<img src=x onerror=ran=1>.txt" if os.name == "posix" else "chat.txt"

    def is_shown_as_text():
        assert visit.page.locator("main :is(img, script, a)").count() == 0
        assert "\u202e" not in visit.text
        return MARKUP[:35] in visit.text and visit.page.evaluate("window.ran") is None

    assert visit.choose(write(name, text)).sources == [name]
    assert [tab for tab in ("Next step", "Record", "History") if visit.tab(tab) and is_shown_as_text()] == [
        *("Next step", "Record", "History")
    ]
    visit.clear().choose(two_projects(tmp_path / "export.zip", MARKUP))
    assert is_shown_as_text()


def test_a_dropped_program_is_never_run(own_visit, write):
    names = "html.py", "pypdf.py", "mimetypes.py", "plistlib.py", "csv.py"
    programs = [write(name, "raise RuntimeError('it ran')") for name in names]
    page = write("chat.html", f"<!doctype html><pre>{HEALTHY}</pre>")
    assert own_visit().open().choose(*programs, page).verdict == "ready"


def test_the_policy_allows_no_connection(visit):
    policy = visit.page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    rules = {name: sources for name, *sources in map(str.split, policy.split(";"))}
    assert rules["default-src"] == rules["form-action"] == ["'none'"]
    allowed = {source for sources in rules.values() for source in sources if not source.startswith("'sha256-")}
    assert allowed == {"'none'", "'wasm-unsafe-eval'", "data:"}
    refusal = """() => { const request = new XMLHttpRequest(); request.open("GET", "data:,x", false);
        try { request.send(); return request.responseText } catch (error) { return error.name } }"""
    assert visit.paste(HEALTHY).page.workers[-1].evaluate(refusal) == "NetworkError"  # it binds the worker too
    visit.errors.clear()


# Trouble


def test_an_old_browser_gets_a_plain_message(own_visit):
    visit = own_visit("delete window.DecompressionStream").open().paste(HEALTHY)
    assert "This browser is too old" in visit.text
    assert visit.downloaded_by("Save Paste 1")[1] == HEALTHY.encode()


def test_without_scripts_the_page_says_what_it_needs(browser, visit):
    assert "needs JavaScript" in Visit(browser, java_script_enabled=False).open().page.inner_text("main")
    assert "needs JavaScript" not in visit.page.inner_text("main")


def test_a_half_downloaded_page_says_so(own_visit, write):
    visit = own_visit()
    visit.page.goto(write("half.html", BUILT.read_bytes()[:5_000_000]).as_uri())
    visit.requests.clear()
    assert "download this page again" in visit.paste(HEALTHY).text


def test_a_failure_in_the_worker_loses_no_input(visit):
    break_the_worker(visit.paste(HEALTHY), "throw new Error('made to fail')")
    assert "Something went wrong" in visit.tab("History").text
    assert "2 backups" in visit.press("Try again").text


def test_running_out_of_memory_loses_no_input(own_visit, write):
    visit = own_visit().open().paste(HEALTHY)
    visit.page.workers[-1].evaluate("() => { WebAssembly.Memory.prototype.grow = () => { throw new RangeError() } }")
    assert "too large for the browser" in visit.choose(write("large.txt", "Much talk. " * 6_000_000 + HEALTHY)).text
    assert visit.verdict is None
    assert visit.press("Remove large.txt").verdict == "ready"


# Access


def test_the_keyboard_is_enough(visit):
    visit.paste(HEALTHY)
    assert visit.page.evaluate("document.activeElement.tagName") == "H1"  # so a screen reader says the verdict
    for key in ("Tab", "Enter"):
        visit.page.keyboard.press(key)
    visit.page.wait_for_selector(".receipt")
    assert visit.page.evaluate("navigator.clipboard.readText()").startswith("Here is recovery material")


def test_every_state_passes_axe_and_fits_a_phone(own_visit, tmp_path):
    visit, faults = own_visit().open(), []
    visit.page.evaluate((build_page.WEB / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    for state in tour(visit, tmp_path):
        for scheme, width in (("dark", 320), ("light", 1200)):
            visit.page.emulate_media(color_scheme=scheme)
            visit.page.set_viewport_size({"width": width, "height": 800})
            found = visit.page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")["violations"]
            faults += [(state, scheme, one["id"], one["nodes"][0]["html"]) for one in found]
            faults += [(state, "too wide")] * (visit.page.evaluate("document.documentElement.scrollWidth") > width)
    assert faults == []


# The build


def test_the_page_names_the_licence_of_all_that_it_bundles(visit):
    titles = " ".join(visit.page.locator("footer details details summary").all_text_contents()).lower()
    pins = (build_page.PAGE / "wheels.txt").read_text().splitlines()[1:]
    names = ["pyodide", "cpython", *(pin.split()[0].replace("==", " ") for pin in pins)]
    assert [name for name in names if name not in titles.replace("_", "-")] == []


@pytest.mark.usefixtures("browser")
def test_the_build_notices_a_dependency_that_is_not_pinned():
    needs = ["made-up>=1", "lark<1", "lark", "pyperclip", "other; sys_platform != 'emscripten'"]
    assert build_page.unmet(needs) == ["made-up>=1", "lark<1"]
