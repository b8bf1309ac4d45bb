"""A simple value for the Game of 24. It is often wrong, which gives the truth something to show."""

import math
from collections.abc import Sequence
from fractions import Fraction

from .problem import Game24
from .rules import Numbers, exact, legal_moves, result_of

_WIDEST_GAP = 12
_MOVES_PER_GAP = 0.25


def closeness_value(queries: Sequence[tuple[Game24, Numbers]]) -> list[float]:
    """Give the moves that are left, plus up to 3 for how far from 24 the best single move lands."""
    return [_closeness(state, problem.goal) for problem, state in queries]


def _closeness(state: Numbers, goal: str) -> float:
    if len(state) < 2:
        return 0.0 if state == (goal,) else math.inf
    gaps = [abs(result_of(move) - exact(goal)) for move in legal_moves(state)]
    gap = min(*gaps, Fraction(_WIDEST_GAP))
    return len(state) - 1 + _MOVES_PER_GAP * float(gap)
