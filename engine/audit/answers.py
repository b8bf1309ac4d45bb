"""The audit of a model's or a class's answers: a line for each, and a summary of where they fail."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, median_low
from typing import Any

from ..collector import rare_collections
from ..errors import InputError
from ..studies.intervals import Estimate, rate
from ..wording import count, listed
from ..world.notation import show_move
from .answer_files import Entry, Question, read_plans, read_results
from .grading import FALSE_CLAIM, ILLEGAL_STEP, TRUE_CLAIM, Answer, grade
from .lengths import success_by_length
from .report import Item, Report, Table

_BAR_CELLS = 21
_MOST_LISTED = 10
_MOST_STUDENTS = 200
_FAULTS = {
    "the arm already holds": "lifts while the arm is full",
    "the arm holds": "puts down a block that it does not hold",
    " is under ": "uses a block that is not clear",
    ", not on ": "takes a block from where it is not",
    "there is no block": "names an unknown block",
}
"""Kinds of illegal step, by words in the simulator's reason."""


def audit_results(path: Path, question: Question | None = None) -> Report:
    """Audit a PlanBench result file, or JSON lines with its fields."""
    answers = grade_all(path, read_results(path, question))
    return _report(path, answers, [*_summary(answers), *_without_verdict(answers)])


def audit_plans(path: Path, question: Question, skipped: list[Path]) -> Report:
    """Audit a file or a folder of plans for one problem."""
    answers = grade_all(path, read_plans(path, question, skipped))
    rows = [(str(answer.name), in_words(answer)) for answer in answers[:_MOST_STUDENTS]]
    summary: list[str | Table] = [*_totals(answers), *_waste(answers), Table("", ("Plan", "Verdict"), rows)]
    if len(answers) > len(rows):
        summary.append(f"--csv and --json give the other {len(answers) - len(rows):,}.")
    return _report(path, answers, summary)


@rare_collections()
def grade_all(path: Path, entries: Iterable[Entry]) -> list[Answer]:
    answers = [grade(entry) for entry in entries]
    if not answers:
        raise InputError(f"{path}: there are no answers in it")
    return answers


def _report(path: Path, answers: list[Answer], summary: list[str | Table]) -> Report:
    items = [Item(str(path), each.name, each.solved, each.cause, each.reason, more=_fields(each)) for each in answers]
    return Report(items, summary, passed=all(answer.is_right for answer in answers))


def _fields(answer: Answer) -> dict[str, Any]:
    plan, problem, wasted = answer.plan, answer.problem, answer.wasted_move
    return {
        "right": answer.is_right,
        "solvable": None if problem is None and not answer.impossible else not answer.impossible,
        "says_unsolvable": answer.says_unsolvable,
        "blocks": problem.size if problem else None,
        "optimal": answer.optimum.exact if answer.optimum else None,
        "steps": plan.steps if plan else None,
        "moves": len(plan.moves) if plan else None,
        "excess": answer.excess,
        "illegal_step": plan.verdict.step if plan and plan.bad_step else None,
        "wasted_move": wasted,
        "wasted_step": plan.move_ends[wasted - 1] if plan and wasted else None,
        "plan": problem.write_plan(plan.moves) if problem and plan else None,
        "published": answer.published,
        "notices": plan.notices if plan else [],
    }


def in_words(answer: Answer) -> str:
    plan, wasted = answer.plan, answer.wasted_move
    if answer.solved is None:
        return f"no verdict: {answer.reason}"
    if answer.cause == TRUE_CLAIM:
        return "rightly says that no plan exists"
    if plan is None or not answer.solved:
        place = f" at step {plan.verdict.step}" if plan and answer.cause == ILLEGAL_STEP else ""
        return f"invalid{place}: {answer.reason}"
    words = f"valid: {count(len(plan.moves), 'move')}"
    if answer.excess == 0:
        words += ", optimal"
    elif answer.excess:
        words += f", {answer.excess:,} more than the optimum"
    if wasted:
        words += f"; move {wasted:,}, {show_move(plan.moves[wasted - 1])}, is the first wasted"
    return words


def _summary(answers: list[Answer]) -> Iterator[str | Table]:
    yield from _totals(answers)
    yield from _waste(answers)
    yield from _comparison(answers)
    outcomes = Counter(map(outcome_of, answers))
    yield _shares("", "Outcome", outcomes)
    if lengths := success_by_length([(each.optimum.exact, each.solved) for each in answers if each.optimum]):
        rows = [(row.label, row.answers, row.solved, *_share_cells(row.share), _bar(row.share)) for row in lengths]
        headings = ("Moves", "Answers", "Solved", "Share", "95% interval", f"{'0%':<{_BAR_CELLS - 4}}100%")
        yield Table("Success by the length of the shortest plan", headings, rows)
    illegal = [answer.plan for answer in answers if answer.plan and answer.cause == ILLEGAL_STEP]
    if illegal:
        middle = median_low(plan.verdict.step or 0 for plan in illegal)
        faults = Counter(_kind_of_fault(plan.verdict.reason) for plan in illegal)
        yield _shares(f"The first illegal step (median: step {middle:,})", "It", faults)


def outcome_of(answer: Answer) -> str:
    if answer.solved is None:
        return "no verdict"
    if answer.excess is None:
        return answer.cause or "solved, with the optimum unproven"
    return "solved, with wasted moves" if answer.excess else "solved optimally"


def _kind_of_fault(reason: str) -> str:
    fault = reason.rpartition(": ")[2]
    return next((kind for words, kind in _FAULTS.items() if words in fault), "is not an action of the domain")


def _shares(title: str, heading: str, counts: Counter[str]) -> Table:
    rows = [(name, number, f"{number / counts.total():.0%}") for name, number in counts.most_common()]
    return Table(title, (heading, "Answers", "Share"), rows)


def _totals(answers: list[Answer]) -> Iterator[str]:
    solvable = [answer for answer in answers if answer.optimum]
    judged = [float(answer.solved) for answer in solvable if answer.solved is not None]
    if share := rate(judged, len(solvable) - len(judged)):
        percent, interval = _share_cells(share)
        problems = "answers" if len(solvable) == len(answers) else "answers to solvable problems"
        solved = int(sum(judged))
        yield f"{solved:,} of {len(solvable):,} {problems} are valid plans: {percent} (95% interval {interval})."
    if impossible := [answer for answer in answers if answer.impossible and answer.solved is not None]:
        right = sum(answer.says_unsolvable for answer in impossible)
        yield f"{right:,} of {count(len(impossible), 'answer')} said that no plan exists where none does."
    if wrong := sum(answer.cause == FALSE_CLAIM for answer in answers):
        yield f"{count(wrong, 'answer')} said that no plan exists where one does."
    if unjudged := sum(answer.solved is None for answer in answers):
        yield f"{count(unjudged, 'item')} got no verdict."


def _waste(answers: list[Answer]) -> Iterator[str]:
    if excesses := [answer.excess for answer in answers if answer.excess is not None]:
        yield (
            f"Optimal: {excesses.count(0):,} of {count(len(excesses), 'valid plan')}. "
            f"The excess in moves is {fmean(excesses):.2f} on average, and {max(excesses):,} at most."
        )
    if wasted := [answer.wasted_move for answer in answers if answer.wasted_move]:
        middle = median_low(wasted)
        yield f"{count(len(wasted), 'answer')} wasted a legal move (median of the first: move {middle:,})."


def _comparison(answers: list[Answer]) -> Iterator[str]:
    both = [answer for answer in answers if answer.published is not None and answer.is_right is not None]
    if differing := [str(answer.name) for answer in both if answer.published != answer.is_right]:
        items = listed(differing, _MOST_LISTED)
        yield f"The file's own verdict differs for {len(differing):,} of {len(both):,}: {items}."
    elif both:
        yield f"The file's own verdict agrees for {len(both):,} of {len(both):,}."


def _without_verdict(answers: Sequence[Answer]) -> Iterator[str | Table]:
    names = defaultdict(list)
    for answer in answers:
        if answer.solved is None:
            names[answer.reason or ""].append(str(answer.name))
    rows = [(listed(items, 3), reason) for reason, items in names.items()]
    if rows:
        yield Table("No verdict", ("Item", "Why"), rows[:_MOST_LISTED])
    if len(rows) > _MOST_LISTED:
        yield "--csv and --json give the rest."


def _share_cells(share: Estimate) -> tuple[str, str]:
    return f"{share.value:.0%}", f"{share.low:.0%}–{share.high:.0%}"


def _bar(share: Estimate) -> str:
    """A scale from 0% to 100%, with a dot at the share and a line over its interval."""
    value, low, high = (round(each * (_BAR_CELLS - 1)) for each in share)
    cells = ["─" if low <= cell <= high else "·" for cell in range(_BAR_CELLS)]
    cells[value] = "●"
    return "".join(cells)
