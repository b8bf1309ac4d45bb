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
    """Name this many blocks: a, b, c, … for up to 26, and otherwise b01, b02, …, padded so that they sort in order."""
    if count <= len(string.ascii_lowercase):
        return list(string.ascii_lowercase[:count])
    digits = len(str(count))
    return [f"b{number:0{digits}}" for number in range(1, count + 1)]


@lru_cache(maxsize=64)
def _tower_count_weights(blocks: int) -> list[float]:
    """Give cumulative weights for having 1, 2, … towers, in proportion to the number of such states.

    n blocks make k towers in n! (n − 1)! / (k! (k − 1)! (n − k)!) ways, the Lah number. Only the divisor depends on k.
    The numbers are too large for a float, so this works with logarithms; lgamma(k + 1) is ln k!.
    """
    logs = [-math.lgamma(k) - math.lgamma(k + 1) - math.lgamma(blocks - k + 1) for k in range(1, blocks + 1)]
    largest = max(logs)
    return list(accumulate(math.exp(log - largest) for log in logs))


def random_state(rng: random.Random, blocks: Sequence[Block]) -> State:
    """Draw a state, with every state equally likely. Dropping each block on a random tower would favour some.

    It draws the number of towers, shuffles the blocks into one row, and cuts the row into that many pieces.
    """
    count = len(blocks)
    (towers,) = rng.choices(range(1, count + 1), cum_weights=_tower_count_weights(count))
    order = rng.sample(blocks, count)
    cuts = [0, *sorted(rng.sample(range(1, count), towers - 1)), count]
    return make_state(order[low:high] for low, high in pairwise(cuts))


def random_problem(rng: random.Random, blocks: int | Sequence[Block], name: str = "") -> Problem:
    """Draw a start and a different, complete goal. `blocks` is the blocks' names, or their number."""
    count = blocks if isinstance(blocks, int) else len(blocks)
    if not 2 <= count <= MAX_BLOCKS:
        raise InputError(f"a random problem has 2 to {MAX_BLOCKS:,} blocks, not {count:,}")
    names = block_names(blocks) if isinstance(blocks, int) else blocks
    start = random_state(rng, names)
    goal = random_state(rng, names)
    while goal == start:
        goal = random_state(rng, names)
    return Problem(start, Goal(goal), name)


def seeded_problem(blocks: int, seed: int, index: int = 0) -> Problem:
    """Give the problem that `--random BLOCKS --seed SEED` has at this index, however many problems are asked for."""
    rng = random.Random(f"problem|{blocks}|{seed}|{index}")
    return random_problem(rng, blocks, f"random-{blocks}-{seed}-{index}")
