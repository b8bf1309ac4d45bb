"""Uniformly random states and problems (Slaney and Thiébaux 2001)."""

import math
import random
import string
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from ..errors import InputError
from .goal import Goal
from .problem import Problem
from .state import MAX_BLOCKS, Block, State, make_state


def block_names(count: int) -> list[Block]:
    """Letters while they last, else b01, b02, … padded so that they sort in order."""
    if count <= len(string.ascii_lowercase):
        return list(string.ascii_lowercase[:count])
    return [f"b{number:0{len(str(count))}}" for number in range(1, count + 1)]


@lru_cache(maxsize=64)
def _tower_count_weights(blocks: int) -> list[float]:
    """Cumulative Lah numbers L(blocks, k) for k = 1…blocks, scaled to fit a float."""
    logs = [-math.lgamma(k) - math.lgamma(k + 1) - math.lgamma(blocks - k + 1) for k in range(1, blocks + 1)]
    largest = max(logs)
    return list(accumulate(math.exp(log - largest) for log in logs))


def random_state(rng: random.Random, blocks: Sequence[Block]) -> State:
    """Each state equally likely, which dropping blocks on random towers does not give."""
    count = len(blocks)
    (towers,) = rng.choices(range(1, count + 1), cum_weights=_tower_count_weights(count))
    order = rng.sample(blocks, count)
    cuts = [0, *sorted(rng.sample(range(1, count), towers - 1)), count]
    return make_state(order[low:high] for low, high in pairwise(cuts))


def random_problem(rng: random.Random, blocks: int | Sequence[Block], name: str = "") -> Problem:
    """A start and a different, complete goal over the given blocks, or over that many."""
    count = blocks if isinstance(blocks, int) else len(blocks)
    if not 2 <= count <= MAX_BLOCKS:
        raise InputError(f"a random problem has 2 to {MAX_BLOCKS:,} blocks, not {count:,}")
    names = block_names(blocks) if isinstance(blocks, int) else blocks
    start = random_state(rng, names)
    while (goal := random_state(rng, names)) == start:
        pass
    return Problem(start, Goal(goal), name)


def seeded_problem(blocks: int, seed: int, index: int = 0) -> Problem:
    """The problem that `--random BLOCKS --seed SEED` gives at this index, whatever the count."""
    rng = random.Random(f"problem|{blocks}|{seed}|{index}")
    return random_problem(rng, blocks, f"random-{blocks}-{seed}-{index}")
