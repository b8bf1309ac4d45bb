"""Random walks from a problem's start."""

import random

from .protocol import Move, Puzzle, State


def random_walk(problem: Puzzle, rng: random.Random, length: int) -> tuple[list[Move], State]:
    """Make random legal moves, and give them with the state that they reach. The walk stops where there is no move."""
    state = problem.start
    walk: list[Move] = []
    while len(walk) < length and (moves := problem.moves(state)):
        walk.append(rng.choice(moves))
        state = problem.apply(state, walk[-1])
    return walk, state
