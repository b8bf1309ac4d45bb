"""Guides built on the true distance: exact, or with errors of a chosen kind."""

import math
import random
from collections.abc import Callable, Sequence
from functools import lru_cache

from ..errors import Interrupted
from ..formats.notation import Notation
from ..world.exact import Stop, distance, never, solve
from ..world.generate import random_state
from ..world.problem import Problem
from ..world.state import Move, State, apply_move
from .protocols import Policy, Value, ValueQuery

ERROR_SAMPLE = 256
_EVERY_MOVE_BLOCKS = 30
_WASTEFUL = math.log(1e-9)


def exact_policy(stop: Stop = never) -> Policy:
    """Equal priors for the optimal moves and next to none for the rest. Above 30 blocks, it names one optimal move."""

    def scores(problem: Problem, state: State, moves: Sequence[Move]) -> list[float]:
        if not problem.is_possible(state) or problem.is_goal(state):
            optimal = set(moves)
        elif len(problem.blocks) <= _EVERY_MOVE_BLOCKS:
            here = distance(state, problem.goal, stop)
            optimal = {move for move in moves if distance(apply_move(state, move), problem.goal, stop) < here}
        elif (solution := solve(state, problem.goal, stop)).proven:
            optimal = {solution.plan[0]}
        else:
            raise Interrupted
        return [-math.log(len(optimal)) if move in optimal else _WASTEFUL for move in moves]

    return lambda queries: [scores(*query) for query in queries]


def exact_value(stop: Stop = never) -> Value:
    """The true distance. Raises Interrupted if `stop` turns true before it is known."""

    def value(queries: Sequence[ValueQuery]) -> list[float]:
        return [
            distance(state, problem.goal, stop) if problem.is_possible(state) else math.inf
            for problem, state in queries
        ]

    return value


def noisy_oracle(sigma: float, seed: int, stop: Stop = never) -> Value:
    """The true distance plus independent Gaussian noise."""
    return _with_errors(lambda _, rng: rng.gauss(0, sigma), seed, stop)


def shuffled_oracle(source: Value, seed: int, stop: Stop = never) -> Value:
    """The true distance plus one of the errors that `source` makes on a random sample of the problem's states.

    The errors are as large as the source's own, and unrelated to the states that they fall on.
    """

    @lru_cache(maxsize=1024)
    def errors(problem: Problem) -> list[float]:
        rng = random.Random(f"errors|{seed}")
        sample = [(problem, random_state(rng, problem.blocks)) for _ in range(ERROR_SAMPLE)]
        return [estimate - truth for estimate, truth in zip(source(sample), exact_value(stop)(sample), strict=True)]

    return _with_errors(lambda problem, rng: rng.choice(errors(problem)), seed, stop)


def _with_errors(draw: Callable[[Problem, random.Random], float], seed: int, stop: Stop) -> Value:
    """A state's error depends on the seed, the state and the goal, so every search meets the same errors."""
    spell = Notation(words=True)

    def value(queries: Sequence[ValueQuery]) -> list[float]:
        return [
            truth + draw(problem, random.Random(f"{seed}|{spell.state(state)}|{spell.goal(problem.goal)}"))
            for (problem, state), truth in zip(queries, exact_value(stop)(queries), strict=True)
        ]

    return value
