"""Parts that are built on the true distance: exact ones, and ones with errors of a chosen kind."""

import math
import random
from collections.abc import Callable, Sequence
from typing import Any

from ..errors import Interrupted
from ..puzzle.distance import ENDLESS
from ..puzzle.protocol import Move, Puzzle, Solution, State
from ..puzzle.solving import best_solution
from ..stopping import Stop, never
from .protocols import Policy, PolicyQuery, Value, ValueQuery

_WASTEFUL = math.log(1e-9)


def exact_policy(stop: Stop = never) -> Policy:
    """Give equal priors to the optimal moves, and next to none to the rest."""

    def policy(queries: Sequence[PolicyQuery]) -> list[list[float]]:
        answers = []
        for problem, state, moves in queries:
            optimal = _optimal_moves(problem, state, moves, stop) or set(moves)
            share = -math.log(len(optimal))
            answers.append([share if move in optimal else _WASTEFUL for move in moves])
        return answers

    return policy


def exact_value(stop: Stop = never) -> Value:
    """Give the true distance. The value raises Interrupted if `stop` turns true before that is known."""

    def value(queries: Sequence[ValueQuery]) -> list[float]:
        return [_true_distance(problem, state, stop) for problem, state in queries]

    return value


def noisy_oracle(sigma: float, seed: int, stop: Stop = never) -> Value:
    """Give the true distance plus independent Gaussian noise."""
    return with_errors(lambda _, rng: rng.gauss(0, sigma), seed, stop)


def with_errors(draw: Callable[[Any, random.Random], float], seed: int, stop: Stop) -> Value:
    """Give the true distance plus an error drawn for the problem.

    The error depends only on the seed, the state and the goal, so every search meets the same errors.
    """

    def value(queries: Sequence[ValueQuery]) -> list[float]:
        estimates = []
        for problem, state in queries:
            rng = random.Random(f"{seed}|{problem.fingerprint(state)}")
            estimates.append(_true_distance(problem, state, stop) + draw(problem, rng))
        return estimates

    return value


def _optimal_moves(problem: Puzzle, state: State, moves: Sequence[Move], stop: Stop) -> set[Move]:
    """Find the moves that begin a shortest plan. Where proofs are slow, find only one."""
    if not problem.is_possible(state) or problem.is_goal(state):
        return set()
    assert problem.solver is not None
    if not problem.solver.instant:
        return set(_proven(problem, state, stop).plan[:1])
    here = _true_distance(problem, state, stop)
    return {move for move in moves if _true_distance(problem, problem.apply(state, move), stop) < here}


def _true_distance(problem: Puzzle, state: State, stop: Stop) -> float:
    if not problem.is_possible(state):
        return math.inf
    moves = _proven(problem, state, stop).lower_bound
    return math.inf if moves == ENDLESS else moves


def _proven(problem: Puzzle, state: State, stop: Stop) -> Solution:
    solution = best_solution(problem, state, stop)
    if solution.lower_bound < solution.upper_bound:
        raise Interrupted
    return solution
