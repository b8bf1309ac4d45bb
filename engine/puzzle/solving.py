"""Asking a puzzle's solver for its last word."""

from collections import deque
from typing import NamedTuple

from ..stopping import Stop, never
from .distance import ENDLESS
from .protocol import Plan, Puzzle, Solution, State


class Found(NamedTuple):
    """The plainest `Solution`."""

    plan: Plan
    lower_bound: int
    upper_bound: int


NO_PLAN = Found((), ENDLESS, ENDLESS)


def best_solution(problem: Puzzle, state: State, stop: Stop = never) -> Solution:
    """Give a shortest solution from a possible state, or the best found by the time that `stop` turns true."""
    solver = problem.solver
    assert solver is not None, "this puzzle has no solver"
    (last,) = deque(solver.solutions(state, stop), maxlen=1)
    return last
