"""The guides that are written by hand."""

import math
from collections.abc import Sequence

from ..world.state import State, apply_move
from .protocols import PolicyQuery, ValueQuery, WorldQuery


def uniform_policy(queries: Sequence[PolicyQuery]) -> list[list[float]]:
    return [[-math.log(len(moves))] * len(moves) for _, _, moves in queries]


def misplaced_value(queries: Sequence[ValueQuery]) -> list[float]:
    """Never more than the true distance. It counts the blocks that it sees, so a lost block looks like progress."""
    return [problem.goal.misplaced(state) for problem, state in queries]


def simulator(queries: Sequence[WorldQuery]) -> list[State]:
    return [apply_move(state, move) for _, state, move in queries]
