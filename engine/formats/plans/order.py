"""The order of a list's steps: as written, which their numbers must bear out, or by their times."""

from decimal import Decimal
from itertools import pairwise

from .lines import Line
from .lists import StepList
from .steps import Step, refusal


def is_timed(plan: StepList) -> bool:
    return any(line.time is not None for line in plan.lines)


def in_order_of_time(plan: StepList) -> tuple[list[Step], int | None]:
    """The steps, and the index of the first that starts at the same time as the one before it."""
    timed: list[tuple[Decimal, Step, Line]] = []
    for line in plan.lines:
        for step in line.steps:
            if line.time is None:
                raise refusal(line.number, line.text, "has no time, though other steps have")
            timed.append((line.time, step, line))
    timed.sort(key=lambda entry: entry[0])
    steps = [step for _, step, _ in timed]
    for index, ((start, _, first), (next_start, _, second)) in enumerate(pairwise(timed), 1):
        if next_start == start:
            return steps, index
        if first.duration is not None and next_start < start + first.duration:
            raise refusal(
                second.number, second.text, f"starts before the time of the step on line {first.number} is over"
            )
    return steps, None


def check_numbers(plan: StepList, follows_a_list: bool) -> list[str]:
    """Refuse numbers that disagree with the order of the lines. Returns a notice if some are skipped."""
    numbered = [(line, line.label) for line in plan.lines if line.steps and line.label]
    if not numbered:
        return []
    first, label = numbered[0]
    if follows_a_list and first is plan.lines[0] and label.number > (1, 1):
        raise refusal(first.number, first.text, "starts a second list part of the way through; write the whole plan")
    if all(label.number == (1,) for _, label in numbered):  # Markdown counts such a list by itself
        return []
    notices = []
    counted = StepList([])
    if plan.heading and not plan.heading.is_sibling_of(first):
        counted.add([plan.heading])
    for line in plan.lines:
        latest = counted.numbers.get(line.label.style) if line.label else None
        if line.label and latest and line.steps:
            if line.label.number <= latest:
                raise refusal(line.number, line.text, "is numbered out of order; keep one list, with rising numbers")
            if line.label.number[0] > latest[0] + 1 and len(counted.lines[-1].steps) < 2:
                notices.append(f"The numbers jump at line {line.number}; the steps are checked as they stand.")
        counted.add([line])
    return notices[:1]
