"""What the sequence models are trained on: an endless stream of small random problems."""

import random
from collections.abc import Callable

from torch import Tensor
from torch.nn import functional as F

from ...world.exact import solve
from ...world.generate import random_problem, random_state
from ...world.state import Block, LegalMoves, apply_move
from ..recipe import Recipe
from .alphabet import DIGITS, END, LETTERS, PAD, VOCABULARY, Spelling
from .transformer import Transformer, make_batch, token_ids

Example = tuple[str, str]
"""A prompt and the answer that should follow it."""

_SPELLING = Spelling(LETTERS)


def _letters(rng: random.Random, count: int) -> list[Block]:
    """Mostly the first letters, as in use, and later ones often enough that a larger problem has no unseen letter."""
    pools = range(count, len(LETTERS) + 1)
    (pool,) = rng.choices(pools, [1 / (1 + size - count) for size in pools])
    return rng.sample(LETTERS[:pool], count)


def _plan_example(rng: random.Random, blocks: list[Block]) -> Example:
    problem = random_problem(rng, blocks)
    # The solver breaks ties by the order of the towers. Shuffled, it teaches a prior spread over the optimal moves.
    plan = solve(tuple(rng.sample(problem.start, len(problem.start))), problem.goal).plan
    return _SPELLING.goal_prompt(problem.start, problem.goal.towers), _SPELLING.plan(plan) + END


def _distance_example(rng: random.Random, blocks: list[Block]) -> Example:
    """The distance, then the plan. Only the digit is ever read, but on the digit alone the model never learns to
    compare the two states, and stays at guessing the average."""
    problem = random_problem(rng, blocks)
    plan = solve(problem.start, problem.goal).plan
    digit = DIGITS[min(len(plan), len(DIGITS) - 1)]
    return _SPELLING.goal_prompt(problem.start, problem.goal.towers), digit + _SPELLING.plan(plan) + END


def _move_example(rng: random.Random, blocks: list[Block]) -> Example:
    state = random_state(rng, blocks)
    move = rng.choice(LegalMoves(state))
    return _SPELLING.move_prompt(state, move), _SPELLING.state(apply_move(state, move)) + END


_EXAMPLES: dict[str, Callable[[random.Random, list[Block]], Example]] = {
    "policy": _plan_example,
    "value": _distance_example,
    "world": _move_example,
}


def batch_loss(net: Transformer, recipe: Recipe, rng: random.Random) -> Tensor:
    sizes = range(recipe.min_blocks, recipe.max_blocks + 1)
    # Larger problems are harder and far more varied, so they get more of each batch.
    counts = rng.choices(sizes, [size**3 for size in sizes], k=recipe.batch)
    prompts, answers = zip(*(_EXAMPLES[recipe.role](rng, _letters(rng, count)) for count in counts), strict=True)
    longest = max(map(len, answers))
    device = net.weights["token"].device
    logits = net.logits(make_batch(prompts, [answer[:-1] for answer in answers]).to(device), longest)
    targets = token_ids([answer.ljust(longest, PAD) for answer in answers]).to(device)
    return F.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=VOCABULARY.index(PAD))
