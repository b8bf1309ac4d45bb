"""Uniformly random states (Slaney and Thiébaux 2001)."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from .state import Block, State, make_state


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
