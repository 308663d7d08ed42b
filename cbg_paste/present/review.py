"""Shows the questions, step by step, with what a person needs in order to answer them."""

from collections.abc import Iterable, Sequence

from cbg_paste.codes import CODES
from cbg_paste.model import Block, Json, Source
from cbg_paste.present import parts
from cbg_paste.present.marking import marked
from cbg_paste.present.view import Option, Part, Styled, View
from cbg_paste.recovery.differences import Change, differences
from cbg_paste.recovery.entries import id_of, is_revoked, text_of, words_of
from cbg_paste.recovery.questions import KINDS, ONLY_ADDS, Question
from cbg_paste.recovery.verdict import Preflight
from cbg_paste.wording import CLIPBOARD, chat_name, count, date_of, day, place

_MOST_STEPS = 20
_LONGEST_PROMPT = 600
_NO_HTML_SIDE = "Only the copy's plain text could be read here, and ChatGPT's page leaves gaps in that."


def by_step(questions: Iterable[Question]) -> list[list[Question]]:
    steps: dict[str, list[Question]] = {}
    for question in questions:
        steps.setdefault(question.step, []).append(question)
    return list(steps.values())


def show_questions(view: View, preflight: Preflight, questions: Sequence[Question], with_options: bool = True) -> None:
    steps = by_step(questions)
    for step in steps[:_MOST_STEPS]:
        show_step(view, preflight, step, with_options)
    if len(steps) > _MOST_STEPS:
        view.section("question")
        view.line(f"There are questions about {count(len(steps) - _MOST_STEPS, 'more step')}. Answer these first.")


def show_step(view: View, preflight: Preflight, step: Sequence[Question], with_options: bool = False) -> None:
    """Show one step: what is the matter, each entry, and then where it happened."""
    view.section("question")
    said = view.sentence
    for question in step:
        if question.says != said:
            said = question.says
            view.line(Styled(said, "strong"))
        show_entry(view, question)
        if with_options:
            _show_options(view, question)
    view.table([(Styled(title, "faint"), value) for title, value in _context(step[-1]) if value])
    _advise(view, preflight, step[0])
    if any(question.offers_a_decision and question.answer is None for question in step):
        view.advise(ONLY_ADDS)


def show_entry(view: View, question: Question) -> None:
    was, now = question.was, question.now
    earlier, later = question.in_order
    if earlier and later and now:
        view.line(f"{id_of(now)}: ", *difference(earlier, later), indent=1)
    elif was:
        lead = "You would lose" if question.answer is None else "It is"
        view.line(f"{lead} ", Styled(f"“{text_of(was)}”", "strong"), indent=1)
    elif now:
        view.line(f"{id_of(now)}: ", Styled(f"“{text_of(now)}”", "strong"), indent=1)
    elif question.excerpt and question.kind != "unread":
        view.line(f"“{question.excerpt}”", indent=1)


def difference(before: Json, after: Json) -> list[Part]:
    """Return an entry's words with what changed in them marked, and then what changed in its target or standing."""
    is_reworded = words_of(before) != words_of(after)
    shown: list[Part] = marked(text_of(before), text_of(after)) if is_reworded else [text_of(after)]
    if "target" in before and before["target"] != after.get("target"):
        shown += [" (for ", *marked(before["target"], after.get("target", "")), ")"]
    if _standing(before) != _standing(after):
        shown += [" (", Styled(_standing(before), "removed"), " ", Styled(_standing(after), "added"), ")"]
    return shown


def _standing(entry: Json) -> str:
    if "delta_id" in entry:
        return "revoked" if is_revoked(entry) else "in force"
    return str(entry.get("status") or ("blocks the work" if entry.get("blocking") else "open"))


def _show_options(view: View, question: Question) -> None:
    kind = KINDS[question.kind]
    if question.can_restore:
        view.add(Option(kind.restore, "restore", question.id))
    view.add(Option(kind.accept, "accept", question.id))


def _context(question: Question) -> list[tuple[str, str]]:
    about, origin = question.about, question.origin
    when = date_of(about) if isinstance(about, Block) else None
    where = [chat_name(origin), day(when) if when else ""] if origin else []
    prompt = " ".join((question.prompt or "").split())
    if len(prompt) > _LONGEST_PROMPT:
        prompt = f"{prompt[: _LONGEST_PROMPT // 2]} [...] {prompt[-_LONGEST_PROMPT // 2 :]}"
    source = about.path if isinstance(about, Source) else ""
    details = f"{place(origin) if origin else source} ({question.code})"
    return [
        ("Its decision", question.decision or ""),
        ("You had said", prompt and f"“{prompt}”"),
        ("Where", ", ".join(filter(None, where))),
        ("Details", details),
    ]


def _advise(view: View, preflight: Preflight, question: Question) -> None:
    """Say how the trouble can be mended at its source, where that is more than the actions say."""
    block = question.about
    if question.kind == "unusable" and isinstance(block, Block):
        view.table([(Styled("Fault", "faint"), one.message) for one in parts.first_errors(block)])
        advise_on_a_block(view, preflight, block)
    elif question.kind in ("garbled", "not-restored"):
        view.advise(question.remedy)


def advise_on_a_block(view: View, preflight: Preflight, block: Block) -> None:
    is_a_plain_copy = any(one.path == CLIPBOARD and one.format == "text" for one in preflight.report.sources)
    if block.has("truncated") and block.origin.path == CLIPBOARD and is_a_plain_copy:
        view.advise(_NO_HTML_SIDE)
    view.advise(CODES[block.errors[0]].remedy)


def show_mending(view: View, preflight: Preflight) -> None:
    """Show how the mended backup differs from the newest one."""
    if preflight.mended and preflight.candidate:
        view.section("mending")
        view.line(Styled(f"What your answers change in backup number {preflight.candidate.highest_seq}:", "warn"))
        for change in differences(preflight.candidate.raw_state, preflight.mended.raw_state):
            if change.after is None:
                view.line(*change_in_words(change._replace(event="taken out")), indent=1)
            elif change.event not in ("restamped", "renumbered"):
                view.line(*change_in_words(change), indent=1)


def change_in_words(change: Change) -> list[Part]:
    """Return one change as a line, with a rewording marked."""
    lead = f"{change.subject} {change.id} {change.event}: "
    has_new_words = change.event == "changed" and change.subject not in ("source", "artifact")
    if has_new_words and change.before and change.after:
        shown = difference(change.before, change.after)
        if any(isinstance(part, Styled) for part in shown):
            return [lead, *shown]
    return [lead, change.detail]
