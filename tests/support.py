"""Strategies and plain reference versions that several test files share."""

import random
from collections import deque

from hypothesis import strategies as st

from blockstep.engine.api import LegalMoves, Options, Problem, Run, Settings, apply_move, distance, read_problem
from blockstep.engine.debug.review import Review
from blockstep.engine.run.truth import Truth
from blockstep.engine.world.generate import block_names, random_state
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.state import supports

SUSSMAN = read_problem("ac;b", "abc")


@st.composite
def problems(draw, most=6, names=None, partial=True):
    """Any start, and a goal that keeps some or all of the conditions of any other state."""
    blocks = draw(names) if names is not None else block_names(draw(st.integers(1, most)))
    rng = random.Random(draw(st.integers(0, 10**6)))
    start, end = random_state(rng, blocks), random_state(rng, blocks)
    if not (partial and draw(st.booleans())):
        return Problem(start, Goal(end))
    on = [pair for pair in supports(end).items() if rng.random() < 0.6]
    return Problem(start, Goal.from_conditions(on, [tower[-1] for tower in end if rng.random() < 0.3]))


def satisfies(state, goal):
    below = supports(state)
    return goal.support.items() <= below.items() and not goal.clear & set(below.values())


def breadth_first_distance(start, goal):
    steps, queue = {start: 0}, deque([start])
    while not satisfies(state := queue.popleft(), goal):
        for move in LegalMoves(state):
            if (child := apply_move(state, move)) not in steps:
                steps[child] = steps[state] + 1
                queue.append(child)
    return steps[state]


def run_of(problem, search, parts=None, policy="uniform", value="misplaced", world="simulator", seed=0, **options):
    settings = Settings(search, policy, value, world, seed=seed, options=Options(**options))
    return Run(problem, settings, parts=parts)


def flat_value(queries):
    return [3.0] * len(queries)


def forgetful_world(queries):
    """Loses any block that is put on the table."""
    states = [apply_move(state, move) for _, state, move in queries]
    return [
        tuple(tower for tower in state if tower != (query[2][0],)) for state, query in zip(states, queries, strict=True)
    ]


def finished(*arguments, **keywords):
    """Give the finished run of `run_of`."""
    run = run_of(*arguments, **keywords)
    run.finish()
    return run


def perfect_policy(queries):
    return [
        [-9.0 * distance(apply_move(state, move), problem.goal) for move in moves] for problem, state, moves in queries
    ]


def reviewed(run):
    review = Review(run, Truth(run.problem))
    while review.behind:
        review.read_next()
    return review
