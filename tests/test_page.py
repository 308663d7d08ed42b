"""The built page, opened from disk in real Chromium with the network off."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from email.message import EmailMessage

import pytest
from conftest import ROOT
from made_up import chat, delta, edited, guide_form, pretty, reply
from page_states import CUT_OFF, REWRITTEN, UNUSABLE, break_the_worker, long_export, tour, two_projects, winding
from playwright.sync_api import sync_playwright

sys.path.append(str(ROOT / "tools"))
import build_page
from page_driver import BUILT, Visit, chromium, launch

SAMPLE = ROOT / "samples/chat.txt"
DOCUMENTS = sorted((ROOT / "tests/documents").iterdir())
HEALTHY = chat(delta(1), delta(2))
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b>'


@pytest.fixture(scope="module")
def browser():
    if not (chromium() and shutil.which("npm")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the page's tests need Chromium and npm")
    subprocess.run([sys.executable, ROOT / "tools/build_page.py"], check=True)
    with sync_playwright() as playwright:
        yield launch(playwright)


def assert_it_kept_to_itself(visit):
    assert [url for url in visit.requests if url != BUILT.as_uri() and not url.startswith(("data:", "blob:"))] == []
    assert visit.errors == []


@pytest.fixture(scope="module")
def open_page(browser):
    return Visit(browser).open()


@pytest.fixture
def visit(open_page):
    """Python takes seconds to start, so most tests share one page."""
    open_page.errors.clear()
    yield open_page.clear()
    assert_it_kept_to_itself(open_page)


@pytest.fixture
def own_visit(browser):
    """For a test that leaves its page changed. It is not yet opened."""
    made = []
    yield lambda before="": made.append(Visit(browser, before)) or made[-1]
    for one in made:
        one.context.close()
        assert_it_kept_to_itself(one)


@pytest.fixture
def command(cli, write):
    """What the command hands over for a text."""
    return lambda text, *words: cli("preflight", write("chat.txt", text), *words).stdout


# Handing over


def test_a_paste_gives_the_commands_message_and_state(visit, command):
    assert visit.paste(HEALTHY).verdict == "ready"
    assert visit.copied_by("Copy the message") == command(HEALTHY, "--message", "-")
    assert "Paste it as the first message" in visit.text
    state = command(HEALTHY, "--state", "-").encode()
    assert visit.downloaded_by("Download SESSION_STATE.json") == ("SESSION_STATE.json", state)


def test_guide_form_is_only_offered_as_a_download(visit, command):
    visit.paste(text := pretty(guide_form(2)))
    assert visit.page.locator("#stage [data-does]").all_inner_texts() == ["Download SESSION_STATE.json"]
    assert visit.downloaded_by("Download SESSION_STATE.json")[1] == command(text, "--state", "-").encode()


def test_what_was_said_since_stands_beside_the_button(visit, cli):
    card = visit.press("Try a sample").page.inner_text(".headline")
    assert card.index("I will ask the volunteers") < card.index("Was anything approved") < card.index("No: copy")
    assert visit.copied_by("No: copy") == cli("preflight", SAMPLE, "--message", "-").stdout
    assert visit.copied_by("Yes: copy") == cli("preflight", SAMPLE, "--ask-again", "--message", "-").stdout
    visit.page.get_by_text("Read all that was said").click()
    assert "You are welcome." in visit.text


def test_a_hold_is_mended_by_pasting_the_answer(visit, command):
    assert visit.paste(CUT_OFF).verdict == "hold"
    request = visit.copied_by("Copy a request for the old chat")
    assert request == command(CUT_OFF, "--ask-again", "--message", "-")
    assert visit.paste(f"{CUT_OFF}You said:\n{request}\nChatGPT said:\n{reply(delta(2))}").verdict == "ready"
    assert visit.sources == ["Paste 1", "Paste 2"]
    assert '"seq": 2' in visit.copied_by("opy the message")


def test_what_was_reworded_can_be_put_back(visit):
    assert "three weeks" in visit.paste(REWRITTEN).copied_by("Put it all back")


def test_a_rebuild_needs_a_scope(visit, command):
    visit.paste(UNUSABLE).press("Authorise a rebuild").page.fill("#scope", " ")
    assert visit.press("Write the authorisation").page.is_visible("#scope")
    visit.page.fill("#scope", "")
    visit.paste("Only the loans").press("Write the authorisation")
    assert visit.sources == ["Paste 1"]
    assert "Only the loans" in visit.page.inner_text(".preview")
    expected = command(UNUSABLE, "--authorize-l1a", "Only the loans", "--message", "-")
    assert visit.copied_by("Copy the authorisation") == expected


def test_a_typed_scope_replaces_the_broad_one(visit):
    visit.paste(UNUSABLE).press("Authorise a rebuild").page.keyboard.type("Only the loans")
    visit.press("Write the authorisation")
    assert "authorisation: Only the loans\n" in visit.page.inner_text(".preview")
    assert "Start the next chat with your authorisation" in visit.page.inner_text("main")


def test_a_fresh_install_is_offered_only_without_a_record(visit, cli):
    expected = cli("preflight", "--fresh-install", "--message", "-").stdout
    assert visit.press("Declare a fresh install").copied_by("Copy the declaration") == expected
    assert visit.paste(CUT_OFF).verdict == "hold"
    assert not visit.button("fresh install").is_visible()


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


@pytest.mark.parametrize("way", ["choose", "drop"])
def test_a_folder_is_read_to_its_depth(visit, write, tmp_path, way):
    for number in range(120):  # a browser lists a hundred at a time
        write(f"saved/note {number}.txt", "Nothing here.")
    write("saved/z/deeper/chat.txt", HEALTHY)
    getattr(visit, way)(tmp_path / "saved")
    assert (visit.sources, visit.verdict) == (["saved"], "ready")
    assert "Read 121 files" in visit.text


def test_a_mail_is_read_with_what_pyodide_has(visit, write):
    mail = EmailMessage()
    mail.set_content("The chat is attached.")
    mail.add_attachment(HEALTHY, filename="chat.txt", charset="shift_jis")
    assert visit.choose(write("mail.eml", mail.as_bytes())).verdict == "ready"


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: path.name)
def test_a_document_gets_the_commands_verdict(visit, cli, path):
    assert visit.choose(path).verdict == json.loads(cli("preflight", "--json", path).stdout)["preflight"]["verdict"]
    assert "Could not read" not in visit.text


def test_the_sample_never_mixes_with_a_real_chat(visit):
    assert visit.press("Try a sample").paste(HEALTHY).sources == ["Paste 1"]
    assert "number 2" in visit.page.inner_text("#stage h1")


def test_an_empty_paste_says_so(visit):
    visit.page.evaluate("navigator.clipboard.writeText(' ')")
    visit.page.keyboard.press("ControlOrMeta+V")
    assert "no text" in visit.page.inner_text("#notice")
    assert visit.sources == []


def test_a_phones_keyboard_can_fill_the_box(visit):
    visit.page.fill("#box", HEALTHY)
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


def test_an_unread_file_holds_until_it_is_replaced_or_left_out(visit, write):
    broken = write("export.zip", b"PK\x03\x04 and no more")
    assert visit.paste(HEALTHY).choose(broken).verdict == "hold"
    assert visit.press("Leave out export.zip").verdict == "ready"
    with visit.choose(broken).page.expect_file_chooser() as chooser:
        visit.button("Replace export.zip").click()
    chooser.value.set_files(write("newer.txt", chat(delta(3))))
    assert (visit.settle().sources, visit.verdict) == (["Paste 1", "newer.txt"], "ready")


def test_a_file_that_is_gone_is_an_unread_source(visit, write):
    visit.choose(gone := write("gone.txt", chat(delta(3))))
    gone.unlink()
    assert visit.choose(write("chat.txt", HEALTHY)).verdict == "hold"
    assert "Could not read gone.txt" in visit.text


def test_another_encoding_can_be_named(visit, write):
    text = chat(edited(delta(1), "current_state.authorized_deltas.0.scope", "Open the café"))
    assert visit.choose(write("chat.txt", text.encode("cp1252"))).verdict != "ready"
    assert "Open the café" in visit.press("Western ANSI").copied_by("Copy the message")


def test_a_project_is_chosen_by_its_titles(visit, cli, tmp_path):
    export = two_projects(tmp_path / "export.zip")
    assert visit.drop(export).verdict == "hold"
    visit.page.locator(".project", has_text="Opening hours").get_by_role("button").click()
    expected = cli("preflight", export, "--project", "g-p-library", "--message", "-").stdout
    assert visit.settle().copied_by("Copy the message") == expected


def test_the_projects_of_a_kept_zip_are_known_by_their_titles(visit, write, tmp_path):
    kept = write(*visit.drop(two_projects(tmp_path / "export.zip")).downloaded_by("Download the blocks"))
    visit.clear().choose(kept).page.locator(".project", has_text="Library handbook").first.get_by_role("button").click()
    assert "You chose one record" in visit.settle().text


def test_reading_an_export_shows_progress_and_can_be_cancelled(visit, tmp_path):
    visit.paste(HEALTHY).page.set_input_files("#files", long_export(tmp_path / "large.zip"))
    visit.page.wait_for_selector("progress[value]")
    assert visit.verdict is None
    assert "no verdict" in visit.press("Cancel").text
    assert (visit.sources, visit.verdict) == (["Paste 1", "large.zip"], None)
    assert "5,001 conversations" in visit.press("Read again").text


# Reading


def test_a_rewritten_approval_is_shown_word_by_word(visit):
    visit.paste(REWRITTEN)
    assert [visit.page.locator(tag).all_inner_texts() for tag in ("del", "ins")] == [["three"], ["two", "only"]]


def test_the_record_is_a_document(visit, cli, write):
    visit.choose(path := write("chat.txt", HEALTHY)).tab("Record")
    assert "Drop late fees for children" in visit.page.inner_text("[data-name=in_force]")
    assert visit.downloaded_by("Markdown")[1].decode() == cli("show", path.name, "--markdown").stdout


def test_the_timeline_has_each_step_and_gap(visit):
    for text in winding():
        visit.paste(text)
    stops = visit.tab("History").page.locator("[data-lane]")
    assert sorted(stops.evaluate_all("all => all.map(one => `${one.dataset.name} ${one.dataset.lane}`)")) == [
        *("gap on", "rejected on", "snapshot on", "snapshot on", "snapshot on", "snapshot on")
    ]


def test_a_long_history_comes_in_batches(visit):
    visit.paste(chat(*(delta(seq, 1) for seq in range(1, 131)))).tab("History")
    assert visit.page.locator("[data-lane]").count() == 100
    assert visit.press("Show more").page.locator("[data-lane]").count() == 130


def test_a_word_is_explained_where_it_appears(visit):
    visit.paste("Hello").page.locator(".term", has_text="CBG").click()
    assert "Canon Boundary Guard: the" in visit.text


# Keeping


def test_the_zip_is_a_kept_folder(visit, cli, write, tmp_path):
    name, data = visit.paste(CUT_OFF).downloaded_by("Download the blocks")
    cli("check", write("chat.txt", CUT_OFF), "--save", "kept")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {member.partition("/")[2]: archive.read(member) for member in archive.namelist()}
    blocks = {path.name: path.read_bytes() for path in (tmp_path / "kept").iterdir() if "log" not in path.name}
    assert blocks.items() < files.items()
    assert json.loads(cli("preflight", "--json", write(name, data)).stdout)["preflight"]["verdict"] == "hold"
    assert visit.clear().choose(tmp_path / name).verdict == "hold"


def test_the_page_stores_nothing(own_visit):
    visit = own_visit().open().paste(HEALTHY)
    stored = "async () => [localStorage.length, sessionStorage.length, document.cookie, await indexedDB.databases()]"
    assert visit.page.evaluate(stored) == [0, 0, "", []]
    visit.page.reload()
    assert (visit.sources, visit.page.input_value("#box")) == ([], "")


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
    assert [tab for tab in ("Next step", "Record", "History", "Blocks") if visit.tab(tab) and is_shown_as_text()] == [
        *("Next step", "Record", "History", "Blocks")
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
    needs = ["made-up>=1", "lark<1", "lark", "rich", "other; sys_platform != 'emscripten'"]
    assert build_page.unmet(needs) == ["made-up>=1", "lark<1"]
