"""Measuring a guide against the truth, on fresh problems."""

import random
from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np

from ..guides.protocols import Policy, Value, World
from ..world.exact import distance
from ..world.generate import random_problem
from ..world.problem import Problem
from ..world.state import LegalMoves, apply_move

_CHUNK = 100


def fresh_problems(blocks: int, count: int, seed: int = 0) -> list[Problem]:
    """Problems from a random stream that no training run draws on."""
    rng = random.Random(f"quality|{blocks}|{seed}")
    return [random_problem(rng, blocks) for _ in range(count)]


def first_choice_optimal(policy: Policy, problems: list[Problem]) -> float:
    """The share of starts where the likeliest legal move begins a shortest plan."""
    queries = [(problem, problem.start, LegalMoves(problem.start)) for problem in problems]
    hits = []
    for (problem, state, moves), scores in zip(queries, policy(queries), strict=True):
        choice = moves[int(np.argmax(scores))]
        hits.append(distance(apply_move(state, choice), problem.goal) < distance(state, problem.goal))
    return fmean(hits)


def mean_absolute_error(value: Value, problems: list[Problem]) -> float:
    estimates = value([(problem, problem.start) for problem in problems])
    truths = [distance(problem.start, problem.goal) for problem in problems]
    return fmean(abs(estimate - truth) for estimate, truth in zip(estimates, truths, strict=True))


def next_state_right(world: World, problems: list[Problem]) -> float:
    """The share of right predictions for one random legal move from each start."""
    rng = random.Random("quality|moves")
    queries = [(problem, problem.start, rng.choice(LegalMoves(problem.start))) for problem in problems]
    truths = [apply_move(state, move) for _, state, move in queries]
    return fmean(predicted == truth for predicted, truth in zip(world(queries), truths, strict=True))


_MEASURES: dict[str, Callable[[Any, list[Problem]], float]] = {
    "policy": first_choice_optimal,
    "value": mean_absolute_error,
    "world": next_state_right,
}


def measure(role: str, guide: Any, blocks: int, problems: int, seed: int = 0) -> float:
    sample = fresh_problems(blocks, problems, seed)
    chunks = [sample[start : start + _CHUNK] for start in range(0, problems, _CHUNK)]
    return fmean([_MEASURES[role](guide, chunk) for chunk in chunks], [len(chunk) for chunk in chunks])
