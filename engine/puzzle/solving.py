"""Asking a puzzle's solver for its last word."""

from collections import deque
from typing import NamedTuple

from ..errors import PuzzleError
from ..stopping import Stop, never
from .distance import ENDLESS
from .protocol import Move, Plan, Puzzle, Solution, Solver, State


class Found(NamedTuple):
    """The plainest `Solution`."""

    plan: Plan
    lower_bound: int
    upper_bound: int


NO_PLAN = Found((), ENDLESS, ENDLESS)


class Downhill(NamedTuple):
    """A `Solution` from a solver that knows distances. Its plan is worked out only if it is wanted."""

    problem: Puzzle
    solver: Solver
    state: State
    lower_bound: int
    upper_bound: int

    @property
    def plan(self) -> Plan:
        plan = []
        state, to_go = self.state, self.upper_bound
        while 0 < to_go < ENDLESS:
            move, state = self._step_nearer(state, to_go)
            plan.append(move)
            to_go -= 1
        return plan

    def _step_nearer(self, state: State, to_go: int) -> tuple[Move, State]:
        for move in self.problem.moves(state):
            child = self.problem.apply(state, move)
            if self.solver.bounds(child).high == to_go - 1:
                return move, child
        shown = self.problem.show_state(state)
        raise PuzzleError(f"the puzzle puts {shown} at distance {to_go}, but no move leads to distance {to_go - 1}")


def best_solution(problem: Puzzle, state: State, stop: Stop = never) -> Solution:
    """Give a shortest solution from a possible state, or the best found by the time that `stop` turns true."""
    solver = problem.solver
    assert solver is not None, "this puzzle has no solver"
    (last,) = deque(solver.solutions(state, stop), maxlen=1)
    return last
