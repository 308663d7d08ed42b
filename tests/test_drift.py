"""Seeded properties of the pre-flight, over a simulated project."""

import io
import random
import re

import pytest
from made_up import reply
from simulated import Project

from cbg_paste import ask_again_message, check, check_text, keep, preflight, state_file
from cbg_paste.app.memory import in_copy_order, save
from cbg_paste.recovery.choices import choices

SEEDS = range(12)


def answer(texts):
    return preflight(check(*(io.BytesIO(text.encode()) for text in texts)))


def outcome(result):
    return result.verdict, result.candidate.state, {hold.code for hold in result.holds}


@pytest.mark.parametrize("seed", range(40))
def test_harmless_drift_never_holds(seed):
    project = Project(seed)
    for _ in range(8):
        texts = project.go_on(2).texts()
        project.rng.shuffle(texts)
        result = answer(texts)
        assert [hold.case.message for hold in result.holds] == []
        assert result.block.state == project.last["current_state"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("loss", Project.LOSSES)
def test_a_dropped_or_rewritten_approval_is_never_ready(seed, loss):
    project = Project(seed).go_on(seed % 6)
    loss(project)
    for step in (Project.approve, Project.renumber, Project.restyle, Project.decline):
        result = answer(project.texts())
        assert result.verdict == "hold"
        assert all(choice.losses for choice in choices(result) if choice.block is result.candidate)
        step(project)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("slip", Project.SLIPS)
def test_a_right_answer_to_the_request_clears_the_hold(seed, slip):
    project = Project(seed).go_on(seed % 6)
    project.entries = slip(project)
    held = answer(project.texts())
    assert held.verdict == "hold"
    request = ask_again_message(held)
    assert check_text(request)[::3][:2] == ((), ())  # no block, and no sign
    above = re.search(r"a number above (\d+)", request)
    project.seq = int(above[1]) if above else project.seq
    if slip is Project.give_an_example:
        project.say(request, reply(project.last))
    else:
        project.print("The record, mended", user=request, mode="B")
    mended = answer(project.texts())
    assert [hold.case.message for hold in mended.holds] == []
    assert mended.block.state == project.last["current_state"]


@pytest.mark.parametrize("seed", range(30))
def test_a_folder_gives_its_chats_verdict_in_any_order_of_saving(seed, tmp_path):
    project, moments = Project(seed), []
    for _ in range(3):
        moments += project.go_on(2).texts()
    if seed % 3:
        Project.SLIPS[seed % len(Project.SLIPS)](project)
    moments = list({*moments, *project.texts()})
    random.Random(seed).shuffle(moments := sorted(moments))
    for text in moments:
        keep(check_text(text), tmp_path)
    assert outcome(preflight(check(tmp_path))) == outcome(answer(project.texts()))


@pytest.mark.parametrize("seed", range(20))
def test_copying_reply_after_reply_gives_the_chats_verdict(seed, tmp_path):
    """As `watch` does it. It remembers nothing but the folder, so each copy might follow a restart."""
    project = Project(seed).go_on(5)
    if seed % 2:
        Project.SLIPS[seed // 2 % 8](project)
    for turn in (turn for chat in project.chats for turn in chat if "```json\n{" in turn):
        copied = check_text(re.split(r"(?m)^(?:ChatGPT .*|## Response):\n", turn)[1], "clipboard")
        assert not save(in_copy_order(check(tmp_path), copied), str(tmp_path)).error
    kept, whole = preflight(check(tmp_path)), answer(project.texts())
    if {hold.code for hold in whole.holds} != {"moved-on"}:  # that reply had no block, and was not copied
        assert kept.verdict == whole.verdict
        assert not whole.block or state_file(kept) == state_file(whole)
