"""The parts that need no network, and know only Blocksworld."""

import random
from collections.abc import Sequence
from functools import lru_cache

from ..stopping import Stop, never
from ..world.generate import random_state
from ..world.problem import Problem
from .oracles import exact_value, with_errors
from .protocols import Value, ValueQuery

ERROR_SAMPLE = 256


def misplaced_value(queries: Sequence[ValueQuery[Problem]]) -> list[float]:
    """Count the blocks that must still move, which is never more than the true distance.

    It counts the blocks that it sees, so a block that a world model has lost looks like progress.
    """
    return [problem.goal.misplaced(state) for problem, state in queries]


def shuffled_oracle(source: Value, seed: int, stop: Stop = never) -> Value:
    """Give the true distance plus one of the errors that `source` makes on a random sample of the problem's states.

    The errors are as large as the source's own, and unrelated to the states that they fall on.
    """

    @lru_cache(maxsize=1024)
    def errors(problem: Problem) -> list[float]:
        rng = random.Random(f"errors|{seed}")
        sample = [(problem, random_state(rng, problem.blocks)) for _ in range(ERROR_SAMPLE)]
        estimates, truths = source(sample), exact_value(stop)(sample)
        return [estimate - truth for estimate, truth in zip(estimates, truths, strict=True)]

    return with_errors(lambda problem, rng: rng.choice(errors(problem)), seed, stop)
