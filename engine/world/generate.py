"""Uniformly random states and problems (Slaney and Thiébaux 2001)."""

import random
import string
from collections.abc import Sequence

from ..errors import InputError
from .goal import Goal
from .problem import Problem
from .sampling import random_state
from .state import MAX_BLOCKS, Block


def block_names(count: int) -> list[Block]:
    """Name this many blocks: a, b, c, … for up to 26, and otherwise b01, b02, …, padded so that they sort in order."""
    if count <= len(string.ascii_lowercase):
        return list(string.ascii_lowercase[:count])
    digits = len(str(count))
    return [f"b{number:0{digits}}" for number in range(1, count + 1)]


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
