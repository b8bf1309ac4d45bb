"""The states on which a part is examined, with the truth about them and their children."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ...puzzle.protocol import Move, Puzzle, State
from ...puzzle.solving import best_solution
from ...run.puzzles import DEFAULT_KIND
from ...stopping import Stop
from ..problems import true_distance

_ON_THE_WAY, _AT_RANDOM = 4, 4


class Sample(NamedTuple):
    problem: Puzzle
    """The problem of reaching the goal from this state. It is what the stepper opens."""
    distance: float
    moves: Sequence[Move]
    children: Sequence[State]
    distances: Sequence[float]
    """Each child's true distance."""
    place: int = 0
    """The state's index in `states_of`."""


def states_of(problem: Puzzle, seed: int, stop: Stop) -> list[State]:
    """Draw some states from a shortest plan and some at random, because random ones are seldom near the goal."""
    rng = random.Random(f"card|{seed}|{problem.fingerprint(problem.start)}")
    on_the_way, state = [], problem.start
    for move in best_solution(problem, problem.start, stop).plan:
        on_the_way.append(state)
        state = problem.apply(state, move)
    states = rng.sample(on_the_way, min(_ON_THE_WAY, len(on_the_way)))
    states += [problem.random_state(rng) for _ in range(_AT_RANDOM)]
    return [state for state in dict.fromkeys(states) if not problem.is_goal(state) and problem.moves(state)]


def samples_of(problem: Puzzle, seed: int, stop: Stop) -> list[Sample]:
    """Give the problem's states with their truth. One whose truth cannot be proven is left out."""
    find = _remembered_distances if problem.kind == DEFAULT_KIND else _distances
    samples = []
    for place, state in enumerate(states_of(problem, seed, stop)):
        moves = problem.moves(state)
        children = [problem.apply(state, move) for move in moves]
        distances = find(problem, state, stop)
        if not any(map(math.isnan, distances)):
            samples.append(Sample(problem.starting_at(state, ""), distances[0], moves, children, distances[1:], place))
    return samples


def _distances(problem: Puzzle, state: State, stop: Stop) -> list[float]:
    """Give the true distance of a state, and then those of its children."""
    children = [problem.apply(state, move) for move in problem.moves(state)]
    return [true_distance(problem, each, stop) for each in (state, *children)]


# Every part on a card meets the same states. A user's own puzzle is not kept, because it holds all its states.
_remembered_distances: Any = lru_cache(maxsize=4096)(_distances)
