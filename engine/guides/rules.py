"""The parts that need no model, and suit any puzzle."""

import math
from collections.abc import Sequence

from ..puzzle.protocol import State
from .protocols import PolicyQuery, WorldQuery


def uniform_policy(queries: Sequence[PolicyQuery]) -> list[list[float]]:
    return [[-math.log(len(moves))] * len(moves) for _, _, moves in queries]


def simulator(queries: Sequence[WorldQuery]) -> list[State]:
    return [problem.apply(state, move) for problem, state, move in queries]
