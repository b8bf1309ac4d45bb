"""The states on which a part is examined, with the truth about them and their children."""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...puzzle.protocol import Move, Puzzle, State
from ...puzzle.solving import best_solution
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


@lru_cache(maxsize=256)  # every part on a card meets the same states
def samples_of(problem: Puzzle, seed: int, stop: Stop) -> list[Sample]:
    """Draw some states from a shortest plan and some at random, because random ones are seldom near the goal.

    Goals are left out, and so are states whose distance cannot be proven.
    """
    rng = random.Random(f"card|{seed}|{problem.fingerprint(problem.start)}")
    on_the_way, state = [], problem.start
    for move in best_solution(problem, problem.start, stop).plan:
        on_the_way.append(state)
        state = problem.apply(state, move)
    states = rng.sample(on_the_way, min(_ON_THE_WAY, len(on_the_way)))
    states += [problem.random_state(rng) for _ in range(_AT_RANDOM)]

    samples = []
    for state in dict.fromkeys(states):
        moves = problem.moves(state)
        if problem.is_goal(state) or not moves:
            continue
        children = [problem.apply(state, move) for move in moves]
        distances = [true_distance(problem, each, stop) for each in (state, *children)]
        if all(distance >= 0 for distance in distances):  # NaN fails this test
            samples.append(Sample(problem.starting_at(state, ""), distances[0], moves, children, distances[1:]))
    return samples
