"""Which blocks of a state move twice, in the best plan that is known for it."""

from functools import lru_cache
from typing import NamedTuple

from ....engine.run.truth import Truth
from ....engine.world.exact import Solution
from ....engine.world.state import Block, State


class Detours(NamedTuple):
    """The blocks that one plan takes by way of the table. Another plan of the same length may take others."""

    blocks: frozenset[Block]
    is_shortest: bool
    """Whether it is proven that no plan is shorter."""


def known_detours(truth: Truth, state: State, before: State | None = None) -> Detours | None:
    """Give the detours of a possible state, or None while no plan is known. `before` is the state a move earlier.

    The start's plan is kept for as long as it is a shortest one. So most steps need no solver, and a block does not
    change colour merely because the solver chose another of several equal plans.
    """
    distance = truth.distance(state)
    assert distance is not None
    best: Solution | None = None
    for source in dict.fromkeys((truth.problem.start, before, state)):
        if source is None or truth.distance(source) is None or (solution := _solution(truth, source)) is None:
            continue
        plan = solution if source == state else carried_over(solution, state)
        if plan.upper_bound == distance.low:
            return Detours(frozenset(plan.detours), is_shortest=True)
        if best is None or plan.upper_bound < best.upper_bound:
            best = plan
    return Detours(frozenset(best.detours), is_shortest=False) if best else None


def carried_over(solution: Solution, state: State) -> Solution:
    """Adapt a solution to another state of the same blocks. The result is a valid plan, but may not be a shortest.

    Blocks that stand as they stood are in no new deadlock among themselves, so they keep their detours. Any other
    misplaced block gets one, unless it is on the table, where it covers nothing.
    """
    old_towers = {tower[0]: tower for tower in solution.state}
    old_detours = set(solution.detours)
    misplaced: list[Block] = []
    detours: list[Block] = []
    for tower, placed in zip(state, solution.goal.placed_heights(state), strict=True):
        unmoved = _shared_height(tower, old_towers.get(tower[0], ()))
        misplaced += tower[placed:]
        detours += [block for block in tower[placed:unmoved] if block in old_detours]
        detours += tower[max(placed, unmoved, 1) :]
    return Solution(state, solution.goal, misplaced, detours, len(misplaced))


def _shared_height(tower: tuple[Block, ...], other: tuple[Block, ...]) -> int:
    """Count the blocks, from the bottom up, that two towers have in common."""
    if tower == other:
        return len(tower)
    height = 0
    for block, other_block in zip(tower, other, strict=False):
        if block != other_block:
            break
        height += 1
    return height


def _solution(truth: Truth, state: State) -> Solution | None:
    solution: Solution | None = _final_solution(truth, state) if truth.complete else truth.solution(state)
    return solution


@lru_cache(maxsize=4)
def _final_solution(truth: Truth, state: State) -> Solution:
    """Cached, because a complete truth solves the state afresh whenever it is asked."""
    solution: Solution = truth.solution(state)
    return solution
