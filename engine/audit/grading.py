"""Grading one answer: its verdict, its first illegal step, its first wasted move and its excess."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from ..errors import InputError
from ..formats.plan_file import CheckedPlan, check_plan
from ..formats.plans.claims import says_no_plan_exists
from ..formats.plans.spans import Span, find_spans
from ..formats.problem_file import Source
from ..puzzle.distance import Distance
from ..puzzle.validate import Verdict
from ..world.exact import solve
from ..world.goal import Goal
from ..world.problem import Problem
from ..world.state import Move, State, apply_move, supports
from .answer_files import Entry

ILLEGAL_STEP = "illegal step"
GOAL_MISSED = "goal not reached"
NO_PLAN = "no plan given"
FALSE_CLAIM = "wrongly said unsolvable"
TRUE_CLAIM = "rightly said unsolvable"
MISSED_IMPOSSIBILITY = "did not say unsolvable"

PROOF_SECONDS = 2.0
"""The time for one distance. After it, the distance is a range."""


@dataclass(frozen=True)
class Answer:
    name: str | int
    text: str
    problem: Problem | None = None
    """None if it cannot be read. If no plan exists, it has an empty goal or is None."""
    impossible: str | None = None
    """Why the problem has no plan."""
    solved: bool | None = None
    """True only for a plan that the simulator verifies. None if there is no verdict."""
    cause: str | None = None
    reason: str | None = None
    """Why it is not solved, or why there is no verdict."""
    plan: CheckedPlan | None = None
    """The steps as they were read, and the legal moves."""
    optimum: Distance | None = None
    wasted_move: int | None = None
    """The number of the first legal move that is proven not to bring the goal closer."""
    says_unsolvable: bool = False
    published: bool | None = None

    @property
    def is_right(self) -> bool | None:
        """Whether it is a valid plan, or a true statement that there is none."""
        return self.solved or (None if self.solved is None else self.cause == TRUE_CLAIM)

    @property
    def excess(self) -> int | None:
        if self.solved and self.plan and self.optimum and self.optimum.exact is not None:
            return len(self.plan.moves) - self.optimum.exact
        return None

    def spans(self) -> list[Span | None]:
        """For each step of the plan, the slice of `text` that holds its words."""
        return find_spans(self.text, self.plan.written) if self.plan else []


def grade(entry: Entry) -> Answer:
    answer = Answer(entry.name, entry.text, reason=entry.fault, published=entry.published)
    if entry.question is None:
        return answer
    source, impossible = entry.question
    answer = replace(answer, problem=source.problem if source else None, impossible=impossible)
    if source and not impossible and not entry.is_unanswered:
        answer = replace(answer, optimum=_distance(source.problem.start, source.problem.goal))
    if entry.fault:
        return answer
    if impossible or source is None:
        return _grade_impossible(answer, source)
    try:
        plan = check_plan(entry.text, source, may_have_none=True)
    except InputError as error:
        return replace(answer, reason=str(error))
    return replace(
        answer,
        solved=plan.verdict.valid,
        cause=_cause(plan),
        reason=plan.verdict.reason or None,
        plan=plan,
        wasted_move=_first_wasted_move(source.problem, plan.moves),
        says_unsolvable=plan.says_unsolvable,
    )


def _cause(plan: CheckedPlan) -> str | None:
    if plan.verdict.valid:
        return None
    if plan.says_unsolvable:
        return FALSE_CLAIM
    if plan.bad_step:
        return ILLEGAL_STEP
    return GOAL_MISSED if plan.steps else NO_PLAN


def _grade_impossible(answer: Answer, source: Source | None) -> Answer:
    """No plan can be valid. Any steps are still taken, so that they can be shown."""
    reason = f"the problem is unsolvable: {answer.impossible}"
    plan = None
    if source:
        with suppress(InputError):
            plan = check_plan(answer.text, source, may_have_none=True)
    if plan and not plan.bad_step:
        plan = replace(plan, verdict=Verdict(False, plan.steps + 1, reason))
    says_so = says_no_plan_exists(answer.text)
    cause = TRUE_CLAIM if says_so else MISSED_IMPOSSIBILITY
    return replace(answer, solved=False, cause=cause, reason=reason, plan=plan, says_unsolvable=says_so)


@lru_cache(maxsize=4096)
def _distance(state: State, goal: Goal) -> Distance:
    deadline = time.perf_counter() + PROOF_SECONDS
    solution = solve(state, goal, lambda: time.perf_counter() > deadline)
    return Distance(solution.lower_bound, solution.upper_bound)


def _first_wasted_move(problem: Problem, moves: list[Move]) -> int | None:
    """None if no move is wasted, or if the solver cannot tell in time which is the first."""
    state, goal = problem.start, problem.goal
    left = _distance(state, goal).exact
    deadline = time.perf_counter() + PROOF_SECONDS
    for number, (block, target) in enumerate(moves, 1):
        if supports(state)[block] == target:
            return number
        after = apply_move(state, (block, target))
        least_change, most_change = problem.solver.change(state, after)
        if least_change >= 0:
            return number
        if most_change >= 0:
            if left is None or time.perf_counter() > deadline:
                return None
            distance = _distance(after, goal)
            if distance.low >= left:
                return number
            if distance.high >= left:
                return None
        state = after
        if left is not None:
            left -= 1
    return None
