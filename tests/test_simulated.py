"""Seeded properties of the pre-flight, over simulated projects."""

import io
import random
import re

import pytest
from made_up import reply
from simulated import Project

from cbg_paste import ask_again_message, check, check_text, keep, paste_message, preflight
from cbg_paste.recovery.entries import plain
from cbg_paste.recovery.narrowing import to_what_was_given
from cbg_paste.store.reading import Folder

SEEDS = range(8)


def answer_on(texts, **answers):
    return preflight(check(*(io.BytesIO(text.encode()) for text in texts)), **answers)


def outcome(answer):
    return answer.verdict, answer.candidate.state, {question.id for question in answer.questions}


def in_force(entries):
    return {plain(entry["scope"]) for entry in entries if entry["status"] != "revoked"}


def slipped(seed, slips):
    """A project with harmless drift before, between and after some slips, and the approvals that it should have."""
    project = Project(seed).go_on(seed % 4)
    for slip in slips:
        slip(project)
        project.go_on(project.rng.randrange(3), Project.WITHIN_A_CHAT)
    return project


@pytest.mark.parametrize("seed", range(30))
def test_harmless_drift_is_never_asked_about(seed):
    project = Project(seed)
    for _ in range(8):
        texts = project.go_on(2).texts()
        project.rng.shuffle(texts)
        answer = answer_on(texts)
        assert [question.message for question in answer.questions] == []
        assert answer.block.state == project.last["current_state"]


@pytest.mark.parametrize("seed", range(60))
def test_ready_has_just_what_the_operator_approved_and_restoring_loses_nothing(seed):
    rng = random.Random(seed)
    project = slipped(seed, rng.choices(Project.LOSSES, k=rng.randint(1, 3)))
    texts = project.texts()
    answer = answer_on(texts, as_one=True)
    assert answer.verdict == "hold" or in_force(answer.block.state["authorized_deltas"]) == project.approved

    mended = answer_on(texts, restore="all", as_one=True)
    restored = in_force(mended.block.state["authorized_deltas"])
    assert restored >= project.approved
    assert restored.isdisjoint(project.revoked)

    message = paste_message(mended)
    (block,) = check_text(message).blocks
    assert (block.findings, block.seq) == ((), block.state["state_seq"])
    for sources in ([message], [*texts, f"You said:\n{message}ChatGPT said:\nRestored.\n"]):
        read_back = answer_on(sources)
        assert [question.message for question in read_back.questions] == []
        assert read_back.block.state == block.state


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("slip", Project.SLIPS)
def test_a_slip_is_never_ready_and_the_order_of_sources_does_not_matter(seed, slip):
    project = Project(seed).go_on(seed % 6)
    slip(project)
    texts = project.texts()
    first = answer_on(texts, as_one=True)
    assert first.verdict == "hold"
    for _ in range(3):
        project.rng.shuffle(texts)
        assert outcome(answer_on(texts, as_one=True)) == outcome(first)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("slip", [slip for slip in Project.SLIPS if slip is not Project.give_an_example])
def test_an_obedient_answer_to_the_request_is_valid_and_ends_the_hold(seed, slip):
    project = Project(seed).go_on(seed % 6)
    project.entries = slip(project)
    request = ask_again_message(answer_on(project.texts(), as_one=True))
    assert (check_text(request).blocks, check_text(request).signs) == ((), ())

    project.seq = int(re.search(r"a number above (\d+)", request)[1])
    changed = re.findall(r"(?m)^- delta_id: (.*)", request)
    project.print(f"Mended: {', '.join(changed)}", user=request, mode="B")
    mended = answer_on(project.texts())
    assert [question.message for question in mended.questions] == []
    assert mended.block.state == project.last["current_state"]


@pytest.mark.parametrize("seed", range(30))
def test_a_folder_gives_its_chats_verdict_in_any_order_of_saving(seed, tmp_path):
    project, moments = Project(seed), []
    for _ in range(3):
        moments += project.go_on(2).texts()
    if seed % 3:
        Project.SLIPS[seed % len(Project.SLIPS)](project)
    moments = sorted({*moments, *project.texts()})
    random.Random(seed).shuffle(moments)
    for text in moments:
        keep(check_text(text), tmp_path)
    assert outcome(preflight(check(tmp_path))) == outcome(answer_on(project.texts()))


@pytest.mark.parametrize("seed", range(20))
def test_copying_reply_after_reply_never_gives_an_older_state(seed, tmp_path):
    """As `watch` gets them from the Copy button: each alone, with nothing of its chat."""
    project = Project(seed).go_on(5)
    for turn in (turn for chat in project.chats for turn in chat if reply("")[:-6] in turn):
        keep(check_text(re.split(r"(?m)^(?:ChatGPT .*|## Response):\n", turn)[1], "clipboard"), tmp_path)
    assert preflight(check(tmp_path), accept="all").block.state == project.last["current_state"]


@pytest.mark.parametrize("seed", range(16))
def test_passing_over_the_saves_of_other_records_changes_no_verdict(seed, tmp_path):
    project = slipped(seed, [Project.SLIPS[seed % len(Project.SLIPS)]])
    for text in (*project.texts(), *Project(seed + 100).go_on(3, [Project.approve]).texts()):
        keep(check_text(text), tmp_path)
    project.open_a_chat()
    project.approve()
    given = check_text(project.texts()[-1])
    whole, related = (Folder(str(tmp_path), given, only_related).report for only_related in (False, True))
    assert len(related.blocks) < len(whole.blocks)
    assert outcome(preflight(to_what_was_given(related))) == outcome(preflight(to_what_was_given(whole)))
